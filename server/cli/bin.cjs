#!/usr/bin/env node
// Queries, decompression and file reads share Node's thread pool. With its default of four threads, an import delays
// the pages. Its size can be set only before the first ES module is loaded, which is why this CommonJS file exists.
process.env.UV_THREADPOOL_SIZE ??= '16';
void import('./main.js');
