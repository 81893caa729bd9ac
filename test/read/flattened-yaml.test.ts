import { dump } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { MIN, OLM_NAMESPACE, csv, findingOf, operator, release, savedAt } from '../support/fixtures';
import { listWarnings, reportOn } from '../support/judge';
import { SAMPLES, describeStatuses, read } from './support';

const toYaml = (object) => dump(object, { sortKeys: true, skipInvalid: true, noRefs: true });
const flatten = (object) => toYaml(object).replaceAll(/\s+/g, ' ');
const listConditions = ({ facts }) => facts.filter(({ kind }) => kind === 'status').map(({ conditions }) => conditions);
const listSnapshots = ({ facts }) => facts.filter(({ kind }) => kind === 'snapshot');

const PENDING = [0, 'Pending', 'RequirementsUnknown', 'requirements not yet checked'];
const CONFLICT = [2, 'Failed', 'OwnerConflict', 'unable to adopt APIService'];
const FAILED_CSV = csv('cart.v2', [PENDING, CONFLICT]);
const MESSAGE = `CSV a/b is in phase Failed with reason: Unhealthy, message: it's "down" - status: 503 ${'and so on '.repeat(20)}.`;
const DEGRADED = operator('dns', { Degraded: ['True', 0, 'NoPods', MESSAGE] }, { revision: 7 });

describe('YAML that lost its line breaks', () => {
  it('gives each object among the prose, and says what was left', async () => {
    const result = await read(SAMPLES['flattened-yaml.txt']);
    expect(describeStatuses(result)).toEqual(['dns 4.16.3 Degraded=True']);
    expect(listConditions(result)[0][0].message).toBe("It's down with reason: Crash, status: bad");
    const [{ object, phases }] = listSnapshots(result);
    expect(object).toBe('clusterserviceversions.operators.coreos.com/shop/cart.v2');
    expect(phases.map(({ phase, reason }) => `${phase} ${reason}`)).toEqual([
      'Pending RequirementsUnknown',
      'Failed OwnerConflict',
    ]);
    expect(result.inputs[0].assumptions).toEqual([expect.stringContaining('were not')]);
  });

  it.each([
    ['single spaces', flatten],
    ['its indentation kept', (object) => toYaml(object).replaceAll('\n', ' ')],
    ["Jira's fences", (object) => `See {code:java}${flatten(object).trim()}{code} for more.`],
    ['a list around it', (object) => flatten({ apiVersion: 'v1', items: [object], kind: 'List', metadata: {} })],
  ])('has the conditions of the whole object, with %s', async (_, damage) => {
    for (const object of [DEGRADED, release(undefined, { Failing: ['True', 0, 'Stuck', MESSAGE] })]) {
      const result = await read(damage(object));
      expect([listConditions(result), result.problems]).toEqual([listConditions(await read(toYaml(object))), []]);
    }
  });

  it('makes its findings likely, and no others', async () => {
    const whole = toYaml(operator('console', { Degraded: ['True', 0] }));
    const { findings } = await reportOn({ bug: flatten(FAILED_CSV) + flatten(DEGRADED), whole });
    const warnings = findings.filter(({ severity }) => severity !== 'info');
    expect(warnings.map(({ subject, confidence }) => `${subject} ${confidence}`).toSorted()).toEqual([
      'clusteroperator/console proven',
      'clusteroperator/dns likely',
      `clusterserviceversions/${OLM_NAMESPACE}/cart.v2 likely`,
    ]);
  });

  it.each(['a', 'z'])('gives way to a whole copy in the file %s', async (path) => {
    const report = await reportOn({ bug: flatten(FAILED_CSV), [path]: toYaml(FAILED_CSV) });
    expect([findingOf(report, 'owner-conflict').confidence, report.writes]).toEqual(['proven', 0]);
  });

  it('names the other owner from labels that stand beside it', async () => {
    const labels = { 'olm.owner': 'cart.v1', 'olm.owner.namespace': OLM_NAMESPACE };
    const summarize = async (text) => findingOf(await reportOn(flatten(FAILED_CSV) + text), 'owner-conflict').summary;
    const apiService = { kind: 'APIService', metadata: { labels, name: 'v1.cart', uid: '1' } };
    expect(await summarize(flatten(apiService))).toContain('apiservices/v1.cart still names cart.v1');
    expect(await summarize(`It has ${JSON.stringify(labels)}`)).toContain('their object have olm.owner=cart.v1');
    expect(await summarize(JSON.stringify({ ...labels, 'olm.owner.namespace': 'other' }))).not.toContain('cart.v1');
  });

  it('shows an owner that is listed twice', async () => {
    const owner = { apiVersion: 'apps/v1', controller: false, kind: 'Deployment', name: 'cart', uid: '1' };
    const metadata = { name: 'web', namespace: 'shop', ownerReferences: [owner, owner], uid: '2' };
    const report = await reportOn(flatten({ apiVersion: 'v1', kind: 'Service', metadata }));
    expect(listWarnings(report)).toEqual(['duplicate-owner services/shop/web']);
  });

  it('raises nothing for a CSV that has recovered, a copy, or a version that was cut off', async () => {
    const recovered = csv('cart.v2', [CONFLICT, [MIN, 'Succeeded', 'InstallSucceeded', 'done']]);
    const copy = csv('copy.v1', [CONFLICT], { labels: { 'olm.copiedFrom': 'shop' } });
    const bug = flatten(recovered) + flatten(copy) + flatten(operator('dns')).split(' versions:')[0];
    const others = [operator('console'), savedAt(60 * MIN)].map(toYaml).join('---\n');
    const report = await reportOn({ bug, others });
    expect([listWarnings(report), report.operators.length]).toEqual([[], 2]);
  });

  it.each([
    ['a history that stops before the present phase', flatten(FAILED_CSV).replace(/(?<!-) lastTransitionTime.*/, '')],
    ['a status that prose introduces', flatten(FAILED_CSV).replace(' status:', ' The other one has this status:')],
    ["another command's status", flatten(FAILED_CSV).replace(' spec:', ' $ oc get csv other -o yaml ... spec:')],
    [
      "only its owner's name",
      'apiVersion: v1 kind: Service metadata: ... ownerReferences: - apiVersion: v1 kind: Pod name: a uid: 1 uid: 2',
    ],
    ['no object', '- lastTransitionTime: "2025-03-04T10:00:00Z" status: "True" type: Degraded'],
  ])('guesses nothing from %s', async (_, text) => {
    const { facts, problems } = await read(text);
    expect([facts, problems]).toEqual([[], [expect.stringMatching(/line breaks.*could not be recovered.*-o json/)]]);
  });

  it('counts the conditions that it could not place', async () => {
    const result = await read(flatten(DEGRADED).replace(/type: (\w+) /, '$& (this one is fine) '));
    expect([listConditions(result)[0].length, result.problems]).toEqual([
      1,
      [expect.stringMatching(/so \d conditions/)],
    ]);
  });
});

it('reads YAML conditions whose first line has lost its indentation', async () => {
  const text = `$ oc get co dns -o yaml | yq .status.conditions
- lastTransitionTime: "2025-03-04T10:00:00Z"
    status: "True"
    type: Degraded
  - lastTransitionTime: "2025-03-04T10:00:00Z"
    status: "True"
    type: Available
`;
  const result = await read(text);
  expect([describeStatuses(result), result.problems]).toEqual([['dns Degraded=True', 'dns Available=True'], []]);
});

// A pattern that is worse than linear would meet the test's time limit.
it.each([
  'name: a ',
  'kind: A metadata: ',
  'status: message: a: ',
  'reason: a ',
  '... ',
  '- lastTransitionTime: 1 message: a ',
])('reads a megabyte of %j in one object to its end', async (unit) => {
  for (const start of ['metadata:', 'metadata: name: a uid: 1 status: conditions: - lastTransitionTime: 1 message:'])
    for (const kind of ['ClusterOperator', 'ClusterServiceVersion'])
      expect((await read(`kind: ${kind} ${start} ${unit.repeat(1e6 / unit.length)}`)).problems).toHaveLength(1);
});
