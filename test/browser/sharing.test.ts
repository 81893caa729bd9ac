// Opens embeds and exported files in Chromium.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { useBrowser } from '../support/browser';
import { describeWith, flapscope, folder, serve } from '../support/product';
import { HOSTILE, auditOf, blipsOf } from '../support/stories';
import { openDialog } from './page-actions';

/** Another site, whose one page frames the address in its query. */
async function startSite() {
  const server = createServer((request, response) => {
    const framed = new URL(request.url, 'http://localhost').searchParams.get('frame');
    response.setHeader('content-type', 'text/html').end(`<iframe src="${framed}" width="600" height="700"></iframe>`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://localhost:${server.address().port}`;
  return { server, origin, framing: (url) => `${origin}/?frame=${encodeURIComponent(url)}` };
}

describeWith(['chromium'], 'embeds and exports', () => {
  const open = useBrowser();
  let server, wiki, stranger;
  beforeAll(async () => {
    wiki = await startSite();
    stranger = await startSite();
    server = await serve(['--demo', '--embed-origin', wiki.origin]);
  });
  afterAll(() => [wiki, stranger].forEach((site) => site.server.close()));

  it.each([
    ['clusters/demo/summary', '[data-verdict]', /demo[^]*2025-09-16[^]*26 operators watched/],
    ['clusters/demo/conditions', '[data-operator="authentication"]', /demo[^]*09:00:00 – 10:14:59 UTC[^]*of audit log/],
    ['clusters/demo/versions', '[data-version-of="openshift-samples"]', /4\.19\.9 → 4\.19\.11/],
    ['clusters/demo/writes', '[data-manager="olm"]', /4,720 writes/],
    ['fleet', 'table', /26 runs/],
  ])('shows %s inside a page of another origin, in 600 px', async (panel, content, caption) => {
    const page = await open(wiki.framing(`${server.url}/embed/${panel}?theme=dark`));
    const frame = page.frameLocator('iframe');
    await frame.locator(content).waitFor();
    expect(await frame.locator('header').first().innerText()).toMatch(caption);
    const root = await frame
      .locator('html')
      .evaluate((html) => [html.dataset.mantineColorScheme, html.scrollWidth <= html.clientWidth]);
    expect(root).toEqual(['dark', true]);
    expect(await frame.locator('nav, input, a:not([target="_blank"])').count()).toBe(0);
  });

  it.each([
    ['the main app, even for an allowed site', () => wiki.framing(`${server.url}/clusters/demo`)],
    ['an embed for any other site', () => stranger.framing(`${server.url}/embed/clusters/demo/summary`)],
  ])('refuses to frame %s', async (_, address) => {
    const page = await open(null);
    const refusal = page.waitForEvent('requestfailed');
    await page.goto(address());
    expect((await refusal).failure().errorText).toBe('net::ERR_BLOCKED_BY_RESPONSE');
  });

  it('exports one file whose pages work from file:// with no request', async () => {
    const input = folder({ 'a.log': blipsOf({ message: HOSTILE }), 'b.log': auditOf({ fight: true }) });
    const file = join(folder(), 'report.html');
    expect((await flapscope(['report', input, '--format', 'html', '--output', file])).code).toBe(0);
    const page = await open(null, { offline: true });
    const requests = [];
    page.on('request', (request) => request.url().startsWith('data:') || requests.push(request.url()));
    await page.goto(pathToFileURL(file).href);
    await page.locator('[data-manager="olm"]').waitFor();
    await page.getByRole('button', { name: /^warning Write fight/ }).click();
    await page.getByRole('link', { name: 'Object page' }).click();
    await page.locator('[data-writer="olm"]').waitFor();
    await page.getByRole('link', { name: 'Writes', exact: true }).click();
    await page.getByText('namespace', { exact: true }).click();
    await page.getByRole('cell', { name: 'openshift-operator-lifecycle-manager' }).waitFor();
    await page.getByRole('link', { name: 'Overview' }).click();
    await page.locator('[data-operator="console"] a').click();
    expect(await page.getByRole('table', { name: 'Transitions' }).innerText()).toContain('</script></title><img src=x');
    expect(await page.evaluate(() => window.hacked)).toBeUndefined();
    expect(requests).toEqual([pathToFileURL(file).href]);
  });

  it('downloads the export and the fleet table from buttons', async () => {
    const page = await open(`${server.url}/clusters/demo`);
    const downloadText = async (button) => {
      const [download] = await Promise.all([
        page.waitForEvent('download'),
        page.getByRole('button', { name: button }).click(),
      ]);
      return readFileSync(await download.path(), 'utf8');
    };
    await openDialog(page, 'Share and export');
    await page.getByLabel(/^Mask/).check();
    const html = await downloadText('Export HTML');
    expect([html.includes('id="flapscope-data"'), html.includes('demo.example.com')]).toEqual([true, false]);
    await page.goto(`${server.url}/fleet?labels=release=4.18`);
    expect(await downloadText('Download findings as CSV')).toContain(
      '"version-missing","clusteroperator/openshift-samples",6,12,',
    );
  });
});
