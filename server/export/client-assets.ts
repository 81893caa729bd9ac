// Reads the built client: its index.html, script and styles.
import { readFileSync, readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';

const CLIENT_FOLDER = join(dirname(createRequire(import.meta.url).resolve('#package')), 'dist', 'client');

export const readClientFile = (path: string): Promise<string> => readFile(join(CLIENT_FOLDER, path), 'utf8');
export const readIndexHtml = (): Promise<string> => readClientFile('index.html');

/** The replacement is a function, because `replace` would expand `$&` and the like in a string. */
export const appendToHead = (html: string, tags: string): string => html.replace('</head>', () => `${tags}</head>`);

export function loadClientAssets(): Map<string, { plain: Buffer; gzipped: Buffer }> {
  const assets = readdirSync(join(CLIENT_FOLDER, 'assets')).map((name) => {
    const plain = readFileSync(join(CLIENT_FOLDER, 'assets', name));
    return [name, { plain, gzipped: gzipSync(plain) }] as const;
  });
  return new Map(assets);
}
