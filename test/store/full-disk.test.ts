// A full disk is named as such, loses nothing, and needs no repair once there is room.
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { DuckDb } from '../../server/store/duckdb';
import { StorageError } from '../../server/store/storage-errors';
import { limitFileSize, shell } from '../support/limits';
import { buildWritesLog, eventually, fetchWriteCounts } from '../support/live';
import { describeWith, flapscope, folder, serve } from '../support/product';

const noRoomFor = (data) => `The disk is full, and has no room for ${data}. Make room and try again`;
const TEMPORARY_FILES = 'temporary files (TMPDIR)';

describe('a command', () => {
  const cwd = folder({ 'few.log': buildWritesLog('few', 2), 'many.log': buildWritesLog('many', 2000) });
  const store = join(cwd, 'store');
  const filled = flapscope(['import', 'many.log', '--cluster', 'lab', '--data', store], { cwd });

  it.each([
    ['report many.log', TEMPORARY_FILES],
    ['import few.log --cluster new --data new-store', 'the store'],
    ['import few.log --cluster more --data store', 'the store'],
    ['lake copy copy --data store', TEMPORARY_FILES],
    ['import few.log --cluster lab --lake lake', 'the lake'],
  ])('%s says that there is no room for %s, and works once there is', async (command, data) => {
    await filled;
    const options = { cwd, env: { TMPDIR: folder() } };
    const { code, stderr } = await shell(`ulimit -f 1; flapscope ${command}`, options);
    expect([code, stderr]).toEqual([2, expect.stringContaining(noRoomFor(data))]);
    expect(stderr).not.toMatch(/Error|EFBIG|\n +at /);
    expect(readdirSync(options.env.TMPDIR)).toEqual([]);
    expect(await shell(`flapscope ${command}`, options)).toMatchObject({ code: 0 });
  });

  it('keeps the earlier backup, and no part of the new one', async () => {
    await filled;
    const backups = folder({ backup: 'earlier' });
    const { code, stderr } = await shell(`ulimit -f 100; flapscope backup ${backups}/backup --data store`, { cwd });
    expect([code, stderr]).toEqual([2, expect.stringContaining(`error: ${backups}: ${noRoomFor('the backup')}`)]);
    expect([readdirSync(backups), readFileSync(join(backups, 'backup'), 'utf8')]).toEqual([['backup'], 'earlier']);
  });

  it('stops importing runs, and says where', async () => {
    const runs = folder({ 'a.log': buildWritesLog('a', 1), 'b.log': buildWritesLog('b', 3000), 'c.log': '' });
    const { code, stderr } = await shell(`ulimit -f 100; flapscope import --runs ${runs} --data ${folder()}`);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/stopped at b.*, after 1 of 3 runs\.\n.*disk is full/)]);
  });
});

describeWith(['prlimit'], 'a server', () => {
  it('answers 507 to an upload and a backup, stays healthy, and recovers', async () => {
    const server = await serve();
    await server.upload('lab', buildWritesLog('kept', 500));
    limitFileSize(server, 20_000);
    const [small, large] = [buildWritesLog('small', 2), buildWritesLog('large', 500)];
    expect((await server.upload('lab', small, '?id=small')).error).toContain(noRoomFor('the store'));
    expect((await server.get('/api/v1/imports/small')).error).toContain(noRoomFor('the store'));
    expect((await server.upload('lab', large)).error).toContain(noRoomFor(TEMPORARY_FILES));
    const backup = await fetch(`${server.url}/api/v1/backup`);
    expect([backup.status, await backup.text()]).toEqual([507, expect.stringContaining(noRoomFor(TEMPORARY_FILES))]);
    expect([await server.get('/healthz'), await fetchWriteCounts(server, 'lab')]).toEqual([
      { ok: true },
      { kept: 500 },
    ]);

    limitFileSize(server, 'unlimited');
    for (const log of [small, large]) await server.upload('lab', log);
    expect(await fetchWriteCounts(server, 'lab')).toEqual({ kept: 500, small: 2, large: 500 });
    expect((await fetch(`${server.url}/api/v1/backup`)).status).toBe(200);
  });

  it('says why a followed log is not stored, and skips none of its lines', async () => {
    const logs = folder();
    const server = await serve(['--follow', join(logs, 'audit.log'), '--cluster', 'lab']);
    limitFileSize(server, 1);
    writeFileSync(join(logs, 'audit.log'), buildWritesLog('late', 5));
    // The scheduled judging may be down too, since it cannot store its state.
    await eventually(async () => (await server.get('/api/v1/clusters/lab/overview')).collectors).toContainEqual(
      expect.objectContaining({ ok: false, message: expect.stringContaining(noRoomFor(TEMPORARY_FILES)) }),
    );
    limitFileSize(server, 'unlimited');
    await eventually(() => fetchWriteCounts(server, 'lab')).toEqual({ late: 5 });
  });
});

it.each(['No space left on device', 'Corrupt database file'])('does not believe a value that says %j', async (text) => {
  const db = new DuckDb(join(folder(), 'database'));
  const error = await db.query('SELECT CAST(? AS INTEGER)', [text]).catch((cause) => cause);
  await db.close();
  expect([error.message, error instanceof StorageError]).toEqual([expect.stringContaining(text), false]);
});
