import { type Log, messageOf } from '../../../drivers/sdk/index.js';
import { loadConfig } from '../../config/load.js';
import { formatProblem } from '../../config/problem.js';
import { systemClock } from '../../runtime/clock.js';
import { catalog, type GatewayConfig } from '../drivers.js';
import { stdoutLog } from '../journal.js';
import type { ConfigOptions } from '../options.js';
import { Service } from '../service.js';

export default async function run(options: ConfigOptions & { verbose?: boolean }): Promise<never> {
  const log = stdoutLog(systemClock, options);
  // Neither a log that nobody reads nor a promise that a driver dropped is a reason to stop watching freezers.
  process.stdout.removeAllListeners('error').on('error', () => {});
  process.on('unhandledRejection', (error) => log.error(`a failure was not handled: ${messageOf(error)}`));

  const starting = start(options.config, log);
  // Signals are heard from the first moment, and acted on one at a time.
  let latest: Promise<unknown> = starting;
  process.on('SIGHUP', () => {
    latest = latest.then(async () => reload(await starting, options.config, log));
  });
  const stopAsked = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));

  const service = await starting;
  await stopAsked;
  process.removeAllListeners('SIGHUP').on('SIGHUP', () => {});
  await latest;
  await service.stop();
  log.info('stopped');
  // A user's driver may have left a socket or a timer open.
  process.exit(0);
}

async function load(file: string, log: Log): Promise<GatewayConfig> {
  const config = await loadConfig(file, catalog);
  for (const warning of config.warnings) log.warn(formatProblem(warning));
  return config;
}

async function start(file: string, log: Log): Promise<Service> {
  const config = await load(file, log);
  const service = await Service.start(config, { clock: systemClock, log });
  const listeners = (['broker', 'console'] as const).map(
    (key) => config[key] && `${key} on ${config[key].host}:${config[key].port}`,
  );
  log.info([`${config.gateway.id} is running`, ...listeners.filter(Boolean)].join(', '));
  return service;
}

async function reload(service: Service, file: string, log: Log): Promise<void> {
  try {
    await service.reload(await load(file, log));
    service.notices = [];
    log.info(`reloaded ${file}`);
  } catch (error) {
    service.notices = [...messageOf(error).split('\n'), 'not reloaded: the old config is still running'];
    for (const line of service.notices) log.error(line);
  }
}
