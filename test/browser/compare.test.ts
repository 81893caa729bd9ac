// Chooses the two sides of a comparison in Chromium, and reads their aligned timelines.
import { range } from 'es-toolkit';
import { beforeAll, expect, it } from 'vitest';
import { HOUR } from '../../shared/lib/time';
import { findViolations, readClipboard, useBrowser } from '../support/browser';
import { intervals, operatorTable } from '../support/captures';
import { stamp } from '../support/fixtures';
import { buildWritesLog } from '../support/live';
import { describeWith, serve } from '../support/product';
import { T0, auditOf } from '../support/stories';

const [MINUTE_S, DAY_S] = [60, 24 * 3600];
const PHONE = { viewport: { width: 390, height: 844 } };
const HEALTHY = range(8).map((index) => `healthy-${index}`);

/** A CI run in which `console` is unavailable from its 10th to its 20th minute. */
function runOf(start, minutes) {
  const at = (minute) => start + minute * MINUTE_S;
  const steady = [...HEALTHY, 'console'].map((name) => [name, 'Available', 'True', at(0)]);
  return intervals(
    at(0),
    at(minutes),
    ...steady,
    ['console', 'Available', 'False', at(10)],
    ['console', 'Available', 'True', at(20)],
  );
}

const button = (page, name) => page.getByRole('button', { name });
const lane = (page, name, side) => page.locator(`[data-pair="${name}"] [data-side="${side}"]`);
const outage = (page, side) => lane(page, 'console', side).locator('[data-tone="unavailable"]');
const listRows = (page) => page.locator('[data-pair]').evaluateAll((rows) => rows.map((row) => row.dataset.pair));
const readParams = (page) => Object.fromEntries(new URL(page.url()).searchParams);

async function chooseTime(page, side, from, to) {
  await button(page, `Time ${side}`).click();
  await page.getByLabel(/^From \(/).fill(from);
  await page.getByLabel(/^To \(/).fill(to);
  await button(page, 'Compare this time').click();
}

describeWith(['chromium'], 'compare', () => {
  const open = useBrowser();
  let server;
  const compare = (search, options = {}) => open(`${server.url}/compare?${search}`, options);
  beforeAll(async () => {
    server = await serve();
    await server.upload('long', runOf(0, 60));
    await server.upload('short', runOf(DAY_S + 7 * MINUTE_S, 30));
    await server.upload('fight', auditOf({ fight: true }) + auditOf({ start: T0 + HOUR }));
    await server.upload('paste', operatorTable(['console', 'False']));
    await server.upload(
      'busy',
      range(60)
        .map((index) => buildWritesLog(`writer-${index}`, 2, T0 + index * 1e6))
        .join(''),
    );
  });

  it('offers the clusters that exist, and says if a linked one does not', async () => {
    const page = await compare('before=gone');
    await page.getByText('Choose a cluster for each side').waitFor();
    const options = await page.getByLabel('Cluster before').locator('option').allInnerTexts();
    expect(options.toSorted()).toEqual([
      'Choose a cluster',
      'busy',
      'fight',
      'gone (not found)',
      'long',
      'paste',
      'short',
    ]);
    await page.getByLabel('Cluster before').selectOption('long');
    await page.getByLabel('Cluster after').selectOption('short');
    await outage(page, 'after').waitFor();
    expect(readParams(page)).toEqual({ before: 'long', after: 'short' });
  });

  it('draws both sides in the same rows and on one scale, with the time after the shorter one dotted', async () => {
    const page = await compare('before=long&after=short');
    const [before, after] = [await outage(page, 'before').boundingBox(), await outage(page, 'after').boundingBox()];
    expect([after.x, after.width]).toEqual([before.x, before.width]);
    const whole = await lane(page, 'console', 'after').boundingBox();
    expect(before.width / whole.width).toBeCloseTo(1 / 6, 1);
    const dotted = await lane(page, 'console', 'after').locator('[data-unseen]').boundingBox();
    expect(dotted.width / whole.width).toBeCloseTo(1 / 2, 1);

    await page.mouse.move(before.x + before.width / 2, before.y + before.height / 2);
    expect(await page.getByRole('tooltip').innerText()).toMatch(
      /Before: console\s+Available=False[^]*After: console\s+Available=False/,
    );
  });

  it('puts the troubled first, and folds the healthy', async () => {
    const page = await compare('before=long&after=short');
    await button(page, '5 other operators').waitFor();
    expect(await listRows(page)).toEqual(['console', ...HEALTHY.slice(0, 3), '5 other operators']);
    await button(page, '5 other operators').click();
    expect(await listRows(page)).toEqual(expect.arrayContaining(HEALTHY));
  });

  it('zooms both sides alike, and drops the zoom with its cluster', async () => {
    const page = await compare(`before=long&after=short&zoom=${stamp(5 * MINUTE_S)}~${stamp(25 * MINUTE_S)}`);
    const [before, after] = [await outage(page, 'before').boundingBox(), await outage(page, 'after').boundingBox()];
    expect([after.x, after.width]).toEqual([before.x, before.width]);
    expect(after.width / (await lane(page, 'console', 'after').boundingBox()).width).toBeCloseTo(1 / 2, 1);
    await page.getByLabel('Cluster before').selectOption('short');
    expect(readParams(page).zoom).toBeUndefined();
  });

  it("picks each side's time in the reader's zone and within its data", async () => {
    const page = await compare('before=fight&after=fight', { timezoneId: 'Asia/Tokyo' });
    await button(page, 'Time before').click();
    await page.getByText('Local (UTC+9)').click();
    expect(await page.getByLabel('From (UTC+9)').getAttribute('min')).toBe('2025-03-04T19:00:00');
    await page.getByLabel('From (UTC+9)').press('Escape');
    await page.getByRole('dialog').waitFor({ state: 'detached' });

    await chooseTime(page, 'before', '2025-03-01T19:00', '2025-03-04T19:15');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect(readParams(page)).toMatchObject({ beforeFrom: '2025-03-04T10:00:00Z', beforeTo: '2025-03-04T10:15:00Z' });
    await chooseTime(page, 'after', '2025-03-05T19:00', '2025-03-05T20:00');
    expect(await page.getByRole('alert').innerText()).toContain('There is no data then');
    await page.getByLabel(/^From \(/).fill('2025-03-04T20:00');
    await button(page, 'Compare this time').click();

    await page.locator('[data-outcome="fixed"][data-empty="false"]').waitFor();
    expect(await page.getByRole('table', { name: 'Findings' }).innerText()).toMatch(/fight over[^]*Fixed/);
    await lane(page, 'packageserver', 'after').locator('[data-seen]').waitFor({ state: 'attached' });
    expect(await page.locator('[data-pair="packageserver"] [data-state="after"]').innerText()).toBe('No finding');
    await page.goBack();
    await page.locator('[data-outcome="unchanged"][data-empty="false"]').waitFor();
  });

  it('keeps both revisions in a link, and drops that of a side that is changed', async () => {
    const page = await compare('before=long&after=short');
    await button(page, 'Copy link').click();
    await page.getByText('Link copied').waitFor();
    const link = await readClipboard(page);
    expect(link).toMatch(/beforeRevision=.*afterRevision=/);
    expect(readParams(page)).toEqual({ before: 'long', after: 'short' });
    await page.goto(link);
    await page.getByLabel('Cluster after').selectOption('long');
    expect(Object.keys(readParams(page))).toEqual(['before', 'after', 'beforeFrom', 'beforeTo', 'beforeRevision']);
    await button(page, 'Time before').click();
    await button(page, 'Use all the data').click();
    expect(readParams(page)).toEqual({ before: 'long', after: 'long' });
  });

  it('shows a side without times beside one that has them', async () => {
    const page = await compare('before=paste&after=short');
    await outage(page, 'after').waitFor();
    expect(await page.locator('[data-side-axis="before"]').innerText()).toContain('The data has no times');
    expect(await page.locator('[data-pair="console"] [data-state="before"]').innerText()).toBe('Unavailable');
  });

  it('says when the list of rates is cut', async () => {
    const page = await compare('before=busy&after=busy');
    expect(await page.getByText(/^Of \d+ managers/).innerText()).toBe(
      'Of 60 managers, the list and its CSV file have only the first 50.',
    );
  });

  it.each([
    ['light', {}],
    ['dark', PHONE],
  ])('passes axe in the %s theme, fits the screen and has its outcome in view', async (colorScheme, size) => {
    const page = await compare('before=fight&after=long', { colorScheme, reducedMotion: 'reduce', ...size });
    await outage(page, 'after').waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);
    const outcome = await page.getByRole('region', { name: 'Outcome' }).boundingBox();
    expect(outcome.y + outcome.height).toBeLessThan(page.viewportSize().height / 2);
    expect(await findViolations(page)).toEqual([]);
    await button(page, 'Time after').click();
    await button(page, 'Compare this time').waitFor();
    expect(await findViolations(page)).toEqual([]);
  });
});
