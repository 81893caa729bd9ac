// Adds, corrects and removes captures in Chromium, and opens links that were copied before.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, it } from 'vitest';
import { DAY, HOUR } from '../../shared/lib/time';
import { findViolations, readClipboard, useBrowser } from '../support/browser';
import { lines, operator, release, savedAt } from '../support/fixtures';
import { describeWith, folder, serve } from '../support/product';
import { T0, auditOf, blipsOf } from '../support/stories';
import { dropFiles } from './drop-files';
import { button, chooseTime, openDialog, openTimePicker } from './page-actions';

const CONSOLE_DOWN = `NAME      VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE
console   4.19.1    False       False         False      47m
dns       4.19.1    True        False         False      30d
`;
const NEWER_DATA = /More data has been added/;
const FINDING_GONE = 'The linked finding is not in this data or window.';

/** Saved objects in which `console` is healthy, unless it is given other conditions. */
function snapshotOf({ conditions = {}, clusterID = '11111111-1111-4111-8111-111111111111' } = {}) {
  const version = release();
  const identified = { ...version, spec: { ...version.spec, clusterID } };
  return lines(operator('console', conditions), operator('dns'), identified, savedAt(0));
}
const OUTAGE = snapshotOf({ conditions: { Available: ['False', -1200, 'RouteDown'] } });
const OTHER_CLUSTER = snapshotOf({ clusterID: '22222222-2222-4222-8222-222222222222' });

const capture = (page, id) => page.locator(`[data-capture="${id}"]`);
const importSummary = (page) => page.locator('[data-import-summary]');
const readVerdict = (page) => page.locator('[data-verdict] > header').innerText();
const readParams = (address) => Object.fromEntries(new URL(address).searchParams);

async function copyLink(page) {
  await button(page, 'Copy link').click();
  await page.getByText('Link copied').waitFor();
  return readClipboard(page);
}

async function addData(page, files) {
  await (await openDialog(page, 'Add data')).waitFor();
  await dropFiles(page, files);
}

/** The rows of a downloaded table, each as an object. No cell of these tables has a line break. */
async function downloadTable(page, name) {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(page, `Download ${name} as CSV`).click(),
  ]);
  const text = readFileSync(await download.path(), 'utf8').trim();
  const splitCells = (line) =>
    [...`${line},`.matchAll(/(?:"((?:[^"]|"")*)"|([^,]*)),/g)].map((cell) => cell[1] ?? cell[2]);
  const [headings, ...rows] = text.split('\r\n').map(splitCells);
  return rows.map((row) => Object.fromEntries(headings.map((heading, index) => [heading, row[index]])));
}

describeWith(['chromium'], 'captures', () => {
  const open = useBrowser();
  let server;
  beforeAll(async () => {
    server = await serve(['--demo']);
  });

  async function openCluster(cluster, ...inputs) {
    for (const input of inputs) await server.upload(cluster, input);
    const page = await open(`${server.url}/clusters/${cluster}`, { reducedMotion: 'reduce' });
    await capture(page, inputs.length).waitFor();
    return page;
  }

  it('keeps a link as it was when more is added, and offers the rest', async () => {
    const page = await openCluster('linked', OUTAGE);
    await page.getByRole('button', { name: /Unavailable/ }).click();
    const verdict = await readVerdict(page);
    const link = await copyLink(page);
    const { revision } = readParams(link);
    expect(revision).toMatch(/^\d+$/);
    await server.upload('linked', auditOf({ fight: true, start: T0 + HOUR }));

    const reader = await open(null);
    const requests = [];
    reader.on('request', (request) => requests.push(request.url()));
    await reader.goto(link);
    await reader.getByText(NEWER_DATA).waitFor();
    await reader.locator('[data-finding-details]').waitFor();
    expect(await readVerdict(reader)).toBe(verdict);
    await capture(reader, 2).getByText('Not used in this view').waitFor();
    expect(await capture(reader, 1).innerText()).not.toContain('Not used');

    await reader.getByRole('link', { name: 'Operator page' }).click();
    await reader.getByRole('table', { name: 'Latest conditions' }).waitFor();
    await reader.getByRole('link', { name: 'Writes', exact: true }).click();
    await reader.getByText('No audit log in this window').first().waitFor();
    const dataRequests = requests.filter((url) => /\/api\/.*\/(overview|rates|writes|operators)\b/.test(url));
    expect(new Set(dataRequests.map((url) => readParams(url).revision))).toEqual(new Set([revision]));

    await button(reader, 'Show all current data').click();
    await reader.locator('[data-manager="olm"]').waitFor();
    expect(readParams(reader.url())).toEqual({});
    expect(await reader.getByText(NEWER_DATA).count()).toBe(0);
    await reader.goBack();
    await reader.getByText(NEWER_DATA).waitFor();
    await chooseTime(reader, 'All data');
    expect(readParams(reader.url())).toEqual({});

    await reader.goto(`${server.url}/embed/clusters/linked/summary?revision=${revision}`);
    await reader.getByText('Newer data is not shown.').waitFor();
    expect(await button(reader, 'Show all current data').count()).toBe(0);
  });

  it('says that a link has lost its capture and its finding', async () => {
    const page = await openCluster('lost', auditOf({}), OUTAGE);
    await page.getByRole('button', { name: /Unavailable/ }).click();
    const link = await copyLink(page);
    await server.get('/api/v1/clusters/lost/captures/2', { method: 'DELETE' });
    await page.goto(link);
    await page.getByText(/has been removed, so the answer may differ/).waitFor();
    await page.getByText(FINDING_GONE).waitFor();
    await button(page, 'Show all current data').click();
    await page.getByText(/has been removed/).waitFor({ state: 'detached' });
    expect(await button(page, 'Show all current data').count()).toBe(0);
    await button(page, 'Dismiss').click();
    await page.getByText(FINDING_GONE).waitFor({ state: 'detached' });
  });

  it('says that a revision is unknown, and drops one that is invalid', async () => {
    const page = await open(`${server.url}/clusters/demo?revision=99999`);
    await page.getByText(/data that this cluster never had/).waitFor();
    await page.goto(`${server.url}/clusters/demo?revision=1.5`);
    await page.locator('[data-verdict]').waitFor();
    await openTimePicker(page);
    expect(await button(page, 'All data').getAttribute('aria-pressed')).toBe('true');
  });

  it("corrects a capture's time, keeps what was refused, and takes the correction back", async () => {
    const page = await openCluster('corrected', OUTAGE, auditOf({ start: T0 - DAY }));
    const start = page.locator('[data-finding-details]');
    const outage = await start.innerText();
    await page.goto(await copyLink(page));
    await capture(page, 2).waitFor();
    expect(await button(page, 'Correct time of capture 2').count()).toBe(0);
    await button(page, 'Correct time of capture 1').dblclick();
    const field = page.getByLabel('When it was taken');
    await field.fill('2025-02-30 11:00');
    await page.keyboard.press('Enter');
    expect(await page.getByRole('alert').innerText()).toContain('That is not a date and a time.');
    expect(await field.inputValue()).toBe('2025-02-30 11:00');

    await field.fill('2025-03-04 11:00');
    await page.context().setOffline(true);
    await button(page, 'Save').click();
    await page.getByText('The Flapscope server cannot be reached.').waitFor();
    await page.context().setOffline(false);
    await button(page, 'Save').click();
    await capture(page, 1).getByText('2025-03-04 11:00:00 UTC (given by a user)').waitFor();
    expect(page.url()).not.toContain('revision');

    await chooseTime(page, 'All data');
    await start.getByText('1 h 20 min').waitFor();
    await button(page, 'Correct time of capture 1').click();
    await button(page, 'Take the correction back').click();
    await expect.poll(() => start.innerText(), { timeout: 30_000 }).toBe(outage);
  });

  it('removes a capture only after a confirmation, and then gives the earlier answer', async () => {
    const page = await openCluster('removed', blipsOf());
    const verdict = await readVerdict(page);
    await addData(page, { 'fight.log': auditOf({ fight: true }) });
    await page.getByText('fight over').waitFor();

    await button(page, 'Remove capture 2').dblclick();
    await button(page, 'Cancel').click();
    expect(await server.get('/api/v1/clusters/removed/captures')).toHaveLength(2);
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    // The timer is stopped, so that the test does not depend on how quick it is.
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000);
    await button(page, 'Remove capture 2').click();
    await page.clock.runFor(500);
    expect(await button(page, 'Remove for good').isDisabled()).toBe(true);
    await page.clock.resume();
    await button(page, 'Remove for good').click();
    await capture(page, 2).waitFor({ state: 'detached' });
    await expect.poll(() => readVerdict(page), { timeout: 30_000 }).toBe(verdict);
    expect(await importSummary(page).count()).toBe(0);
  });

  it('says what an import added, or that nothing was new', async () => {
    const page = await open(server.url);
    await dropFiles(page, { 'told.log': blipsOf() });
    await page.waitForURL(/clusters\/told/);
    expect(await importSummary(page).innerText()).toMatch(
      /added 9 writes and \d+ other facts, as the capture told\.log/,
    );
    await button(page, 'Dismiss').click();
    expect(await importSummary(page).count()).toBe(0);

    await page.goto(await copyLink(page));
    await addData(page, { 'told.log': blipsOf() });
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect(await importSummary(page).innerText()).toContain('nothing new');

    await page.getByRole('link', { name: 'Fleet' }).click();
    await page.goBack();
    await capture(page, 1).waitFor();
    expect(await importSummary(page).count()).toBe(0);
  });

  it('offers two clusters for files with two cluster IDs', async () => {
    const page = await open(server.url);
    await button(page, 'Paste').click();
    await page.getByLabel('Cluster name').fill('mixed');
    await dropFiles(page, { 'one/objects.json': OUTAGE, 'two/objects.json': OTHER_CLUSTER });
    await importSummary(page).waitFor();
    expect(new URL(page.url()).pathname).toBe('/');
    const links = importSummary(page).getByRole('link');
    const names = await links.allInnerTexts();
    expect(names).toHaveLength(2);
    expect(await findViolations(page)).toEqual([]);
    await links.first().click();
    await page.getByRole('region', { name: 'Captures' }).getByRole('link', { name: names[1] }).click();
    await page.getByRole('heading', { name: names[1], exact: true }).waitFor();
  });

  it('keeps the dialog open when added data is of another cluster', async () => {
    const page = await openCluster('first', OUTAGE);
    await addData(page, { 'other.json': OTHER_CLUSTER });
    const link = page.getByRole('dialog').getByRole('link').last();
    const name = await link.innerText();
    expect(name).not.toBe('first');
    await link.click();
    await page.getByRole('heading', { name, exact: true }).waitFor();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  });

  it('draws a status without a time at the end of its row, and says that its order is assumed', async () => {
    const page = await openCluster('pasted', snapshotOf(), CONSOLE_DOWN);
    const status = await page.locator('[data-operator="console"] [data-undated]').boundingBox();
    const plot = await page.locator('[data-plot]').first().boundingBox();
    expect(status.x + status.width).toBeCloseTo(plot.x + plot.width, -1);
    expect(await page.locator('[data-operator="console"]').innerText()).toContain('Unavailable');
    expect(await page.locator('[data-operator="dns"] [data-undated]').count()).toBe(0);
    await page.mouse.move(status.x + 5, status.y + 5);
    expect(await page.getByRole('tooltip').innerText()).toMatch(/Available=False\s+The latest status\. It has no time/);
    await page.locator('[data-operator="console"] a').click();
    const table = page.getByRole('table', { name: 'Latest conditions' });
    expect(await table.innerText()).toMatch(/Available=False\s+no time\s+its order is assumed/);
    const lastTransition = page.getByRole('table', { name: 'Transitions' }).locator('tbody tr').last();
    expect(await lastTransition.innerText()).toMatch(/no time\s+its order is assumed\s+Available=False/);
  });

  it('keeps a status without a time in a copied link and in an exported file', async () => {
    const page = await openCluster('exported', snapshotOf(), CONSOLE_DOWN);
    const link = await copyLink(page);
    await server.upload('exported', auditOf({ fight: true, start: T0 - HOUR }));
    await page.goto(link);
    await page.locator('[data-undated]').waitFor();
    await openDialog(page, 'Share and export');
    const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export HTML').click()]);
    const file = join(folder(), 'report.html');
    await download.saveAs(file);
    const reader = await open(pathToFileURL(file).href, { offline: true });
    await reader.locator('[data-undated]').waitFor();
    await capture(reader, 2).waitFor();
    expect(await reader.locator('[data-capture]').count()).toBe(2);
    expect(await reader.getByRole('region', { name: 'Captures' }).getByRole('button').count()).toBe(0);
    expect(await reader.getByRole('alert').count()).toBe(0);
  });

  it('shows a guest only the captures of the shared view', async () => {
    const token = 'an-admin-token-of-some-length';
    const env = { FLAPSCOPE_READ_TOKEN: 'a-read-token-of-some-length', FLAPSCOPE_ADMIN_TOKEN: token };
    const guarded = await serve([], { env });
    const headers = { authorization: `Bearer ${token}` };
    const upload = (body) => guarded.get('/api/v1/clusters/shared/imports', { method: 'POST', headers, body });
    await upload(OUTAGE);
    const page = await open(`${guarded.url}/clusters/shared`, { extraHTTPHeaders: headers });
    await openDialog(page, 'Share and export');
    await page.getByLabel(/without a login/).check();
    await button(page, 'Copy the link').click();
    await page.getByText('Copied').waitFor();
    await upload(auditOf({ start: T0 + HOUR }));
    const guest = await open(await readClipboard(page));
    await guest.getByText('No audit log in this window').waitFor();
    await capture(guest, 1).waitFor();
    expect(await guest.locator('[data-capture]').count()).toBe(1);
    expect(await guest.getByRole('button', { name: /capture/ }).count()).toBe(0);
    expect(await guest.getByRole('alert').count()).toBe(0);
    await guarded.stop();
  });

  it('divides writes by the time that an audit log covers', async () => {
    const page = await openCluster('sparse', auditOf({ fight: true }), auditOf({ fight: true, start: T0 + 400 * DAY }));
    await chooseTime(page, 'Show all');
    const chart = page.getByRole('region', { name: 'Write rates' });
    const plot = chart.locator('[data-manager="olm"] [data-plot]');
    await chart.getByText(/writes per \d+ d/).waitFor();
    await plot.hover({ position: { x: 1, y: 10 } });
    expect(await page.getByRole('tooltip').innerText()).toMatch(/5 writes in .*, of which an audit log covers 15 min/);
    await plot.hover();
    expect(await page.getByRole('tooltip').innerText()).toContain('No audit log covers this time.');
  });

  it("gives the same shares in the fleet's two tables", async () => {
    await server.upload('only-writes', auditOf({ fight: true }));
    const page = await open(`${server.url}/fleet`);
    await page.getByText('No change recorded').waitFor();
    const findings = await downloadTable(page, 'findings');
    const runs = await downloadTable(page, 'runs');
    expect(findings.length).toBeGreaterThan(3);
    const countRuns = ({ kind, subject, ended }) => {
      const cells = runs.map((run) => run[`${kind} ${subject}${ended === 'true' ? ' (ended)' : ''}`]);
      const count = (text) => cells.filter((cell) => cell === text).length;
      return [count('Showed it'), count('Showed it') + count('Did not show it'), count('Could not show it')];
    };
    const expected = findings.map((row) => [Number(row.hits), Number(row.runs), runs.length - Number(row.runs)]);
    expect(findings.map(countRuns)).toEqual(expected);
  });

  it.each(['light', 'dark'])('has no accessibility fault in the %s theme', async (colorScheme) => {
    const cluster = `accessible-${colorScheme}`;
    for (const input of [snapshotOf(), CONSOLE_DOWN, blipsOf()]) await server.upload(cluster, input);
    const { revision } = await server.get(`/api/v1/clusters/${cluster}/overview`);
    await server.get(`/api/v1/clusters/${cluster}/captures/3`, { method: 'DELETE' });
    await server.upload(cluster, auditOf({}));
    const address = `${server.url}/clusters/${cluster}?revision=${revision}&finding=gone`;
    const page = await open(address, { colorScheme, reducedMotion: 'reduce' });
    await capture(page, 4).waitFor();
    expect(await findViolations(page)).toEqual([]);
    for (const name of ['Correct time of capture 1', 'Remove capture 1']) {
      await button(page, name).click();
      await page
        .getByRole('dialog')
        .getByRole('button', { name: /Save|Remove for good/, disabled: false })
        .waitFor();
      expect(await findViolations(page), name).toEqual([]);
      await button(page, 'Cancel').click();
    }
  });
});
