// Changes and deletes clusters, captures and notes in Chromium, also by accident and from a tab that is out of date.
import { beforeAll, expect, it } from 'vitest';
import { MINUTE, toRfc3339 } from '../../shared/lib/time';
import { findViolations, useBrowser } from '../support/browser';
import { lines, operator, savedAt } from '../support/fixtures';
import { describeWith, serve } from '../support/product';
import { T0, blipsOf } from '../support/stories';
import { button, copyWith, doubleClickOnto, openDialog } from './page-actions';

const NOTE_TIME = toRfc3339(T0 + 5 * MINUTE);

describeWith(['chromium'], 'settings and notes', () => {
  const open = useBrowser();
  let server;
  beforeAll(async () => {
    server = await serve();
  });

  const send = (method, path, body) => server.get(`/api/v1/clusters/${path}`, { method, body: JSON.stringify(body) });
  const readOverview = (cluster) => server.get(`/api/v1/clusters/${cluster}/overview`);
  const readCluster = async (cluster) => (await readOverview(cluster)).report.cluster;
  const notesOf = (page) => page.getByRole('region', { name: 'Notes' });

  async function openCluster(cluster, { pins = [], query = '', input = blipsOf(), ...options } = {}) {
    await server.upload(cluster, input, '?label=team=a&label=region=eu');
    for (const pin of pins) await send('POST', `${cluster}/pins`, pin);
    return open(`${server.url}/clusters/${cluster}${query}`, { reducedMotion: 'reduce', ...options });
  }

  it('deletes a cluster after a confirmation, and not by a double click', async () => {
    const page = await openCluster('doomed');
    const dialog = await openDialog(page, 'Settings');
    expect(await doubleClickOnto(page, button(dialog, 'Delete…'), 'Delete for good')).toEqual([]);
    expect(await findViolations(page)).toEqual([]);
    await button(dialog, 'Delete for good').click();
    await page.waitForURL(`${server.url}/`);
    expect(await readOverview('doomed')).toEqual({ error: 'There is no cluster "doomed".' });
  });

  it('does not delete a cluster when Enter is pressed twice', async () => {
    const page = await openCluster('keyed');
    const dialog = await openDialog(page, 'Settings');
    await button(dialog, 'Delete…').press('Enter');
    await button(dialog, 'Delete for good').waitFor();
    await page.keyboard.press('Enter');
    await button(dialog, 'Delete for good').waitFor({ state: 'detached' });
    expect(await page.locator(':focus').innerText()).toBe('Delete…');
    expect((await readCluster('keyed')).name).toBe('keyed');
  });

  it('removes no capture, note or kept window by a double click', async () => {
    const notes = ['first', 'second'].map((text) => ({ at: NOTE_TIME, text }));
    const page = await openCluster('clicked', { pins: [...notes, { from: toRfc3339(T0), to: NOTE_TIME }] });
    expect(await doubleClickOnto(page, button(page, 'Remove capture 1'), 'Remove for good')).toEqual([]);
    await button(page, 'Cancel').click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });

    expect(await doubleClickOnto(page, button(page, 'Remove note 2'), 'Remove for good')).toEqual([]);
    await button(page, 'Remove for good').click();
    await page.locator('[data-note="2"]').waitFor({ state: 'detached' });

    const dialog = await openDialog(page, 'Settings');
    const release = dialog.getByRole('button', { name: /^Release 2025/ });
    expect(await doubleClickOnto(page, release, 'Release the window')).toEqual([]);
    await button(dialog, 'Release the window').click();
    await release.waitFor({ state: 'detached' });
    expect((await readOverview('clicked')).pins).toMatchObject([{ text: 'first' }]);
  });

  it("keeps another person's name and labels when an older tab saves other changes", async () => {
    const page = await openCluster('older');
    const dialog = await openDialog(page, 'Settings');
    await send('PATCH', 'older', { name: 'newer', labels: { team: 'b', region: 'eu', owner: 'ada' } });
    await dialog.getByLabel('Labels').fill('team=a, tier=1');
    await button(dialog, 'Save').click();
    await dialog.waitFor({ state: 'detached' });
    const { name, labels } = await readCluster('older');
    expect([name, labels]).toEqual(['newer', { team: 'b', owner: 'ada', tier: '1' }]);
  });

  it('asks before an older tab changes what another person has changed', async () => {
    const page = await openCluster('contested', { query: '/writes?by=user' });
    const dialog = await openDialog(page, 'Settings');
    await send('PATCH', 'contested', { name: 'theirs', labelChanges: { team: 'b', owner: 'ada' } });
    await dialog.getByLabel('Name').fill('mine');
    await dialog.getByLabel('Labels').fill('team=c, region=eu');
    await button(dialog, 'Save').click();
    expect(await dialog.getByRole('alert').innerText()).toBe(
      'Someone else has renamed the cluster to "theirs" and set the label team=b in the meantime. Nothing was saved.',
    );
    expect(await readCluster('contested')).toMatchObject({ name: 'theirs', labels: { team: 'b' } });
    await button(dialog, 'Replace their change with mine').click();
    await page.waitForURL(`${server.url}/clusters/mine/writes?by=user`);
    expect((await readCluster('mine')).labels).toEqual({ team: 'c', region: 'eu', owner: 'ada' });
  });

  it('keeps what was typed when Save is refused', async () => {
    await server.upload('taken', blipsOf());
    const dialog = await openDialog(await openCluster('refused'), 'Settings');
    const fields = [dialog.getByLabel('Name'), dialog.getByLabel('Labels')];
    for (const [typed, refusal] of [
      [['taken', 'team=z'], /name of another cluster/],
      [['free', 'team'], /is no label/],
    ]) {
      for (const [index, field] of fields.entries()) await field.fill(typed[index]);
      await button(dialog, 'Save').click();
      await dialog.getByText(refusal).waitFor();
      expect(await Promise.all(fields.map((field) => field.inputValue()))).toEqual(typed);
    }
  });

  it('keeps a note that is too long or could not be sent, and pins it later', async () => {
    const page = await openCluster('noted');
    await button(page, 'Add note').first().waitFor();
    expect(await notesOf(page).count()).toBe(0);
    await button(page, 'Add note').first().click();
    const field = page.getByLabel('Note', { exact: true });
    await field.fill('x'.repeat(281));
    await field.press('Enter');
    await page.getByText('A note holds at most 280 characters.').waitFor();
    expect(await field.inputValue()).toHaveLength(281);

    await field.fill('Restarted the <router>');
    await page.context().setOffline(true);
    await button(page, 'Pin note').click();
    await notesOf(page).getByText('The Flapscope server cannot be reached.').waitFor();
    expect(await field.inputValue()).toBe('Restarted the <router>');
    await page.context().setOffline(false);
    await button(page, 'Pin note').click();
    await field.waitFor({ state: 'detached' });
    expect(await page.locator('[data-note]').allInnerTexts()).toEqual([expect.stringContaining('the <router>')]);
  });

  it('moves a note by a click on the timeline, and keeps it out of a copied link', async () => {
    const page = await openCluster('moved', { query: `?at=${NOTE_TIME}` });
    const field = page.getByLabel('Note', { exact: true });
    await field.fill('Half written');
    expect(await copyWith(page, 'Copy link')).not.toContain('at=');
    const plot = page.locator('[data-plot]').first();
    await plot.click({ position: { x: 30, y: 8 } });
    await page.waitForURL((url) => url.searchParams.get('at') !== NOTE_TIME);
    const at = new URL(page.url()).searchParams.get('at');
    await field.press('Enter');
    await page.locator('[data-note]').waitFor();
    expect((await readOverview('moved')).pins.map((pin) => [toRfc3339(pin.at), pin.text])).toEqual([
      [at, 'Half written'],
    ]);
  });

  it.each([
    { width: 1440, height: 900 },
    { width: 390, height: 844 },
  ])('keeps many long notes within half of a screen $width px wide, and off the charts', async (viewport) => {
    const pins = Array.from({ length: 20 }, (_, index) => ({ at: NOTE_TIME, text: `${index}${'w'.repeat(270)}` }));
    const page = await openCluster(`crowded-${viewport.width}`, { pins, viewport });
    const panel = notesOf(page);
    expect((await panel.boundingBox()).height).toBeLessThan(viewport.height / 2);
    expect(await panel.locator('[data-note]').count()).toBe(20);
    expect(await panel.evaluate((element) => element.scrollWidth <= element.clientWidth)).toBe(true);
    expect(await findViolations(page)).toEqual([]);
    const plot = page.locator('[data-plot]').last();
    await plot.scrollIntoViewIfNeeded();
    const [notes, chart] = [await panel.boundingBox(), await plot.boundingBox()];
    const isAboveOrBelow = notes.y + notes.height <= chart.y || chart.y + chart.height <= notes.y;
    expect(isAboveOrBelow || notes.x + notes.width <= chart.x).toBe(true);
  });

  it("shows and reads a capture's time in the reader's zone", async () => {
    const origins = [{ origin: server.url, localStorage: [{ name: 'flapscope-time-zone', value: 'local' }] }];
    const input = lines(operator('dns'), savedAt(0));
    const page = await openCluster('zoned', { input, timezoneId: 'Europe/Berlin', storageState: { origins } });
    const readTime = async () => (await server.get('/api/v1/clusters/zoned/captures'))[0].time;
    const field = page.getByLabel('When it was taken');
    for (const [typed, stored, shown] of [
      ['2025-07-01 12:00', '2025-07-01T10:00:00Z', '2025-07-01 12:00:00'],
      ['2025-07-01 12:00 UTC-3:30', '2025-07-01T15:30:00Z', '2025-07-01 17:30:00'],
    ]) {
      await button(page, 'Correct time of capture 1').click();
      await field.fill(typed);
      await field.press('Enter');
      await page.locator('[data-capture]').getByText(`${shown} UTC+2`).waitFor();
      expect(await readTime()).toBe(stored);
      await field.waitFor({ state: 'detached' });
    }
    await button(page, 'Correct time of capture 1').click();
    expect(await field.inputValue()).toBe('2025-07-01 17:30:00');
    await field.fill('2025-03-30 02:30');
    await field.press('Enter');
    expect(await page.getByRole('alert').innerText()).toContain('Your time zone skipped that time');
  });
});
