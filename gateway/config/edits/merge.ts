// A file and an overlay as one config, checked as a file is.
import { inTurnOfItsOwn } from '../../runtime/async.js';
import type { Catalog } from '../config.js';
import { ConfigError, formatProblem } from '../problem.js';
import { amend } from './document.js';
import { type Items, itemsOf, keyOf, subjectOf } from './items.js';
import { type EditableConfig, loadEditable, reopen } from './origin.js';
import {
  type Amendment,
  droppedWords,
  isIdle,
  isInForce,
  type Merge,
  type Overlay,
  rebase,
  withoutFigures,
} from './overlay.js';

/** Each takes as long as a reload, and a start waits for them. */
const MAX_TRIALS = 30;
const MAX_FAULTS_NAMED = 10;

interface Fault {
  message: string;
  /** The one that it lies in, where that shows. */
  amendment?: Amendment;
}

/** Edits that make no good config with the file. */
export class MisfitError extends Error {
  readonly faults: Fault[];

  constructor(faults: Fault[]) {
    const lines = faults.map(({ message, amendment }) => (amendment ? `${subjectOf(amendment)}: ${message}` : message));
    const more = lines.length > MAX_FAULTS_NAMED ? [`and ${lines.length - MAX_FAULTS_NAMED} more`] : [];
    super([...lines.slice(0, MAX_FAULTS_NAMED), ...more].join('; '));
    this.faults = faults;
  }
}

export class Merger<Broker> {
  readonly items: Items;
  readonly #file: EditableConfig<Broker>;
  readonly #catalog: Catalog<Broker>;

  static async of<Broker>(file: EditableConfig<Broker>, catalog: Catalog<Broker>): Promise<Merger<Broker>> {
    return new Merger(file, catalog, await itemsOf(file));
  }

  private constructor(file: EditableConfig<Broker>, catalog: Catalog<Broker>, items: Items) {
    this.#file = file;
    this.#catalog = catalog;
    this.items = items;
  }

  /** Throws a MisfitError, also if `before` lets someone edit and the result would not. */
  async load(amendments: Amendment[], before: EditableConfig = this.#file): Promise<EditableConfig<Broker>> {
    if (this.#locksOut(amendments, before))
      throw new MisfitError([
        { message: 'that would leave no account with the role manager: give someone that role first' },
      ]);
    return amendments.length === 0 ? this.#file : this.#read(amendments);
  }

  /** The overlay as far as it still fits the file, with their config. Throws only if the file itself no longer loads. */
  async fit(stored: Overlay, nowMs: number): Promise<Merge & { config: EditableConfig<Broker> }> {
    const { overlay, dropped } = rebase(stored, this.items, nowMs);
    const all = [...overlay.values()];
    let [config, accepted, trials] = [this.#file, [] as Amendment[], 0];
    const attempt = async (group: Amendment[]): Promise<void> => {
      if (group.length === 0) return;
      try {
        config = await this.load([...accepted, ...group]);
        accepted = [...accepted, ...group];
      } catch (error) {
        if (!(error instanceof MisfitError)) throw error;
        // A lack of memory, or a rule's file that has just changed, is no fault of an edit.
        if (trials++ === 0) await this.#read([]);
        for (const next of narrow(group, error.faults, trials < MAX_TRIALS, dropped)) await attempt(next);
      }
    };
    await attempt(all.filter(isInForce).sort((a, b) => rankOf(a) - rankOf(b)));
    const kept = [...accepted, ...all.filter((amendment) => !isInForce(amendment))];
    return { config, dropped, overlay: new Map(kept.map((amendment) => [keyOf(amendment), amendment])) };
  }

  /** A console with no login makes everyone a manager, until it has its first account. */
  #locksOut(amendments: Amendment[], { console }: EditableConfig): boolean {
    const roles = new Map<string, unknown>();
    for (const { section, name, own } of this.items.values()) if (section === 'account') roles.set(name, own.role);
    for (const { section, name, staff } of amendments) if (section === 'account') roles.set(name, staff?.role);
    const wasOpen = (console?.users ?? console?.password) === undefined;
    const needsOne = wasOpen ? roles.size > 0 : console?.users?.some(({ role }) => role === 'manager') === true;
    return needsOne && ![...roles.values()].includes('manager');
  }

  async #read(amendments: Amendment[]): Promise<EditableConfig<Broker>> {
    const { origin, gateway } = this.#file;
    const file = await reopen(this.#file);
    const blame = await inTurnOfItsOwn(() => amend(file, this.items, amendments));
    try {
      // Whoever runs the file may have moved its data directory.
      return { ...(await loadEditable(file, this.#catalog, origin.environment)), gateway };
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      const errors = error.problems.filter(({ severity }) => severity === 'error');
      throw new MisfitError(
        errors.map((it) => ({ message: it.file === file.name ? it.message : formatProblem(it), amendment: blame(it) })),
      );
    }
  }
}

/** An order in which each amendment comes after those that it may need. */
function rankOf({ section, staff }: Amendment): number {
  const order = ['asset', 'account', 'person', 'rota'].indexOf(section);
  if (section === 'account' && staff?.role === 'manager') return -1;
  return staff ? order : 10 - order;
}

/** The groups to try in place of one that failed: without those that are to blame or, if none is, its halves. */
function narrow(group: Amendment[], faults: Fault[], mayTryMore: boolean, dropped: string[]): Amendment[][] {
  const causes = new Map(faults.map(({ amendment, message }) => [amendment, message]));
  const isBlamed = group.some((amendment) => causes.has(amendment));
  const half = Math.ceil(group.length / 2);
  if (!isBlamed && group.length > 1 && mayTryMore) return [group.slice(0, half), group.slice(half)];
  const rest = group.flatMap((amendment) => {
    if (isBlamed && mayTryMore && !causes.has(amendment)) return [amendment];
    const kept = mayTryMore ? withoutFigures(amendment) : undefined;
    const cause = causes.get(amendment) ?? faults[0]?.message;
    dropped.push(droppedWords(amendment, kept, `it no longer fits the file (${cause})`));
    return kept && !isIdle(kept) ? [kept] : [];
  });
  return [rest];
}
