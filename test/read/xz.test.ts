import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { decompressXz } from '../../server/read/io/xz';
import { reportOn } from '../support/judge';
import { describeWith } from '../support/product';
import { SAMPLES, describeStatuses, read, tar } from './support';

const xz = (input, ...options) => execFileSync('xz', ['-0', ...options], { input });
const OPERATORS = SAMPLES['operators.yaml'];
const EVENT = SAMPLES['event.yaml'];
/** Bytes that xz cannot compress, and therefore stores as they are. */
const noise = (length) => createHash('shake256', { outputLength: length }).update(String(length)).digest();

function unpack(bytes, pieceLength = bytes.length) {
  const starts = Array.from({ length: Math.ceil(bytes.length / pieceLength) }, (_, index) => index * pieceLength);
  return buffer(decompressXz(Readable.from(starts.map((start) => bytes.subarray(start, start + pieceLength)))));
}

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
