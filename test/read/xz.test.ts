import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { UnsupportedXzError, decompressXz } from '../../server/read/io/xz';
import {
  MAX_UNREAD_INPUT_BYTES,
  MAX_UNREAD_OUTPUT_BYTES,
  MIN_BYTES_FOR_THREAD,
  decompressXzFile,
} from '../../server/read/io/xz-thread';
import { reportOn } from '../support/judge';
import { describeWith } from '../support/product';
import { SAMPLES, describeStatuses, read, tar } from './support';

const xz = (input, ...options) => execFileSync('xz', ['-0', ...options], { input, maxBuffer: Infinity });
const OPERATORS = SAMPLES['operators.yaml'];
const EVENT = SAMPLES['event.yaml'];
/** Bytes that xz cannot compress, and therefore stores as they are. */
const noise = (length) => createHash('shake256', { outputLength: length }).update(String(length)).digest();

function cutIntoPieces(bytes, pieceLength) {
  const starts = Array.from({ length: Math.ceil(bytes.length / pieceLength) }, (_, index) => index * pieceLength);
  return starts.map((start) => bytes.subarray(start, start + pieceLength));
}

const unpack = (bytes, pieceLength = bytes.length) =>
  buffer(decompressXz(Readable.from(cutIntoPieces(bytes, pieceLength))));

describeWith(['xz'], 'the streams of an xz file', () => {
  it.each([4, 8, 100_000])('are all read with %i zeros after each', async (count) => {
    const zeros = Buffer.alloc(count);
    const result = await read(Buffer.concat([xz(OPERATORS), zeros, xz(''), zeros, xz(EVENT), zeros]));
    expect([describeStatuses(result).length, result.problems]).toEqual([3, []]);
  });

  it.each(['-9', '--check=none', '--check=crc32', '--block-size=5000', '--block-size=5000 -T2'])(
    'end at the right byte with %s',
    async (options) => {
      const content = Buffer.concat([Buffer.from(noise(100_000).toString('hex')), noise(150_000)]);
      const packed = xz(content, ...options.split(' '));
      const unpacked = await unpack(Buffer.concat([packed, packed]), 997);
      expect(unpacked.equals(Buffer.concat([content, content]))).toBe(true);
    },
  );

  it('are not confused with streams that are stored inside one', async () => {
    const content = Buffer.concat([noise(70_000), xz(noise(500)), xz(noise(600)), noise(70_001)]);
    expect((await unpack(xz(content))).equals(content)).toBe(true);
  });

  it('may not be followed by other data in silence', async () => {
    const result = await read(Buffer.concat([xz(OPERATORS), Buffer.from(EVENT)]));
    expect([describeStatuses(result).length, result.problems]).toEqual([2, [expect.stringContaining('is not xz')]]);
  });

  it('are called damaged wherever they are cut or changed', async () => {
    const packed = xz(EVENT);
    for (let at = 6; at < packed.length; at += at < 29 || at > packed.length - 40 ? 1 : 50) {
      const changed = Buffer.from(packed);
      changed[at] ^= 0x0e;
      for (const bytes of [packed.subarray(0, at), changed])
        expect((await read(bytes)).problems, `byte ${at}`).toContainEqual(expect.stringContaining('damaged'));
    }
  });
});

describeWith(['xz'], 'an xz option that is not supported', () => {
  it.each([
    ['--check=sha256', 'a SHA-256 check'],
    ['--x86 --lzma2=preset=0', 'a BCJ filter'],
    ['--arm --lzma2=preset=0 -T2', 'a BCJ filter'],
    ['--delta --lzma2=preset=0', 'the delta filter'],
    ['--lzma2=preset=0,dict=96MiB', 'a dictionary of 96 MiB (the limit is 64 MiB)'],
  ])('%s is named, and not called damage', async (options, name) => {
    const { problems, inputs } = await read(xz(OPERATORS, ...options.split(' ')));
    expect([problems, inputs[0].damaged]).toEqual([
      [`1: this xz data uses ${name}, which Flapscope does not support. Unpack the file first with: xz -d`],
      undefined,
    ]);
  });

  it('leaves what earlier streams hold', async () => {
    const result = await read(Buffer.concat([xz(OPERATORS), xz(EVENT, '--check=sha256')]));
    expect([describeStatuses(result).length, result.problems]).toEqual([2, [expect.stringContaining('SHA-256')]]);
  });

  it('is reported inside an archive, whose other entries are read', async () => {
    const report = await reportOn(await tar({ 'a.xz': xz(EVENT, '--check=sha256'), b: OPERATORS }));
    expect(report.operators).toHaveLength(2);
    expect(report.verdict.headline).toContain('1 record could not be read');
    expect(report.verdict.headline).not.toContain('damaged');
  });
});

/** Returns the threads that start during the test. One that has ended has the ID -1. */
function watchThreads() {
  const threads = [];
  const add = (thread) => threads.push(thread);
  process.on('worker', add);
  onTestFinished(() => void process.off('worker', add));
  return threads;
}

/** All that a caller can see of decompressing. */
async function describeOutcome(decompress, bytes) {
  const hash = createHash('sha256');
  try {
    for await (const chunk of decompress(Readable.from(cutIntoPieces(bytes, 70_001)))) hash.update(chunk);
    return { content: hash.digest('hex') };
  } catch (error) {
    return { content: hash.digest('hex'), message: error.message, isUnsupported: error instanceof UnsupportedXzError };
  }
}

describeWith(['xz'], 'the thread for a large xz file', () => {
  const LARGE = noise(MIN_BYTES_FOR_THREAD + 100_000);

  it.each([
    ['is whole', (packed) => Buffer.concat([packed, Buffer.alloc(8), packed, packed, packed]), false],
    ['is cut off', (packed) => packed.subarray(0, -50_000), true],
    ['lacks its last byte', (packed) => packed.subarray(0, -1), true],
    ['has a changed byte', (packed) => Buffer.from(packed).fill(0, 100_000, 100_004), true],
    ['is followed by other data', (packed) => Buffer.concat([packed, Buffer.from(EVENT)]), true],
    ['has an unsupported stream', (packed) => Buffer.concat([packed, xz(EVENT, '--check=sha256')]), true],
  ])('gives what this thread would, and ends, if the file %s', async (_, change, fails) => {
    const threads = watchThreads();
    const bytes = change(xz(LARGE));
    const outcome = await describeOutcome(decompressXzFile, bytes);
    expect(outcome).toEqual(await describeOutcome(decompressXz, bytes));
    expect(['message' in outcome, threads.map(({ threadId }) => threadId)]).toEqual([fails, [-1]]);
  });

  it('is not started for a small file', async () => {
    const threads = watchThreads();
    expect([describeStatuses(await read(xz(OPERATORS))).length, threads]).toEqual([2, []]);
  });

  it('stays a limited way ahead of a reader that is slow to begin', async () => {
    const threads = watchThreads();
    const packed = xz(Buffer.concat([noise(20_000), Buffer.alloc(2 ** 20)]));
    const streamCount = 100;
    let [givenBytes, sentBytes, takenBytes, greatestLead] = [0, 0, 0, 0];
    async function* give() {
      for (let count = 0; count < streamCount; count++, givenBytes += packed.length) yield packed;
    }
    const output = decompressXzFile(give());
    await output.next();
    await new Promise((resolve) =>
      threads[0].on('message', (reply) => {
        sentBytes += reply.bytes?.length ?? 0;
        greatestLead = Math.max(greatestLead, sentBytes - takenBytes);
        if (sentBytes > MAX_UNREAD_OUTPUT_BYTES / 2) resolve();
      }),
    );
    expect(givenBytes).toBeLessThan(MAX_UNREAD_INPUT_BYTES + 2 * packed.length);
    for await (const chunk of output) takenBytes += chunk.length;
    expect(givenBytes).toBe(streamCount * packed.length);
    expect(greatestLead).toBeLessThan(MAX_UNREAD_OUTPUT_BYTES + 2 ** 20);
  });

  it('ends at a damaged tar inside it, and leaves the outer archive to be read on', async () => {
    const threads = watchThreads();
    const inner = await tar({ a: EVENT, b: noise(4 * MAX_UNREAD_INPUT_BYTES) });
    const secondHeader = inner.lastIndexOf('ustar');
    const result = await read(
      await tar({ 'inner.tar.xz': xz(inner.fill(1, secondHeader, secondHeader + 5)), c: OPERATORS }),
    );
    expect([describeStatuses(result).length, result.problems]).toEqual([3, [expect.stringContaining('damaged')]]);
    expect(threads.map(({ threadId }) => threadId)).toEqual([-1]);
  });

  it('ends when the file unpacks to too much', async () => {
    const threads = watchThreads();
    const zeros = xz(Buffer.alloc(2 ** 24));
    const bomb = Buffer.concat(Array.from({ length: 120 }, () => zeros));
    await expect(read(await tar({ 'a.xz': bomb }))).rejects.toThrow('times its size');
    expect(threads.map(({ threadId }) => threadId)).toEqual([-1]);
  });
});
