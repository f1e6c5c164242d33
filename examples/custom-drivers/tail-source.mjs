import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { SourceBase } from 'stillwatch';

/**
 * Follows a file that another program appends JSON lines to. Its position is a byte offset, which is
 * committed with each reading, so after a power cut no line is missed and none is taken twice.
 */
export default class TailSource extends SourceBase {
  typeName = 'tail';
  #file;
  #run;

  constructor({ options, ...params }) {
    super(params);
    if (typeof options.file !== 'string') throw new Error('options.file must name the file to follow');
    this.#file = options.file;
  }

  properties() {
    return { file: this.#file };
  }

  async onStart({ resumeFrom }) {
    this.#run = new AbortController();
    const { signal } = this.#run;
    const offset = resumeFrom ? Number(Buffer.from(resumeFrom).toString()) : 0;
    // After `fail`, the gateway waits a little and calls onStart again, with the last position.
    this.#follow(offset, signal).catch((error) => signal.aborted || this.fail(error));
  }

  async onStop() {
    this.#run.abort();
  }

  async #follow(from, signal) {
    for (let offset = from; ; await sleep(200, undefined, { signal })) {
      let rest = await buffer(createReadStream(this.#file, { start: offset }));
      // A line is taken only once its end has been written.
      for (let end = rest.indexOf('\n'); end >= 0 && !signal.aborted; end = rest.indexOf('\n')) {
        offset += end + 1;
        await this.dispatch(this.#changesIn(rest.toString('utf8', 0, end)), { position: Buffer.from(String(offset)) });
        rest = rest.subarray(end + 1);
      }
    }
  }

  #changesIn(line) {
    try {
      const { id, temp } = JSON.parse(line);
      if (typeof id !== 'string' || typeof temp !== 'number') throw new Error('it needs an id and a numeric temp');
      const changes = [{ op: 'update', id, labels: ['Freezer'], properties: { id, temp } }];
      this.context.input.accepted(line, changes);
      return changes;
    } catch (error) {
      // Counted, and shown by `stillwatch status`. A bad line must not stop the good ones behind it.
      this.context.input.rejected(line, error.message);
      return [];
    }
  }
}
