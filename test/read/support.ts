// Runs the readers alone, in the test's process, and builds archives for them.
import { readFileSync, readdirSync } from 'node:fs';
import { deflateRawSync, gzipSync } from 'node:zlib';
import tarStream from 'tar-stream';
import { readInputFile } from '../../server/read/read-file';
import { folder } from '../support/product';

export const SAMPLES = Object.fromEntries(
  readdirSync('test/fixtures/read').map((name) => [name, readFileSync(`test/fixtures/read/${name}`, 'utf8')]),
);

const scratch = folder();

/** Reads the content under a file name that gives no hint of its format, unless a path is given. */
export async function read(content, path = 'input') {
  const [facts, writes] = [[], []];
  const sink = { fact: (fact) => facts.push(fact), write: (write) => writes.push(write), fields() {} };
  const result = await readInputFile({ path, data: Buffer.from(content) }, { sink, scratch, onBytes() {} });
  const problems = result.inputs.flatMap((input) => input.problems.map(({ line, message }) => `${line}: ${message}`));
  return { ...result, facts, writes, problems };
}

/** The facts and writes that were read, without their place in the input, and so without the lines around them. */
export const listContents = ({ facts, writes }) =>
  [...facts.filter(({ kind }) => kind !== 'excerpt'), ...writes]
    .map((row) => JSON.stringify({ ...row, path: 0, line: 0, order: 0, batch: 0 }).replaceAll(/ +/g, ' '))
    .toSorted();

/** One line for each status fact: `dns 4.16.3 Available=True`. */
export const describeStatuses = ({ facts }) =>
  facts
    .filter(({ kind }) => kind === 'status')
    .map(({ object, versions, conditions }) =>
      [
        object.split('/').at(-1),
        versions && (versions.find(({ name }) => name === 'operator')?.version ?? 'none'),
        ...conditions.map(({ type, status }) => `${type}=${status}`),
      ]
        .filter(Boolean)
        .join(' '),
    );

/** An entry is its content, or a tar header for a link. */
export async function tar(entries) {
  const pack = tarStream.pack();
  for (const [name, entry] of Object.entries(entries)) {
    if (entry.linkname) pack.entry({ name, ...entry });
    else pack.entry({ name }, entry);
  }
  pack.finalize();
  const chunks = [];
  for await (const chunk of pack) chunks.push(chunk);
  return Buffer.concat(chunks);
}

function packIntegers(...pairs) {
  return Buffer.concat(pairs.map(([size, value]) => Buffer.from(new Uint32Array([value]).buffer, 0, size)));
}

const crc32 = (data) => gzipSync(data).readUInt32LE(gzipSync(data).length - 8);

export function zip(entries) {
  const [bodies, index] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(entries)) {
    const [name, data] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(data);
    const commonHeader = packIntegers(
      [2, 20],
      [2, 0],
      [2, 8],
      [4, 0],
      [4, crc32(data)],
      [4, packed.length],
      [4, data.length],
      [4, name.length],
    );
    bodies.push(Buffer.concat([packIntegers([4, 0x04034b50]), commonHeader, name, packed]));
    index.push(packIntegers([4, 0x02014b50], [2, 20]), commonHeader, Buffer.alloc(10), packIntegers([4, offset]), name);
    offset += bodies.at(-1).length;
  }
  const directory = Buffer.concat(index);
  const end = packIntegers(
    [4, 0x06054b50],
    [4, 0],
    [2, bodies.length],
    [2, bodies.length],
    [4, directory.length],
    [4, offset],
    [2, 0],
  );
  return Buffer.concat([...bodies, directory, end]);
}
