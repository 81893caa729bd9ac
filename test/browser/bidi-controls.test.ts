// A name with U+202E must not reorder the text of a page, and must still lead to its object.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { useBrowser } from '../support/browser';
import { describeWith, flapscope, folder, serve } from '../support/product';
import { auditOf, blipsOf } from '../support/stories';

const site = folder({
  'fight.log': auditOf({ fight: true }).replaceAll('packageserver', 'package\u202eserver'),
  'blips.log': blipsOf({ message: 'The route \u202e is down' }),
});

async function exportPages() {
  const file = join(folder(), 'report.html');
  await flapscope(['report', site, '--format', 'html', '--output', file]);
  return pathToFileURL(file).href;
}
const servePages = async () => `${(await serve([site, '--cluster', 'c'])).url}/clusters/c`;

describeWith(['chromium'], 'bidirectional controls', () => {
  const open = useBrowser();

  it.each([
    ['a server', servePages],
    ['an exported file', exportPages],
  ])('are shown as markers by %s', async (_, findUrl) => {
    const page = await open(await findUrl());
    const readText = async () => (await page.title()) + (await page.locator('body').innerText());
    await page.getByRole('button', { name: /^warning Write fight/ }).click();
    expect(await readText()).not.toMatch(/\p{Bidi_Control}/u);
    await page.getByRole('link', { name: 'Object page' }).click();
    await page.locator('[data-writer="olm"]').waitFor();
    expect(await readText()).toContain('package⟨U+202E⟩server');
    expect(await readText()).not.toMatch(/\p{Bidi_Control}/u);
  });
});
