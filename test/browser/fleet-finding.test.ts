import { readFileSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { findViolations, readClipboard, useBrowser } from '../support/browser';
import { DEGRADED_INGRESS, buildIngressRuns } from '../support/fleet-stories';
import { describeWith, flapscope, folder, serve } from '../support/product';

describeWith(['chromium'], 'the page of one finding across the fleet', () => {
  const open = useBrowser();
  const search = new URLSearchParams({ ...DEGRADED_INGRESS, base: 'release=4.18', sample: 'release=4.19' });
  let server;
  beforeAll(async () => {
    const data = folder();
    await flapscope(['import', '--runs', folder(buildIngressRuns()), '--data', data]);
    server = await serve(['--data', data]);
  });

  it('shows that it stopped, narrows its runs, and leads to one of them', async () => {
    const page = await open(`${server.url}/fleet/finding?${search}`);
    const rows = page.getByRole('table', { name: 'Affected runs' }).locator('tbody tr');
    expect(await page.getByRole('region', { name: 'Headline' }).innerText()).toMatch(
      /Stopped[^]*10 of 32 runs[^]*4 Mar 2025[^]*8 Mar 2025[^]*12 later runs could have shown it[^]*≥ 20 min/,
    );
    expect(await page.getByRole('region', { name: 'By reason' }).innerText()).toContain('</script></title><img');
    expect(await findViolations(page)).toEqual([]);

    await page.getByRole('button', { name: 'Copy a bug report' }).click();
    await page.getByRole('button', { name: 'Copied' }).waitFor();
    expect(await readClipboard(page)).toContain(`(${server.url}/clusters/aws-44?finding=degraded-`);

    await page.getByRole('slider').press('Home');
    await page.getByRole('slider').press('Enter');
    await expect.poll(() => rows.count()).toBe(2);
    await page.getByRole('button', { name: /^LoadBalancerPending/ }).click();
    await expect.poll(() => rows.count()).toBe(1);
    const download = page.waitForEvent('download');
    await page.getByRole('button', { name: 'Download affected-runs as CSV' }).click();
    expect(
      readFileSync(await (await download).path(), 'utf8')
        .trim()
        .split('\n'),
    ).toEqual([
      expect.stringContaining('"run","ended"'),
      expect.stringMatching(/^"aws-00",.*,1200,"true","LoadBalancerPending"/),
    ]);
    expect(await page.getByRole('link', { name: 'Compare with a clean run' }).getAttribute('href')).toBe(
      '/compare?before=aws-50&after=aws-00',
    );
    await rows.getByRole('link', { name: 'aws-00' }).click();
    expect(await page.locator('[data-verdict]').innerText()).toContain('LoadBalancerPending');
  });

  it('can be embedded in 600 px, where its links open a new tab', async () => {
    const page = await open(`${server.url}/embed/fleet/finding?${search}&theme=dark`, {
      viewport: { width: 600, height: 680 },
    });
    await page.getByRole('slider').waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(600);
    expect(await page.locator('nav, input, a:not([target="_blank"])').count()).toBe(0);
    expect(await findViolations(page)).toEqual([]);
  });
});
