rule: probes-disagree
scenarios:
  - name: fires after half an hour, and clears with hysteresis
    steps:
      - { at: 0s, set: { a: { temp: 4, temp2: 6.1, unit: C } } }
      - { at: 0s, until: 30m, expect: [] }
      - { at: 30m, expect: [{ message: "The probes of a disagree: 4.0 and 6.1 °C" }] }
      - { at: 40m, set: { a: { temp2: 5.6 } }, expect: [{ id: a }] }
      - { at: 50m, set: { a: { temp2: 5.5 } }, expect: [] }
  - name: the tolerance itself in either unit, a short gap and a single probe raise nothing
    steps:
      - { at: 0s, set: { a: { temp: 2.4, temp2: 4.4 }, b: { temp: 40, temp2: 43.6, unit: F }, c: { temp: 4 } } }
      - { at: 0s, every: 29m, until: 1d, set: [{ d: { temp: 4, temp2: 9 } }, { d: { temp2: 4 } }] }
      - { at: 1d, raised: 0 }
