rule: too-warm
preset: freezer # -50 to -15 °C, critical above -5
scenarios:
  - name: fires after the delay, and says when it began
    steps:
      - { at: 0s, set: { a: { temp: -20, name: Walk-in } } }
      - { at: 5m, set: { a: { temp: -12.34 } } }
      - { at: 0s, until: 20m, expect: [] }
      - at: 20m
        expect:
          - {
              id: a,
              severity: warning,
              value: -12.34,
              since: T+5m,
              message: "Walk-in is too warm: -12.3 °C (limit -15.0)",
            }
  - name: a week at the limit, and spells just short of the delay, raise nothing
    steps:
      - { at: 0s, every: 1m, until: 7d, set: { a: { temp: -15 } } }
      - { at: 0s, every: 14m59s, until: 7d, set: [{ b: { temp: -10 } }, { b: { temp: -15 } }] }
      - { at: 7d, raised: 0 }
  - name: clears only well below the limit, and not for one stray reading
    steps:
      - { at: 0s, set: { a: { temp: -10 } } }
      - { at: 20m, set: { a: { temp: -15.4 } } }
      - { at: 30m, set: { a: { temp: -30 } } }
      - { at: 30m10s, set: { a: { temp: -10 } } }
      - { at: 1h, set: { a: { temp: -15.5 } } }
      - { at: 15m, until: 1h1m, expect: [{ since: T+0s }] }
      - { at: 1h1m, expect: [], raised: 1 }
  - name: the critical level is faster, and no defrost holds it back
    steps:
      - { at: 0s, set: { a: { temp: -4, defrost: true }, b: { temp: -5, defrost: true } } }
      - { at: 0s, until: 5m, expect: [] }
      - { at: 5m, until: 1h, expect: [{ id: a, severity: critical }] }
  - name: a warning that turns critical is one alarm, and stays critical
    steps:
      - { at: 0s, set: { a: { temp: -10 } } }
      - { at: 20m, set: { a: { temp: 0 } } }
      - { at: 15m, until: 25m, expect: [{ severity: warning }] }
      - { at: 30m, set: { a: { temp: -10 } } }
      - { at: 25m, until: 1h, expect: [{ severity: critical }] }
      - { at: 1h, set: { a: { temp: -20 } } }
      - { at: 2h, set: { a: { temp: -10 } } }
      - { at: 2h15m, expect: [{ severity: warning, since: T+2h }], raised: 2 }
  - name: a defrost and its recovery raise nothing
    steps:
      - { at: 0s, set: { a: { temp: -8, defrost: 1 } } }
      - { at: 25m, set: { a: { defrost: 0 } } }
      - { at: 44m, set: { a: { temp: -18 } } }
      - { at: 6h, raised: 0 }
  - name: a freezer that does not recover from a defrost fires when the recovery ends
    steps:
      - { at: 0s, set: { a: { temp: -8, defrost: true } } }
      - { at: 25m, set: { a: { defrost: false } } }
      - { at: 0s, until: 45m, expect: [] }
      - { at: 45m, expect: [{ id: a, since: T+0s }] }
  - name: a stuck or flapping defrost bit holds it back only up to the cap
    steps:
      - { at: 0s, set: { stuck: { temp: -8, defrost: true }, flapping: { temp: -8 } } }
      - { at: 0s, every: 10m, until: 3h, set: [{ flapping: { defrost: true } }, { flapping: { defrost: false } }] }
      - { at: 30m, restart: 5m }
      - { at: 0s, until: 1h, expect: [] }
      - { at: 1h, until: 3h, expect: [{ id: stuck }, { id: flapping }] }
  - name: a bit that went stale long ago holds back nothing
    steps:
      - { at: 0s, set: { a: { temp: -20, defrost: true } } }
      - { at: 2d, set: { a: { temp: -10 } } }
      - { at: 2d15m, expect: [{ id: a }] }
  - name: a defrost does not end an alarm
    steps:
      - { at: 0s, set: { a: { temp: -10 } } }
      - { at: 20m, set: { a: { defrost: true } } }
      - { at: 15m, until: 2h, expect: [{ id: a }] }
  - name: power cuts, a clock step and a faulty probe neither restart the wait nor raise it twice
    steps:
      - { at: 0s, set: { a: { temp: -10 } } }
      - { at: 5m, set: { a: { faults: [temp] } } }
      - { at: 10m, restart: 3m }
      - { at: 0s, until: 15m, expect: [] }
      - { at: 20m, restart: 1h }
      - { at: 2h, stepClock: -3h }
      - { at: 15m, until: 6h, expect: [{ id: a }] }
      - { at: 6h, raised: 1 }
  - name: needs nothing but a temperature and a limit
    steps:
      - { at: 0s, set: { a: { temp: -20 } } }
      - { at: 0s, set: { a: { unit: null, low: null, criticalHigh: null, faults: null, temp: 20 } } }
      - { at: 15m, expect: [{ severity: warning, message: "a is too warm: 20.0 (limit -15.0)" }] }
      - { at: 20m, set: { a: { temp: -20 } } }
      - { at: 21m, expect: [] }
  - name: follows a freezer's own limit, delay and unit
    unit: F
    params: { delay: 1h }
    steps:
      - { at: 0s, set: { a: { temp: 6 }, b: { temp: 1, high: 0, delayMinutes: 10 }, c: { temp: 5 } } }
      - { at: 10m, until: 1h, expect: [{ id: b }] }
      - { at: 1h, expect: [{ id: a }, { id: b }] }
