rule: probe-fault
scenarios:
  - name: each faulty property has its own wait
    steps:
      - { at: 0s, set: { a: { faults: [temp2] } } }
      - { at: 1m, set: { a: { faults: [temp, temp2] } } }
      - { at: 0s, until: 2m, expect: [] }
      - { at: 2m, until: 3m, expect: [{ message: The temp2 sensor of a is faulty or unplugged }] }
      - { at: 3m, expect: [{ property: temp }, { property: temp2 }] }
      - { at: 4m, set: { a: { faults: [] } }, expect: [] }
  - name: a fault that passes in time raises nothing
    steps:
      - { at: 0s, every: 1m59s, until: 1h, set: [{ a: { faults: [temp] } }, { a: { faults: [] } }] }
      - { at: 1h, raised: 0 }
