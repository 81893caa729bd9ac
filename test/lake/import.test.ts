// Importing into a lake, copying a store to one, and refreshing one.
import { existsSync, mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { DuckDbLakeEngine } from '../../server/lake/duckdb-engine';
import { listWarnings } from '../support/judge';
import { flapscope, folder, serve } from '../support/product';
import { createLog } from './data';

/** Kills the process itself at one exact step of publishing, which a signal from outside would seldom hit. */
const KILLER = `
  const [when, call, pattern] = process.env.KILL.split(' ');
  const fs = require(call.endsWith('Sync') ? 'node:fs' : 'node:fs/promises');
  const original = fs[call];
  fs[call] = (...args) => {
    const die = (now) => now === when && new RegExp(pattern).test(args.join(' ')) && process.kill(process.pid, 'SIGKILL');
    die('before');
    const result = original(...args);
    if (result instanceof Promise) return result.finally(() => die('after'));
    die('after');
    return result;
  };
  require('node:module').syncBuiltinESMExports();`;
const killer = join(folder({ 'killer.cjs': KILLER }), 'killer.cjs');
const killAt = (step) => ({ NODE_OPTIONS: `--require "${killer}"`, KILL: step });
const STEPS = {
  writing: 'after open _staging.*part=writes',
  written: 'before renameSync cluster=',
  published: 'after renameSync cluster=',
  movedAside: 'after renameSync \\.was\\.',
};

const importInto = (lake, name, rounds, flags = [], env = {}) =>
  flapscope(['import', '-', '--cluster', name, '--lake', lake, ...flags], { input: createLog(rounds), env });

/** Returns `NAME COUNT` for each cluster. */
async function countWrites(lake) {
  const engine = new DuckDbLakeEngine(lake);
  const [clusters, writes] = await Promise.all([
    engine.query('SELECT cluster FROM clusters ORDER BY 1'),
    engine.query('SELECT cluster, count(*) AS n FROM writes GROUP BY 1'),
  ]).finally(() => engine.close());
  return clusters.map(({ cluster }) => `${cluster} ${writes.find((row) => row.cluster === cluster)?.n}`);
}

describe('import --lake', () => {
  it('leaves each cluster once after eight imports at once, some killed and retried', async () => {
    const lake = join(folder(), 'new');
    const steps = [STEPS.writing, STEPS.writing, STEPS.written, STEPS.published, null, null, null, null];
    const first = await Promise.all(
      steps.map((step, run) => importInto(lake, `run-${run}`, run + 1, [], step ? killAt(step) : {})),
    );
    expect(first.map(({ code }) => code)).toEqual([null, null, null, null, 0, 0, 0, 0]);
    const all = steps.map((_, run) => `run-${run} ${5 * (run + 1)}`);
    expect(await countWrites(lake)).toEqual(all.slice(3));

    // Each is retried twice at once, as when a job is started again while its retry still runs.
    const retries = await Promise.all([0, 0, 1, 1, 2, 2, 3, 3].map((run) => importInto(lake, `run-${run}`, run + 1)));
    expect(retries.map(({ code }) => code)).toEqual(Array(8).fill(0));
    expect(retries.filter(({ stdout }) => stdout.includes('nothing new'))).toHaveLength(5);
    expect(await countWrites(lake)).toEqual(all);
  });

  it('refuses other data or labels under a name that is taken, unless told to replace', async () => {
    const lake = folder();
    await importInto(lake, 'a', 1, ['--label', 'job=x']);
    expect(await importInto(lake, 'a', 2)).toMatchObject({ code: 2, stderr: expect.stringMatching(/other data/) });
    expect((await importInto(lake, 'a', 1, ['--label', 'job=y'])).stderr).toMatch(/other labels.*--replace/);
    expect(await countWrites(lake)).toEqual(['a 5']);

    const both = await Promise.all([2, 3].map((rounds) => importInto(lake, 'a', rounds, ['--replace'])));
    expect(both.map(({ code }) => code)).toEqual([0, 0]);
    expect([['a 10'], ['a 15']]).toContainEqual(await countWrites(lake));
    expect(readdirSync(join(lake, '_staging'))).toEqual([]);
  });

  it('puts back a cluster whose replacement was killed, and removes work that is a day old', async () => {
    const lake = folder();
    await importInto(lake, 'a', 1);
    expect((await importInto(lake, 'a', 2, ['--replace'], killAt(STEPS.movedAside))).code).toBe(null);
    const staging = join(lake, '_staging');
    for (const name of readdirSync(staging)) utimesSync(join(staging, name), 0, 0);
    mkdirSync(join(staging, 'in-progress'));
    await importInto(lake, 'b', 3);
    expect(await countWrites(lake)).toEqual(['a 5', 'b 15']);
    expect(readdirSync(staging)).toEqual(['in-progress']);
  });

  it('publishes nothing from unreadable input, nor into a newer layout', async () => {
    const lake = folder();
    expect((await flapscope(['import', '-', '--cluster', 'a', '--lake', lake], { input: 'words' })).code).toBe(2);
    expect(await countWrites(lake)).toEqual([]);
    mkdirSync(join(lake, 'v3'));
    expect(await importInto(lake, 'a', 1)).toMatchObject({ code: 2, stderr: expect.stringMatching(/has layout v3/) });
    expect(existsSync(join(lake, 'v1'))).toBe(false);
  });
});

describe('lake copy', () => {
  it('copies the store of a running server, with names, labels and reports as they are', async () => {
    const [data, lake] = [folder(), folder()];
    const source = await serve(['--data', data]);
    await source.upload('a', createLog(15), '?label=job=x');
    await source.upload('b', createLog(1));
    const headers = { 'Content-Type': 'application/json' };
    await source.get('/api/v1/clusters/b', { method: 'PATCH', headers, body: '{"name":"c"}' });
    const copy = async (...flags) => (await flapscope(['lake', 'copy', lake, '--data', data, ...flags])).stdout;
    expect(await copy()).toBe('a: copied\nc: copied\n');

    const target = await serve(['--lake', lake]);
    for (const path of ['', '/a/report', '/b/report', '/c/report'])
      expect(await target.get(`/api/v1/clusters${path}`)).toEqual(await source.get(`/api/v1/clusters${path}`));

    await source.upload('a', createLog(16));
    await source.stop();
    expect(await copy()).toMatch(/^a: left as it is/);
    expect(await countWrites(lake)).toEqual(['a 75', 'b 5']);
    await copy('--replace');
    expect((await target.get('/api/v1/clusters/a/report')).writes).toBe(80);
  });
});

describe('lake refresh', () => {
  it('evaluates again what other thresholds evaluated, and a running server sees it', async () => {
    const lake = folder();
    const lax = 'rules: { flapping: { changes: 100, slowChanges: 100 } }';
    const config = ['--config', join(folder({ 'lax.yaml': lax }), 'lax.yaml')];
    await importInto(lake, 'lax', 15, config);
    await importInto(lake, 'strict', 15);
    const server = await serve(['--lake', lake]);
    const state = async () => {
      const { outdated, findings } = await server.get('/api/v1/fleet');
      return { outdated, flapping: findings.find(({ kind }) => kind === 'flapping').share.hits };
    };
    expect(await state()).toEqual({ outdated: 1, flapping: 1 });

    const refresh = async () => (await flapscope(['lake', 'refresh', lake])).stdout;
    expect(await refresh()).toBe('lax: judged again\n1 of 2 clusters were up to date.\n');
    expect(await state()).toEqual({ outdated: 0, flapping: 2 });
    expect(await countWrites(lake)).toEqual(['lax 75', 'strict 75']);
    expect(listWarnings(await server.get('/api/v1/clusters/lax/report'))).toEqual(
      listWarnings(await server.get('/api/v1/clusters/strict/report')),
    );
    expect(await refresh()).toBe('2 of 2 clusters were up to date.\n');
  });

  it('names a lake that is not there', async () => {
    const { code, stderr } = await flapscope(['lake', 'refresh', join(folder(), 'missing')]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/missing: the lake's folder cannot be read/)]);
  });
});
