import type { Bytes } from './io/bytes';

/** The end of one xz stream and the start of the next, as `cat` and parallel packers leave them. */
const SEAM = Buffer.from('YZ\xfd7zXZ\0', 'latin1');

async function* decodeOne(parts: AsyncIterator<Buffer>): Bytes {
  const { XzReadableStream } = (await import('xz-decompress')).default;
  // The library shares one instance behind a lock, so an xz inside another, or after one that was left half way,
  // would wait for ever. Each stream gets an instance of its own, whose memory also goes when it ends.
  const unlocked = { acquire: () => undefined, release: () => undefined };
  Object.assign(XzReadableStream, { _moduleInstance: null, _moduleInstancePromise: null, _contextMutex: unlocked });
  const source = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await parts.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
  });
  const reader = new XzReadableStream(source).getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read())
    yield Buffer.from(next.value.buffer, next.value.byteOffset, next.value.length);
}

export async function* unxz(bytes: Bytes): Bytes {
  const chunks = bytes[Symbol.asyncIterator]();
  let held = Buffer.alloc(0);
  let another = true;
  async function* upToSeam(): AsyncGenerator<Buffer> {
    let seam = held.indexOf(SEAM);
    for (; seam < 0; seam = held.indexOf(SEAM)) {
      const next = await chunks.next();
      if (next.done) break;
      const safe = Math.max(0, held.length - SEAM.length);
      if (safe > 0) yield held.subarray(0, safe);
      held = Buffer.concat([held.subarray(safe), next.value]);
    }
    const last = held.subarray(0, seam < 0 ? undefined : seam + 2);
    [held, another] = [held.subarray(last.length), seam >= 0];
    yield last;
  }
  while (another) {
    another = false;
    yield* decodeOne(upToSeam());
  }
}
