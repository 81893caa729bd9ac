// A signal ends a command in whatever phase it is, and leaves no temporary file.
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { buildWritesLog, eventually, fetchWriteCounts } from '../support/live';
import { BIN, flapscope, folder, serve, start } from '../support/product';

const MANY_WRITES = 6000;
/** This stands in for data that takes long to judge. Judging begins when the last handler has been removed. */
const JUDGE_FOR_EVER = `process.on('removeListener', (name) => name === 'SIGHUP' && queueMicrotask(() => {
  require('node:fs').writeSync(2, 'The event loop is held.');
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
}));`;
const cwd = folder({ 'many.log': buildWritesLog('many', MANY_WRITES), 'judge-for-ever.cjs': JUDGE_FOR_EVER });

function begin(args, nodeArgs = []) {
  const scratch = folder();
  const command = start(process.execPath, [...nodeArgs, BIN, ...args], { cwd, env: { TMPDIR: scratch } });
  const interrupt = async (signal) => {
    const { stderr } = await command.stop(signal);
    expect([command.child.signalCode, readdirSync(scratch)]).toEqual([signal, []]);
    return stderr;
  };
  return { ...command, scratch, interrupt };
}

/** Starts a server that begins its answer, and never ends it. */
async function serveSlowly() {
  const server = createServer((_request, response) => response.write('{')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, asked: once(server, 'request') };
}

it.each([
  ['SIGINT', 'report', []],
  ['SIGTERM', 'import', ['--cluster', 'lab', '--data', folder()]],
  ['SIGHUP', 'serve', ['--port', '0']],
])('%s ends %s while it waits for standard input', async (signal, command, args) => {
  const { child, scratch, interrupt } = begin([command, '-', ...args]);
  // More than a pipe holds, so the command has begun to read when this is written.
  await new Promise((resolve) => child.stdin.write(buildWritesLog('piped', 2000), resolve));
  expect(readdirSync(scratch)).not.toEqual([]);
  expect(await interrupt(signal)).toContain(`Cancelled by ${signal}.`);
});

it('ends an import while Prometheus has not answered', async () => {
  const { url, asked } = await serveSlowly();
  const { interrupt } = begin(['import', '--prometheus', url, '--cluster', 'lab', '--data', folder()]);
  await asked;
  await interrupt('SIGINT');
});

it('ends a backup, and leaves only the earlier one', async () => {
  const { url } = await serveSlowly();
  const backups = folder({ backup: 'earlier' });
  const { interrupt } = begin(['backup', join(backups, 'backup'), '--server', url]);
  await eventually(() => readdirSync(backups)).toHaveLength(2);
  await interrupt('SIGTERM');
  expect(readdirSync(backups)).toEqual(['backup']);
});

describe('while judging holds the event loop', () => {
  async function interruptJudging(signal, args) {
    const { output, interrupt } = begin(args, ['--require', './judge-for-ever.cjs']);
    await eventually(() => output.stderr).toContain('The event loop is held.');
    await interrupt(signal);
    return output.stdout;
  }

  it.each([
    ['SIGINT', 'report', []],
    ['SIGHUP', 'import', ['--cluster', 'lab', '--lake', folder()]],
  ])('%s ends %s', async (signal, command, args) => {
    expect(await interruptJudging(signal, [command, 'many.log', ...args])).toBe('');
  });

  it('an import has said what it stored, and the store has it', async () => {
    const data = folder();
    const stdout = await interruptJudging('SIGINT', ['import', 'many.log', '--cluster', 'lab', '--data', data]);
    expect(stdout).toContain('lab: added 6,000 writes');
    expect(await fetchWriteCounts(await serve(['--data', data]), 'lab')).toEqual({ many: MANY_WRITES });
  });
});

it.each([
  ['reads', '-'],
  ['judges', 'many.log'],
])('removes the folder into which the store spills while an import %s', async (_, path) => {
  const data = folder();
  const args = ['import', path, '--cluster', 'lab', '--data', data];
  const { child, output, interrupt } = begin(args, path === '-' ? [] : ['--require', './judge-for-ever.cjs']);
  if (path === '-') await new Promise((resolve) => child.stdin.write(buildWritesLog('piped', 2000), resolve));
  else await eventually(() => output.stderr).toContain('The event loop is held.');
  // DuckDB makes this folder when a query needs more memory than it may use.
  const spillFolder = join(data, 'flapscope.duckdb.tmp');
  mkdirSync(spillFolder);
  await interrupt('SIGINT');
  expect([existsSync(spillFolder), existsSync(join(data, 'flapscope.duckdb'))]).toEqual([false, true]);
});

it('without a signal, keeps the files that are needed after the judging', async () => {
  const [data, lake, scratch] = [folder(), folder(), folder()];
  for (const name of ['a', 'b'])
    await flapscope(['import', '-', '--cluster', name, '--data', data], { input: buildWritesLog(name, 3) });
  const { code, stdout } = await flapscope(['lake', 'copy', lake, '--data', data], { env: { TMPDIR: scratch } });
  expect([code, stdout, readdirSync(scratch)]).toEqual([0, 'a: copied\nb: copied\n', []]);
});

describe('a server', () => {
  it('stops in order on SIGHUP', async () => {
    const scratch = folder();
    const server = await serve([], { env: { TMPDIR: scratch } });
    expect([(await server.stop('SIGHUP')).code, readdirSync(scratch)]).toEqual([0, []]);
  });

  it('does not wait for its requests after a second signal', async () => {
    const scratch = folder();
    const server = await serve([], { env: { TMPDIR: scratch } });
    request(`${server.url}/api/v1/clusters/lab/imports`, { method: 'POST' })
      .on('error', () => {})
      .write('{');
    await eventually(() => readdirSync(scratch)).toHaveLength(2);
    server.child.kill('SIGTERM');
    await eventually(() => server.output.stderr).toContain('draining');
    await server.stop('SIGINT');
    expect([server.child.signalCode, readdirSync(scratch)]).toEqual(['SIGINT', []]);
  });
});
