// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work on a fresh clone.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, statSync } from 'node:fs';

const BIN = 'dist/server/bin.cjs';
const SOURCES = ['client', 'scripts', 'server', 'shared'].flatMap((folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => `${folder}/${name}`),
);
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function npm(command) {
  // Output goes to standard error, because it would corrupt the JSON that `npm pack --json` prints.
  const { status } = spawnSync(`npm ${command}`, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

// `npm install` runs this script before it writes the lock file, so the files' times mean nothing during `prepare`.
const outdated =
  process.env.npm_lifecycle_event !== 'prepare' &&
  changedAt('package-lock.json') > changedAt('node_modules/.package-lock.json') + 5000;
if (!existsSync('node_modules/vite') || outdated)
  npm('ci --include=dev --ignore-scripts --global=false --dry-run=false');

const builtAt = Math.min(changedAt(BIN), changedAt('dist/client/index.html'));
if ([...SOURCES, 'package.json', 'vite.config.ts'].some((path) => changedAt(path) > builtAt)) npm('run build');
chmodSync(BIN, 0o755);
