rule: too-cold
preset: vaccine-fridge # 2 to 8 °C, critical below 0
scenarios:
  - name: fires after the delay, through a power cut, and clears with hysteresis
    steps:
      - { at: 0s, set: { a: { temp: 1.9 } } }
      - { at: 10m, restart: 2m }
      - { at: 0s, until: 15m, expect: [] }
      - { at: 15m, expect: [{ severity: warning, since: T+0s, message: "a is too cold: 1.9 °C (limit 2.0)" }] }
      - { at: 20m, set: { a: { temp: 2.4 } } }
      - { at: 1h, set: { a: { temp: 2.5 } } }
      - { at: 15m, until: 1h1m, expect: [{ id: a }] }
      - { at: 1h1m, expect: [], raised: 1 }
  - name: freezing is critical after five minutes
    steps:
      - { at: 0s, set: { a: { temp: -0.5 } } }
      - { at: 0s, until: 5m, expect: [] }
      - { at: 5m, expect: [{ severity: critical, worse: lower }] }
  - name: the limit itself, and short dips, raise nothing
    steps:
      - { at: 0s, set: { a: { temp: 2 } } }
      - { at: 0s, every: 14m59s, until: 1d, set: [{ b: { temp: 0 } }, { b: { temp: 3 } }] }
      - { at: 0s, every: 4m59s, until: 1d, set: [{ c: { temp: -3 } }, { c: { temp: 3 } }] }
      - { at: 1d, raised: 0 }
