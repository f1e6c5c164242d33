import type { ChannelBase, ReactionBase, SourceBase } from '../../drivers/sdk/index.js';
import type { GatewayConfig } from './catalog.js';

/** The sources, reactions and channels of a config. One whose entry has not changed is taken over, and so keeps running. */
export class Components {
  /** By fingerprint. */
  readonly sources: Map<string, SourceBase>;
  readonly reactions = new Map<string, ReactionBase>();
  readonly channels = new Map<string, ChannelBase>();

  constructor({ sources, reactions, paging, site }: GatewayConfig, previous?: Components) {
    const made = sources.map(({ fingerprint, driver, params, settings }): [string, SourceBase] => [
      fingerprint,
      previous?.sources.get(fingerprint) ?? driver.create(params, settings, site),
    ]);
    // Inventories start first, so that their nodes are there for the readings that go into them.
    this.sources = new Map(made.sort(([, a], [, b]) => Number(b.isInventory) - Number(a.isInventory)));
    for (const { fingerprint, driver, params, settings } of reactions) {
      this.reactions.set(fingerprint, previous?.reactions.get(fingerprint) ?? driver.create(params, settings, site));
    }
    for (const { fingerprint, driver, params, settings } of paging?.channels ?? []) {
      this.channels.set(fingerprint, previous?.channels.get(fingerprint) ?? driver.create(params, settings, site));
    }
  }

  /** Whether one of its sources that take readings is not among these. */
  losesReader(next: readonly SourceBase[]): boolean {
    const kept = new Set(next);
    return [...this.sources.values()].some((source) => !source.isInventory && !kept.has(source));
  }
}
