// Each limit, against a real server with a small heap.
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, it } from 'vitest';
import { serve } from '../support/product';
import { SAMPLES, read, tar, zip } from './support';

const MIB = 2 ** 20;
const IMPORTS = '/api/v1/clusters/kept/imports';
/** That many MiB of the unit, as gzip members. */
const packed = (start, unit, size) =>
  Buffer.concat([gzipSync(start), ...Array(size).fill(gzipSync(unit.repeat(MIB / unit.length), { level: 1 }))]);
const nestAliases = (join) =>
  Array.from({ length: 12 }, (_, n) =>
    join(
      n,
      `&a${n} [${Array(9)
        .fill(n ? `*a${n - 1}` : 'x')
        .join(',')}]`,
    ),
  ).join('');

const PAST_A_LIMIT = [
  ['a long line', () => packed('', 'ab', 300), /:1: a line is longer than 64 MiB/],
  [
    'a large JSON document',
    () => packed('{\n', `"a": "${'b'.repeat(1015)}",\n`, 300),
    /JSON document is larger than 64 MiB/,
  ],
  ['many JSON values', () => packed('{"a":[', '{}, ', 40), /over 4,000,000 values/],
  [
    'many values in an audit line',
    () => packed('{"kind":"Event","apiVersion":"audit.k8s.io/v1","a":[', '{}, ', 40),
    /over 4,000,000 values/,
  ],
  [
    'a large YAML document',
    () => packed('kind: Pod\nspec:\n', '  - {}\n\n', 300),
    /YAML document is larger than 8 MiB/,
  ],
  ['a large description', () => packed('Name: a\nSpec:\n', '  A:  b\n', 300), /description is larger than 8 MiB/],
  ['a large table', () => packed('', 'dns 4.16.3 True False False 10m\n', 300), /table is larger than 64 MiB/],
  ['deep JSON', () => `{"a":${'['.repeat(MIB)}`, /JSON is nested over 100 deep/],
  ['deep YAML', () => `kind: ${'['.repeat(MIB)}`, /YAML is nested over 100 deep/],
  [
    'a deep description',
    () => `Name: a\n${Array.from({ length: 200 }, (_, n) => `${' '.repeat(n)}Spec:\n`).join('')}`,
    /nested over 100 deep/,
  ],
  ['YAML aliases', () => `kind: Pod\n${nestAliases((n, list) => `k${n}: ${list}\n`)}`, /aliases expand/],
  ['YAML aliases in one line', () => `kind: Pod\nspec: [${nestAliases((_, list) => `${list},`)}]`, /aliases expand/],
  ['a YAML cycle', () => 'kind: Pod\nspec: &a [*a]', /aliases expand/],
  [
    'nested archives',
    () =>
      Array(11)
        .fill(0)
        .reduce((inner) => zip({ inner }), 'text'),
    /nested over 10 deep/,
  ],
  ['a gzip bomb', () => gzipSync(packed('', '\n', 4000)), /unpacks to over 500 times/],
  [
    'a bomb in an archive',
    async () => gzipSync(await tar({ core: packed('', '\0', 1000) })),
    /unpacks to over 500 times/,
  ],
];

describe('limits', () => {
  let server, before;
  const stored = async () => [await server.get('/api/v1/clusters'), await server.get('/api/v1/clusters/kept/report')];
  const form = (...contents) => {
    const body = new FormData();
    for (const [index, content] of contents.entries()) body.append('file', new Blob([content]), `file-${index}`);
    return body;
  };

  beforeAll(async () => {
    // The flag caps the readers' threads too.
    server = await serve(['--max-upload', '32'], { env: { NODE_OPTIONS: '--max-old-space-size=300' } });
    await server.upload('kept', SAMPLES['operators.yaml']);
    before = await stored();
  });

  it.each(PAST_A_LIMIT)('refuses %s, and the good file beside it', async (_, make, cause) => {
    const response = await fetch(server.url + IMPORTS, {
      method: 'POST',
      body: form(SAMPLES['audit.jsonl'], await make()),
    });
    expect([response.status, await response.text()]).toEqual([413, expect.stringMatching(cause)]);
    expect(await stored()).toEqual(before);
  });

  const FILE_START = '--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n';
  it.each([
    ['that states its size', { 'content-length': 33 * MIB }, ''],
    ['that does not', {}, Buffer.alloc(33 * MIB, SAMPLES['audit.jsonl'])],
    ['in a form', { 'content-type': 'multipart/form-data; boundary=b' }, FILE_START + 'a'.repeat(33 * MIB)],
  ])('refuses a large upload %s, and outlives its sender', async (_, headers, body) => {
    const sending = request(server.url + IMPORTS, { method: 'POST', headers }).on('error', () => {});
    sending.flushHeaders();
    sending.write(body);
    const response = await new Promise((resolve) => sending.on('response', resolve));
    expect([response.statusCode, (await response.toArray()).join('')]).toEqual([
      413,
      expect.stringContaining('32 MiB'),
    ]);
    sending.destroy();
    expect(await stored()).toEqual(before);
  });

  it('takes hundreds of small files in one upload', async () => {
    const { inputs } = await server.upload('many', form(...Array(500).fill(SAMPLES['clusterversion.txt'])));
    expect(inputs).toHaveLength(500);
  });

  it.runIf(process.platform === 'linux')('stayed within 700 MB through all that', () => {
    const peak = /VmHWM:\s*(\d+) kB/.exec(readFileSync(`/proc/${server.child.pid}/status`, 'utf8'))[1];
    expect(peak / 1000).toBeLessThan(700);
  });
});

it.each([
  [
    'many values',
    JSON.stringify({ kind: 'Pod', metadata: { name: 'a' }, spec: Array(300_000).fill(0) }),
    'more values',
  ],
  ['a long key', JSON.stringify({ kind: 'Pod', metadata: { name: 'a' }, ['k'.repeat(2000)]: 0 }), 'longer names'],
  ['many conditions', `Status for clusteroperator/a changed: ${'A set to True,'.repeat(201)}`, 'first 200'],
  ['a long message', `Status for clusteroperator/a changed: ${'a'.repeat(MIB)}`, 'only the first 1 MiB'],
])('names a record with %s, and reads on', async (_, record, cause) => {
  const { problems, writes } = await read(`${record}\n$ cat audit.log\n${SAMPLES['audit.jsonl']}`);
  expect([problems, writes.length]).toEqual([[expect.stringContaining(cause)], 2]);
});
