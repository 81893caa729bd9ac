// Copies both kinds of link from a live cluster and from the fleet, and writes a note behind a proxy, in Chromium.
import { beforeAll, expect, it } from 'vitest';
import { MINUTE, toRfc3339, wallClock } from '../../shared/lib/time';
import { findViolations, readClipboard, useBrowser } from '../support/browser';
import { buildWritesLog, eventList, sendAudit } from '../support/live';
import { describeWith, serve } from '../support/product';
import { blipsOf } from '../support/stories';
import { button, copyWith, openDialog } from './page-actions';

const ADA = 'ada@example.com';
const headers = { 'x-forwarded-email': ADA };
const readParams = (address) => Object.fromEntries(new URL(address).searchParams);
const writer = (page, name) => page.locator(`[data-manager="${name}"]`);

async function copyChoice(page, menu, choice) {
  await page.evaluate(() => navigator.clipboard.writeText(''));
  await button(page, menu).click();
  await page.getByRole('menuitem', { name: choice }).click();
  await expect.poll(() => readClipboard(page), { timeout: 30_000 }).not.toBe('');
  return readClipboard(page);
}

describeWith(['chromium'], 'links that follow live data', () => {
  const openPage = useBrowser();
  let server;
  const open = (address) =>
    openPage(new URL(address, server.url).href, { extraHTTPHeaders: headers, reducedMotion: 'reduce' });
  const write = (cluster, manager, at?) =>
    sendAudit(server, cluster, eventList(buildWritesLog(manager, 3, at)), headers);
  const readPins = async (cluster) => (await server.get(`/api/v1/clusters/${cluster}/overview`, { headers })).pins;
  beforeAll(async () => {
    server = await serve(['--proxy-header', 'X-Forwarded-Email', '--proxy-admin', ADA]);
    await server.get('/api/v1/clusters/run/imports?label=job=e2e', { method: 'POST', headers, body: blipsOf() });
  });

  it("copies this moment in one click and a live link by keyboard, and the sender's page goes on", async () => {
    await write('prod', 'early', wallClock() - MINUTE);
    const sender = await open('/clusters/prod/writes?last=1h');
    await writer(sender, 'early').waitFor();
    await button(sender, 'Choose a kind of link').press('Enter');
    await sender.getByRole('menuitem', { name: 'This moment' }).and(sender.locator(':focus')).waitFor();
    expect(await findViolations(sender)).toEqual([]);
    await sender.keyboard.press('ArrowDown');
    await sender.keyboard.press('Enter');
    await sender.getByText('Live link copied').waitFor();
    const liveLink = await readClipboard(sender);
    expect([readParams(liveLink), await readPins('prod')]).toEqual([{ last: '1h' }, []]);

    await button(sender, 'Copy link').press('Enter');
    await button(sender, 'Link copied').and(sender.locator(':focus')).waitFor();
    const momentLink = await readClipboard(sender);
    expect(Object.keys(readParams(momentLink))).toEqual(['from', 'to', 'revision']);
    expect([readParams(sender.url()), (await readPins('prod')).length]).toEqual([{ last: '1h' }, 1]);

    const follower = await open(liveLink);
    await write('prod', 'late');
    for (const page of [sender, follower]) await writer(page, 'late').waitFor();
    const reader = await open(momentLink);
    await writer(reader, 'early').waitFor();
    expect(await writer(reader, 'late').count()).toBe(0);
    expect(readParams(await copyChoice(reader, 'Choose a kind of link', 'Follow live'))).toEqual({});
  });

  it('gives a live link or embed no grant and no zoom, and Markdown a link to this moment', async () => {
    const start = wallClock() - MINUTE;
    await write('stage', 'early', start);
    const page = await open(`/clusters/stage?manager=early&zoom=${toRfc3339(start)}~${toRfc3339(start + MINUTE)}`);
    const dialog = await openDialog(page, 'Share and export');
    const grantBox = dialog.getByLabel(/without a login/);
    await grantBox.check();
    await dialog.getByText(/may still ask others for a login/).waitFor();
    await dialog.getByText('Follow live').click();
    expect([await grantBox.isChecked(), await grantBox.isDisabled()]).toEqual([false, true]);
    expect(readParams(await copyWith(dialog, 'Copy the link'))).toEqual({ manager: 'early' });
    expect(await copyWith(dialog, 'Copy the embed')).toContain('/stage/conditions?manager=early&amp;theme=light"');
    expect(await copyWith(dialog, 'Copy as Markdown')).toMatch(/\[Open in Flapscope\]\(.*revision=\d+\)/);
  });

  it('copies the fleet with these runs or with later ones too', async () => {
    const page = await open('/fleet?labels=job=e2e');
    await page.locator('[data-heat-map]').waitFor();
    expect(Object.keys(readParams(await copyWith(page, 'Copy link')))).toEqual(['labels', 'to']);
    expect(readParams(page.url())).toEqual({ labels: 'job=e2e' });
    const reader = await open(await readClipboard(page));
    const link = await copyChoice(reader, 'Choose a kind of link', 'Follow new runs');
    expect(readParams(link)).toEqual({ labels: 'job=e2e' });
    expect(await copyWith(reader, 'Copy the embed')).toContain('to=');
    expect(await copyChoice(reader, 'Choose a kind of embed', 'Follow new runs')).not.toContain('to=');
  });

  it("shows a note's author, and keeps the text when the proxy's session has ended", async () => {
    const page = await open('/clusters/run');
    await button(page, 'Add note').click();
    expect(await button(page, 'Choose a kind of link').count()).toBe(0);
    await page.getByText(`with your name (${ADA})`).waitFor();
    await page.getByLabel('Note', { exact: true }).fill('Restarted the router');
    const loginPage = { status: 403, contentType: 'text/html', body: '<title>Log In</title>' };
    await page.route('**/pins', (route) => route.fulfill(loginPage), { times: 1 });
    await button(page, 'Pin note').click();
    await page.getByText('Reload the page to log in again.').waitFor();
    await button(page, 'Pin note').click();
    expect(await page.locator('[data-note="1"]').innerText()).toMatch(/Restarted the router\s+by ada@example\.com/);
  });
});
