// Prometheus's text format, version 0.0.4. Every figure is read at the scrape, so none is kept up between scrapes.
// A client library would add 8 MB of resident memory for the few lines of `family`.
import type { Asset } from '../../drivers/sdk/asset.js';
import { type IncidentList, SEVERITIES } from '../../drivers/sdk/incident.js';
import type { InputReport } from '../../drivers/sdk/index.js';
import { FREEZER } from '../assets/freezer.js';
import { type Status, type Subject, statusOf } from './api.js';
import { assetsOf } from './overview.js';
import type { Routes } from './router.js';

/** One whose value is undefined is left out. */
type Sample = [value: number | boolean | undefined, labels?: Record<string, string>];

export function metricsRoutes(subject: Subject): Routes {
  return {
    'GET /metrics': ({ response }) => {
      const [status, alarms] = [statusOf(subject), subject.incidents?.list()];
      const assets = assetsOf(subject);
      const families = [
        ...assetFamilies(
          'freezer',
          'temperature',
          assets.filter(({ label }) => label === FREEZER),
        ),
        ...assetFamilies(
          'asset',
          'value',
          assets.filter(({ label }) => label !== FREEZER),
        ),
        ...(alarms ? alarmFamilies(alarms) : []),
        ...componentFamilies(status),
        ...gatewayFamilies(status),
      ];
      response.writeHead(200, { 'Content-Type': 'text/plain; version=0.0.4; charset=utf-8' }).end(families.join(''));
    },
  };
}

function family(name: string, help: string, samples: Sample[]): string {
  const quote = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  const lines = samples.flatMap(([value, labels = {}]) => {
    const pairs = Object.entries(labels).map(([label, text]) => `${label}=${quote(text)}`);
    return value === undefined ? [] : [`${name}${pairs.length > 0 ? `{${pairs}}` : ''} ${Number(value)}\n`];
  });
  const type = name.endsWith('_total') ? 'counter' : 'gauge';
  return lines.length > 0 ? `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${lines.join('')}` : '';
}

function assetFamilies(prefix: string, value: string, assets: Asset[]): string[] {
  const each = (name: string, help: string, read: (asset: Asset) => Sample[0]): string =>
    family(
      `stillwatch_${prefix}_${name}`,
      help,
      assets.map((it) => [read(it), { id: it.id, source: it.source, name: it.name, unit: it.unit ?? '' }]),
    );
  return [
    each('up', `Whether its ${value} is current.`, (it) => it.reading === 'current'),
    each(value, 'In its own unit, while it is current.', (it) => (it.reading === 'current' ? it.value : undefined)),
    each('low_limit', 'In its own unit.', (it) => it.low),
    each('high_limit', 'In its own unit.', (it) => it.high),
    each(
      'reading_timestamp_seconds',
      `When its last good ${value} came.`,
      (it) => it.reportedAt && it.reportedAt / 1000,
    ),
    each('door_open', 'Whether its door is open.', (it) => it.door),
    each('battery_ratio', "Its sensor's battery, from 0 to 1.", (it) => it.battery && it.battery / 100),
  ];
}

function alarmFamilies({ incidents, records }: IncidentList): string[] {
  const active = (severity: string): number => incidents.filter((it) => it.active && it.severity === severity).length;
  return [
    family(
      'stillwatch_incidents_active',
      'Incidents whose alarm stands.',
      SEVERITIES.map((severity) => [active(severity), { severity }]),
    ),
    family('stillwatch_incidents_unacknowledged', 'Incidents that wait for a person, ended or not.', [
      [incidents.filter(({ acknowledged }) => !acknowledged).length],
    ]),
    family('stillwatch_records_up', 'Whether history and the journal reach the disk.', [[records.state === 'ok']]),
  ];
}

function componentFamilies({ components, queries, broker }: Status): string[] {
  const inputs = (count: (input: InputReport) => number): Sample[] =>
    components.map(({ id, input }) => [input && count(input), { source: id }]);
  const perQuery = (key: 'rows' | 'errors' | 'sequence'): Sample[] => queries.map((it) => [it[key], { query: it.id }]);
  return [
    family(
      'stillwatch_component_up',
      'Whether a source, reaction or channel is running.',
      components.map(({ id, role, type, status }) => [status === 'running', { id, role, type }]),
    ),
    family(
      'stillwatch_input_accepted_total',
      'Messages, lines and polls that a source took.',
      inputs((it) => it.accepted),
    ),
    family(
      'stillwatch_input_rejected_total',
      'Input that a source could not use.',
      inputs((it) => it.rejected),
    ),
    family(
      'stillwatch_reaction_backlog',
      'Results that wait for a reaction.',
      components.map(({ id, backlog }) => [backlog, { reaction: id }]),
    ),
    family(
      'stillwatch_reaction_behind',
      'Whether results wait because a reaction is failing, stopped or slow.',
      components.map(({ id, isBehind }) => [isBehind, { reaction: id }]),
    ),
    family(
      'stillwatch_reaction_refused',
      'Events that its peer refused, and that are set aside.',
      components.map(({ id, refused }) => [refused, { reaction: id }]),
    ),
    family('stillwatch_query_rows', 'Rows that a query has now.', perQuery('rows')),
    family('stillwatch_query_errors', 'Rows left out because evaluating them fails.', perQuery('errors')),
    family('stillwatch_query_results_total', 'Results that a query has given, across restarts.', perQuery('sequence')),
    family('stillwatch_broker_clients', 'Clients of the embedded broker.', [[broker?.clients]]),
  ];
}

function gatewayFamilies({ id, startedAt, store, notices }: Status): string[] {
  const { user, system } = process.cpuUsage();
  return [
    family('stillwatch_start_timestamp_seconds', 'When the gateway started.', [[startedAt / 1000, { gateway: id }]]),
    family('stillwatch_store_up', 'Whether the store takes writes.', [[store.state !== 'failing']]),
    family('stillwatch_store_commits_total', 'Synced writes to the store.', [[store.commits]]),
    family('stillwatch_config_notices', 'Lines about a config that was refused.', [[notices.length]]),
    family('process_resident_memory_bytes', 'Resident memory.', [[process.memoryUsage.rss()]]),
    family('process_cpu_seconds_total', 'User and system CPU time.', [[(user + system) / 1e6]]),
  ];
}
