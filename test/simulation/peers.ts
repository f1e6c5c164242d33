import { isDeepStrictEqual } from 'node:util';
import { LevelReactionBase, ReactionBase } from '../../gateway/index.js';

/** The far end of a reaction, for one query. It outlives the box's power cuts, and notes each broken promise. */
class Inbox {
  last = 0;
  /** By sequence. */
  results = new Map();
  rows = new Map();

  constructor(complain) {
    this.complain = complain;
  }

  take(result) {
    const { sequence } = result;
    if (sequence <= this.last) {
      if (!isDeepStrictEqual(this.results.get(sequence) ?? result, result))
        this.complain(`result ${sequence} came again, changed`);
      return;
    }
    if (sequence > this.last + 1) this.complain(`result ${sequence} came after ${this.last}, with no word of a gap`);
    this.last = sequence;
    this.results.set(sequence, result);
    for (const { type, rowId, data } of result.results) {
      if (type === 'DELETE') this.rows.delete(rowId);
      else this.rows.set(rowId, data);
    }
  }

  /** A notice may come again after a cut, when the peer has long gone past it. */
  resume({ sequence, lost }, rows) {
    if (sequence - lost > this.last) this.complain(`a gap of ${lost} up to ${sequence} hides more, after ${this.last}`);
    if (sequence < this.last) return;
    this.last = sequence;
    if (rows) this.rows = rows;
  }
}

export class Peer {
  isAway = false;

  constructor(id, queries, flags, world) {
    Object.assign(this, { id, queries, flags, world });
    const inbox = (query) => new Inbox((what) => world.complain(`${id}, ${query}: ${what}`));
    this.inboxes = Object.fromEntries(queries.map((query) => [query, inbox(query)]));
  }

  /** A call may fail before the peer has it, or after. */
  async call(act) {
    const { scheduler, random } = this.world;
    await scheduler.sleep(random.pick([0, 2, 30]));
    if (this.isAway) throw new Error('the peer is away');
    act();
    await scheduler.sleep(random.pick([0, 2, 30]));
    if (this.world.isRough && random.chance(0.05)) throw new Error('the answer was lost');
  }

  reaction() {
    const take = (results) =>
      this.call(() => results.forEach((result) => void this.inboxes[result.queryId].take(result)));
    const { batchSize, recoveryPolicy } = this.flags;
    return Object.assign(new (class extends ReactionBase {})({ id: this.id, queries: this.queries, recoveryPolicy }), {
      needsSnapshotOnFreshStart: recoveryPolicy === 'autoReset',
      ...(batchSize && { batchSize, handleBatch: take }),
      handle: (result) => take([result]),
      handleGap: (gap) => this.call(() => this.inboxes[gap.queryId].resume(gap)),
      bootstrap: async (context) => {
        const rows = new Map();
        for await (const { rowId, data } of context.fetchSnapshot()) rows.set(rowId, data);
        await this.call(() => this.inboxes[context.queryId].resume(context, rows));
      },
    });
  }
}

export class Relay extends LevelReactionBase {
  level = undefined;

  async setLevel(active) {
    this.level = active;
  }
}
