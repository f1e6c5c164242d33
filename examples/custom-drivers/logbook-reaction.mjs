import { appendFile } from 'node:fs/promises';
import { ReactionBase } from 'stillwatch';

/** Appends a line to a file for each alarm that is raised or cleared. */
export default class LogbookReaction extends ReactionBase {
  typeName = 'logbook';
  isDurable = true;
  #file;

  constructor({ options, ...params }) {
    super(params);
    if (typeof options.file !== 'string') throw new Error('options.file must name the logbook');
    this.#file = options.file;
  }

  // The checkpoint moves once this resolves, so the line is synced first. If it throws, it is called again.
  // A power cut can repeat a result, which its query and sequence show.
  async handle({ queryId, sequence, timestamp, results }) {
    const lines = results.map(
      ({ type, data }) => `${timestamp} ${queryId} #${sequence} ${type} ${JSON.stringify(data)}\n`,
    );
    await appendFile(this.#file, lines.join(''), { flush: true });
  }
}
