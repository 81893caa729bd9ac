#!/usr/bin/env node
// Queries, decompression and file reads share Node's thread pool. With its default of four threads, an import delays
// the pages. Its size can be set only before the first ES module is loaded, which is why this CommonJS file exists.
process.env.UV_THREADPOOL_SIZE ??= '16';

/** A thread takes as long to start as the program takes to load, so these commands do both at once. */
const COMMANDS_THAT_READ = ['report', 'compare', 'import'];

async function start() {
  if (COMMANDS_THAT_READ.includes(process.argv[2])) (await import('./worker-pool.js')).startIdleWorker();
  await import('./main.js');
}
void start();
