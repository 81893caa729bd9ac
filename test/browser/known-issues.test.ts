// Links a bug from a cluster's page, and lists, downloads and unlinks known issues, in Chromium.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { findViolations, useBrowser } from '../support/browser';
import { MIN, lines, operator, savedAt } from '../support/fixtures';
import { describeWith, folder, serve } from '../support/product';
import { button, doubleClickOnto } from './page-actions';

const FILE_ENTRY = { kind: 'flapping', subject: 'clusteroperator/*', bug: 'https://bugs.example.com/1' };
const outage = (reason) => lines(operator('dns', { Available: ['False', -60 * MIN, reason, 'No pods'] }), savedAt(0));

describeWith(['chromium'], 'known issues', () => {
  const open = useBrowser();

  it('are linked from a finding, and listed, downloaded and unlinked from the fleet', async () => {
    const file = join(folder({ 'known.yaml': JSON.stringify([FILE_ENTRY]) }), 'known.yaml');
    const server = await serve(['--known-issues', file]);
    await server.upload('lab', outage('No*'));
    await server.upload('other', outage('NoService'));
    const listClear = async () =>
      (await server.get('/api/v1/clusters')).flatMap(({ name, verdict }) => (verdict.level === 'clear' ? name : []));

    const page = await open(`${server.url}/clusters/lab`, { reducedMotion: 'reduce' });
    await button(page, 'Link a bug').click();
    const dialog = page.getByRole('dialog');
    const link = async (bug) => {
      await dialog.getByLabel('Issue key or URL').fill(bug);
      await button(dialog, 'Link').dblclick();
    };
    await link('javascript:alert(1)');
    await dialog.getByRole('alert').getByText('Enter an issue key').waitFor();
    expect(await findViolations(page)).toEqual([]);
    await page.route('**/known-issues', (route) => route.abort());
    await link('OCPBUGS-7');
    await dialog.getByText('cannot be reached').waitFor();
    await page.unrouteAll();
    await link(' OCPBUGS-7 ');
    await button(dialog, 'Unlink OCPBUGS-7').waitFor();
    expect(await listClear()).toEqual(['lab']);
    await page.keyboard.press('Escape');
    await page.locator('[data-finding-details]').getByText('OCPBUGS-7').waitFor();
    expect(await page.getByRole('link', { name: 'OCPBUGS-7' }).count()).toBe(0);

    // The bug is for another reason than this cluster has, so it is not shown as linked.
    await page.goto(`${server.url}/clusters/other`);
    await button(page, 'Link a bug').click();
    await dialog.getByLabel('Only with the reason NoService').waitFor();
    expect(await dialog.innerText()).not.toContain('OCPBUGS-7');
    await page.keyboard.press('Escape');

    await page.getByRole('link', { name: 'Fleet' }).click();
    await page.getByRole('link', { name: 'Known issues' }).click();
    await page.reload();
    await page.getByRole('link', { name: 'bugs.example.com/1' }).waitFor();
    const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download all as YAML').click()]);
    expect(readFileSync(await download.path(), 'utf8')).toMatch(/bugs\.example\.com[^]*OCPBUGS-7/);
    expect(await findViolations(page)).toEqual([]);
    const unlink = page.getByRole('button', { name: /^Unlink \S+$/ });
    expect(await doubleClickOnto(page, unlink, 'Unlink for everyone')).toEqual([]);
    await button(page, 'Unlink for everyone').click();
    await page.getByText('OCPBUGS-7').waitFor({ state: 'detached' });
    expect(await listClear()).toEqual([]);
  });

  it('are only shown to a reader, and not offered in an embed', async () => {
    const env = { FLAPSCOPE_READ_TOKEN: 'read-0123456789abcdef', FLAPSCOPE_ADMIN_TOKEN: 'admin-0123456789abcdef' };
    const [reader, admin] = Object.values(env).map((token) => ({ authorization: `Bearer ${token}` }));
    const server = await serve([], { env });
    const post = (path, body) => server.get(`/api/v1/${path}`, { method: 'POST', headers: admin, body });
    await post('clusters/lab/imports', outage('NoPods'));
    await post('known-issues', JSON.stringify(FILE_ENTRY));
    for (const [path, extraHTTPHeaders, text] of [
      ['/clusters/lab', reader, 'NoPods'],
      ['/fleet/known-issues', reader, 'bugs.example.com/1'],
      ['/embed/clusters/lab/summary', admin, 'NoPods'],
    ] as const) {
      const page = await open(server.url + path, { extraHTTPHeaders });
      await page.getByText(text).first().waitFor();
      await page.waitForLoadState('networkidle');
      expect(await page.getByRole('button', { name: /^(Link a bug|Unlink)/ }).count(), path).toBe(0);
    }
  });
});
