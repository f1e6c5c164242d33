rule: time-out-of-range
preset: vaccine-fridge
scenarios:
  - name: short spells on both sides add up, through a power cut, and lapse a day later
    steps:
      - {
          at: 0s,
          every: 10m,
          until: 4h,
          set: [{ a: { temp: 9 } }, { a: { temp: 5 } }, { a: { temp: 1 } }, { a: { temp: 5 } }],
        }
      - { at: 1h1m, restart: 5m }
      - { at: 0s, until: 3h50m, expect: [] }
      - {
          at: 3h50m,
          until: 1d,
          expect: [{ message: "a has been out of range for 120 minutes in all, within 24 hours" }],
        }
      - { at: 1d1m, expect: [] }
  - name: just under the total, every day for a week, raises nothing
    steps:
      - { at: 0s, every: 1d, until: 7d, set: { a: { temp: 9 } } }
      - { at: 1h59m, every: 1d, until: 7d, set: { a: { temp: 5 } } }
      - { at: 7d, raised: 0 }
  - name: defrosts are not counted
    steps:
      - { at: 0s, every: 4h, until: 2d, set: { a: { temp: 9, defrost: true } } }
      - { at: 25m, every: 4h, until: 2d, set: { a: { defrost: false } } }
      - { at: 40m, every: 4h, until: 2d, set: { a: { temp: 5 } } }
      - { at: 2d, raised: 0 }
  - name: a stuck defrost bit is excused for an hour only, and one limit is enough
    steps:
      - { at: 0s, set: { a: { temp: 9, defrost: true, low: null } } }
      - { at: 0s, until: 3h, expect: [] }
      - { at: 3h, expect: [{ id: a }] }
