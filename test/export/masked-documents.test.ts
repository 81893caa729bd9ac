import { describe, expect, it } from 'vitest';
import { DEFAULT_SETTINGS } from '../../server/evaluate/settings';
import { renderDocument } from '../../server/export/render-document';
import { withTemporaryImport } from '../../server/ingest/temporary-import';
import { REPORT_FORMATS } from '../../shared/api/routes';
import { reportSchema } from '../../shared/domain/report';
import { HOUR } from '../../shared/lib/time';
import { toInputFiles } from '../support/judge';
import { flapscope, folder, serve } from '../support/product';
import { T0, blipsOf } from '../support/stories';
import { PRIVATE_NAMES, privateSite } from './private-site';

const renderAll = (files, optionsList, window = {}) =>
  withTemporaryImport('test', toInputFiles(files), DEFAULT_SETTINGS, {}, async (evaluator) => {
    const windowReport = await evaluator.evaluate('test', window);
    return Promise.all(optionsList.map((options) => renderDocument(windowReport, options)));
  });
const readData = (html) => /id="flapscope-data">(.*?)<\/script>/s.exec(html)[1];
const maskedAndPlain = (format) => [{ format, mask: true }, { format }];

describe('names that the data marks', () => {
  it.each(REPORT_FORMATS)('are gone from %s, also where they stand bare', async (format) => {
    const documents = await renderAll(privateSite(), maskedAndPlain(format));
    const [masked, plain] = format === 'html' ? documents.map(readData) : documents;
    expect(plain).toContain('zeus, hera, ares and bigiron refuse');
    expect(masked.match(PRIVATE_NAMES)).toBeNull();
    expect(masked).toMatch(/host-\d, host-\d, host-\d and host-\d refuse/);
    expect(masked).toContain('quay.io/openshift/origin-cli');
  });

  it('are learned from a message that the report does not show', async () => {
    const earlier = blipsOf({ blips: 1, message: 'node "zeus" refuses User "jroe"' }).replaceAll('console', 'ingress');
    const files = {
      'earlier.log': earlier.replaceAll('2025-03-04', '2025-03-03'),
      'later.log': blipsOf({ message: 'zeus refuses jroe' }),
    };
    const [json] = await renderAll(files, [{ format: 'json', mask: true }], { from: T0, to: T0 + HOUR });
    expect([json.includes('host-1 refuses user-1'), json.includes('refuses User')]).toEqual([true, false]);
    expect(json.match(PRIVATE_NAMES)).toBeNull();
  });

  it('cannot be guessed from an ID, and the IDs still tie incidents to findings', async () => {
    const [masked, plain] = await renderAll(privateSite(), maskedAndPlain('html'));
    const [overview, plainOverview] = [masked, plain].map(
      (html) => Object.values(JSON.parse(readData(html)).answers)[0],
    );
    const hashes = [...plainOverview.report.findings, ...plainOverview.report.incidents].map(({ id }) => id.slice(-8));
    expect(hashes.filter((hash) => masked.includes(hash))).toEqual([]);
    const ids = overview.report.findings.map(({ id }) => id);
    expect(Object.keys(overview.nextSteps).toSorted()).toEqual(ids.toSorted());
    expect(ids).toEqual(expect.arrayContaining(overview.report.incidents.flatMap(({ findings }) => findings)));
  });

  it('are gone from a comparison and from warnings, and the command says to read the file', async () => {
    const site = folder({ ...privateSite(), 'home/jroe/hera.json': '{"apiVersion": "v1", "kind": "List", "items": [' });
    for (const command of [
      ['report', site],
      ['compare', site, site],
    ]) {
      const { stdout, stderr } = await flapscope([...command, '--mask', '--format', 'json']);
      expect((stdout + stderr).match(PRIVATE_NAMES)).toBeNull();
      expect(stderr).toMatch(/host-\d\.json[^]*Read the file before you publish it/);
    }
  });

  it('are gone from the report of the API', async () => {
    const server = await serve([folder(privateSite()), '--cluster', 'c']);
    const report = await server.get('/api/v1/clusters/c/report?mask=true');
    expect(JSON.stringify(reportSchema.parse(report)).match(PRIVATE_NAMES)).toBeNull();
  });
});

it('has the page of the ClusterVersion, to which the overview links, without the cluster ID', async () => {
  const clusterID = '3f2c8a1e-5b7d-4c09-9e6f-1a2b3c4d5e6f';
  const conditions = [{ type: 'Available', status: 'True', lastTransitionTime: '2025-03-04T09:00:00Z' }];
  const version = {
    apiVersion: 'config.openshift.io/v1',
    kind: 'ClusterVersion',
    metadata: { name: 'version' },
    spec: { clusterID },
    status: { conditions },
  };
  const [html] = await renderAll(JSON.stringify(version), [{ format: 'html', mask: true }]);
  expect(readData(html)).toMatch(/"cluster-id":"cluster-1".*object\?key=clusterversions/);
  expect(html).not.toContain(clusterID);
});

describe('a person whose name is a word of the report', () => {
  it.each(['operator', 'manager', 'overview', 'true', 'warning', 'update', 'console', 'Available'])(
    'is a user, and changes nothing else, if called %s',
    async (person) => {
      const [[html], [usual]] = await Promise.all(
        [person, 'fsample'].map((name) => renderAll(privateSite({ person: name }), [{ format: 'html', mask: true }])),
      );
      const [answers, usualAnswers] = [html, usual].map((page) => JSON.parse(readData(page)).answers);
      expect(Object.keys(answers).map((key) => key.replace(/user-\d/, ''))).toEqual(
        Object.keys(usualAnswers).map((key) => key.replace(/user-\d/, '')),
      );
      const [{ report, operators }, usualOverview] = [answers, usualAnswers].map((all) => Object.values(all)[0]);
      const outline = ({ name, versions, conditions }) => [name, versions[0].all, conditions.map(({ type }) => type)];
      expect(operators.map(outline)).toEqual(usualOverview.operators.map(outline));
      const { user } = reportSchema.parse(report).writers.find(({ manager }) => manager === 'oc');
      const fight = report.findings.find(({ kind }) => kind === 'write-fight');
      expect(user).toMatch(/^user-\d$/);
      expect(fight.actors).toContain(user);
      expect(fight.evidence[0].text).toContain(`by ${user},`);
      const listKeys = (by) => answers[`/api/v1/clusters/test/writes?by=${by}`].rows.map(({ key }) => key);
      expect([listKeys('user'), listKeys('verb')]).toEqual([expect.arrayContaining([user]), ['update']]);
    },
  );
});
