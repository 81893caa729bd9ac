// Uses the pages in Chromium as a person would, against a running server.
import { beforeAll, expect, it } from 'vitest';
import { findViolations, readClipboard, useBrowser } from '../support/browser';
import { describeWith, serve } from '../support/product';
import { HOSTILE, auditOf, blipsOf } from '../support/stories';
import { dropFiles } from './drop-files';
import { button, openDialog } from './page-actions';

const FIGHT_OBJECT_PATH =
  '/clusters/demo/objects/clusterserviceversions.operators.coreos.com/openshift-operator-lifecycle-manager/packageserver';

const listOperators = (page) =>
  page.locator('[data-operator]').evaluateAll((rows) => rows.map((row) => row.dataset.operator));

describeWith(['chromium'], 'the dashboard', () => {
  const open = useBrowser();
  let server;
  beforeAll(async () => {
    server = await serve(['--demo']);
  });

  it.each([
    ['/clusters/demo?last=6h&operators=*', 'overview/brief', '[data-operator]'],
    ['/fleet?labels=', 'fleet', 'table tbody tr'],
  ])('asks once for the data of %s, before its script runs', async (path, route, selector) => {
    const page = await open(server.url + path);
    await page.locator(selector).first().waitFor();
    const requests = await page.evaluate(() =>
      performance.getEntriesByType('resource').map(({ name, initiatorType }) => [name, initiatorType]),
    );
    expect(requests.filter(([name]) => name.includes(`/${route}`)).map(([, initiator]) => initiator)).toEqual(['link']);
  });

  it('shows the reader of a copied link the view of the person who dropped the files', async () => {
    const page = await open(server.url);
    await dropFiles(page, { 'incident.log': blipsOf(), 'other.log': auditOf({ fight: true }) });
    await page.locator('[data-operator="dns"]').waitFor();
    expect(await page.locator('[data-verdict]').innerText()).toContain('fight over');
    const unzoomed = await page.locator('[data-axis]').innerText();

    const plot = await page.locator('[data-plot]').first().boundingBox();
    await page.mouse.move(plot.x + plot.width * 0.1, plot.y + 8);
    await page.mouse.down();
    await page.mouse.move(plot.x + plot.width * 0.5, plot.y + 8);
    await page.mouse.up();
    await page.getByLabel('Filter operators').fill('* !dns');
    await page.locator('[data-operator="dns"]').waitFor({ state: 'detached' });
    const zoomed = await page.locator('[data-axis]').innerText();
    expect(zoomed).toMatch(/10:01:\d\d – 10:07:\d\d UTC/);
    await page.getByRole('button', { name: 'Copy link' }).click();
    await page.getByText('Link copied').waitFor();
    const link = await readClipboard(page);
    expect(link).toContain('from=2025-03-04T10:00:00Z&to=2025-03-04T10:15:00Z');

    // Data that arrives later lies outside the pinned window.
    await server.upload('incident', auditOf({ fight: true, start: Date.UTC(2025, 2, 5) * 1000 }));
    const reader = await open(link);
    await reader.locator('[data-operator]').first().waitFor();
    expect(await reader.locator('[data-axis]').innerText()).toBe(zoomed);
    expect(await listOperators(reader)).toEqual(['console']);
    const readVerdict = (openPage) => openPage.locator('[data-verdict] > header').innerText();
    expect(await readVerdict(reader)).toBe(await readVerdict(page));
    const readOutagePath = (openPage) =>
      openPage.locator('[data-operator] [data-tone="unavailable"]').getAttribute('d');
    expect(await readOutagePath(reader)).toBe(await readOutagePath(page));
    expect((await readOutagePath(reader)).match(/M/g)).toHaveLength(3);

    await page.goBack();
    await page.getByText(unzoomed, { exact: true }).waitFor();
    expect(await page.getByLabel('Filter operators').inputValue()).toBe('');
  });

  it("has the demo's fight, its writers and its source lines two clicks from the first page", async () => {
    const page = await open(server.url);
    await page.getByRole('link', { name: 'demo', exact: true }).click();
    await page.getByRole('button', { name: /^warning Write fight/ }).click();
    const details = await page.locator('[data-finding-details]').innerText();
    expect(details).toMatch(/openshift-cluster-version:default[^]*olm-operator-serviceaccount[^]*audit\.log:\d+/);
    expect(page.url()).toMatch(/finding=write-fight-\w+&zoom=/);
    expect(await page.locator('[data-evidence]').count()).toBeGreaterThan(5);

    await page.getByRole('button', { name: 'Evidence' }).click();
    expect(await page.getByRole('dialog').innerText()).toMatch(/audit\.log:\d+ · audit ID [\da-f-]{36}/);
    await page.keyboard.press('Escape');
    await page.getByRole('link', { name: 'Object page' }).click();
    await page.locator('[data-writer="olm"]').waitFor();
    expect(await page.locator('[data-change]').first().innerText()).toBe(
      'metadata.labels.olm.api.packages (absent) → provided',
    );
  });

  it('keeps markup in a message as text', async () => {
    await server.upload('hostile', blipsOf({ message: HOSTILE, reason: '<b>bold</b>' }));
    const page = await open(`${server.url}/clusters/hostile/operators/console`);
    expect(await page.getByRole('table', { name: 'Transitions' }).innerText()).toContain(
      '<b>bold</b>: </script></title><img src=x',
    );
    expect(await page.locator('main img, main b').count()).toBe(0);
    expect(await page.evaluate(() => window.hacked)).toBeUndefined();
  });

  it('reads a paste, and says why when it cannot', async () => {
    const page = await open(server.url);
    await button(page, 'Paste').click();
    await page.getByRole('textbox', { name: 'Paste' }).fill('Everything is on fire, please help');
    await page.getByRole('button', { name: 'Read the paste' }).click();
    expect(await page.getByRole('alert').innerText()).toContain('Nothing readable');
    await page
      .getByRole('textbox', { name: 'Paste' })
      .fill('console   4.19.3    False       True          False      47m');
    await page.getByRole('button', { name: 'Read the paste' }).click();
    expect(await page.locator('[data-verdict="critical"]').innerText()).toContain('console is unavailable');
    expect(await page.locator('[data-verdict]').innerText()).toContain('For 47 min when it was saved');
  });

  it('pins a note that the next visitor sees', async () => {
    await server.upload('noted', blipsOf());
    const page = await open(`${server.url}/clusters/noted`);
    await page.getByRole('button', { name: 'Add note' }).click();
    await page.getByLabel('Note', { exact: true }).fill('Restarted the <router>');
    await page.keyboard.press('Enter');
    await page.getByLabel('Remove note 1').waitFor();
    const visitor = await open(`${server.url}/clusters/noted`);
    await visitor.getByText('Restarted the <router>').waitFor();
    expect(await visitor.getByRole('region', { name: 'Notes' }).innerText()).toContain('2025-03-04 10:07:30 UTC');
  });

  it('groups, filters and sorts writes by the URL', async () => {
    const page = await open(
      `${server.url}/clusters/demo/writes?by=user&resource=clusterserviceversions&sort=conflicts`,
    );
    const rows = page.getByRole('table', { name: 'Writes' }).locator('tbody tr');
    await rows.first().waitFor();
    expect(await rows.locator('td:first-child').allInnerTexts()).toEqual([
      expect.stringContaining('olm-operator'),
      expect.stringContaining('cluster-version'),
    ]);
  });

  it('leads from a cell of the heat map to its run', async () => {
    const page = await open(`${server.url}/fleet?labels=job=e2e-*`);
    await page.getByText('24 runs, oldest first').waitFor();
    await page.locator('[data-heat-map]').click({ position: { x: 1, y: 25 } });
    await page.locator('[data-operator]').first().waitFor();
    expect(new URL(page.url()).pathname).toBe('/clusters/demo-run-101');
  });

  it('asks for a token where the server wants one', async () => {
    const guarded = await serve(['--demo'], { env: { FLAPSCOPE_READ_TOKEN: 'a-read-token-of-some-length' } });
    const page = await open(`${guarded.url}/clusters/demo`);
    await page.getByLabel('Token').fill('a-read-token-of-some-length');
    await page.keyboard.press('Enter');
    await openDialog(page, 'Share and export');
    await page.getByLabel(/without a login/).check();
    await page.getByRole('button', { name: 'Copy the link' }).click();
    await page.getByText('Copied').waitFor();
    const guest = await open(await readClipboard(page));
    await guest.locator('[data-manager="olm"]').waitFor();
    await button(guest, 'More actions').click();
    expect(await guest.getByRole('menuitem').allInnerTexts()).toEqual(['Share and export']);
    expect(await button(guest, 'Add note').count()).toBe(0);
    await guarded.stop();
  });

  it.each(['light', 'dark'])(
    'has no accessibility fault in the %s theme',
    async (colorScheme) => {
      const page = await open(null, { colorScheme, reducedMotion: 'reduce' });
      const { findings } = await server.get('/api/v1/clusters/demo/report');
      const findingPath = `/clusters/demo?finding=${findings[0].id}`;
      const paths = [
        '/',
        findingPath,
        `${findingPath}&evidence=open`,
        '/clusters/demo/operators/authentication',
        '/clusters/demo/writes',
        FIGHT_OBJECT_PATH,
        '/fleet?base=release=4.18&sample=release=4.19',
        '/compare?before=demo&after=demo-run-113',
        '/clusters/missing',
      ];
      for (const path of paths) {
        await page.goto(server.url + path, { waitUntil: 'networkidle' });
        await page.getByText('Loading…').first().waitFor({ state: 'detached' });
        expect(await findViolations(page), path).toEqual([]);
      }
    },
    300_000,
  );
});
