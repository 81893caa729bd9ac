import { readFileSync, readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { OfflineData } from '../../shared/api/routes';

/** The built pages. */
const CLIENT = join(dirname(createRequire(import.meta.url).resolve('#package')), 'dist', 'client');

export const readIndexHtml = (): Promise<string> => readFile(join(CLIENT, 'index.html'), 'utf8');

export const loadClientAssets = (): Map<string, { plain: Buffer; gzipped: Buffer }> =>
  new Map(
    readdirSync(join(CLIENT, 'assets')).map((name) => {
      const plain = readFileSync(join(CLIENT, 'assets', name));
      return [name, { plain, gzipped: gzipSync(plain) }];
    }),
  );

/** The app and its data in one file that makes no request. */
export async function renderOfflinePage(data: OfflineData): Promise<string> {
  const shell = await readIndexHtml();
  const asset = (pattern: RegExp): Promise<string> => readFile(join(CLIENT, pattern.exec(shell)?.[1] ?? ''), 'utf8');
  const [script, style] = await Promise.all([asset(/src="([^"]+\.js)"/), asset(/href="([^"]+\.css)"/)]);
  const inlined = [
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; font-src data:">`,
    `<style>${style}</style>`,
    `<script type="application/json" id="flapscope-data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>`,
    `<script type="module">${script.replace(/<(?=\/script|!--)/gi, '\\x3c')}</script>`,
  ];
  return shell
    .replace(/<script type="module"[^>]*><\/script>|<link rel="stylesheet"[^>]*>/g, '')
    .replace('</head>', () => `${inlined.join('\n')}</head>`);
}
