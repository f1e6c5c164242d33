rule: warming-fast
preset: freezer
scenarios:
  - name: fires within the limits, through a power cut, and clears when the climb has ended
    steps:
      - { at: 0s, set: { a: { temp: -25 } } }
      - { at: 5m, set: { a: { temp: -22 } } }
      - { at: 6m, restart: 1m }
      - { at: 10m, every: 1m, until: 1h, set: { a: { temp: -20 } } }
      - { at: 0s, until: 12m, expect: [] }
      - { at: 12m, expect: [{ message: "a is warming fast: -20.0 °C" }] }
      - { at: 20m, expect: [], raised: 1 }
  - name: a smaller rise, a slower one and a stray reading raise nothing
    steps:
      - { at: 0s, every: 5m, until: 1d, set: [{ a: { temp: -25 } }, { a: { temp: -20.1 } }] }
      - {
          at: 0s,
          every: 10m,
          until: 40m,
          set: [{ b: { temp: -30 } }, { b: { temp: -27 } }, { b: { temp: -24 } }, { b: { temp: -21 } }],
        }
      - { at: 0s, every: 1m, until: 59m, set: [{ c: { temp: -25 } }, { c: { temp: -25 } }, { c: { temp: 0 } }] }
      - { at: 1d, raised: 0 }
  - name: a door or a defrost explains it, but not when it is stuck
    steps:
      - { at: 0s, set: { a: { temp: -25, door: true }, b: { temp: -25, defrost: true } } }
      - { at: 3m, every: 1m, until: 2h, set: { a: { temp: -15, door: false }, b: { temp: -15 } } }
      - { at: 2h, set: { b: { temp: -9 } } }
      - { at: 0s, until: 2h2m, expect: [] }
      - { at: 2h2m, expect: [{ id: b }] }
  - name: in Fahrenheit it takes the same rise
    unit: F
    steps:
      - { at: 0s, set: { a: { temp: -10 }, b: { temp: -10 } } }
      - { at: 5m, set: { a: { temp: -1.5 }, b: { temp: -0.5 } } }
      - { at: 7m, expect: [{ id: b }] }
