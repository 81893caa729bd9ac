import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { describeWith, flapscope, folder } from '../support/product';
import { SAMPLES, describeStatuses, read, tar, zip } from './support';

const OPERATORS = ['console 4.16.3 Available=False', 'dns 4.16.3 Available=True'];
const GATHER = {
  'mg/timestamp': '2025-03-04 10:30:00.123 +0000 UTC m=+0.2\n2025-03-04 10:35:00.1 +0000 UTC m=+300\n',
  'mg/cluster-scoped-resources/config.openshift.io/clusteroperators.yaml': SAMPLES['operators.yaml'],
  'mg/namespaces/shop/core/secrets.yaml': SAMPLES['event.yaml'],
  'mg/namespaces/shop/pods/cart-1/cart/cart/logs/current.log': 'listening on :8080\n',
  'mg/event-filter.html': '<html>',
  'mg/core.dump': gzipSync(Buffer.alloc(2_000_000)),
  'mg/audit_logs/kube-apiserver/master-0-audit.log.gz': gzipSync(SAMPLES['audit.jsonl']),
};

async function expectGather(bytes) {
  const result = await read(bytes);
  expect([describeStatuses(result), result.writes.length, result.passedOver, result.problems]).toEqual([
    OPERATORS,
    2,
    4,
    [],
  ]);
  expect(result.labels[0].labels).toEqual({ captured: '2025-03-04T10:30:00Z' });
}

describe('archives', () => {
  it.each([
    ['tar', () => tar(GATHER)],
    ['tar.gz', async () => gzipSync(await tar(GATHER))],
    ['zip', () => zip(GATHER)],
    ['zip in tar.gz in zip', async () => zip({ 'a.tar': gzipSync(await tar({ 'b.zip': zip(GATHER) })) })],
  ])('reads a must-gather as %s', async (_, pack) => expectGather(await pack()));

  it("takes a CI run's labels from its artifacts, and leaves auditd alone", async () => {
    const { labels, passedOver } = await read(
      await tar({
        'finished.json': '{"timestamp":1741082400,"passed":false,"result":"FAILURE"}',
        'prowjob.json': '{"kind":"ProwJob","spec":{"job":"e2e-aws"},"status":{"build_id":"17"}}',
        'artifacts/nodes/master-0/audit.gz': gzipSync('type=SYSCALL msg=audit(1.2:3)'),
      }),
    );
    expect([labels.map((input) => input.labels), passedOver]).toEqual([
      [{ result: 'failure' }, { job: 'e2e-aws', build: '17' }],
      1,
    ]);
  });

  it('reads up to the cut wherever it falls, and warns', async () => {
    const whole = await tar({ a: SAMPLES['operators.yaml'], b: SAMPLES['audit.jsonl'].repeat(20), c: zip(GATHER) });
    for (const bytes of [whole.subarray(0, -1500), gzipSync(whole, { level: 0 })]) {
      for (let end = 2100; end < bytes.length; end += 997) {
        const result = await read(bytes.subarray(0, end));
        expect([describeStatuses(result).slice(0, 2), result.problems.at(-1)]).toEqual([
          OPERATORS,
          expect.stringContaining('cut off'),
        ]);
      }
    }
  });

  it('reads a gzip file up to shortly before its damage, and says where it stopped', async () => {
    const [event] = SAMPLES['audit.jsonl'].split('\n');
    const whole = Buffer.from(`${event}\n`.repeat(1000));
    // Without compression, the place of each line is known. The second member's first block has no valid type.
    const damaged = Buffer.concat([gzipSync(whole, { level: 0 }), gzipSync(whole).fill(0xff, 10)]);
    const { inputs } = await read(damaged);
    const [{ records, problems }] = inputs;
    expect(records).toBeGreaterThanOrEqual(800);
    expect(problems.at(-1)).toEqual({
      line: records + 1,
      message: expect.stringContaining('damaged or cut off here (invalid block type, noticed within the next 2 MiB)'),
    });
  });

  it('reads on past a damaged entry', async () => {
    const result = await read(
      await tar({ a: zip(GATHER).subarray(0, 200), b: gzipSync('text').fill(7, 10), c: SAMPLES['operators.yaml'] }),
    );
    expect([describeStatuses(result), result.problems.length]).toEqual([OPERATORS, 2]);
  });

  it('reads on past a large tar.gz whose tar is damaged', async () => {
    const noise = createHash('shake256', { outputLength: 6 * 2 ** 20 }).digest();
    const inner = await tar({ a: 'text', b: noise });
    const secondHeader = inner.lastIndexOf('ustar');
    const damaged = gzipSync(inner.fill(1, secondHeader, secondHeader + 5), { level: 1 });
    const file = join(folder(), 'outer.tar');
    writeFileSync(file, await tar({ damaged, c: SAMPLES['operators.yaml'] }));
    const { stdout } = await flapscope(['report', file, '--format', 'json']);
    expect(JSON.parse(stdout).inputs.map(({ format }) => format)).toEqual(expect.arrayContaining(['tar', 'objects']));
  });

  it('reads on past a zip entry that it cannot open', async () => {
    const bytes = zip({ a: 'locked', b: SAMPLES['operators.yaml'] });
    bytes.writeUInt16LE(99, bytes.indexOf('PK\x01\x02') + 10);
    const result = await read(bytes);
    expect([describeStatuses(result), result.problems]).toEqual([
      OPERATORS,
      [expect.stringContaining('compression method')],
    ]);
  });

  it('follows no link and writes under no name', async () => {
    const outside = folder({ 'audit.log': SAMPLES['audit.jsonl'] });
    const target = join(outside, 'audit.log');
    const inside = folder({
      'a.tar': await tar({
        soft: { type: 'symlink', linkname: target },
        hard: { type: 'link', linkname: target },
        [`../../../../../..${outside}/from-tar`]: SAMPLES['operators.yaml'],
      }),
      'b.zip': zip({ [`../../../../../..${outside}/from-zip`]: SAMPLES['operators.yaml'] }),
    });
    symlinkSync(target, join(inside, 'file'));
    symlinkSync(outside, join(inside, 'folder'));
    const report = JSON.parse((await flapscope(['report', inside, '--format', 'json'])).stdout);
    expect([report.writes, report.operators.length, report.inputs.at(-1).ignored]).toEqual([0, 2, 4]);
    expect(readdirSync(outside)).toEqual(['audit.log']);
  });
});

describeWith(['xz'], 'xz', () => {
  const xz = (input) => execFileSync('xz', ['-0'], { input });

  it('reads tar.xz', async () => expectGather(xz(await tar(GATHER))));

  it('reads xz inside xz', async () => {
    const filler = Buffer.alloc(3_000_000);
    expect(describeStatuses(await read(xz(await tar({ a: xz(SAMPLES['operators.yaml']), filler }))))).toEqual(
      OPERATORS,
    );
  });

  it('reads xz of two streams', async () => {
    expect(
      describeStatuses(await read(Buffer.concat([xz(SAMPLES['operators.yaml']), xz(SAMPLES['event.yaml'])]))),
    ).toHaveLength(3);
  });

  it('warns of a cut', async () => {
    const result = await read(xz(SAMPLES['operators.yaml']).subarray(0, -10));
    expect([describeStatuses(result), result.problems]).toEqual([OPERATORS, [expect.stringContaining('cut off')]]);
  });
});

describe('nothing readable', () => {
  it.each([
    ['an empty folder', {}, 'There are no files'],
    ['a folder of unusable files', { 'a.png': 'x', 'b.txt': 'ERROR no such host\n', c: '' }, '3 files with nothing'],
    ['a capture time alone', { timestamp: GATHER['mg/timestamp'] }, 'Nothing readable'],
    ['a pod log and nothing else', { 'pods/a/current.log': 'hello\n' }, '1 file with nothing'],
    ['broken JSON', { 'co.json': '{"items": [{"kind"' }, 'co.json:1: the JSON is cut off'],
    [
      'a table with no row left',
      { 'co.txt': 'NAME VERSION AVAILABLE PROGRESSING DEGRADED SINCE\ndns True False 5m\n' },
      'co.txt:2:',
    ],
  ])('%s is an error', async (_, files, cause) => {
    expect(await flapscope(['report', folder(files)])).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
  });

  it('an empty list is no error, and no signal', async () => {
    const { stdout } = await flapscope(['report', '-', '--format', 'json'], { input: '{"items":[]}' });
    expect(JSON.parse(stdout).verdict.level).toBe('no-signal');
  });
});
