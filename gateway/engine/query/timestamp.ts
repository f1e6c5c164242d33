let lastSecond = Number.NaN;
let lastPrefix = '';

/** As `Date#toISOString`, which costs more than the rest of a simple result, so it is asked once a second. */
export function timestampOf(epochMs: number): string {
  const second = Math.floor(epochMs / 1000);
  if (second !== lastSecond) {
    lastPrefix = new Date(second * 1000).toISOString().slice(0, -'000Z'.length);
    lastSecond = second;
  }
  const ms = epochMs - second * 1000;
  return `${lastPrefix}${ms < 10 ? '00' : ms < 100 ? '0' : ''}${ms}Z`;
}
