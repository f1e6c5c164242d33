import { createLog } from '../../gateway/runtime/log.js';

/** A log whose `lines` are `level: message`. */
export function memoryLog() {
  const lines = [];
  return Object.assign(
    createLog((level, message) => lines.push(`${level}: ${message}`)),
    { lines },
  );
}
