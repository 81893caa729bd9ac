import { appendFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { buildWritesLog, eventually, fetchWriteCounts } from '../support/live';
import { folder, serve } from '../support/product';

const fetchCollectorProblem = async (server) =>
  (await server.get('/api/v1/clusters/lab/overview')).collectors[0]?.message;

it('follows a log through half lines, both kinds of rotation and a restart, counting each write once', async () => {
  const file = join(folder(), 'audit.log');
  const args = ['--follow', file, '--cluster', 'lab', '--data', folder()];
  let server = await serve(args);
  const expected = {};
  const expectWrites = (more) =>
    eventually(() => fetchWriteCounts(server, 'lab')).toEqual(Object.assign(expected, more));
  await eventually(() => fetchCollectorProblem(server)).toContain('no such file');

  const halved = buildWritesLog('halved', 1);
  writeFileSync(file, buildWritesLog('first', 5) + halved.slice(0, 100));
  await expectWrites({ first: 5 });
  appendFileSync(file, halved.slice(100));
  await expectWrites({ halved: 1 });

  renameSync(file, `${file}.1`);
  appendFileSync(`${file}.1`, buildWritesLog('late', 2));
  writeFileSync(file, buildWritesLog('renamed', 3));
  await expectWrites({ late: 2, renamed: 3 });

  // The file is truncated in place, and is already longer than it was.
  writeFileSync(file, buildWritesLog('truncated', 9));
  await expectWrites({ truncated: 9 });

  await server.stop('SIGKILL');
  appendFileSync(file, buildWritesLog('meanwhile', 4));
  server = await serve(args);
  await expectWrites({ meanwhile: 4 });
  expect((await server.get('/api/v1/clusters/lab/report')).inputs).toMatchObject([{ skipped: 0, problems: [] }]);
});

it('names a line that it cannot read or must refuse, and goes on', async () => {
  const file = join(folder({ log: `${buildWritesLog('before', 2)}{"kind":"Event","auditID":"cut\n` }), 'log');
  const server = await serve(['--follow', file, '--cluster', 'lab']);
  await eventually(() => fetchCollectorProblem(server)).toContain(`${file}:3: `);
  appendFileSync(file, `${'{"a":'.repeat(500)}1${'}'.repeat(500)}\n`);
  await eventually(() => fetchCollectorProblem(server)).toContain('nested');
  appendFileSync(file, buildWritesLog('after', 3));
  await eventually(() => fetchWriteCounts(server, 'lab')).toEqual({ before: 2, after: 3 });
  await eventually(() => fetchCollectorProblem(server)).toBe('');
});
