// A gateway's life as a process: its log, its signals, and what it tells systemd.

import { SerialQueue } from '../../drivers/kit/serial-queue.js';
import { type Log, messageOf } from '../../drivers/sdk/index.js';
import { systemClock } from '../runtime/clock.js';
import { runtime } from '../runtime/gateway.js';
import type { Service } from './service.js';
import { stdoutLog } from './stdout-log.js';
import { connectSystemd } from './systemd.js';
import { tuneForReadings } from './v8-tuning.js';
import { feedWatchdog } from './watchdog.js';

/** Several in each period, so that one that is late does no harm. */
const FEEDS_PER_PERIOD = 4;

export interface Daemon {
  /** Undefined where there is no config to run yet. */
  readonly service: Service | undefined;
  /** It reports its own failure, and leaves the old config running. */
  reload(): Promise<void>;
}

/** Runs until SIGTERM or SIGINT. It is ready once `start` has resolved, which is after recovery. */
export async function runDaemon(start: (log: Log) => Promise<Daemon>, options: { verbose?: boolean }): Promise<never> {
  const log = stdoutLog(systemClock, options);
  // Neither a log that nobody reads nor a promise that a driver dropped is a reason to stop watching freezers.
  process.stdout.removeAllListeners('error').on('error', () => {});
  process.on('unhandledRejection', (error) => log.error(`a failure was not handled: ${messageOf(error)}`));

  const starting = start(log);
  // Signals are heard from the first moment, and acted on one at a time.
  const reloads = new SerialQueue();
  process.on('SIGHUP', () => void reloads.run(async () => (await starting).reload()));
  const stopAsked = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));

  const { service } = await starting;
  tuneForReadings();
  const systemd = await connectSystemd(log);
  systemd?.notify('READY=1');
  if (systemd?.watchdogMs) {
    const intervalMs = systemd.watchdogMs / FEEDS_PER_PERIOD;
    const feed = (): void => systemd.notify('WATCHDOG=1');
    if (service) feedWatchdog(service.gateway[runtime].commits, systemClock, intervalMs, feed);
    else setInterval(feed, intervalMs);
  }

  await stopAsked;
  systemd?.notify('STOPPING=1');
  process.removeAllListeners('SIGHUP').on('SIGHUP', () => {});
  await reloads.settled();
  await service?.stop();
  log.info('stopped');
  // A user's driver may have left a socket or a timer open.
  process.exit(0);
}
