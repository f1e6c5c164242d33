import type { Log } from '../../drivers/sdk/index.js';

export type LogLevel = keyof Log;

export function createLog(write: (level: LogLevel, message: string) => void): Log {
  return {
    debug: (message) => write('debug', message),
    info: (message) => write('info', message),
    warn: (message) => write('warn', message),
    error: (message) => write('error', message),
  };
}

export function prefixed(log: Log, prefix: string): Log {
  return createLog((level, message) => log[level](`${prefix}: ${message}`));
}

/** A library says nothing unless something is wrong. */
export const defaultLog: Log = createLog((level, message) => {
  if (level === 'warn' || level === 'error') console[level](`stillwatch: ${message}`);
});
