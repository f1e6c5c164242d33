import { readFileSync } from 'node:fs';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const round = (value, digits = 0) => Number(value.toFixed(digits));

/** `VmRSS` is what is resident now, and `VmHWM` the most that has been. */
export function megabytes(pid, field) {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}

/** User and system time of all its threads. The kernel counts it in hundredths of a second. */
export function cpuSeconds(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/.*\) /s, '').split(' ').slice(11, 13);
  return (Number(user) + Number(system)) / 100;
}

export function report(title, rows) {
  console.log(title);
  console.table(rows);
}
