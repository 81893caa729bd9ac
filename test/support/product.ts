// Runs the built product as a user would.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { afterAll, describe, it } from 'vitest';

export const BIN = resolve('dist/server/bin.cjs');

const root = mkdtempSync(join(tmpdir(), 'flapscope-test-'));
const children = new Set();
afterAll(async () => {
  await Promise.all([...children].map((child) => child.kill('SIGKILL') && once(child, 'close')));
  rmSync(root, { recursive: true, force: true });
});

/** Creates a folder with these files in it. It is removed after the test file. */
export function folder(files = {}) {
  const path = mkdtempSync(join(root, 'f'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), content);
  }
  return path;
}

/** Starts any program. It is killed after the test file, if it still runs. */
export function start(program, args, { env = {}, cwd = '.' } = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, XDG_DATA_HOME: root, TMPDIR: root, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  children.add(child);
  const ended = once(child, 'close').then(([code]) => {
    children.delete(child);
    return { code, ...output };
  });
  const stop = (signal = 'SIGTERM') => {
    child.kill(signal);
    return ended;
  };
  return { child, output, ended, stop };
}

/** Runs a command to its end, and resolves to `{ code, stdout, stderr }`. */
export function flapscope(args, { input = '', ...options } = {}) {
  const { child, ended } = start(process.execPath, [BIN, ...args], options);
  child.stdin.on('error', () => {}).end(input);
  return ended;
}

/** Starts a server on a free port, with a new store unless the arguments name one. */
export async function serve(args = [], options = {}) {
  const store = args.includes('--data') || args.includes('--lake') ? [] : ['--data', folder()];
  const server = start(process.execPath, [BIN, 'serve', '--port', '0', ...store, ...args], options);
  const url = await new Promise<string>((onListening, onExit) => {
    server.child.stdout.on('data', () => {
      const match = /https?:\/\/[^/\s]+/.exec(server.output.stdout);
      if (match) onListening(match[0]);
    });
    void server.ended.then(({ stderr }) => onExit(new Error(stderr)));
  });
  const get = async (path, init = {}) => (await fetch(url + path, init)).json();
  const upload = (cluster, body, query = '') =>
    get(`/api/v1/clusters/${cluster}/imports${query}`, { method: 'POST', body });
  return { ...server, url, get, upload };
}

/** Searches the folders that `.ci/run` installs into, and then PATH. */
export function findProgram(name) {
  const folders = [
    resolve('.tools/kubernetes/bin'),
    resolve('.tools/trino/bin'),
    resolve('.tools/bin'),
    ...process.env.PATH.split(delimiter),
  ];
  return folders.map((path) => join(path, name)).find(existsSync);
}

/** Declares a suite that needs other programs. Without them it is skipped with a warning, or fails under CI. */
export function describeWith(programs, name, suite) {
  const missing = programs.filter((program) => !findProgram(program)).join(', ');
  if (!missing) return describe(name, suite);
  if (!process.env.CI) console.warn(`Skipped "${name}": it needs ${missing}.`);
  return it.skipIf(!process.env.CI)(`${name} (needs ${missing})`, () => {
    throw new Error(`${missing} must be installed under CI`);
  });
}
