// Checks what the first page loads, and that the part which loads later arrives or is done without.
import { beforeAll, expect, it } from 'vitest';
import { useBrowser } from '../support/browser';
import { describeWith, serve } from '../support/product';

/** Gzipped, and without the data. */
const MAX_FIRST_LOAD_BYTES = 344_000;

describeWith(['chromium'], 'the first load', () => {
  const open = useBrowser();
  let server;
  beforeAll(async () => {
    server = await serve(['--demo']);
  });

  it("of a cluster's page stays within its size", async () => {
    const page = await open(`${server.url}/clusters/demo`);
    await page.locator('[data-manager="olm"]').waitFor();
    const sizes = await page.evaluate(() =>
      performance
        .getEntriesByType('resource')
        .flatMap((entry) => (entry.name.includes('/api/') ? [] : entry.encodedBodySize)),
    );
    expect(Math.min(...sizes)).toBeGreaterThan(0);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(MAX_FIRST_LOAD_BYTES);
  });

  it("leaves the fleet's trends for later, and the table stays if they cannot be loaded", async () => {
    const page = await open(`${server.url}/fleet`);
    const trend = page.getByRole('img', { name: /^Oldest runs first/ }).first();
    await trend.locator('svg').waitFor();
    await page.route('**/assets/TrendChart*', (route) => route.abort());
    await page.reload();
    await expect.poll(() => trend.innerText(), { timeout: 30_000 }).toBe('Not loaded');
  });
});
