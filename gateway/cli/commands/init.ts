import { writeFile } from 'node:fs/promises';
import { type ConfigOptions, DEFAULT_CONFIG } from '../options.js';
import { print } from '../terminal.js';

const STARTER = `# Stillwatch. \`stillwatch check\` finds mistakes in this file, and \`stillwatch run\` runs it.
# Durations: 500ms, 10s, 15m, 1h30m. In a value, \${NAME} reads the environment.

gateway:
  id: my-site          # the name that every event carries
  dataDir: ./data      # readings, running timers and undelivered alarms

broker:                # sensors publish to this MQTT broker
  port: 1883
  # It listens on this machine only. To let sensors in from the network:
  # host: 0.0.0.0
  # users:
  #   - name: probes
  #     password: \${PROBE_PASSWORD}

console:               # http://localhost:8080/api/queries/too-warm
  port: 8080

sources:
  - id: sensors
    kind: mqtt
    topics:
      # mosquitto_pub -q 1 -t freezers/walk-in -m '{"temp": 35}'
      - topic: freezers/{id}
        label: Freezer
        fields:
          temp: { min: -130, max: 150 }   # °F; anything outside this is a probe fault

queries:
  - id: too-warm
    query: |
      MATCH (f:Freezer)
      WHERE drasi.trueFor(f.temp > $limit, duration({seconds: $seconds}))
      RETURN f.id AS id, f.temp AS temp
    params:
      limit: 32        # °F
      seconds: 10      # short, to try it out; 900 suits a real freezer

reactions:
  - id: log
    kind: log
    queries: [too-warm]
  - id: alerts         # mosquitto_sub -v -t 'alerts/#'
    kind: mqtt
    queries: [too-warm]
    topic: alerts/{{queryId}}/{{data.id}}
  # - id: head-office  # stored and forwarded, through outages and power cuts
  #   kind: uplink
  #   queries: [too-warm]
  #   url: https://collector.example.com/events
`;

export default async function init({ config }: ConfigOptions): Promise<void> {
  await writeFile(config, STARTER, { flag: 'wx' }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EEXIST' ? new Error(`${config} is already there, and is left as it is`) : error;
  });
  print(`Wrote ${config}. Start it with: stillwatch run${config === DEFAULT_CONFIG ? '' : ` -c ${config}`}`);
}
