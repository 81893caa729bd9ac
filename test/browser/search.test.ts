// The search in the top bar, in Chromium.
import { AxeBuilder } from '@axe-core/playwright';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { parseZoom } from '../../shared/charts/time-axis';
import { useBrowser } from '../support/browser';
import { at, lines, operator, savedAt, stamp } from '../support/fixtures';
import { describeWith, folder, serve } from '../support/product';
import { ODD_MESSAGE, SEARCHED_FILES, toForm } from '../support/search';

const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true };
const SEARCH_REQUESTS = /\/api\/v1\/clusters\/[^/]+\/search/;

const field = (page) => page.getByRole('combobox', { name: 'Search', exact: true });
const list = (page) => page.getByRole('listbox', { name: 'Search results' });
const group = (page, title) => list(page).getByRole('group', { name: title });
const readStatus = (page) => page.locator('search').innerText();
const readActive = (page) => list(page).getByRole('option', { selected: true }).innerText();
const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);
const readParams = (page) => Object.fromEntries(new URL(page.url()).searchParams);

async function searchFor(page, text) {
  await page.locator('search').waitFor();
  await page.keyboard.press('/');
  await page.keyboard.type(text);
  await page.getByText('Searching…').waitFor({ state: 'detached' });
}

describeWith(['chromium'], 'the search', () => {
  const open = useBrowser();
  let server;
  const search = async (path, text, options?) => {
    const page = await open(server.url + path, options);
    await searchFor(page, text);
    return page;
  };
  beforeAll(async () => {
    server = await serve();
    await server.upload('lab', toForm(SEARCHED_FILES));
    for (const name of ['ingress', 'storage'])
      await server.upload(`broken-${name}`, lines(operator(name, { Available: ['False', -600] }), savedAt(0)));
    await server.upload('calm', lines(operator('dns')), '?label=team=payments');
  });

  it('groups what it finds in the open cluster, and marks the text', async () => {
    const page = await search('/clusters/lab', 'DNS');
    expect(await group(page, 'Operators').getByRole('option').allInnerTexts()).toEqual(['dns', 'cluster-dns-helper']);
    expect(await group(page, 'Objects').innerText()).toContain('resolver-0');
    expect(await group(page, 'Messages').innerText()).toContain('Operator dns');
    expect(new Set(await list(page).locator('mark').allInnerTexts())).toEqual(new Set(['dns']));
    expect(await readStatus(page)).toContain('operators, objects and messages of lab');
  });

  it('moves with the arrows, and opens a result in the same window with Enter', async () => {
    const page = await search('/clusters/lab?last=90m', 'dns');
    await page.keyboard.press('ArrowUp');
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('ArrowDown');
    const activeId = await field(page).getAttribute('aria-activedescendant');
    expect(await page.locator(`#${activeId}`).innerText()).toBe('cluster-dns-helper');
    expect(await readStatus(page)).toContain('of lab in this window');
    await page.keyboard.press('Enter');
    expect(page.url()).toBe(`${server.url}/clusters/lab/operators/cluster-dns-helper?last=90m`);
    expect(await list(page).count()).toBe(0);
  });

  it('waits for the answer if Enter comes before it', async () => {
    const page = await search('/clusters/lab', 'dns');
    const asked = new Promise((resolve) => void page.route(SEARCH_REQUESTS, resolve));
    await field(page).fill('last_key');
    await page.keyboard.press('Enter');
    const request = await asked;
    expect(page.url()).toBe(`${server.url}/clusters/lab`);
    await request.continue();
    await page.waitForURL('**/clusters/lab/objects/secrets/shop/last_key');
  });

  it("opens a message on its subject's page, at its time", async () => {
    const page = await search('/clusters/lab', 'cannot be pulled');
    await group(page, 'Messages').getByRole('option').click();
    expect(new URL(page.url()).pathname).toBe('/clusters/lab/objects/deployments.apps/ns/app');
    expect(parseZoom(readParams(page).zoom)).toEqual({ from: at(4680), to: at(4920) });
    await page.getByRole('main').getByText('The image cannot be pulled').first().waitFor();
  });

  it("opens a line of a log in its finding's evidence", async () => {
    const page = await search('/clusters/lab', 'cache is stale');
    await page.keyboard.press('Enter');
    await page.getByRole('dialog').getByText('the cache is stale').waitFor();
    expect(new URL(page.url()).pathname).toBe('/clusters/lab/operators/etcd');
  });

  it('shows a message as text', async () => {
    const page = await search('/clusters/lab', '<b>"a_b"');
    expect(await readActive(page)).toContain(ODD_MESSAGE);
    expect(await list(page).locator('mark').allInnerTexts()).toEqual(['<b>"a_b"']);
  });

  it('says how many results it does not show', async () => {
    const page = await search('/clusters/lab', 'basket');
    const objects = group(page, 'Objects');
    expect(await objects.innerText()).toContain('5 of 61');
    await objects.getByRole('option', { name: 'Show 45 more' }).dblclick();
    expect(await objects.getByRole('option').count()).toBe(50);
    expect(await objects.innerText()).toContain('11 more match.');
    expect(await readActive(page)).toContain('basket-3004');
  });

  it.each([
    ['name', '/fleet', 'calm', 'calm'],
    ['label', '/clusters/lab?last=1h', 'team=pay', 'calm'],
    ['first incident', '/compare', 'storage is unavailable', 'broken-storage'],
  ])('finds a cluster by its %s', async (_, path, text, cluster) => {
    const page = await search(path, text);
    await group(page, 'Clusters').getByRole('option').click();
    expect(page.url()).toBe(`${server.url}/clusters/${cluster}`);
  });

  it('searches the worst clusters outside a cluster, and names them', async () => {
    const page = await open(`${server.url}/fleet?to=${stamp(0)}`);
    const searched = new Set();
    page.on('request', (request) => SEARCH_REQUESTS.test(request.url()) && searched.add(request.url().split('/')[6]));
    await searchFor(page, 'etcd');
    expect(searched).toEqual(new Set(['lab', 'broken-ingress', 'broken-storage']));
    expect(await readStatus(page)).toMatch(/4 clusters.*only in the 3 worst: lab, broken-ingress and broken-storage/);
    await group(page, 'Operators').getByRole('option', { name: 'etcd in lab' }).click();
    expect(page.url()).toBe(`${server.url}/clusters/lab/operators/etcd`);
  });

  it.each([
    ['the fleet, with its filters', `/fleet?labels=team=*&to=${stamp(9000)}`, { labels: 'team=*', to: stamp(9000) }],
    ['a cluster, without its window', `/clusters/calm?to=${stamp(9000)}`, {}],
  ])('leads to the search across runs from %s', async (_, path, filters) => {
    const page = await search(path, 'image cannot');
    await page.keyboard.press('Enter');
    await page.waitForURL('**/fleet/search?*');
    expect(readParams(page)).toEqual({ q: 'image cannot', ...filters });
  });

  it('tells a failed request from no match, and tries again', async () => {
    const page = await search('/clusters/lab', 'nowhere');
    expect(await readStatus(page)).toContain('Nothing matches.');
    await page.route(SEARCH_REQUESTS, (route) => route.abort());
    await field(page).fill('last_key');
    const alert = page.locator('search').getByRole('alert');
    expect(await alert.innerText()).toContain('lab could not be searched. The Flapscope server cannot be reached.');
    expect(await readStatus(page)).not.toContain('Nothing matches.');
    await page.unroute(SEARCH_REQUESTS);
    await alert.getByRole('button', { name: 'Try again' }).click();
    await group(page, 'Objects').waitFor();
    expect(await alert.count()).toBe(0);
  });

  it('says when the list of clusters cannot be loaded', async () => {
    const page = await open();
    await page.route('**/api/v1/clusters', (route) => route.abort());
    await page.goto(`${server.url}/clusters/lab`);
    await searchFor(page, 'last_key');
    expect(await readStatus(page)).toContain('The list of clusters could not be loaded.');
    expect(await readActive(page)).toContain('last_key');
  });

  it('leaves a slash to the field in which it is typed', async () => {
    const page = await search('/clusters/lab', 'pods/resolver');
    expect(await field(page).inputValue()).toBe('pods/resolver');
    await page.goto(server.url);
    const other = page.getByRole('main').locator('input:not([type]), [type=text], [type=search]').first();
    await other.pressSequentially('a/b');
    expect(await other.inputValue()).toBe('a/b');
    expect(await field(page).inputValue()).toBe('');
  });

  it('closes with Escape, which gives the focus back, and with a click elsewhere', async () => {
    const page = await open(`${server.url}/clusters/lab`);
    const link = page.getByRole('link', { name: 'Fleet' });
    await link.focus();
    await searchFor(page, 'dns');
    await page.keyboard.press('Escape');
    expect([await list(page).count(), await hasFocus(link)]).toEqual([0, true]);
    await field(page).click();
    await list(page).waitFor();
    await page.mouse.click(2, 600);
    expect(await list(page).count()).toBe(0);
  });

  it('opens from an icon on a phone, and keeps its results when the keyboard is put away', async () => {
    const page = await open(`${server.url}/clusters/lab`, PHONE);
    await page.getByRole('button', { name: 'Open the search' }).tap();
    await page.keyboard.type('etcd');
    await field(page).blur();
    await group(page, 'Operators').getByRole('option').tap();
    await page.waitForURL('**/operators/etcd');
    expect(await field(page).isVisible()).toBe(false);
    await page.getByRole('button', { name: 'Open the search' }).tap();
    await page.locator('search').getByRole('button', { name: 'Close' }).tap();
    expect(await field(page).isVisible()).toBe(false);
  });

  it.each([
    ['light', { colorScheme: 'light' }],
    ['dark, on a phone', { colorScheme: 'dark', ...PHONE }],
  ])('passes axe: %s', async (_, options) => {
    const page = await search('/clusters/lab', 'as', options);
    const findViolations = async () => (await new AxeBuilder({ page }).include('search').analyze()).violations;
    expect(await findViolations()).toEqual([]);
    await list(page).getByRole('option', { name: 'Show 45 more' }).click();
    expect(await findViolations()).toEqual([]);
    await field(page).fill('');
    expect(await findViolations()).toEqual([]);
  });

  it('stays within the cluster of a grant, and keeps the grant', async () => {
    const token = 'admin-0123456789abcdef';
    const guarded = await serve([], { env: { FLAPSCOPE_ADMIN_TOKEN: token } });
    const post = (path, body) =>
      guarded.get(`/api/v1/clusters/lab/${path}`, {
        method: 'POST',
        body,
        headers: { authorization: `Bearer ${token}` },
      });
    await post('imports', toForm(SEARCHED_FILES));
    const { grant } = await post('grants', JSON.stringify({ from: stamp(0), to: stamp(3600) }));
    const page = await open(`${guarded.url}/clusters/lab?grant=${grant}`);
    await searchFor(page, 'dns');
    expect(await readStatus(page)).toContain('This link opens no other cluster.');
    expect(await page.locator('search').getByRole('alert').count()).toBe(0);
    await page.keyboard.press('Enter');
    expect([new URL(page.url()).pathname, readParams(page).grant]).toEqual(['/clusters/lab/operators/dns', grant]);
  });

  it('is not in an exported file', async () => {
    const html = await (await fetch(`${server.url}/api/v1/clusters/calm/report?format=html`)).text();
    const page = await open(`file://${join(folder({ 'report.html': html }), 'report.html')}`);
    await page.getByRole('heading', { name: 'calm' }).waitFor();
    expect(await page.locator('search').count()).toBe(0);
  });
});
