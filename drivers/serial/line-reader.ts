import {
  elementIdOf,
  Fault,
  type Feed,
  mappingOptions,
  type Payload,
  PayloadMapping,
  type Reading,
} from '../kit/mapping/index.js';
import { type Site, type SourceContext, untaken } from '../sdk/index.js';
import { verified } from './checksum.js';
import { type Format, formatOf } from './formats.js';
import type { Frame } from './framer.js';
import type { SerialSettings } from './settings.js';

const NOT_TEXT = /[^\P{Cc}\t\r\n]|\ufffd/u;
/** A number, or what a sketch prints when it has none. */
const MEANT_AS_VALUE = /^(?:[+-]?(?:[\d.]+|nan|inf|ovf)|null|)$/i;

interface Route {
  format: Format;
  mapping: PayloadMapping;
  isCsv: boolean;
}

type Context = Pick<SourceContext, 'input' | 'propertiesOf'>;

/** Bytes as a person can read them, with `\xFF` for all that are not plain ASCII. */
function escaped(bytes: Buffer): string {
  const hex = (byte: string): string => `\\x${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  return bytes.toString('latin1').replace(/[^ -~]/g, hex);
}

/** Gives each line to the first mapping that fits it, and accounts for all others. */
export class LineReader {
  readonly #settings: SerialSettings;
  readonly #routes: Route[];
  readonly #feed: Feed;
  readonly #context: Context;

  constructor(settings: SerialSettings, site: Site, feed: Feed, context: Context) {
    this.#settings = settings;
    this.#feed = feed;
    this.#context = context;
    this.#routes = settings.lines.map((line) => ({
      format: formatOf(line),
      mapping: new PayloadMapping(line, mappingOptions(site, settings.into)),
      isCsv: line.format === 'csv',
    }));
  }

  /** Whether a mapping took it. */
  take({ bytes, flaw }: Frame): boolean {
    const { checksum, encoding } = this.#settings;
    if (flaw !== 'tooLong' && bytes.toString(encoding).trim() === '') return false;
    const text = checksum && !flaw ? verified(bytes, checksum) : bytes;
    if (text instanceof Fault) {
      this.#context.input.rejected(() => escaped(bytes), text.cause, 'checksum');
      return false;
    }
    if (checksum && !flaw) this.#context.input.mended('checksum');
    const line = text.toString(encoding).trim();
    if (!flaw && !NOT_TEXT.test(line)) return this.#map(line);
    const causes = {
      first: 'the first line after the port was opened may lack its start',
      tooLong: `the line is over ${this.#settings.maxLineBytes} bytes (maxLineBytes)`,
      cutOff: 'the line was cut off when the port went',
      notText: `the line is not ${encoding} text: boot noise, or a wrong baudRate or encoding`,
    };
    this.#context.input.rejected(() => escaped(bytes), causes[flaw ?? 'notText']);
    return false;
  }

  #map(line: string): boolean {
    let nearest: { payload: Payload; mapping: PayloadMapping; faults: (Reading | Fault)[] } | undefined;
    for (const { format, mapping, isCsv } of this.#routes) {
      const payload = format(line);
      if (!payload) continue;
      const readings = mapping.read(payload);
      if (isCsv && readings.some((reading) => this.#isHeaderOrBanner(reading, payload))) continue;
      if (readings.some((reading) => !(reading instanceof Fault))) {
        void this.#feed.write(line, readings, { lazy: true, origin: 'line' });
        return true;
      }
      // Any text is a payload to a json mapping, so one that has really parsed the line explains it better.
      if (!nearest || typeof nearest.payload.value === 'string') nearest = { payload, mapping, faults: readings };
    }
    if (!nearest) this.#context.input.rejected(untaken(line), 'the line fits no format under lines');
    else if (nearest.faults.length > 0) void this.#feed.write(line, nearest.faults, { lazy: true, origin: 'line' });
    else this.#feed.unmatched(untaken(line), nearest.payload, [nearest.mapping], 'line');
    return false;
  }

  /** A header or a boot message can have the right number of commas. It must not become a sensor with a fault. */
  #isHeaderOrBanner(reading: Reading | Fault, { value: cells }: Payload): boolean {
    if (reading instanceof Fault) return false;
    const { label, into, measured } = reading.mapping;
    return (
      measured.length > 0 &&
      measured.every((name) => reading.values.get(name) instanceof Fault) &&
      !Object.values(cells as Record<string, string>).some((cell) => MEANT_AS_VALUE.test(cell)) &&
      !this.#context.propertiesOf(elementIdOf(label, reading.id), into)
    );
  }
}
