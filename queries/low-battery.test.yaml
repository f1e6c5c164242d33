rule: low-battery
scenarios:
  - name: fires on a percentage or a flag alone, and clears with a new battery
    steps:
      - { at: 0s, set: { a: { battery: 19 }, b: { batteryLow: true } } }
      - { at: 0s, until: 30m, expect: [] }
      - {
          at: 30m,
          expect: [{ message: "The sensor battery of a is low: 19%" }, { message: The sensor battery of b is low }],
        }
      - { at: 1h, set: { a: { battery: 29 }, b: { batteryLow: false } }, expect: [{ id: a }] }
      - { at: 2h, set: { a: { battery: 100 } }, expect: [] }
  - name: the threshold itself, and a short sag, raise nothing
    steps:
      - { at: 0s, set: { a: { battery: 20, batteryLow: false }, b: { battery: 10 } } }
      - { at: 29m, set: { b: { battery: 25 } } }
      - { at: 1d, raised: 0 }
