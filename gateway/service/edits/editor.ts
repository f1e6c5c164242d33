// Previews and makes the staff's edits. It is loaded at the first request for it.
import { InputError, messageOf } from '../../../drivers/sdk/index.js';
import { changesBetween, packSnapshot, snapshotOf } from '../../config/edits/changes.js';
import { amend, textOf } from '../../config/edits/document.js';
import { itemsOf } from '../../config/edits/items.js';
import { Merger, MisfitError } from '../../config/edits/merge.js';
import { reopen } from '../../config/edits/origin.js';
import type { Author, SiteEditor } from '../../console/edit-api.js';
import type { CsvPreview, Edit, EditableSite, Outcome, UnknownSensor } from '../../console/edit-types.js';
import { HttpError } from '../../console/router.js';
import { parseRequest } from '../../incidents/parse-request.js';
import type { Incidents } from '../../incidents/source.js';
import { iso } from '../../incidents/time.js';
import type { Runtime } from '../../runtime/access.js';
import { inTurnOfItsOwn } from '../../runtime/async.js';
import { counted } from '../../terminal.js';
import { refuseIfTooLarge } from '../capacity.js';
import { catalog } from '../catalog.js';
import { csvOf, editFromCsv } from './csv.js';
import { Draft } from './draft.js';
import { effectsOf } from './effects.js';
import { listSite } from './listing.js';
import { questionsOf } from './questions.js';
import { editSchema, previewSchema } from './request.js';
import { assetChanges } from './review.js';
import { newWarnings, type Revision } from './revision.js';

const MAX_WAITING = 32;
const CHANGES_PER_ENTRY = 500;
const MAX_EFFECTS = 50;

export interface EditorHost {
  runtime: Runtime;
  revision(): Revision;
  incidents(): Incidents | undefined;
  /** Reloads and edits take turns in it. */
  turns: { size: number; run<T>(task: () => Promise<T>): Promise<T> };
  /** Applies a revision as a reload does. `record` is called in the turn in which it goes into the next commit. */
  apply(revision: Revision, record: () => void): Promise<void>;
}

export class Editor implements SiteEditor {
  readonly #host: EditorHost;

  constructor(host: EditorHost) {
    this.#host = host;
  }

  site(): Promise<EditableSite> {
    return listSite(this.#host.revision());
  }

  unknownSensors(): UnknownSensor[] {
    return [...this.#host.runtime.sources].flatMap(([source, { input }]) =>
      input.strays().map(({ atMs, ...stray }) => ({ ...stray, source, heardAt: iso(atMs) })),
    );
  }

  async csv(): Promise<string> {
    return csvOf(await this.site());
  }

  async exportConfig(): Promise<string> {
    const { file, overlay } = this.#host.revision();
    const yaml = await reopen(file);
    const items = await itemsOf(file);
    await inTurnOfItsOwn(() => amend(yaml, items, [...overlay.values()]));
    return textOf(yaml);
  }

  preview(body: unknown): Promise<Outcome> {
    const edit = parseRequest(previewSchema, body);
    return this.#inTurn(async () => (await this.#try(edit)).outcome);
  }

  previewCsv(bytes: Uint8Array, retire: boolean): Promise<CsvPreview> {
    return this.#inTurn(async () => {
      const { edit, notes } = await editFromCsv(bytes, this.#host.revision(), retire);
      return { ...(await this.#try(parseRequest(previewSchema, edit))).outcome, edit, notes };
    });
  }

  apply(body: unknown, { user, via }: Author): Promise<Outcome> {
    const { reason, by: given, confirm = [], ...edit } = parseRequest(editSchema, body);
    const by = user ?? given;
    if (by === undefined) throw new InputError('by: say who makes this edit, since no login does');
    const { commits, log } = this.#host.runtime;
    return this.#inTurn(async () => {
      const { revision, outcome } = await this.#try(edit);
      const { changes } = outcome;
      const questions = outcome.questions.filter(({ id }) => !confirm.includes(id));
      if (questions[0]) throw new HttpError(409, questions[0].message, {}, { questions: outcome.questions });
      if (commits.failure !== undefined)
        throw new HttpError(503, `not done, since the store is failing: ${commits.failure}`);
      if (changes.length === 0) return outcome;

      await this.#host.apply(revision, () => {
        for (let at = 0; at < changes.length; at += CHANGES_PER_ENTRY)
          this.#host
            .incidents()
            ?.journal({ type: 'edit', by, via, reason, changes: changes.slice(at, at + CHANGES_PER_ENTRY) });
      });
      log.info(
        `${JSON.stringify(by)} edited the site (${counted(changes.length, 'change')}): ${JSON.stringify(reason)}`,
      );
      await commits.commitOrFail();
      if (commits.failure === undefined) return outcome;
      throw new HttpError(503, `done, but a power cut would undo it, since the store is failing: ${commits.failure}`);
    });
  }

  #inTurn<T>(task: () => Promise<T>): Promise<T> {
    const { turns } = this.#host;
    if (turns.size < MAX_WAITING) return turns.run(task);
    throw new HttpError(429, 'too many edits are waiting: send many changes as one edit', { 'Retry-After': '2' });
  }

  /** Changes nothing. */
  async #try(edit: Edit): Promise<{ revision: Revision; outcome: Outcome }> {
    const last = this.#host.revision();
    if (last.failure !== undefined) throw new HttpError(503, last.failure);
    const merger = await Merger.of(last.file, catalog);
    const before = last.config === last.file ? merger.items : await itemsOf(last.config);
    const overlay = await new Draft(last, merger.items, before).overlayFor(edit);
    const config = await merger.load([...overlay.values()], last.config).catch((error: unknown) => {
      throw error instanceof MisfitError ? new InputError(error.message) : error;
    });
    try {
      refuseIfTooLarge(config, last.config);
    } catch (error) {
      throw new InputError(messageOf(error));
    }
    const after = await itemsOf(config);
    const snapshot = await inTurnOfItsOwn(() => snapshotOf(after));
    const assets = await assetChanges(before, after, config.site.assets);
    const warnings = newWarnings(config, last.config).map((warning) => `Warning: ${warning}.`);
    const effects = [...effectsOf(assets, last.config, this.#host.runtime), ...warnings];
    const more = effects.length > MAX_EFFECTS ? [`And ${effects.length - MAX_EFFECTS} more.`] : [];
    return {
      revision: {
        ...last,
        config,
        overlay,
        snapshot: await inTurnOfItsOwn(() => packSnapshot(snapshot)),
        fileChanges: [],
        notices: [],
      },
      outcome: {
        changes: await inTurnOfItsOwn(() => changesBetween(snapshotOf(before), snapshot)),
        effects: [...effects.slice(0, MAX_EFFECTS), ...more],
        questions: questionsOf(assets),
      },
    };
  }
}
