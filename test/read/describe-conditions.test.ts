import { describe, expect, it } from 'vitest';
import { lines, operator } from '../support/fixtures';
import { listWarnings, reportOn } from '../support/judge';
import { SAMPLES, describeStatuses, read } from './support';

const condition = (type, status) => `    Last Transition Time:  2025-03-04T10:00:00Z
    Message:               Something
    Reason:                Because
    Status:                ${status}
    Type:                  ${type}
`;
const CONDITIONS = `  Conditions:\n${condition('Available', 'True')}${condition('Degraded', 'True')}`;
const COMMAND = '$ oc describe co dns\n';

describe('the Conditions part of a description', () => {
  it('is read for the object that the command names, and lacks no version', async () => {
    const paste = SAMPLES['describe-conditions.txt'];
    const report = await reportOn({ paste, others: lines(operator('console')) });
    expect(listWarnings(report).toSorted()).toEqual([
      'degraded clusteroperator/ingress',
      'node-not-ready nodes/worker-1',
    ]);
    expect(report.findings.map(({ summary }) => summary).join()).not.toContain('Progressing');
    expect((await read(paste)).facts[0].conditions[1].message).toBe(
      'One router is down\nStatus: this is still the message',
    );
  });

  it.each([
    ['the lines above it', `...\nSpec:\nStatus:\n${CONDITIONS}  Extension:  <nil>\n`],
    ['no heading', CONDITIONS.replace('  Conditions:\n', '')],
    ['no indentation', CONDITIONS.replaceAll(/^ +/gm, '')],
    ["grep's separators", `${condition('Available', 'True')}--\n${condition('Degraded', 'True')}`],
    ['prose below it', `${CONDITIONS}\nExpected results: it works\nStatus: NEW\n`],
  ])('is read with %s', async (_, text) => {
    const result = await read(COMMAND + text);
    expect([describeStatuses(result), result.problems]).toEqual([['dns Available=True Degraded=True'], []]);
  });

  it.each([
    ['oc describe clusteroperator/dns', 'clusteroperators.config.openshift.io/-/dns'],
    ['oc --context a describe clusteroperators.config.openshift.io dns', 'clusteroperators.config.openshift.io/-/dns'],
    ['oc describe clusterversion | tail -20', 'clusterversions.config.openshift.io/-/version'],
    ['oc describe mcp worker', 'machineconfigpools.machineconfiguration.openshift.io/-/worker'],
    ['kubectl describe -n shop deploy cart | grep -A 9 Cond', 'deployments.apps/shop/cart'],
  ])('belongs to the object of %s', async (command, object) => {
    expect((await read(`$ ${command}\n${CONDITIONS}`)).facts[0].object).toBe(object);
  });

  it.each([
    '',
    '$ oc describe co | grep -A9 Conditions:\n',
    '$ oc describe co dns ingress | grep -A9 Conditions:\n',
    '$ oc describe co $name\n',
    `${COMMAND}That one is fine, but another says:\n`,
  ])('belongs to nothing below %j', async (above) => {
    const { facts, problems } = await read(above + CONDITIONS);
    expect([facts, problems]).toEqual([[], [expect.stringContaining('nothing says whose')]]);
  });

  it('says that grep cut a condition off', async () => {
    const result = await read(COMMAND + CONDITIONS.replace(/ +Type: +Degraded\n/, ''));
    expect([describeStatuses(result), result.problems]).toEqual([
      ['dns Available=True'],
      [expect.stringContaining('1 of its conditions')],
    ]);
  });

  it.each([
    ['lines that grep took from two conditions', `${COMMAND}    Status:  True\n    Type:    Degraded\n`],
    ['a pod, which may have finished', '$ oc describe pod job-1\nConditions:\n  Type    Status\n  Ready   False\n'],
  ])('is not judged from %s', async (_, text) => {
    const { facts, problems } = await read(text);
    expect([facts, problems]).toEqual([[], [expect.stringContaining('do not show the health')]]);
  });

  it('is not a heading in prose', async () => {
    const result = await read(`Conditions:\n${SAMPLES['operators.txt']}`);
    expect([describeStatuses(result).length, result.problems]).toEqual([5, []]);
  });
});
