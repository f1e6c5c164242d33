rule: sensor-silent
scenarios:
  - name: fires though the door goes on reporting, and clears with a reading
    steps:
      - { at: 5m, set: { a: { temp: -20, name: Walk-in } } }
      - { at: 6m, every: 1m, until: 1h, set: { a: { door: false } } }
      - { at: 0s, until: 35m, expect: [] }
      - { at: 35m, until: 1h, expect: [{ id: a, since: T+5m, message: No readings from Walk-in (temp) }] }
      - { at: 1h, set: { a: { temp: -20 } }, expect: [] }
  - name: an unchanged value that comes just in time is alive
    steps:
      - { at: 0s, every: 29m59s, until: 7d, set: { a: { temp: -20 } } }
      - { at: 7d, raised: 0 }
  - name: a probe that was never heard from has its time from when it was added
    steps:
      - { at: 2h, set: { a: { silentMinutes: 10 } } }
      - { at: 0s, until: 2h10m, expect: [] }
      - { at: 2h10m, expect: [{ id: a, since: T+2h }] }
  - name: a second probe is watched once it has been heard, and any property can be
    params: { properties: [temp, humidity] }
    steps:
      - { at: 0s, every: 1m, until: 2h, set: { a: { temp: 5, humidity: 40 }, b: { temp: 5 } } }
      - { at: 20m, set: { a: { temp2: 5 } } }
      - { at: 30m, until: 50m, expect: [{ message: No readings from b (humidity) }] }
      - { at: 50m, expect: [{ id: b }, { message: No readings from a (temp2) }] }
  - name: no storm after a long power cut, or when the clock is set
    steps:
      - { at: 0s, every: 10m, until: 2d, set: { a: { temp: -20 }, b: { temp: -20 } } }
      - { at: 1h5m, restart: 8h }
      - { at: 10h5m, restart: 1m }
      - { at: 10h7m, stepClock: 3d }
      - { at: 12h5m, stepClock: -5h }
      - { at: 2d, raised: 0 }
  - name: a sensor that does not come back after a power cut has its full time, and then fires
    steps:
      - { at: 0s, set: { a: { temp: -20 } } }
      - { at: 10m, restart: 50m }
      - { at: 0s, until: 1h30m, expect: [] }
      - { at: 1h30m, expect: [{ id: a, since: T+0s }] }
  - name: an alarm stands through a restart
    steps:
      - { at: 0s, set: { a: { temp: -20 }, b: {} } }
      - { at: 1h, restart: 10m }
      - { at: 30m, until: 3h, expect: [{ id: a }, { id: b }] }
      - { at: 3h, raised: 2 }
  - name: an alarm stands through a restart on a clock that is then set back
    steps:
      - { at: 0s, set: { a: { temp: -20 } } }
      - { at: 1h, restart: 1m }
      - { at: 1h2m, stepClock: -5h }
      - { at: 1h10m, restart: 1m }
      - { at: 30m, until: 3h, expect: [{ id: a }] }
      - { at: 3h, raised: 1, set: { a: { temp: -20 } }, expect: [] }
  - name: a dead bus is one group, raised at one instant, while another bus works
    steps:
      - { at: 0s, every: 1m, until: 3h, set: { wifi: { temp: -20 } } }
      - { at: 1m, set: { a: { temp: -20 } } }
      - { at: 3m, set: { b: { temp: -20 } } }
      - { at: 0s, until: 31m, expect: [] }
      - { at: 31m, until: 2h, expect: [{ id: a, group: &bus 1800000-1929024 }, { id: b, group: *bus, since: T+3m }] }
      - { at: 2h, set: { a: { temp: -20 } }, expect: [{ id: b }] }
      - { at: 2h2m, set: { b: { temp: -20 } }, expect: [], raised: 2 }
  - name: a sensor that was raised with another stands until it is heard itself
    steps:
      - { at: 0s, set: { a: { temp: -20 } } }
      - { at: 10m, set: { b: { temp: -20 } } }
      - { at: 31m, set: { a: { temp: -20 } } }
      - { at: 31m, until: 1h, expect: [{ id: b }] }
  - name: a later failure does not hide in an earlier alarm
    steps:
      - { at: 0s, set: { a: { temp: -20 }, c: { temp: -20 } } }
      - { at: 20m, set: { c: { temp: -20 } } }
      - { at: 50m, expect: [{ id: a, group: *bus }, { id: c, group: 1800000-1929025 }] }
