// Uses incidents, the update, and the timelines of nodes and of context in Chromium.
import { pickBy, range } from 'es-toolkit';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, it } from 'vitest';
import { simulateIncident } from '../../server/demo/simulated-incident';
import { buildFiringAlert, buildList, buildNode } from '../../server/demo/simulated-objects';
import { clusterVersion } from '../../server/demo/simulation';
import { DAY, HOUR, MINUTE } from '../../shared/lib/time';
import { findViolations, readClipboard, useBrowser } from '../support/browser';
import { describeWith, flapscope, folder, serve } from '../support/product';
import { HOSTILE, T0 } from '../support/stories';

const DEMO = '/clusters/demo-incident';
const TITLE = 'Node master-1 is not ready; 4 operators name it';
const INCIDENT_GONE = 'The linked incident is not in this data or window.';

const panel = (page, name) => page.getByRole('region', { name, exact: true });
const listLanes = (page, attribute) =>
  page.locator(`[${attribute}]`).evaluateAll((lanes, name) => lanes.map((lane) => lane.getAttribute(name)), attribute);
const readParams = (url) => Object.fromEntries(new URL(url).searchParams);

/** 500 nodes, of which the last is degraded since an unknown time, 300 alerts, and an update after one that failed. */
function buildLargeCluster() {
  const nodes = range(500).map((index) =>
    buildNode(`worker-${index}`, {
      role: 'worker',
      conditions: { Ready: ['True', T0 + (index === 0 ? HOUR : -DAY)] },
      daemon: index === 499 ? { state: 'Degraded', reason: HOSTILE } : { state: 'Done' },
    }),
  );
  const alerts = range(300).map((index) =>
    buildFiringAlert({ alertname: `Alert${index}`, severity: index === 299 ? 'critical' : 'info' }, T0 + MINUTE, ''),
  );
  const version = clusterVersion([
    ['4.19.3', T0],
    ['4.19.2', T0 - DAY],
    ['4.19.1', T0 - 9 * DAY, T0 - 9 * DAY + HOUR],
  ]);
  return [buildList([...nodes, version]), { status: 'success', data: { alerts } }]
    .map((value) => JSON.stringify(value))
    .join('\n');
}

describeWith(['chromium'], 'incidents', () => {
  const open = useBrowser();
  let server, report;
  beforeAll(async () => {
    server = await serve(['--demo']);
    report = await server.get(`/api/v1${DEMO}/report`);
  });

  it('leads with the start of the first incident, and leads from a member to the evidence of its tie', async () => {
    const page = await open(server.url + DEMO);
    const first = panel(page, 'First incident');
    expect(await first.innerText()).toMatch(
      /Critical\s+Ongoing · 55 min[^]*Since 2025-09-17 10:05:00 UTC\s+master-1 Start here\s+Not ready[^]*4 operators\s+Degraded[^]*no CNI configuration[^]*gathered files:\s+cluster-scoped-resources\/core\/nodes\/master-1\.yaml/,
    );
    expect((await page.locator('main').innerText()).split(TITLE)).toHaveLength(2);
    expect(await listLanes(page, 'data-member')).toEqual(report.incidents[0].members.map(({ subject }) => subject));

    await first.getByRole('button', { name: 'They name the node' }).click();
    const tie = first.locator('[data-tie]', { hasText: 'Operator etcd' });
    await tie.locator('summary').click();
    expect(await tie.innerText()).toMatch(/\(proven\)[^]*node "master-1" not ready[^]*audit\.log:\d+/);
    await first.getByRole('button', { name: 'Next message' }).click();
    expect(await first.innerText()).toMatch(/etcd says\s+2 of 3[^]*The master nodes not ready/);
  });

  it('gives a finding as labelled facts, with whether it goes on', async () => {
    const page = await open(server.url + DEMO);
    await page.getByText('6 findings').click();
    await page.getByRole('button', { name: /Node not ready master-1 Ongoing/ }).click();
    expect(await page.locator('[data-finding-details]').innerText()).toMatch(
      /Duration\s+At least 55 min[^]*Reason\s+KubeletNotReady\s+Meanwhile\s+[^]*KubeNodeNotReady was firing/,
    );
  });

  it('opens another incident in place of the first, gives it a link, and follows the back button and a double click', async () => {
    const page = await open(server.url + DEMO);
    const { id } = report.incidents[1];
    const item = panel(page, 'Other incidents').getByRole('button', { name: /log-forwarder/ });
    await item.click();
    expect(readParams(page.url())).toEqual({ incident: id });
    expect(await panel(page, 'Other incidents').innerText()).toContain(TITLE);
    await panel(page, 'Incident').getByRole('button', { name: 'Copy its link' }).click();
    await page.getByText('Copied').waitFor();
    const reader = await open(await readClipboard(page), { viewport: { width: 390, height: 844 } });
    expect((await reader.locator(`[data-incident="${id}"] [data-start]`).boundingBox()).y).toBeLessThan(844);
    expect(await reader.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

    await page.goBack();
    await panel(page, 'First incident').waitFor();
    await item.dblclick();
    expect(readParams(page.url())).toEqual({ incident: id });
  });

  it('opens the incident of a link that names only a finding, and marks the cited line of its log', async () => {
    const [finding] = report.incidents[1].findings;
    const page = await open(`${server.url}${DEMO}?finding=${finding}&evidence=open`);
    expect(await page.locator('[data-excerpt] mark').innerText()).toMatch(/^3\s.*Output archive has no url/);
    expect(await page.locator('[data-excerpt]').innerText()).toMatch(/^1\s.*Starting the log forwarder/);
    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: /Pod failing/ }).click();
    expect(readParams(page.url())).toEqual({ incident: report.incidents[1].id });
  });

  it('says that a linked incident is gone, and shows the first', async () => {
    const page = await open(`${server.url}${DEMO}?incident=gone`);
    await page.getByText(INCIDENT_GONE).waitFor();
    expect(await listLanes(page, 'data-start')).toEqual(['nodes/master-1']);
    await page.getByRole('button', { name: 'Dismiss' }).click();
    expect(readParams(page.url())).toEqual({});
    await page.goto(`${server.url}/embed${DEMO}/summary?incident=gone`);
    await page.getByText(INCIDENT_GONE).waitFor();
  });

  it('shows the update, and nodes, reboots and alerts on the axis of the operators', async () => {
    const page = await open(server.url + DEMO);
    expect(await panel(page, 'Update').innerText()).toMatch(
      /Update stalled\s+4\.19\.11 → 4\.19\.12[^]*25 of 26\s+Pool master\s+1 of 3[^]*waits for etcd/,
    );
    expect(await listLanes(page, 'data-context')).toEqual(['master-0', 'etcdMembersDown', 'KubeNodeNotReady']);
    const node = await page.locator('[data-object="nodes/-/master-1"] [data-tone="unavailable"]').boundingBox();
    const operator = await page.locator('[data-operator="etcd"] [data-tone="degraded"]').boundingBox();
    // Both last to the end of the axis: the node for 55 minutes, and the operator for 53.
    expect([node.x + node.width, node.width / 55]).toEqual([
      expect.closeTo(operator.x + operator.width, 0),
      expect.closeTo(operator.width / 53, 1),
    ]);
    await page.mouse.move(node.x + 20, node.y + 5);
    expect(await page.getByRole('tooltip').innerText()).toMatch(/Ready=False · KubeletNotReady[^]*55 min/);
    await page.goto(`${server.url}${DEMO}?zoom=2025-09-17T10:30:00Z~2025-09-17T11:00:00Z`);
    await page.getByText('Outside the time that is shown: 1 rebooted node.').waitFor();
  });

  it('folds healthy nodes and surplus alerts, and shows a fault that has no length', async () => {
    await server.upload('large', buildLargeCluster());
    const page = await open(`${server.url}/clusters/large`);
    await page.getByRole('button', { name: '295 other alerts' }).waitFor();
    await page.getByText('The earlier update to 4.19.2 never completed.').waitFor();
    expect((await listLanes(page, 'data-context'))[0]).toBe('Alert299');
    expect(await listLanes(page, 'data-object')).toEqual(['nodes/-/worker-499']);
    expect((await page.locator('[data-object] [data-tone="degraded"]').boundingBox()).width).toBeGreaterThan(8);
    expect(await panel(page, 'First incident').innerText()).toContain('</script></title><img src=x');
    expect(await page.locator('main img').count()).toBe(0);
    await page.getByRole('button', { name: '499 nodes' }).click();
    await page.getByRole('button', { name: 'Show more (399 left)' }).click();
    expect(await listLanes(page, 'data-object')).toHaveLength(201);
  });

  it('leads from an operator to its incident, and from there to the node', async () => {
    const page = await open(`${server.url}${DEMO}/operators/etcd`);
    await page.getByRole('link', { name: TITLE }).click();
    expect(readParams(page.url())).toEqual({ incident: report.incidents[0].id });
    await page.locator('[data-start]').getByRole('link').click();
    await page.getByText('The incident starts here.').waitFor();
    expect(await page.getByRole('table', { name: 'Latest conditions' }).innerText()).toMatch(
      /Ready=False\s+2025-09-17 10:05:00[^]*SchedulingDisabled=True\s+2025-09-17 11:00:00 UTC\s+or earlier/,
    );
  });

  it.each([
    ['nodes/-/worker-0', 'No warning in this window.'],
    ['nodes/-/absent', 'Not judged. Its own status is not in the data'],
    ['configmaps/shop/cart', 'Not judged. No rule judges the health of this kind of object.'],
  ])('says whether %s was judged', async (object, text) => {
    const page = await open(`${server.url}${DEMO}/objects/${object}`);
    expect(await panel(page, 'Findings').innerText()).toContain(text);
  });

  it('exports a file with the page of a node that only messages name', async () => {
    const input = folder(pickBy(simulateIncident(), (_, path) => path.endsWith('clusteroperators.yaml')));
    const file = join(folder(), 'report.html');
    await flapscope(['report', input, '--format', 'html', '--output', file]);
    const page = await open(pathToFileURL(file).href, { offline: true });
    await page.locator('[data-start]').getByRole('link').click();
    expect(await panel(page, 'Ties').innerText()).toContain('no CNI configuration file');
    expect(await panel(page, 'Findings').innerText()).toMatch(/master-1 is not ready[^]*status is not in the data/);
    await page.getByRole('link', { name: TITLE }).click();
    await panel(page, 'First incident').waitFor();
  });

  it('opens incidents without the network, and says why it cannot open a page', async () => {
    const page = await open(server.url + DEMO);
    await panel(page, 'First incident').waitFor();
    await page.context().setOffline(true);
    await page.getByRole('button', { name: /log-forwarder/ }).click();
    await panel(page, 'Incident')
      .getByText(/exit code 1/)
      .first()
      .waitFor();
    await page.getByRole('link', { name: 'master-1' }).first().click();
    expect(await page.getByRole('alert').first().innerText()).toContain('The Flapscope server cannot be reached.');
  });

  it('leads embeds, pictures and link previews with the first incident, or with the linked one', async () => {
    const readText = async (path) => (await fetch(server.url + path)).text();
    const { id, title, start } = report.incidents[1];
    expect(await readText(DEMO)).toContain(`property="og:title" content="demo-incident: ${TITLE}"`);
    const preview = await readText(`${DEMO}?incident=${id}`);
    expect(preview).toContain(`content="demo-incident: ${title}"`);
    expect(preview).toContain(`summary.png?incident=${id}`);
    expect(await readText(`/embed${DEMO}/summary.svg`)).toMatch(
      /Start at<[^]*>nodes\/master-1<[^]*no CNI[^]*log-forwarder/,
    );
    expect(await readText(`/embed${DEMO}/summary.svg?incident=${id}`)).toContain(`>${start}<`);
    const page = await open(`${server.url}/embed${DEMO}/summary`);
    await page.locator('[data-start="nodes/master-1"]').waitFor();
    expect(await page.getByRole('link', { name: /log-forwarder/ }).getAttribute('href')).toBe(`${DEMO}?incident=${id}`);
  });

  it.each(['light', 'dark'])(
    'has no accessibility fault in the %s theme',
    async (colorScheme) => {
      const page = await open(null, { colorScheme, reducedMotion: 'reduce' });
      const [member, pod] = [report.incidents[0].members[1].findings[0], report.incidents[1].findings[0]];
      for (const path of [`?finding=${member}`, `?finding=${pod}&evidence=open`, '/objects/nodes/-/master-1']) {
        await page.goto(server.url + DEMO + path, { waitUntil: 'networkidle' });
        await page.locator('[data-lane]').first().waitFor();
        expect(await findViolations(page), path).toEqual([]);
      }
    },
    300_000,
  );
});
