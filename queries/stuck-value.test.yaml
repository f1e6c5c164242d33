rule: stuck-value
scenarios:
  - name: fires after twelve hours of one value, through a power cut, and clears when it moves
    steps:
      - { at: 0s, every: 5m, until: 13h, set: { a: { temp: -18.25 } } }
      - { at: 3h1m, restart: 20m }
      - { at: 0s, until: 12h, expect: [] }
      - { at: 12h, expect: [{ message: The probe of a seems stuck at -18.25 }] }
      - { at: 13h, set: { a: { temp: -18.3 } }, expect: [] }
  - name: a probe that sticks after working is at most a twentieth late
    steps:
      - { at: 0s, every: 1m, until: 5h, set: [{ a: { temp: -18 } }, { a: { temp: -19 } }] }
      - { at: 5h, every: 1m, until: 18h, set: { a: { temp: -20 } } }
      - { at: 0s, until: 17h, expect: [] }
      - { at: 17h38m, expect: [{ id: a }] }
  - name: one small change in eleven hours is enough
    steps:
      - { at: 0s, every: 5m, until: 3d, set: { a: { temp: 5 } } }
      - { at: 11h1m, every: 11h, until: 3d, set: { a: { temp: 5.1 } } }
      - { at: 3d, raised: 0 }
  - name: equal readings on either side of a long outage raise nothing
    steps:
      - { at: 0s, set: { a: { temp: 5 } }, restart: 2d }
      - { at: 2d, every: 5m, until: 3d, set: [{ a: { temp: 5 } }, { a: { temp: 5.1 } }] }
      - { at: 3d, raised: 0 }
