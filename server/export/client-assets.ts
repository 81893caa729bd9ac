// Reads the built client: its index.html, its scripts and styles, and the copy of those for exported files.
import { readFile, readdir } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';

const BUILD_FOLDER = join(dirname(createRequire(import.meta.url).resolve('#package')), 'dist');
const CLIENT_FOLDER = join(BUILD_FOLDER, 'client');

export const readIndexHtml = (): Promise<string> => readFile(join(CLIENT_FOLDER, 'index.html'), 'utf8');
/** These hold the whole app, also the parts that a page from the server loads only when it needs them. */
export const readOfflineFile = (name: 'app.js' | 'app.css'): Promise<string> =>
  readFile(join(BUILD_FOLDER, 'offline', name), 'utf8');

/** The replacement is a function, because `replace` would expand `$&` and the like in a string. */
export const appendToHead = (html: string, tags: string): string => html.replace('</head>', () => `${tags}</head>`);

export async function loadClientAssets(): Promise<Map<string, { plain: Buffer; gzipped: Buffer }>> {
  const assets = (await readdir(join(CLIENT_FOLDER, 'assets'))).map(async (name) => {
    const plain = await readFile(join(CLIENT_FOLDER, 'assets', name));
    return [name, { plain, gzipped: await promisify(gzip)(plain) }] as const;
  });
  return new Map(await Promise.all(assets));
}
