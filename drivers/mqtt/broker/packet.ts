import type { AedesPublishPacket } from 'aedes';

export function sizeOf({ topic, payload }: AedesPublishPacket): number {
  return topic.length + payload.length;
}

/** A copy to hold on to. A payload as it arrives is a view that would keep its whole socket read in memory. */
export function keep(packet: AedesPublishPacket): AedesPublishPacket {
  const { payload } = packet;
  return { ...packet, payload: typeof payload === 'string' ? payload : Buffer.from(new Uint8Array(payload).buffer) };
}
