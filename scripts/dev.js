// Runs `npm run dev`: Vite serves the client with hot reload, and each change rebuilds and restarts the server.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import './ready.js';

const { build, createServer } = await import('vite');

let server;
async function restart() {
  if (server?.exitCode === null && server.kill()) await once(server, 'exit');
  server = spawn(process.execPath, ['dist/server/bin.cjs', 'serve', '--demo', '--data', '.tools/dev-data'], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}

let restarting = Promise.resolve();
const watcher = await build({ build: { ssr: true, watch: {} }, logLevel: 'warn' });
watcher.on('event', ({ code }) => code === 'END' && (restarting = restarting.then(restart)));
process.on('exit', () => server?.kill());

const pages = await createServer();
(await pages.listen()).printUrls();
