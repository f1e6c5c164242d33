rule: heartbeat
scenarios:
  - name: beats every five minutes, and not before
    steps:
      - { at: 0s, until: 5m, expect: [{ id: gateway, beat: 0, at: T+0s }] }
      - { at: 5m, until: 10m, expect: [{ beat: 1, at: T+5m }] }
      - { at: 7d, expect: [{ beat: 2016 }], raised: 1 }
  - name: makes up no beats for the time that the gateway was off
    steps:
      - { at: 12m, restart: 3h }
      - { at: 12m, until: 3h17m, expect: [{ beat: 0, at: T+3h12m }] }
      - { at: 3h17m, expect: [{ beat: 1 }] }
