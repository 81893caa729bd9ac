// What a command does when its output cannot be written, or is no longer wanted.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { shell } from '../support/limits';
import { buildWritesLog } from '../support/live';
import { BIN, flapscope, folder, serve, start } from '../support/product';
import { auditOf } from '../support/stories';

const RUNS = ['a', 'b', 'c'];
const FULL = 'cannot be written: the disk is full, so the output is not complete\n';
const cwd = folder({
  'fight.log': auditOf({ fight: true }),
  ...Object.fromEntries(RUNS.map((name) => [`runs/${name}/audit.log`, buildWritesLog(name, 3)])),
});

const listClusters = async (data) =>
  (await (await serve(['--data', data])).get('/api/v1/clusters')).map(({ name }) => name);

function runWithoutReader(args) {
  const { child, ended } = start(process.execPath, [BIN, ...args], { cwd });
  child.stdout.destroy();
  return ended;
}

describe.skipIf(!existsSync('/dev/full'))('on a full disk', () => {
  it.each([
    ['report fight.log --fail-on warning > /dev/full', 'standard output'],
    ['compare fight.log fight.log > /dev/full', 'standard output'],
    ['report --help > /dev/full', 'standard output'],
    ['report fight.log --output /dev/full', '/dev/full:'],
  ])('%s exits with 2', async (command, target) => {
    const { code, stderr } = await shell(`flapscope ${command}`, { cwd });
    expect([code, stderr]).toEqual([2, expect.stringContaining(`error: ${target} ${FULL}`)]);
  });

  it('an import stores every run, and says once that its output is lost', async () => {
    const data = folder();
    const { code, stderr } = await shell(`flapscope import --runs runs --data ${data} > /dev/full`, { cwd });
    expect([code, stderr.split(FULL).length - 1, await listClusters(data)]).toEqual([2, 1, RUNS]);
  });
});

it('fails if only the start of its output fits', async () => {
  const { code, stderr } = await shell('ulimit -f 1; flapscope serve --help > cut', { cwd });
  expect([code, stderr]).toEqual([2, `error: standard output ${FULL}`]);
});

it('leaves no file that --output could write only in part, and removes no link', async () => {
  const out = folder();
  // The limit has room for the temporary files, but not for the pages.
  const report = `ulimit -f 200; flapscope report fight.log --format html --output ${out}`;
  const { code, stderr } = await shell(`${report}/cut.html`, { cwd });
  expect([code, stderr, readdirSync(out)]).toEqual([2, expect.stringContaining('so no file is left there'), []]);
  const linked = await shell(`ln -s target ${out}/link; ${report}/link`, { cwd });
  expect([linked.stderr, readdirSync(out)]).toEqual([expect.stringContaining(FULL), ['link', 'target']]);
});

it('appends a whole report to a file that has room', async () => {
  const { code } = await shell('echo first > whole; flapscope report fight.log >> whole', { cwd });
  const { stdout } = await flapscope(['report', 'fight.log'], { cwd });
  expect([code, readFileSync(join(cwd, 'whole'), 'utf8')]).toEqual([0, `first\n${stdout}`]);
});

describe('when its reader has exited', () => {
  it('an import stores every run', async () => {
    const data = folder();
    const { code, stderr } = await runWithoutReader(['import', '--runs', 'runs', '--data', data]);
    expect([code, stderr.includes('error'), await listClusters(data)]).toEqual([0, false, RUNS]);
  });

  it('a gate still fails', async () => {
    const { code, stderr } = await runWithoutReader(['report', 'fight.log', '--fail-on', 'warning']);
    expect([code, stderr.includes('error')]).toEqual([1, false]);
  });
});
