// Opens every page of a masked file in Chromium.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { PRIVATE_NAMES, privateSite } from '../export/private-site';
import { useBrowser } from '../support/browser';
import { describeWith, flapscope, folder, serve } from '../support/product';
import { openDialog } from './page-actions';

describeWith(['chromium'], 'a masked export', () => {
  const open = useBrowser();

  it('has pages that work and name nobody, although a person is called manager', async () => {
    const file = join(folder(), 'report.html');
    const site = folder(privateSite({ person: 'manager' }));
    await flapscope(['report', site, '--mask', '--format', 'html', '--output', file]);
    const page = await open(pathToFileURL(file).href);
    const expectMasked = async (locator) => {
      await locator.waitFor();
      const text = await page.locator('body').innerText();
      expect(text).not.toContain('not part of the exported file');
      expect(text.match(PRIVATE_NAMES)).toBeNull();
    };
    await expectMasked(page.locator('[data-manager="oc"]'));
    await page.getByRole('button', { name: /^warning Write fight/ }).click();
    await page.getByRole('link', { name: 'Object page' }).click();
    await expectMasked(page.locator('[data-writer="oc"]'));
    await page.getByRole('link', { name: 'Writes', exact: true }).click();
    await expectMasked(page.getByRole('cell', { name: 'oc', exact: true }));
    await page.getByText('user', { exact: true }).click();
    await expectMasked(page.getByRole('cell', { name: /^user-\d$/ }).first());
    await page.getByRole('link', { name: 'Overview' }).click();
    await page.locator('[data-operator="console"] a').click();
    await expectMasked(page.getByRole('table', { name: 'Transitions' }));
  });

  it('is offered with the advice to read it first', async () => {
    const server = await serve([folder(privateSite()), '--cluster', 'c']);
    const dialog = await openDialog(await open(`${server.url}/clusters/c`), 'Share and export');
    await dialog.getByLabel(/^Mask/).waitFor();
    expect(await dialog.innerText()).toContain('Read the file before you publish it.');
  });
});
