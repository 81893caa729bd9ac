#!/usr/bin/env node
// Queries, inflating and file reads share Node's thread pool, whose default of four lets an import hold up the pages.
// Its size can be set only before the first ES module is loaded, hence this file.
process.env.UV_THREADPOOL_SIZE ??= '16';
void import('./main.js');
