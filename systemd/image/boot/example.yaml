# Save a copy of this file as stillwatch.yaml, and put two passwords into secrets.txt.

gateway:
  id: my-site

console: # http://stillwatch.local/
  host: 0.0.0.0
  port: 80
  password: ${CONSOLE_PASSWORD}

broker: # sensors publish to stillwatch.local, port 1883
  host: 0.0.0.0
  users:
    - name: probes
      password: ${PROBE_PASSWORD}

sources:
  - id: sensors
    kind: mqtt
    topics:
      - topic: freezers/{id}
        label: Freezer
        fields:
          temp: { min: -130, max: 150 } # degrees Fahrenheit; anything outside this is a probe fault

queries:
  - id: too-warm
    query: |
      MATCH (f:Freezer)
      WHERE drasi.trueFor(f.temp > $limit, duration({seconds: $seconds}))
      RETURN 'too-warm' AS alarm, f.id AS id, f.temp AS value
    params:
      limit: 32
      seconds: 10 # short, to try it out; 900 suits a real freezer

reactions:
  - id: alerts
    kind: mqtt
    queries: [too-warm]
    topic: alerts/{{queryId}}/{{data.id}}
  # - id: siren        # a relay on GPIO 17 (pin 11)
  #   kind: gpio
  #   queries: [too-warm]
  #   chip: pinctrl-bcm2711   # on a Pi 3 or Zero 2 W: pinctrl-bcm2835
  #   line: 17
