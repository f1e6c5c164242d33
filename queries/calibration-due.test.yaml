rule: calibration-due # time starts on 2025-01-06
scenarios:
  - name: gives notice, raises again when it is overdue, and clears with a new date
    steps:
      - { at: 0s, set: { a: { calibrationDue: 2025-02-15 } } }
      - { at: 0s, until: 10d, expect: [] }
      - { at: 20d, restart: 1d }
      - { at: 10d, until: 41d, expect: [{ message: Calibration of a is due on 2025-02-15 }] }
      - { at: 41d, expect: [{ overdue: true, message: Calibration of a was due on 2025-02-15 }], raised: 2 }
      - { at: 42d, set: { a: { calibrationDue: 2026-02-15 } }, expect: [] }
  - name: a probe that is calibrated just in time, or has no date, raises nothing
    steps:
      - { at: 0s, set: { a: { calibrationDue: 2025-02-15 }, b: { temp: 5 } } }
      - { at: 9d23h, set: { a: { calibrationDue: 2026-02-15 } } }
      - { at: 300d, raised: 0 }
