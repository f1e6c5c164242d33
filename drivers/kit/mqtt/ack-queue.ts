/** The first byte of each acknowledgement. */
const ACK_TYPES = { 1: 0x40, 2: 0x50 } as const;
const MAX_ACK_BYTES = 5;

interface AckBatch {
  written: Promise<void> | undefined;
  isReady: boolean;
  /** Each packet as one 32-bit number: type, reason code, message id. */
  packets: number[];
}

export interface AckSink {
  write(packets: Buffer): void;
  /** A message could not be stored. Neither it nor any after it is acknowledged. */
  fail(error: unknown): void;
}

/** Success goes without its reason code, and so reads the same in every version. */
function encode(packets: number[]): Buffer {
  const bytes = Buffer.allocUnsafe(packets.length * MAX_ACK_BYTES);
  let end = 0;
  for (const packet of packets) {
    const reasonCode = (packet >> 16) & 0xff;
    bytes[end++] = packet >> 24;
    bytes[end++] = reasonCode ? 3 : 2;
    bytes[end++] = packet >> 8;
    bytes[end++] = packet;
    if (reasonCode) bytes[end++] = reasonCode;
  }
  return bytes.subarray(0, end);
}

/**
 * One connection's acknowledgements, sent in the order of their messages [MQTT-4.6.0-2], each once its message is on
 * disk. Messages of one commit share a promise, so they wait as one batch and leave in one write.
 */
export class AckQueue {
  readonly #sink: AckSink;
  readonly #batches: AckBatch[] = [];
  #size = 0;

  constructor(sink: AckSink) {
    this.#sink = sink;
  }

  /** How many messages are not yet acknowledged. */
  get size(): number {
    return this.#size;
  }

  /** `written` is undefined for a message that nothing stores. Only MQTT 5 may be given a `reasonCode`. */
  add(qos: 0 | 1 | 2, messageId: number, written: Promise<void> | undefined, reasonCode = 0): void {
    if (qos === 0) {
      written?.catch((error) => this.#sink.fail(error));
      return;
    }
    const last = this.#batches.at(-1);
    const batch = last && (written === last.written || written === undefined) ? last : this.#begin(written);
    batch.packets.push((ACK_TYPES[qos] << 24) | (reasonCode << 16) | messageId);
    this.#size++;
  }

  #begin(written: Promise<void> | undefined): AckBatch {
    const batch: AckBatch = { written, isReady: false, packets: [] };
    this.#batches.push(batch);
    Promise.resolve(written).then(
      () => {
        batch.isReady = true;
        this.#flush();
      },
      (error) => this.#sink.fail(error),
    );
    return batch;
  }

  #flush(): void {
    while (this.#batches[0]?.isReady) {
      const { packets } = this.#batches.shift() as AckBatch;
      this.#size -= packets.length;
      this.#sink.write(encode(packets));
    }
  }
}
