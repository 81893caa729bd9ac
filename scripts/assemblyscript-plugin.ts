// Lets the server import AssemblyScript: `import base64 from './index.ts?wasm'` gives the compiled WebAssembly.
// The compiler is an npm package, so building needs no other tool, and no binary is committed.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Plugin } from 'vite';
import { tryParseJson } from '../shared/lib/json-values.ts';

const SUFFIX = '?wasm';
/** Pages have 64 KiB. The memory never grows, and a page costs nothing until it is used. */
const MEMORY_PAGES = '176';
const OPTIONS = [
  ['--outFile', 'module.wasm'],
  ['--optimizeLevel', '3'],
  ['--enable', 'simd'],
  // Nothing is ever freed, so the module needs no garbage collector, and an error is a trap.
  ['--runtime', 'stub'],
  ['--use', 'abort='],
  ['--initialMemory', MEMORY_PAGES],
  ['--maximumMemory', MEMORY_PAGES],
].flat();
/** TypeScript's tools refuse a decorator on a function, so the source has it as a comment. */
const INLINE_COMMENT = /^\/\/ @inline$/gm;
const CACHE_FOLDER = 'node_modules/.cache/assemblyscript';
/** These decide the result too. */
const TOOL_FILES = ['node_modules/assemblyscript/package.json', 'scripts/assemblyscript-plugin.ts'];

/** The compiler is imported without its types, because they would redefine `Array` for the whole project. */
const COMPILER: string = 'assemblyscript/asc';

interface Compiler {
  main: (
    args: string[],
    files: {
      readFile: (name: string, folder: string) => string | null;
      writeFile: (name: string, contents: Uint8Array) => void;
    },
  ) => Promise<{ error: Error | null; stderr: { toString: () => string } }>;
}

interface Compiled {
  base64: string;
  /** The text of each file that it was made from, by path. */
  sources: Record<string, string | null>;
}

const readText = (path: string): string | null => (existsSync(path) ? readFileSync(path, 'utf8') : null);

async function compile(entry: string): Promise<Compiled> {
  const { main } = (await import(COMPILER)) as Compiler;
  const compiled: Compiled = { base64: '', sources: {} };
  const readSource = (path: string): string | null => (compiled.sources[path] = readText(path));
  for (const path of TOOL_FILES) readSource(resolve(path));
  const { error, stderr } = await main([entry, ...OPTIONS], {
    readFile: (name, folder) => readSource(resolve(folder, name))?.replace(INLINE_COMMENT, '@inline') ?? null,
    writeFile: (_name, contents) => void (compiled.base64 = Buffer.from(contents).toString('base64')),
  });
  if (error) throw new Error(`${error.message}\n${stderr.toString()}`);
  return compiled;
}

/** Compiling takes several seconds, which each build and each run of the tests would otherwise wait for. */
async function compileUnlessCached(entry: string): Promise<Compiled> {
  const file = join(CACHE_FOLDER, `${createHash('sha256').update(entry).digest('hex')}.json`);
  const cached = tryParseJson(readText(file) ?? '') as Compiled | undefined;
  if (cached && Object.entries(cached.sources).every(([path, text]) => readText(path) === text)) return cached;
  const compiled = await compile(entry);
  mkdirSync(CACHE_FOLDER, { recursive: true });
  writeFileSync(file, JSON.stringify(compiled));
  return compiled;
}

export const assemblyScript: Plugin = {
  name: 'assemblyscript',
  async load(id) {
    if (!id.endsWith(SUFFIX)) return null;
    const { base64, sources } = await compileUnlessCached(id.slice(0, -SUFFIX.length));
    for (const [path, text] of Object.entries(sources)) if (text !== null) this.addWatchFile(path);
    return `export default '${base64}';`;
  },
};
