rule: mains-lost
scenarios:
  - name: fires after a minute, and clears when the mains is back
    steps:
      - { at: 0s, set: { "Power:shop": { mains: false } } }
      - { at: 0s, until: 1m, expect: [] }
      - { at: 1m, expect: [{ id: shop, severity: critical, message: Mains power is off (shop) }] }
      - { at: 1h, set: { "Power:shop": { mains: true } }, expect: [] }
  - name: flickers raise nothing
    steps:
      - { at: 0s, every: 59s, until: 1h, set: [{ "Power:shop": { mains: 0 } }, { "Power:shop": { mains: 1 } }] }
      - { at: 1h, raised: 0 }
