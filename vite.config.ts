import react from '@vitejs/plugin-react';
import { readFileSync } from 'node:fs';
import type { Plugin, UserConfig } from 'vite';
import { defineConfig } from 'vitest/config';
import { assemblyScript } from './scripts/assemblyscript-plugin.ts';

const bin: Plugin = {
  name: 'bin',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'bin.cjs', source: readFileSync('server/cli/bin.cjs') });
  },
};

const forNode = (outDir: string, input: Record<string, string>): UserConfig['build'] => ({
  outDir,
  target: 'node20',
  emptyOutDir: !process.argv.includes('--watch'),
  ssrEmitAssets: true,
  rolldownOptions: {
    input,
    output: {
      // V8 optimises code for the value of a module's `const`, but not for that of the `var` that Vite would make of it.
      topLevelVar: false,
      // Each thread reads the code at its start, and comments are a large part of it.
      comments: { legal: true, annotation: false, jsdoc: false },
    },
  },
});

/** An exported file can load nothing later, so it gets the whole app as one script and one style sheet. */
const OFFLINE_BUILD: UserConfig['build'] = {
  outDir: '../dist/offline',
  cssCodeSplit: false,
  reportCompressedSize: false,
  rolldownOptions: {
    input: 'client/entry.tsx',
    output: { codeSplitting: false, entryFileNames: 'app.js', assetFileNames: 'app[extname]' },
  },
};

export default defineConfig(({ isSsrBuild, mode }) => {
  if (mode === 'bench') return { plugins: [assemblyScript], build: forNode('.tools/bench', { main: 'bench/main.ts' }) };
  if (isSsrBuild)
    return {
      plugins: [assemblyScript, bin],
      // Every command loads these, and Node takes a quarter of a second to find and link their many files.
      ssr: {
        noExternal: ['@duckdb/node-api', 'commander', 'es-toolkit', 'js-yaml', 'lru-cache', 'semver'],
        external: ['@duckdb/node-bindings'],
      },
      build: forNode('dist/server', {
        main: 'server/cli/main.ts',
        worker: 'server/ingest/read-worker.ts',
        'judging-worker': 'server/http/judging/judging-worker.ts',
        'xz-worker': 'server/read/io/xz-worker.ts',
        'worker-pool': 'server/ingest/worker-pool.ts',
      }),
    };
  if (mode === 'test')
    return {
      plugins: [assemblyScript],
      test: {
        include: ['test/**/*.test.ts'],
        testTimeout: 120_000,
        hookTimeout: 300_000,
        reporters: process.env.CI ? ['verbose'] : ['default'],
      },
    };
  return {
    root: 'client',
    plugins: [react()],
    // The font is inside the style sheet, so that an export can hold it.
    build: {
      emptyOutDir: true,
      assetsInlineLimit: 100_000,
      modulePreload: false,
      chunkSizeWarningLimit: 1500,
      // This spares both builds from reading the thousands of icons that the pages do not use.
      rolldownOptions: { experimental: { lazyBarrel: true }, checks: { largeBarrelModules: false } },
    },
    builder: {},
    environments: {
      client: { build: { outDir: '../dist/client' } },
      offline: { consumer: 'client', build: OFFLINE_BUILD },
    },
    server: { proxy: { '^/(api/|embed/.*\\.(svg|png))': { target: 'http://127.0.0.1:8080' } } },
  };
});
