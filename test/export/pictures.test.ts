// What the SVG pictures of a cluster show, as the server sends them.
import { range } from 'es-toolkit';
import { beforeAll, describe, expect, it } from 'vitest';
import { wrapText } from '../../server/export/pictures/text-layout';
import { HOUR } from '../../shared/lib/time';
import { buildWritesLog } from '../support/live';
import { serve } from '../support/product';
import { T0, auditOf } from '../support/stories';

const DOTTED_PATH = /<path d="M[^"]+"[^>]*stroke-dasharray="1.25 3"[^>]*translate\(284 /;
const MANY_NAMES = range(70).map((index) => `broken-${index}`);
const MANY_DOWN = [
  'NAME        VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE',
  ...MANY_NAMES.map((name) => `${name.padEnd(12)}4.19.1    False       False         False      47m`),
].join('\n');

let server;
beforeAll(async () => {
  server = await serve(['--demo']);
  await server.upload('many', MANY_DOWN);
  await server.upload('gap', auditOf({ fight: true }) + auditOf({ start: T0 + HOUR }));
  await server.upload(
    'busy',
    range(30)
      .map((index) => buildWritesLog(`writer-${index}`, 40 - index, T0))
      .join(''),
  );
});

async function readPicture(path) {
  const response = await fetch(`${server.url}/embed/clusters/${path}`);
  expect(response.status).toBe(200);
  const svg = await response.text();
  const texts = [...svg.matchAll(/<text [^>]*>([^<]*)</g)].map(([, text]) => text);
  const [width, height] = /viewBox="0 0 (\d+) (\d+)"/.exec(svg).slice(1).map(Number);
  return { svg, texts, width, height };
}

describe('the summary', () => {
  it('shows the incident, and under it its rows with the time that nobody saw', async () => {
    const { svg, texts } = await readPicture('demo-incident/summary.svg');
    const expected = [
      'Critical',
      'Ongoing',
      'Node master-1 is not ready; 4 operators name it',
      'Next step',
      'master-1',
      'etcd',
      'ClusterVersion',
    ];
    expect(texts.filter((text) => expected.includes(text))).toEqual(expected);
    expect(svg).toMatch(DOTTED_PATH);
  });

  it('shows both writers of a fight', async () => {
    const { texts } = await readPicture('gap/summary.svg');
    expect(texts).toEqual(expect.arrayContaining(['Write fight', 'cluster-version-operator', 'olm', '5 writes']));
  });

  it('shows a missing version in the row of its operator', async () => {
    const { incidents } = await server.get('/api/v1/clusters/demo/report');
    const { id } = incidents.find(({ start }) => start === 'clusteroperator/openshift-samples');
    expect((await readPicture(`demo/summary.svg?incident=${id}`)).texts).toContain('No version reported');
  });

  it.each(['demo', 'demo-incident', 'many', 'busy'])('of %s has the proportions to which chats crop', async (name) => {
    const { width, height } = await readPicture(`${name}/summary.svg?incident=gone`);
    expect(width / height).toBeCloseTo(1.91, 2);
  });

  it('counts the operators that have no room', async () => {
    const { texts } = await readPicture('many/summary.svg');
    const folded = texts.flatMap((text) => /^(\d+) more operators$/.exec(text)?.[1] ?? []);
    expect(texts.filter((text) => MANY_NAMES.includes(text)).length + Number(folded[0])).toBe(MANY_NAMES.length);
  });

  it("follows a link's zoom in its preview", async () => {
    const page = await (
      await fetch(`${server.url}/clusters/gap?zoom=2025-03-04T10:02:00Z~2025-03-04T10:09:00Z`)
    ).text();
    const [, search] = /og:image" content="[^"?]*\?([^"]*)"/.exec(page);
    expect((await readPicture(`gap/summary.svg?${search}`)).texts).toContain('2025-03-04 10:02 – 10:09 UTC');
  });
});

it.each(['demo', 'many'])('names every operator of %s in the versions and the conditions', async (name) => {
  const { operators } = await server.get(`/api/v1/clusters/${name}/report`);
  expect((await readPicture(`${name}/versions.svg`)).texts).toEqual(
    expect.arrayContaining(operators.map((one) => one.name)),
  );
  const conditions = (await readPicture(`${name}/conditions.svg`)).texts.join('');
  expect(operators.filter((one) => !conditions.includes(one.name))).toEqual([]);
});

it('keeps only the operators that pass the filter', async () => {
  const { texts } = await readPicture('demo/conditions.svg?operators=authentication');
  expect(texts).toEqual(expect.arrayContaining(['1 of 26 operators', 'authentication', 'Available']));
  expect(texts).not.toContain('etcd');
});

describe('the writes', () => {
  it("give each manager's total, peak and refusals, and mention hidden heartbeats and gaps", async () => {
    const { svg, texts } = await readPicture('gap/writes.svg');
    expect(texts.join('|')).toMatch(/\d+ heartbeats hidden\|Peak\/min\|Total\|Refused/);
    expect(texts.join('|')).toMatch(/Write fight with olm\|1\|1\|5\|0\|/);
    expect(svg).toMatch(DOTTED_PATH);
  });

  it('add up the managers that have no row', async () => {
    const { texts } = await readPicture('busy/writes.svg');
    expect(texts.filter((text) => text.startsWith('writer-'))).toHaveLength(12);
    // They wrote 28, 27 and so on down to 11 times.
    expect(texts.slice(texts.indexOf('18 other managers'))).toContain('351');
  });
});

describe('text', () => {
  it('wraps a name after a hyphen, and marks what it cuts', () => {
    expect(wrapText('operator-lifecycle-manager-packageserver', 180, {}, 2)).toEqual([
      'operator-lifecycle-manager-',
      'packageserver',
    ]);
    expect(wrapText('x'.repeat(1e6), 100, {}, 2)).toEqual([
      expect.stringMatching(/^x+$/),
      expect.stringMatching(/^x+…$/),
    ]);
  });
});
