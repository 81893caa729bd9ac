// Drives the pages of one operator and of one object in Chromium.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, it } from 'vitest';
import { serviceAccount } from '../../server/demo/simulation';
import { findViolations, useBrowser } from '../support/browser';
import {
  APP,
  ann,
  audit,
  bob,
  event,
  every,
  fight,
  lines,
  operator,
  savedAt,
  stamp,
  toggling,
} from '../support/fixtures';
import { describeWith, folder, serve } from '../support/product';

const PHONE = { viewport: { width: 390, height: 844 } };
const OPERATOR = 'clusteroperators.config.openshift.io/-/dns';
const zoom = (from, to) => `zoom=${stamp(from)}~${stamp(to)}`;

/** 12 rounds of a fight, and then 4,000 writes by eight others, each of whom writes more than either fighter. */
const BUSY_OBJECT = audit(
  fight(every(30, 12), { bodies: true }),
  every(0.5, 4000, 600).map((time, index) => ({
    time,
    by: serviceAccount('ns', `reporter-${Math.floor(index / 500)}`),
    subresource: 'status',
  })),
);

/** 130 transitions, a minute apart. Five writes come before the first of them, and one before each of the others. */
const TRANSITION_TIMES = every(60, 130, 60);
const dnsAt = (conditions) =>
  operator('dns', conditions, { related: [{ group: 'apps', resource: 'deployments', namespace: 'ns', name: 'app' }] });
const FLAPPING_OPERATOR = audit(
  { time: 0, object: OPERATOR, subresource: 'status', body: dnsAt({}) },
  TRANSITION_TIMES.flatMap((time, index) => [
    { time: time - 0.25, by: bob },
    { time, object: OPERATOR, subresource: 'status', body: dnsAt({ Degraded: [index % 2 ? 'False' : 'True', time] }) },
  ]),
  every(1, 4, 55.5).map((time) => ({ time, by: ann })),
);

/** One outage of two minutes that ended, and one that has lasted for 20 minutes when the data ends. */
const OPEN_OUTAGE = lines(toggling('dns', 'Available', [60, 180, 600]), savedAt(1800));

/** Degraded changes twice, and Upgradeable and a condition that no chart draws once each. */
const MANY_CONDITIONS = lines(
  [
    { Degraded: ['False', -600], Upgradeable: ['True', -600], Disabled: ['False', -600] },
    { Degraded: ['True', 60], Upgradeable: ['False', 120], Disabled: ['True', 90] },
    { Degraded: ['False', 300], Upgradeable: ['False', 120], Disabled: ['True', 90] },
  ].map((conditions, index) => operator('dns', conditions, { revision: index + 1 })),
  savedAt(600),
);

const WATCH_BETWEEN_DATES = `Tue Mar  4 10:00:00 UTC 2025
NAME   VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE   MESSAGE
dns    4.19.1    True        False         False      3d
dns    4.19.2    False       False         False      0s      No pod is ready
dns    4.19.2    True        False         False      0s
Tue Mar  4 10:10:01 UTC 2025
`;

const findRegion = (page, name) => page.getByRole('region', { name, exact: true });
const findRows = (page, name) => page.getByRole('table', { name, exact: true }).locator('tbody tr');
const expectText = (locator) => expect.poll(() => locator.innerText(), { timeout: 60_000 });

describeWith(['chromium'], "an operator's and an object's page", () => {
  const open = useBrowser();
  let server;
  const openPage = (path, options = {}) => open(`${server.url}/clusters/${path}`, options);
  beforeAll(async () => {
    server = await serve();
    await server.upload('busy', BUSY_OBJECT);
    await server.upload('flapping', FLAPPING_OPERATOR);
    await server.upload('outage', OPEN_OUTAGE);
    await server.upload('conditions', MANY_CONDITIONS);
    await server.upload('watch', WATCH_BETWEEN_DATES);
    await server.upload(
      'events',
      lines(every(10, 230).map((time) => event(time, `Event at ${time}`, { type: 'Warning' }))),
    );
  });

  describe('an object with over 3,000 writes', () => {
    it('shows its true count, in the chart and over the table', async () => {
      const page = await openPage(`busy/objects/${APP}`);
      await expectText(findRegion(page, 'Writers').locator('header')).toContain('4,024 writes');
      expect(await findRegion(page, 'Writes').innerText()).toMatch(/3,024 of 4,024 writes[^]*Only the newest writes/);
      expect(await findRows(page, 'Writes').nth(24).innerText()).toContain('After writes that are not listed');
      await page.getByRole('button', { name: '2 other writers' }).click();
      await page.locator('[data-writer="reporter-7"]').waitFor();
      const counts = await page.locator('[data-writer] strong').allInnerTexts();
      expect(counts).toEqual([...Array(2).fill('12 writes'), ...Array(8).fill('500 writes')]);
    });

    it('shows both writers of its fight and what they changed, though 4,000 newer writes follow', async () => {
      const page = await openPage(`busy/objects/${APP}`);
      await expectText(page.locator('[data-writer="ann"]')).toMatch(/sets 2/);
      await expectText(page.locator('[data-writer="bob"]')).toMatch(/sets 3/);
      const dots = await page.locator('[data-writer="bob"] [data-plot] [data-accepted]').getAttribute('d');
      expect(dots.match(/M/g)).toHaveLength(12);
      expect((await page.locator('[data-change]').allInnerTexts()).slice(0, 2)).toEqual([
        'spec.replicas 2 → 3',
        'spec.replicas 3 → 2',
      ]);
    });

    it('lists older writes in a zoom, compares the first with the one before it, and says how many are hidden', async () => {
      const page = await openPage(`busy/objects/${APP}?${zoom(59, 604.9)}`);
      await expectText(findRegion(page, 'Writes')).toMatch(/^Writes\s+30 writes[^]*The zoom hides 3,994 writes/);
      expect(await findRows(page, 'Writes').first().innerText()).toContain('spec.replicas 3 → 2');
      await findRegion(page, 'Writes').getByRole('button', { name: 'Reset the zoom' }).click();
      await expectText(findRegion(page, 'Writes')).toContain('3,024 of 4,024 writes');
    });

    it('keeps its counts and says so when the request for a zoom fails', async () => {
      const page = await open();
      await page.route(/\/object\?.*zoom=/, (route) => route.abort());
      await page.goto(`${server.url}/clusters/busy/objects/${APP}?${zoom(0, 400)}`);
      await page.getByText('Some rows of this zoom may be missing').waitFor();
      await expectText(page.locator('[data-writer="bob"]')).toContain('12 writes');
    });

    it('shows nothing from outside the window for a wider zoom', async () => {
      const query = `key=${APP}&from=${stamp(700)}&to=${stamp(2400)}&${zoom(0, 709.9)}`;
      const { writes, writers } = await server.get(`/api/v1/clusters/busy/object?${query}`);
      expect(writes).toHaveLength(20);
      expect(writers.flatMap(({ buckets }) => buckets)).toHaveLength(20);
    });

    it('keeps the count and the fight in an exported file, which says what a zoom cannot show', async () => {
      const file = join(folder(), 'busy.html');
      writeFileSync(file, await (await fetch(`${server.url}/api/v1/clusters/busy/report?format=html`)).text());
      const page = await open(`${pathToFileURL(file).href}#/clusters/busy/objects/${APP}?${zoom(0, 700)}`);
      await expectText(page.locator('[data-writer="ann"]')).toContain('12 writes');
      expect(await findRegion(page, 'Writes').innerText()).toMatch(
        /24 of up to 228 writes[^]*exported file holds no more/,
      );
    });
  });

  describe('writes just before a transition', () => {
    it('are shown for each of 130 transitions', async () => {
      const page = await openPage('flapping/operators/dns');
      const showMore = findRegion(page, 'Transitions').getByRole('button', { name: /Show more/ });
      await page.locator('[data-preceding-writes]').first().waitFor();
      await showMore.click();
      await showMore.click();
      const cells = await page.locator('td[data-label="Writes just before"]').allInnerTexts();
      expect(cells.map((text) => text.split('\n')[0])).toEqual(
        Array(130).fill('250 ms before: bob, update deployments/app'),
      );
    });

    it('say how many they leave out, and lead to all of them', async () => {
      const page = await openPage('flapping/operators/dns');
      const [first, second] = [0, 1].map((index) => page.locator('[data-preceding-writes]').nth(index));
      await expectText(first).toMatch(/^250 ms before[^]*1.5 s before[^]*2.5 s before[^]*and 2 earlier writes/);
      expect(await second.innerText()).not.toContain('earlier');
      await first.getByRole('link', { name: 'All writes in those 5 s' }).click();
      expect(page.url()).toContain(`/clusters/flapping/writes?${zoom(55, 60)}`);
    });
  });

  it('shows an open outage as ongoing and as a lower bound, unlike one that ended', async () => {
    const page = await openPage('outage/operators/dns');
    const lengths = findRegion(page, 'Transitions').locator('[data-length]');
    await expectText(lengths.nth(0)).toMatch(/^for 120 s\s+Ended$/);
    await expectText(lengths.nth(2)).toMatch(/^for at least 20 min\s+Ongoing$/);
    expect(await findRows(page, 'Latest conditions').first().innerText()).toMatch(
      /Available=False[^]*at least 20 min\s+Ongoing/,
    );
    expect(await page.locator('[data-subject-heading]').innerText()).toMatch(/Available=False\s+for at least 20 min/);
  });

  it.each([
    ['the whole window', '', 3, /Listed but not counted: 1 change of another condition/],
    ['a zoom', zoom(100, 400), 2, /The zoom hides 2 changes/],
  ])('gives one number of transitions in the chart and over the table, for %s', async (_, query, count, remark) => {
    const page = await openPage(`conditions/operators/dns?${query}`);
    await expectText(findRegion(page, 'Transitions').locator('header')).toContain(`${count} transitions`);
    expect(await findRegion(page, 'Transitions').innerText()).toMatch(remark);
    expect(await findRows(page, 'Transitions').filter({ hasNotText: 'not counted' }).count()).toBe(count);
    expect(await findRegion(page, 'Conditions').locator('header').innerText()).toContain(`${count} transitions`);
  });

  it('gives times that were spread between two date lines only to the minute, and no length from them', async () => {
    const page = await openPage('watch/operators/dns');
    await expectText(findRows(page, 'Transitions').first()).toMatch(
      /^about 2025-03-04 10:03 UTC\s+may be off by 10 min\s+Available=False\s+length not known\s+Ended/,
    );
    expect(await findRegion(page, 'Reported versions').innerText()).toContain('seen about 2025-03-04 10:03 UTC');
    expect(await page.locator('main').innerText()).not.toMatch(/10:0[36]:\d\d/);

    const { findings } = await server.get('/api/v1/clusters/watch/report');
    const { id } = findings.find(({ kind }) => kind === 'unavailable');
    await page.goto(`${server.url}/clusters/watch?finding=${id}&evidence=open`);
    await expectText(page.getByRole('dialog')).toContain('about 2025-03-04 10:03 UTC');
    expect(await page.locator('body').innerText()).not.toMatch(/10:0[36]:\d\d/);
  });

  it('reaches every event through the zoom, and says how many are not listed', async () => {
    const page = await openPage(`events/objects/${APP}`);
    const panel = findRegion(page, 'Events and log lines');
    await expectText(panel).toContain('30 older ones are not listed');
    await page.goto(`${page.url()}?${zoom(0, 45)}`);
    await expectText(panel).toMatch(/Event at 40[^]*Event at 0[^]*The zoom hides 225 events and log lines/);
  });

  it.each([`busy/objects/${APP}`, 'flapping/operators/dns'])(
    'fits every table of %s on a phone, and passes axe',
    async (path) => {
      const page = await openPage(path, PHONE);
      await page.locator('[data-change], [data-preceding-writes]').first().waitFor();
      const rightEdges = await page
        .locator('td')
        .evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().right));
      expect(Math.max(...rightEdges)).toBeLessThan(PHONE.viewport.width);
      expect(await findViolations(page)).toEqual([]);
    },
  );
});
