import { act } from '../incident-list.js';
import type { ActorOptions } from '../records-options.js';

export default async function ack(
  incident: string | undefined,
  options: ActorOptions & { id?: string; all?: true },
): Promise<void> {
  const { id: subject, all } = options;
  if ([incident, subject, all].filter(Boolean).length !== 1 || !/^\d+$/.test(incident ?? '0')) {
    throw new Error('give the number that `stillwatch incidents` shows, or --id with a freezer, or --all');
  }
  await act('acknowledge', options, { incident, subject, all });
}
