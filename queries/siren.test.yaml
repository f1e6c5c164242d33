rule: siren
scenarios:
  - name: sounds until the incident is acknowledged
    steps:
      - at: 0s
        set:
          Incident:1: &warm { subject: walk-in, severity: warning, turn: 1, active: true, acknowledged: false }
      - { at: 0s, until: 59m, expect: [{ id: walk-in }] }
      - { at: 1h, set: { "Incident:1": { acknowledged: true } } }
      - { at: 1h, expect: [] }
  - name: stops when the alarm clears
    steps:
      - { at: 0s, set: { "Incident:1": *warm } }
      - { at: 1m, set: { "Incident:1": { active: false } } }
      - { at: 1m, expect: [] }
  - name: a mute holds for the incidents before it, and for no later one
    steps:
      - { at: 0s, set: { "Incident:1": *warm, "Mute:site": { upToTurn: 1 } } }
      - { at: 0s, expect: [] }
      - { at: 1m, set: { "Incident:1": { turn: 2 } } }
      - { at: 1m, expect: [{ id: walk-in }] }
  - name: a silence holds for its own freezer, and not for a critical alarm
    steps:
      - { at: 0s, set: { "Incident:1": *warm, "Silence:chest": { subject: chest } } }
      - { at: 0s, expect: [{ id: walk-in }] }
      - { at: 1m, set: { "Silence:walk-in": { subject: walk-in } } }
      - { at: 1m, expect: [] }
      - { at: 2m, set: { "Incident:1": { severity: critical } } }
      - { at: 2m, expect: [{ id: walk-in }] }
  - name: a siren for critical alarms alone ignores a warning
    params: { least: critical }
    steps:
      - { at: 0s, set: { "Incident:1": *warm } }
      - { at: 0s, until: 1h, expect: [] }
