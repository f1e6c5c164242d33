rule: uplink-behind
scenarios:
  - name: fires when a backlog has stood for 15 minutes, and clears when it is gone
    steps:
      - { at: 0s, set: { "Component:reaction/office": { role: reaction, name: office, backlog: 1 } } }
      - { at: 5m, restart: 1m }
      - { at: 0s, until: 15m, expect: [] }
      - { at: 15m, expect: [{ message: Events for office are not getting through }] }
      - { at: 1h, set: { "Component:reaction/office": { backlog: 0 } }, expect: [] }
  - name: a backlog that empties in time raises nothing
    steps:
      - { at: 0s, set: { "Component:reaction/office": { role: reaction, name: office, backlog: 5000 } } }
      - { at: 14m59s, set: { "Component:reaction/office": { backlog: 0 } } }
      - { at: 1h, raised: 0 }
