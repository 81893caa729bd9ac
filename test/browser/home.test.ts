// The home page's list of clusters, and the fleet page's filters, in Chromium.
import { range } from 'es-toolkit';
import { beforeAll, expect, it } from 'vitest';
import { findViolations, useBrowser } from '../support/browser';
import { intervals } from '../support/captures';
import { MIN, lines, operator, savedAt } from '../support/fixtures';
import { buildWritesLog, sendAudit } from '../support/live';
import { describeWith, serve } from '../support/product';
import { auditOf } from '../support/stories';

const PHONE = { viewport: { width: 390, height: 844 } };
const RUN_COUNT = 7;
const HEALTHY = range(12).map((index) => operator(`operator-${index}`));
const outageOf = (name) => lines(HEALTHY, operator(name, { Available: ['False', 0, 'Down'] }), savedAt(47 * MIN));

const findTable = (page, name) => page.getByRole('table', { name, exact: true });
const findRow = (page, name) => page.getByRole('row').filter({ has: page.getByRole('link', { name, exact: true }) });
const listNames = (page, table) => findTable(page, table).locator('td:first-child a').allInnerTexts();

describeWith(['chromium'], 'the home page', () => {
  const open = useBrowser();
  let server;
  async function openHome(path = '/', options = {}) {
    const page = await open(server.url + path, options);
    await page.getByRole('table').first().waitFor();
    return page;
  }
  beforeAll(async () => {
    server = await serve();
    const label = (name, labels) =>
      server.get(`/api/v1/clusters/${name}`, { method: 'PATCH', body: JSON.stringify({ labels }) });
    await server.upload('a-healthy', lines(HEALTHY, savedAt(0)));
    await server.upload('b-only-writes', auditOf({}));
    await server.upload('c-fight', auditOf({ fight: true }));
    await server.upload('d-outage', outageOf('console'));
    await label('d-outage', { team: 'web shop' });
    await sendAudit(server, 'e-live', buildWritesLog('writer', 2));
    for (const index of range(RUN_COUNT - 1)) {
      await server.upload(`run-${index}`, outageOf('dns'));
      await label(`run-${index}`, { job: index < 2 ? 'e2e-metal' : 'e2e-aws' });
    }
    const blip = ['False', 'True'].map((status, index) => ['console', 'Available', status, 2 * MIN + index]);
    await server.upload('run-with-gap', intervals(0, 10 * MIN, ...blip));
    await server.upload('run-with-gap', intervals(30 * MIN, 40 * MIN));
  });

  it('lists the clusters worst first, and the CI runs apart from them', async () => {
    const page = await openHome();
    expect(await page.getByRole('heading', { level: 1 }).innerText()).toBe('2 of 5 clusters need attention');
    expect(await listNames(page, 'Clusters')).toEqual(['d-outage', 'c-fight', 'e-live', 'b-only-writes', 'a-healthy']);
    expect(await listNames(page, 'CI runs')).toHaveLength(5);
    await page.getByRole('button', { name: 'Show more (2 left)' }).click();
    expect((await listNames(page, 'CI runs')).slice(-2)).toEqual(['run-5', 'run-with-gap']);
  });

  it("gives the first incident's title, since when it lasts, and the version, and opens its cluster", async () => {
    const page = await openHome();
    const text = await findRow(page, 'd-outage').innerText();
    expect(text).toContain('Ongoing for 47 min when last seen · since 2025-03-04 10:00 UTC');
    expect(text).toContain('4.19.1');
    expect(await findRow(page, 'e-live').locator('[data-source]').innerText()).toMatch(/^(Live|Stale)$/);
    await findRow(page, 'd-outage').getByText('Operator console is unavailable').click();
    await page.waitForURL('**/clusters/d-outage');
  });

  it("gives its times in the reader's zone", async () => {
    const page = await open(undefined, { timezoneId: 'Asia/Tokyo' });
    await page.addInitScript(() => localStorage.setItem('flapscope-time-zone', 'local'));
    await page.goto(server.url);
    const text = await findRow(page, 'd-outage').innerText();
    expect(text).toContain('since 2025-03-04 19:00 UTC+9');
    expect(text).toContain('19:47 UTC+9');
  });

  it('does not show a cluster of which too little is known as healthy', async () => {
    const page = await openHome();
    const [unknown, healthy] = [findRow(page, 'b-only-writes'), findRow(page, 'a-healthy')];
    expect(await unknown.innerText()).toMatch(/Too little data[^]*the status of no operator/);
    expect(await unknown.getByRole('img', { name: 'clear' }).count()).toBe(0);
    expect(await unknown.locator('[data-state="fine"]').count()).toBe(0);
    expect(await healthy.getByRole('img', { name: 'clear' }).count()).toBe(1);
    expect(await healthy.innerText()).toContain('Nothing wrong was found in 12 operators.');
  });

  it('draws fine time as a hairline, a gap as dots and an outage of a second as a bar, and says so in words', async () => {
    const page = await openHome('/?clusters=run-with-gap');
    const strip = page.getByRole('img', { name: /^Health over time/ });
    const marks = await strip.locator('[data-state]').evaluateAll((elements) =>
      elements.map((element) => {
        const { width, height } = element.getBoundingClientRect();
        return [element.dataset.state, width, height, getComputedStyle(element).backgroundImage !== 'none'];
      }),
    );
    expect(marks).toEqual([
      ['fine', 12, 2, false],
      ['warning', 6, 12, false],
      ['fine', 42, 2, false],
      ['unseen', 120, 2, true],
      ['fine', 60, 2, false],
    ]);
    expect(await strip.getAttribute('aria-label')).toContain('Not seen within 2025-03-04 10:10:00 – 10:30:00 UTC');
  });

  it('offers the values that exist, says what a filter hides, and keeps it in the address', async () => {
    const page = await openHome();
    const labels = page.getByRole('combobox', { name: 'Label' });
    const offered = ['Any label', 'team=web shop (1)', 'job=e2e-aws (4)', 'job=e2e-metal (2)'];
    expect(await labels.locator('option').allInnerTexts()).toEqual(offered);
    await labels.selectOption('job=e2e-metal');
    await page.reload();
    await page.getByText('The filters hide 10 of 12.').waitFor();
    expect(await listNames(page, 'CI runs')).toEqual(['run-0', 'run-1']);

    await page.getByRole('button', { name: 'Show all' }).click();
    await page.getByRole('button', { name: 'Too little data 2' }).click();
    await expect.poll(() => listNames(page, 'Clusters')).toEqual(['e-live', 'b-only-writes']);
    await page.goBack();
    await page.getByLabel('Filter clusters').fill('packageserver');
    await expect.poll(() => listNames(page, 'Clusters')).toEqual(['c-fight']);
  });

  it('shows the worst cluster on the first screen of a phone, with nothing to scroll to sideways', async () => {
    const page = await openHome('/', PHONE);
    const countOverflowing = (all) =>
      all.filter((element) => element.getBoundingClientRect().right > innerWidth).length;
    expect(await page.locator('main :is(td, button, select, input, [role="img"])').evaluateAll(countOverflowing)).toBe(
      0,
    );
    const title = await page.getByText('Operator console is unavailable').boundingBox();
    expect(title.y + title.height).toBeLessThan(PHONE.viewport.height);
    await page.getByRole('button', { name: 'Filters' }).click();
    await page.getByRole('combobox', { name: 'Source' }).selectOption('live');
    await expect.poll(() => listNames(page, 'Clusters')).toEqual(['e-live']);
  });

  it.each([
    ['/', { colorScheme: 'light' }],
    ['/', { colorScheme: 'dark', ...PHONE }],
    ['/fleet?base=job=e2e-aws&sample=job=e2e-metal', { colorScheme: 'dark' }],
  ])('passes axe at %s with %j', async (path, options) => {
    expect(await findViolations(await openHome(path, options))).toEqual([]);
  });

  it("leads to the fleet page, whose filters offer the runs' labels and keep their form in the address", async () => {
    const page = await openHome();
    await page.getByRole('link', { name: 'How often does each finding occur?' }).click();
    const field = page.getByLabel('Only runs with', { exact: true });
    await field.fill('metal');
    await page.getByRole('option', { name: 'job=e2e-metal 2' }).click();
    await page.getByText('2 runs, oldest first').waitFor();
    await field.fill('job=*aws');
    await field.press('Enter');
    await page.getByText('6 runs, oldest first').waitFor();
    expect(new URL(page.url()).searchParams.get('labels')).toBe('job=e2e-metal,job=*aws');
    await page.getByRole('button', { name: /^Remove job=e2e-metal/ }).click();
    await page.getByText('4 runs, oldest first').waitFor();
  });
});
