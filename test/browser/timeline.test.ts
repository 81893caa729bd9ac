// Reads the timeline of a cluster's page in Chromium, and sets its time.
import { beforeAll, expect, it } from 'vitest';
import { findViolations, useBrowser } from '../support/browser';
import { operatorTable } from '../support/captures';
import { describeWith, serve } from '../support/product';
import { auditOf, blipsOf } from '../support/stories';
import { button, openTimePicker } from './page-actions';

const section = (page, name) => page.getByRole('region', { name, exact: true });
const readParams = (page) => Object.fromEntries(new URL(page.url()).searchParams);
const readAxis = (page) => page.locator('[data-axis]').innerText();

describeWith(['chromium'], 'the timeline', () => {
  const open = useBrowser();
  let server;
  beforeAll(async () => {
    server = await serve(['--demo']);
    await server.upload('blips', blipsOf());
  });

  it('folds the healthy operators, and keeps them unfolded in a link', async () => {
    const page = await open(`${server.url}/clusters/demo-incident`);
    await button(page, '22 other operators').waitFor();
    expect(await page.locator('[data-operator]').count()).toBe(4);
    await button(page, '22 other operators').click();
    const reader = await open(page.url());
    await reader.locator('[data-operator="dns"]').waitFor();
    expect(await reader.locator('[data-operator]').count()).toBe(26);
  });

  it('keeps a 200 ms outage visible over weeks, labels it, and tells its exact time', async () => {
    const page = await open(`${server.url}/clusters/demo?zoom=2025-09-01T00:00:00Z~2025-09-20T00:00:00Z`);
    const lane = page.locator('[data-operator="csi-snapshot-controller"] [data-lane="Available"]');
    const blip = await lane.locator('[data-tone="unavailable"]').boundingBox();
    expect(blip.width).toBeGreaterThanOrEqual(6);
    expect(await lane.textContent()).toContain('200 ms');
    await page.mouse.click(blip.x + blip.width / 2 - 2, blip.y + 8);
    await page.mouse.move(0, 0);
    expect(await page.getByRole('tooltip').innerText()).toContain('09:58:00 – 09:58:00.200 UTC, 200 ms');
    await page.keyboard.press('Escape');
    await page.getByRole('tooltip').waitFor({ state: 'detached' });
  });

  it("names every operator among the versions, and gives the versions at the zoom's end", async () => {
    const { operators } = await server.get('/api/v1/clusters/demo/report');
    const page = await open(`${server.url}/clusters/demo`);
    const versions = section(page, 'Versions');
    await versions.getByText('25 of 26 at 4.19.11').waitFor();
    expect(await versions.getByRole('link').allInnerTexts()).toEqual(
      expect.arrayContaining(operators.map(({ name }) => name)),
    );
    await page.goto(`${server.url}/clusters/demo?zoom=2025-09-16T09:00:00Z~2025-09-16T09:02:00Z`);
    await versions.getByText('0 of 26 at 4.19.11').waitFor();
    expect(new Set(await versions.locator('[data-state]').allInnerTexts())).toEqual(new Set(['4.19.9']));
  });

  it('counts the blind spots in one badge, which says how to collect what is missing', async () => {
    await server.upload('writes-only', auditOf({ fight: true }));
    const page = await open(`${server.url}/clusters/writes-only`, { reducedMotion: 'reduce' });
    expect(await page.locator('[data-verdict]').innerText()).not.toContain('cannot show');
    await button(page, '1 blind spot').click();
    expect(await page.getByRole('dialog').innerText()).toMatch(/outages cannot show[^]*oc get clusteroperators/);
    expect(await findViolations(page)).toEqual([]);
  });

  it('refuses a time that has no data, and cuts one that reaches beyond it', async () => {
    const page = await open(`${server.url}/clusters/blips`, { reducedMotion: 'reduce' });
    await openTimePicker(page);
    await page.getByLabel('From (UTC)').fill('2025-03-05T10:00');
    await button(page, 'Show').click();
    expect(await page.getByRole('alert').innerText()).toBe('The start must be before the end.');
    await page.getByLabel('To (UTC)').fill('2025-03-05T11:00');
    await button(page, 'Show').click();
    expect(await page.getByRole('alert').innerText()).toContain('There is no data then.');
    expect(await findViolations(page)).toEqual([]);
    await page.getByLabel('From (UTC)').fill('2025-03-04T10:10');
    await button(page, 'Show').click();
    expect(readParams(page)).toEqual({ zoom: '2025-03-04T10:10:00Z~2025-03-04T10:15:00Z' });
  });

  it('steps no further than the data, and judges only the chosen time when asked', async () => {
    const page = await open(`${server.url}/clusters/blips?zoom=2025-03-04T10:08:00Z~2025-03-04T10:14:00Z`);
    await button(page, 'Later').click();
    expect(await readAxis(page)).toBe('2025-03-04 10:09:00 – 10:15:00 UTC');
    expect(await button(page, 'Later').isDisabled()).toBe(true);
    expect(await page.locator('[data-verdict]').getAttribute('data-verdict')).toBe('warning');
    await openTimePicker(page);
    await button(page, 'Judge only this').click();
    await page.locator('[data-verdict="clear"]').waitFor();
    expect(readParams(page)).toEqual({ from: '2025-03-04T10:09:00Z', to: '2025-03-04T10:15:00Z' });
    await page.goBack();
    await button(page, 'Reset zoom').click();
    expect(readParams(page)).toEqual({});
  });

  it('says that only a window is healthy, keeps that window, and offers a way out of one that is refused', async () => {
    const page = await open(`${server.url}/clusters/blips?last=5m`);
    await page.getByRole('heading', { name: 'No incident in this window' }).waitFor();
    await openTimePicker(page);
    await button(page, 'Show').click();
    expect(readParams(page).last).toBe('5m');
    await button(page, 'Judge all the data').click();
    await page.locator('[data-verdict="warning"]').waitFor();
    await page.goto(`${server.url}/clusters/blips?from=2025-03-04T10:10:00Z&to=2025-03-04T10:05:00Z`);
    await button(page, 'Show all current data').click();
    await page.locator('[data-verdict="warning"]').waitFor();
    await button(page, 'Evidence').dblclick({ delay: 150 });
    expect(readParams(page).evidence).toBe('open');
  });

  it('counts among the figures only the operators whose status is known, and says how many are not', async () => {
    await server.upload('unsure', operatorTable(['dns', 'True'], ['console', 'False'], ['etcd', 'Unknown']));
    const page = await open(`${server.url}/clusters/unsure`);
    expect(await page.locator('dl', { hasText: 'more not known' }).innerText()).toMatch(
      /Unavailable\s+1 of 2\s+console\s+1 more not known/,
    );
  });

  it('shows and reads local times, remembers that, and keeps links in UTC', async () => {
    const page = await open(`${server.url}/clusters/blips`, { timezoneId: 'Asia/Kolkata' });
    await openTimePicker(page);
    await page.getByText('Local (UTC+5:30)').click();
    await page.getByLabel('To (UTC+5:30)').fill('2025-03-04T15:40');
    await button(page, 'Show').click();
    expect(readParams(page)).toEqual({ zoom: '2025-03-04T10:00:00Z~2025-03-04T10:10:00Z' });
    await page.reload();
    expect(await readAxis(page)).toBe('2025-03-04 15:30:00 – 15:40:00 UTC+5:30');
    expect(await page.locator('[data-verdict]').innerText()).toContain('15:32:00');
  });

  it('puts what is broken, since when and where to start on the first screen of a phone', async () => {
    const page = await open(`${server.url}/clusters/demo-incident`, { viewport: { width: 390, height: 844 } });
    const command = await page.locator('[data-next-step]').boundingBox();
    const [start, timeline] = [
      await page.locator('[data-start]').boundingBox(),
      await page.locator('[data-timeline]').boundingBox(),
    ];
    expect([start.y < 844 / 2, command.y < 844, timeline.y > command.y]).toEqual([true, true, true]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});
