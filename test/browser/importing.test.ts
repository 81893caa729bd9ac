// Imports in Chromium, and cancels, leaves the page, loses the connection and gives bad input while doing so.
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { HOUR, MINUTE, toRfc3339 } from '../../shared/lib/time';
import { findViolations, useBrowser } from '../support/browser';
import { describeWith, folder, serve } from '../support/product';
import { T0, auditOf, blipsOf } from '../support/stories';
import { dragFromDisk, dropFiles } from './drop-files';
import { startImportRelay } from './import-relay';
import { button } from './page-actions';

const CONSOLE_DOWN = 'console   4.19.3    False       True          False      47m';

const corner = (page) => page.getByRole('region', { name: 'Imports' });
const meter = (scope) => scope.locator('[data-import-meter]');
const summary = (scope) => scope.locator('[data-import-summary]');
const cancel = (page) => page.getByRole('button', { name: 'Cancel the import' }).click();
const readPath = (page) => new URL(page.url()).pathname;

function recordUploads(page) {
  const uploads = [];
  page.on('request', (request) => request.method() === 'POST' && uploads.push(request.url()));
  return uploads;
}

async function openAddData(page) {
  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name: 'Add data' }).click();
  await button(page.getByRole('dialog'), 'Choose files').waitFor();
}

describeWith(['chromium'], 'importing', () => {
  const openPage = useBrowser();
  const open = (url) => openPage(url, { reducedMotion: 'reduce' });
  let server;
  beforeAll(async () => {
    server = await serve();
    await server.upload('existing', blipsOf());
  });
  const listNames = async () => (await server.get('/api/v1/clusters')).map(({ name }) => name);

  /** Opens the home page, which has the one-line form once the clusters have loaded. */
  async function openHome(url = server.url) {
    const page = await open(url);
    await button(page, 'Paste').waitFor();
    return page;
  }

  /** Drops a file on the home page, and resolves once its import is held on the way to the server. */
  async function startHeldImport(cluster) {
    const relay = await startImportRelay(server.url);
    const page = await openHome(relay.url);
    const held = await relay.hold(() => dropFiles(page, { [`${cluster}.log`]: blipsOf() }));
    return { page, held, relay };
  }

  async function openDialogOf(cluster, { query = '', url = server.url } = {}) {
    await server.upload(cluster, blipsOf());
    const page = await open(`${url}/clusters/${cluster}${query}`);
    await openAddData(page);
    return page;
  }

  describe('Cancel', () => {
    it('works while a dropped folder is listed', async () => {
      const page = await openHome();
      const uploads = recordUploads(page);
      // The disk answers only when the test lets it.
      await page.evaluate(() => {
        const getEntry = Reflect.get(DataTransferItem.prototype, 'webkitGetAsEntry');
        DataTransferItem.prototype.webkitGetAsEntry = function () {
          const entry = getEntry.call(this);
          const reader = entry.createReader();
          const readEntries = (onRead) =>
            (window.answer = () => new Promise((done) => reader.readEntries((found) => done(onRead(found)))));
          return Object.assign(entry, { createReader: () => ({ readEntries }) });
        };
      });
      const drop = await dragFromDisk(page.locator('main'), [join(folder({ 'slow/a.log': blipsOf() }), 'slow')]);
      await drop();
      expect(await meter(page).innerText()).toMatch(/slow\s+Listing/);
      await cancel(page);
      expect(await page.getByRole('alert').innerText()).toContain('Cancelled. Nothing was stored.');
      await page.evaluate(() => window.answer());
      expect(await listNames()).not.toContain('slow');
      expect([uploads, await meter(page).count()]).toEqual([[], 0]);
    });

    it('says that nothing was stored, and keeps that true when the upload arrives later', async () => {
      const { page, held } = await startHeldImport('cancelled');
      await cancel(page);
      expect(await page.getByRole('alert').innerText()).toContain('Cancelled. Nothing was stored.');
      expect((await held.deliver()).status).toBe(409);
      expect(await listNames()).not.toContain('cancelled');
    });

    it('stops an upload that is under way', async () => {
      const page = await openHome();
      const session = await page.context().newCDPSession(page);
      const slowUpload = { offline: false, latency: 0, downloadThroughput: -1, uploadThroughput: 30_000 };
      await session.send('Network.enable');
      await session.send('Network.emulateNetworkConditions', slowUpload);
      await dropFiles(page, { 'halfway.log': auditOf({ minutes: 600 }) });
      await page.getByText(/Uploading [1-9]\d?% of/).waitFor();
      await cancel(page);
      expect(await page.getByRole('alert').innerText()).toContain('Cancelled. Nothing was stored.');
      expect(await listNames()).not.toContain('halfway');
    });

    it('says so when it came too late, and offers the cluster', async () => {
      const { page, held } = await startHeldImport('late');
      await held.deliver();
      await cancel(page);
      expect(await summary(page).innerText()).toMatch(/too late to cancel.*added 9 writes.*Open late/s);
      expect([readPath(page), await page.getByText('Nothing was stored').count()]).toEqual(['/', 0]);
    });
  });

  describe('after a lost connection', () => {
    it('opens the cluster if the import was stored', async () => {
      const { page, held } = await startHeldImport('survived');
      await held.deliver();
      held.cut();
      await page.waitForURL('**/clusters/survived');
      expect(await summary(page).innerText()).toContain('added 9 writes');
    });

    it('claims nothing until the server can be asked', async () => {
      const { page, held } = await startHeldImport('unreached');
      await page.route('**/api/v1/imports/*', (route) => route.abort());
      held.cut();
      expect(await page.getByRole('alert').innerText()).toContain('It is not known whether the import was stored.');
      await page.unrouteAll();
      await button(page, 'Ask again').click();
      await page.getByText('The import was interrupted. Nothing was stored').waitFor();
      expect(await listNames()).not.toContain('unreached');
    });

    it('claims nothing if the server has restarted', async () => {
      const { page, held, relay } = await startHeldImport('forgotten');
      await held.deliver();
      relay.serverUrl = (await serve()).url;
      held.cut();
      expect(await page.getByRole('alert').innerText()).toMatch(/not known whether.*no longer remembers/);
    });
  });

  describe('while the user goes elsewhere', () => {
    it('keeps the meter on every page, and then offers a link', async () => {
      const { page, held } = await startHeldImport('patient');
      await page.getByRole('link', { name: 'Fleet', exact: true }).click();
      await page.waitForURL('**/fleet');
      expect(await meter(corner(page)).innerText()).toMatch(/patient\.log\s+Uploading.*Cancel/s);
      expect(await findViolations(page)).toEqual([]);
      await held.finish();
      const link = corner(page).getByRole('link', { name: 'Open patient' });
      await link.waitFor();
      expect(readPath(page)).toBe('/fleet');
      await link.click();
      await corner(page).waitFor({ state: 'detached' });
      expect(await summary(page).innerText()).toContain('added 9 writes');
    });

    it('keeps the meter after the dialog is closed, and leaves the address alone', async () => {
      const relay = await startImportRelay(server.url);
      const page = await openDialogOf('closed', { url: relay.url, query: `?from=${toRfc3339(T0)}` });
      const address = page.url();
      const held = await relay.hold(() => dropFiles(page, { 'fight.log': auditOf({ fight: true }) }));
      await meter(page.getByRole('dialog')).waitFor();
      await page.keyboard.press('Escape');
      await meter(corner(page)).waitFor();
      await held.finish();
      expect(await summary(page).innerText()).toMatch(/as the capture fight\.log\.$/);
      expect(page.url()).toBe(address);
    });

    it('warns before the tab is closed, but only while an import runs', async () => {
      const { page, held } = await startHeldImport('warned');
      await meter(page).click({ position: { x: 4, y: 4 } });
      const [dialog] = await Promise.all([page.waitForEvent('dialog'), page.close({ runBeforeUnload: true })]);
      expect(dialog.type()).toBe('beforeunload');
      await dialog.dismiss();
      await held.finish();
      await summary(page).waitFor();
      page.on('dialog', (unwanted) => unwanted.dismiss());
      await Promise.all([page.waitForEvent('close'), page.close({ runBeforeUnload: true })]);
    });
  });

  describe('Add data', () => {
    it('answers the URL of a Prow job with the command that fetches it', async () => {
      const dialog = (await openDialogOf('prow')).getByRole('dialog');
      const url = 'https://prow.invalid/view/gs/results/logs/e2e/17';
      await dialog.getByRole('textbox', { name: 'Paste' }).fill(`${url}#1:build-log.txt\n`);
      expect(await dialog.locator('code').innerText()).toBe(
        `flapscope import ${url} --cluster prow --server ${server.url}`,
      );
      expect(await button(dialog, 'Read the paste').isDisabled()).toBe(true);
      await dialog.getByRole('textbox', { name: 'Paste' }).fill(`${url}\n${CONSOLE_DOWN}`);
      expect(await button(dialog, 'Read the paste').isEnabled()).toBe(true);
    });

    it('stays open and shows the problems of bad input', async () => {
      const page = await openDialogOf('bad-input');
      const dialog = page.getByRole('dialog');
      await dropFiles(page, { 'prose.txt': 'Everything is on fire' });
      expect(await dialog.getByRole('alert').innerText()).toContain('Nothing readable was found');
      await dropFiles(page, { 'cut.log': auditOf({ fight: true }).slice(0, -40), 'prose.txt': 'Please help' });
      const text = await summary(dialog).innerText();
      expect(text).toMatch(/could not be read.*cut\.log:\d+: /s);
      expect(text).toContain('prose.txt');
      expect(await findViolations(page)).toEqual([]);
      expect(await dialog.isVisible()).toBe(true);
    });

    it.each([
      ['last', 'last=5m', "The new data lies outside this page's window."],
      ['from', `from=${toRfc3339(T0 - HOUR + MINUTE)}`, "Part of the new data lies outside this page's window."],
      ['zoom', `zoom=${toRfc3339(T0)}~${toRfc3339(T0 + MINUTE)}`, 'outside the time that this page is zoomed to.'],
      ['revision', 'revision=1', 'leaves out what was added since.'],
    ])('says when %s hides the new data, and offers all of it', async (param, query, sentence) => {
      const page = await openDialogOf(`hidden-by-${param}`, { query: `?${query}` });
      await dropFiles(page, { 'earlier.log': auditOf({ fight: true, start: T0 - HOUR }) });
      await page.getByRole('dialog').waitFor({ state: 'detached' });
      await summary(page).getByText(sentence).waitFor();
      await button(page, 'Show all current data').click();
      await summary(page).getByText(sentence).waitFor({ state: 'detached' });
      await page.getByText('packageserver').first().waitFor();
      expect(new URL(page.url()).search).toBe('');
    });

    it('does not bring back a cluster that was deleted meanwhile', async () => {
      const page = await openDialogOf('deleted');
      await server.get('/api/v1/clusters/deleted', { method: 'DELETE' });
      await dropFiles(page, { 'fight.log': auditOf({ fight: true }) });
      expect(await page.getByRole('dialog').getByRole('alert').innerText()).toContain('It may have been deleted');
      expect(await listNames()).not.toContain('deleted');
    });
  });

  describe('the name', () => {
    it('is never one that is in use, even if no question about that cluster gets an answer', async () => {
      const page = await openHome();
      await page.route('**/api/v1/clusters/existing/**', (route) =>
        route.request().method() === 'GET' ? route.abort() : route.continue(),
      );
      await dropFiles(page, { 'existing.log': auditOf({ fight: true }) });
      await page.waitForURL('**/clusters/existing-2');
      expect(await server.get('/api/v1/clusters/existing/captures')).toHaveLength(1);
    });

    it('is refused before the upload, in the words of the server', async () => {
      const page = await openHome();
      const uploads = recordUploads(page);
      const { error } = await server.upload('my cluster', blipsOf());
      await button(page, 'Paste').click();
      const dialog = page.getByRole('dialog');
      await dialog.getByLabel('Paste').fill(CONSOLE_DOWN);
      await dialog.getByLabel('Cluster name').fill('my cluster');
      await dialog.getByText(error).waitFor();
      expect(await button(dialog, 'Read the paste').isDisabled()).toBe(true);
      await dropFiles(page, { 'a.log': blipsOf() });
      await dialog.getByText(`${error} Nothing was uploaded.`).waitFor();
      expect(uploads).toEqual([]);
    });
  });

  describe('dropping and pasting', () => {
    it('imports a file that is dropped on the paste box', async () => {
      const page = await open((await serve()).url);
      await button(page, 'Read the paste').waitFor();
      const drop = await dragFromDisk(page.getByLabel('Paste'), [join(folder({ 'box.log': blipsOf() }), 'box.log')]);
      await drop();
      await page.waitForURL('**/clusters/box');
      expect(page.context().pages()).toHaveLength(1);
    });

    it('makes a new cluster of a folder that is dropped on a page without a form', async () => {
      const page = await open(`${server.url}/clusters/existing`);
      await openAddData(page);
      await page.keyboard.press('Escape');
      await page.getByRole('dialog').waitFor({ state: 'detached' });
      const files = { 'gather/logs/a.log': blipsOf(), 'gather/notes.txt': 'Not for Flapscope' };
      const drop = await dragFromDisk(page.getByRole('heading', { level: 1 }), [join(folder(files), 'gather')]);
      await page.getByText('Drop to import as a new cluster').waitFor();
      await drop();
      await corner(page).getByRole('link', { name: 'Open gather' }).waitFor();
      expect(readPath(page)).toBe('/clusters/existing');
    });

    it('keeps a user who may not import in the app', async () => {
      const page = await open();
      const info = { ...(await server.get('/api/v1/server')), rights: ['read'] };
      await page.route('**/api/v1/server', (route) => route.fulfill({ json: info }));
      await page.goto(server.url);
      const uploads = recordUploads(page);
      const drop = await dragFromDisk(page.locator('main'), [join(folder({ 'a.log': blipsOf() }), 'a.log')]);
      await page.getByText('You cannot import files here').waitFor();
      await page.evaluate(() => addEventListener('drop', (event) => (window.wasKept = event.defaultPrevented)));
      await drop();
      await page.waitForFunction(() => window.wasKept);
      expect(uploads).toEqual([]);
    });

    it('shows text that is pasted anywhere on the home page, and sends it once', async () => {
      const page = await openHome();
      const uploads = recordUploads(page);
      await page.evaluate((text) => navigator.clipboard.writeText(text), CONSOLE_DOWN);
      await page.keyboard.press('ControlOrMeta+V');
      expect(await page.getByRole('dialog').getByLabel('Paste').inputValue()).toBe(CONSOLE_DOWN);
      expect(uploads).toEqual([]);
      await button(page, 'Read the paste').dblclick();
      await page.waitForURL('**/clusters/paste-*');
      expect(uploads).toHaveLength(1);
    });
  });
});
