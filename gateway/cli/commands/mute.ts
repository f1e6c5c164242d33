import { act } from '../incident-list.js';
import type { QuietOptions } from '../records-options.js';

export default function mute(options: QuietOptions): Promise<void> {
  return act('mute', options, { for: options.for, lift: options.lift });
}
