rule: notify
scenarios:
  - name: tells of an incident, and reminds until it is acknowledged
    steps:
      - at: 0s
        set:
          Incident:1: &warm { message: Too warm, severity: warning, openedAt: T+0s, active: true, acknowledged: false }
      - { at: 0s, until: 29m59s, expect: [{ text: Too warm, reminders: 0 }] }
      - { at: 30m, until: 59m59s, expect: [{ text: "Reminder: Too warm", reminders: 1 }] }
      - { at: 1h, expect: [{ reminders: 2 }] }
      - { at: 70m, set: { "Incident:1": { acknowledged: true } } }
      - { at: 70m, until: 5h, expect: [] }
      - { at: 6h, set: { "Incident:1": { active: false } } }
      - { at: 6h2m, until: 7h, expect: [{ text: "Cleared: Too warm", reminders: 0 }] }
  - name: an alarm that cleared in the night is still reminded of, after a power cut too
    steps:
      - { at: 0s, set: { "Incident:1": *warm } }
      - { at: 5m, set: { "Incident:1": { active: false } } }
      - { at: 7m, expect: [{ text: "Cleared, but not acknowledged: Too warm", reminders: 0 }] }
      - { at: 10m, restart: 5m }
      - { at: 8h, expect: [{ cleared: true, reminders: 16 }] }
  - name: an alarm that clears for a moment is not told as cleared
    steps:
      - { at: 0s, set: { "Incident:1": *warm } }
      - { at: 1m, set: { "Incident:1": { active: false } } }
      - { at: 1m, until: 2m58s, expect: [{ text: Too warm }] }
      - { at: 2m59s, set: { "Incident:1": { active: true } } }
      - { at: 3m, until: 29m, expect: [{ text: Too warm }] }
  - name: a silence holds back all but a critical alarm
    steps:
      - { at: 0s, set: { "Silence:site": { by: engineer }, "Incident:1": *warm } }
      - { at: 0s, until: 59m, expect: [] }
      - { at: 1h, set: { "Incident:1": { severity: critical } } }
      - { at: 1h, expect: [{ text: "Critical: Too warm" }] }
