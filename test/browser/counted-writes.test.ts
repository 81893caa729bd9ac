import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { findViolations, useBrowser } from '../support/browser';
import { describeWith, folder, serve } from '../support/product';
import { requestCount } from '../support/request-counts';

describeWith(['chromium'], 'writes without an audit log', () => {
  const openPage = useBrowser();

  it('are charted and listed by user and by resource, also in an exported file', async () => {
    const items = [
      requestCount('configmaps.v1', 10, { 9: { alice: { update: 600 } }, 10: { bob: { create: 30 } } }),
      requestCount('deployments.v1.apps', 10, { 9: { alice: { patch: 7 } } }),
    ];
    const server = await serve();
    await server.upload('lab', JSON.stringify({ kind: 'List', items }), '?capturedAt=2025-03-04T10:30:00Z');
    const page = await openPage(`${server.url}/clusters/lab/writes`);
    const table = page.getByRole('table', { name: 'Counted writes' });
    expect(await page.locator('[data-user="alice"]').innerText()).toContain('≥ 1,214');
    expect(await page.locator('[data-counted-writes]').innerText()).toContain('Hourly and incomplete');
    expect(await findViolations(page)).toEqual([]);
    await table.getByRole('link', { name: 'alice' }).click();
    await expect.poll(() => table.innerText()).toMatch(/configmaps\s+1,200.*deployments\.apps\s+14/s);

    const html = await (await fetch(`${server.url}/api/v1/clusters/lab/report?format=html`)).text();
    const exported = await openPage(pathToFileURL(join(folder({ 'lab.html': html }), 'lab.html')).href);
    expect(await exported.locator('[data-user="bob"]').innerText()).toContain('≥ 60');
    await exported.getByRole('link', { name: 'Writes', exact: true }).click();
    expect(await exported.getByRole('table', { name: 'Counted writes' }).innerText()).toMatch(/alice\s+1,214/);
  });
});
