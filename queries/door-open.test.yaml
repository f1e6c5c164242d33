rule: door-open
scenarios:
  - name: fires after five minutes, or the freezer's own time, and clears when it shuts
    steps:
      - { at: 0s, set: { a: { door: true, name: Walk-in }, b: { door: 1, doorMinutes: 1 } } }
      - { at: 1m, until: 5m, expect: [{ id: b, delaySeconds: 60 }] }
      - { at: 2m, restart: 1m }
      - { at: 5m, expect: [{ message: The door of Walk-in has been left open }, { id: b }] }
      - { at: 6m, set: { a: { door: false }, b: { door: 0 } }, expect: [] }
  - name: a busy door, and a freezer without one, raise nothing
    steps:
      - { at: 0s, every: 4m59s, until: 8h, set: [{ a: { door: true }, b: { temp: 3 } }, { a: { door: false } }] }
      - { at: 8h, raised: 0 }
