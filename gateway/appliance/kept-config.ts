// The last good config of a gateway that the Debian package runs. The files in the config's folder are kept whenever
// they have run, and a start that fails on them runs a copy of those that were kept.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { readdir, rm, symlink } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Log, messageOf } from '../../drivers/sdk/index.js';
import type { GatewayConfig } from '../service/catalog.js';
import { readConfig } from '../service/launch.js';
import { type ConfigFiles, MAX_BYTES, PART_OF_CONFIG } from './card.js';
import { writeConfigFiles } from './config-copies.js';
import { keepLastGood, readLastGood } from './last-good.js';

const NOT_PART = /^(\.|node_modules$|data$)/;
const MAY_BE_READINGS = /(?<!^secrets)\.(txt|json)$/i;

export class KeptConfig {
  readonly #file: string;
  readonly #state: string;
  /** The copy lies under this as the config lies under the root, so that a relative path can be mapped back. */
  readonly #mirror: string;

  constructor(file: string) {
    const { STATE_DIRECTORY: state, RUNTIME_DIRECTORY: runtime } = process.env;
    if (!state || !runtime)
      throw new Error('--last-good needs STATE_DIRECTORY and RUNTIME_DIRECTORY, which systemd sets');
    this.#file = resolve(file);
    this.#state = state;
    this.#mirror = join(runtime, 'kept');
  }

  /** Keeps the files if `run` succeeds with them. */
  async keepAfter<T>(run: () => Promise<T>, log: Log): Promise<T> {
    const before = this.#read();
    const result = await run();
    // Not awaited, since a dying card may never answer.
    this.#keep(before).catch((error: unknown) =>
      log.error(`this config could not be kept as the last good one: ${messageOf(error)}`),
    );
    return result;
  }

  /** The path of a copy of the config that last ran. Undefined if none has. */
  async unpack(): Promise<string | undefined> {
    const files = await readLastGood(this.#state);
    if (!files?.has(basename(this.#file))) return undefined;
    const [folder, copy] = [dirname(this.#file), join(this.#mirror, dirname(this.#file))];
    await writeConfigFiles(copy, files);
    await linkTheRest(folder, copy, '');
    return join(copy, basename(this.#file));
  }

  async load(log: Log): Promise<GatewayConfig | undefined> {
    const copy = await this.unpack();
    if (!copy) return undefined;
    const config = await readConfig(copy, log);
    await this.#linkReadings(dirname(copy));
    const { dataDir } = config.gateway;
    const own = dataDir.startsWith(`${this.#mirror}/`) ? dataDir.slice(this.#mirror.length) : dataDir;
    return { ...config, gateway: { ...config.gateway, dataDir: own } };
  }

  /** A file source may read a file that was kept with the config. Its copy would give an old reading as new for ever. */
  async #linkReadings(copy: string): Promise<void> {
    for (const path of filesUnder(copy, '').filter((it) => MAY_BE_READINGS.test(it))) {
      await rm(join(copy, path));
      await symlink(join(dirname(this.#file), path), join(copy, path));
    }
  }

  async #keep(before: ConfigFiles | Error): Promise<void> {
    if (before instanceof Error) throw before;
    if (!isDeepStrictEqual(before, this.#read())) throw new Error('its files changed while it was read');
    await keepLastGood(this.#state, before);
  }

  #read(): ConfigFiles | Error {
    const folder = dirname(this.#file);
    const files: ConfigFiles = new Map();
    let bytes = 0;
    for (const path of [basename(this.#file), ...filesUnder(folder, '')]) {
      try {
        if (files.has(path)) continue;
        bytes += statSync(join(folder, path)).size;
        if (bytes > MAX_BYTES) return new Error(`with ${path}, its files exceed ${MAX_BYTES / 1024 / 1024} MB`);
        files.set(path, readFileSync(join(folder, path)));
      } catch {
        // A file that the gateway cannot read is no part of a config that runs.
      }
    }
    return files;
  }
}

/** What is not kept, such as the data or a probe's file, is reached where it is. */
async function linkTheRest(top: string, copy: string, folder: string): Promise<void> {
  const copied = new Map((await readdir(join(copy, folder), { withFileTypes: true })).map((it) => [it.name, it]));
  for (const name of await readdir(join(top, folder)).catch(() => [])) {
    const path = join(folder, name);
    if (copied.get(name)?.isDirectory()) await linkTheRest(top, copy, path);
    else if (!copied.has(name) && (!PART_OF_CONFIG.test(name) || MAY_BE_READINGS.test(path)))
      await symlink(join(top, path), join(copy, path));
  }
}

function filesUnder(top: string, folder: string): string[] {
  try {
    return readdirSync(join(top, folder), { withFileTypes: true })
      .filter((entry) => !NOT_PART.test(entry.name) && (entry.isDirectory() || PART_OF_CONFIG.test(entry.name)))
      .flatMap((entry) => (entry.isDirectory() ? filesUnder(top, join(folder, entry.name)) : join(folder, entry.name)));
  } catch {
    return [];
  }
}
