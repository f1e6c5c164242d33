import { act } from '../incident-list.js';
import type { QuietOptions } from '../records-options.js';

export default function silence(subject: string | undefined, options: QuietOptions): Promise<void> {
  return act('silence', options, { subject, for: options.for, lift: options.lift });
}
