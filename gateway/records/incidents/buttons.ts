import { type Log, messageOf } from '../../../drivers/sdk/index.js';
import type { Transaction } from '../../runtime/timeline.js';
import type { ButtonSettings } from '../settings.js';
import type { Desk } from './desk.js';

/** A press is a property that turns from false to true. So a button that is stuck acts once, and not at each start. */
export class Buttons {
  readonly #buttons: ButtonSettings[];
  readonly #desk: Desk;
  readonly #log: Log;
  readonly #released = new Set<ButtonSettings>();

  constructor(buttons: ButtonSettings[], desk: Desk, log: Log) {
    this.#buttons = buttons;
    this.#desk = desk;
    this.#log = log;
    // A source need not repeat what the graph already says.
    for (const button of buttons) {
      const node = desk.run.ledger.engine.nodes(button.label).find(({ properties }) => properties.id === button.id);
      if (node?.properties[button.property] === false) this.#released.add(button);
    }
  }

  see({ sourceId, changes }: Transaction): void {
    for (const button of this.#buttons) {
      for (const { id, properties } of changes) {
        const value = properties?.[button.property];
        if (typeof value !== 'boolean') continue;
        const node = this.#desk.run.ledger.engine.element(sourceId, id);
        if (!node?.labels.includes(button.label) || node.properties.id !== button.id) continue;
        if (!value) this.#released.add(button);
        // Not from within the transaction's listeners, some of which have yet to see it.
        else if (this.#released.delete(button)) queueMicrotask(() => this.#press(button));
      }
    }
  }

  #press({ action, id, property, subject, for: forMs }: ButtonSettings): void {
    const by = `${id}.${property}`;
    this.#desk
      .act({ name: action, by, via: 'button', subject, for: forMs })
      .catch((error: unknown) => this.#log.warn(`the button ${by}: ${messageOf(error)}`));
  }
}
