// Follows refused writes through the pages in Chromium.
import { readFileSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { useBrowser } from '../support/browser';
import { ann, bob, every } from '../support/fixtures';
import { describeWith, serve } from '../support/product';
import { auditWithStatus, forbidden } from '../support/refusals';

describeWith(['chromium'], 'refused writes in the pages', () => {
  const open = useBrowser();
  let server;
  beforeAll(async () => {
    server = await serve();
    const log = auditWithStatus(
      every(60, 12).map((time) => ({ time, code: 403, status: forbidden(ann.user) })),
      every(200, 2, 5).map((time) => ({ time, by: bob, verb: 'patch', code: 500, status: { message: `No ${time}` } })),
      { time: 30, by: bob, verb: 'patch' },
    );
    await server.upload('lab', log);
  });

  it('are grouped and filtered by code and verb, in the URL and in the CSV', async () => {
    const page = await open(`${server.url}/clusters/lab/writes?by=code`);
    await page.getByRole('link', { name: '403', exact: true }).waitFor();
    await page.getByLabel('Filter by verb').fill('patch');
    await page.getByRole('link', { name: '403', exact: true }).waitFor({ state: 'detached' });
    await page.getByRole('link', { name: '500', exact: true }).waitFor();
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('CSV').click()]);
    const rows = readFileSync(await download.path(), 'utf8')
      .trim()
      .split(/\r?\n/);
    expect(rows.map((row) => row.split(',', 2).join())).toEqual(['"code","writes"', '"500",2', '"200",1']);
    await page.getByRole('link', { name: '500', exact: true }).click();
    expect(Object.fromEntries(new URL(page.url()).searchParams)).toEqual({ by: 'object', code: '=500', verb: 'patch' });
  });

  it("show the server's message in the object's history, and say where it is one of several", async () => {
    const page = await open(`${server.url}/clusters/lab/objects/deployments.apps/ns/app`);
    await page.locator('[data-refusal]').first().waitFor();
    const messages = await page.locator('[data-refusal]').allInnerTexts();
    expect(messages.filter((text) => text === forbidden(ann.user).message)).toHaveLength(12);
    expect(messages.filter((text) => text.includes('One of several'))).toHaveLength(2);
  });
});
