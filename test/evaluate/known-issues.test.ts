// What a known issue matches, and that the file which Flapscope writes is the one that it reads.
import fc from 'fast-check';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { describeKnownIssue, markKnownIssues } from '../../server/evaluate/known-issues';
import { readKnownIssues } from '../../server/evaluate/settings-files';
import { matchesPattern, toExactPattern, toSubjectPattern } from '../../shared/domain/known-issue-matching';
import { CLUSTER_SERVICE_VERSIONS, subjectName } from '../../shared/domain/object-keys';
import { formatKnownIssuesFile } from '../../shared/format/known-issues-yaml';
import { folder } from '../support/product';

const SEEDED = { seed: 1, numRuns: 200 };
const file = join(folder(), 'known.yaml');

function read(text) {
  writeFileSync(file, text);
  return readKnownIssues(file);
}

function isKnown(issue, object, reasons = []) {
  const finding = { kind: 'csv-failed', object, subject: subjectName(object), reasons, known: null };
  const listed = describeKnownIssue({ kind: 'csv-failed', bug: 'BUG-1', ...issue });
  return markKnownIssues([finding], [listed])[0].known !== null;
}

it('makes a pattern that matches one text and no other', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '*', '\\'), maxLength: 4 });
  fc.assert(
    fc.property(text, text, (own, other) => {
      expect(matchesPattern(toExactPattern(own), own)).toBe(true);
      expect(matchesPattern(toExactPattern(own), other)).toBe(own === other);
    }),
    SEEDED,
  );
});

it.each([
  ['a*c', 'abc', true],
  ['a\\*c', 'abc', false],
  ['*\\**', 'a*c', true],
  ['a\\b*', 'a\\bc', true],
  ['a.?[b]', 'a.?[b]', true],
  ['a.?[b]', 'axb', false],
])('the pattern %j on %j gives %j', (pattern, text, matches) => expect(matchesPattern(pattern, text)).toBe(matches));

it('covers every version of a linked CSV, and no CSV whose name only begins alike', () => {
  const csv = (name) => `${CLUSTER_SERVICE_VERSIONS}/ns/${name}`;
  const subject = toSubjectPattern({ object: csv('etcd.v1.2.3'), subject: subjectName(csv('etcd.v1.2.3')) });
  const names = ['etcd.v1.2.3', 'etcd.4.19.0-2025', 'etcd', 'etcd-backup.v1.2.3', 'etcd.backup.v1.2.3'];
  expect(names.filter((name) => isKnown({ subject }, csv(name)))).toEqual(names.slice(0, 3));
  expect(isKnown({ subject: subjectName(csv('etcd.v1.2.3')) }, csv('etcd.v1.2.4'))).toBe(false);
  expect(isKnown({ subject: 'configmaps/ns/etcd' }, 'configmaps/ns/etcd.v1')).toBe(false);
});

it('leaves a finding new if one of its reasons is', () => {
  const issue = { subject: '*', reason: 'Old' };
  const reasonLists = [['Old'], ['Old', 'New'], []];
  expect(reasonLists.map((reasons) => isKnown(issue, 'nodes/-/a', reasons))).toEqual([true, false, false]);
});

it('reads back what it exports, whatever characters that holds', async () => {
  const awkward = fc.constantFrom(
    ...'"\'\\#:-*&!%{[ \t\n\r\0\x7f\x85\xa0\u2028\u202e\ufeff\uffff\ud800'.split(''),
    '😀',
  );
  const text = fc.oneof(
    fc.string({ unit: fc.oneof(awkward, fc.string({ unit: 'binary', maxLength: 1 })) }),
    fc.constantFrom('null', 'true', '007', '2025-03-04', '---'),
  );
  const issue = fc.record(
    {
      kind: fc.constant('degraded'),
      subject: text.filter(Boolean),
      reason: text,
      bug: fc.constantFrom('123', '#123', 'https://bugs.example.com/a b?c=d: #e'),
      expires: fc.constant('2030-01-31'),
    },
    { requiredKeys: ['kind', 'subject', 'bug'] },
  );
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(issue, { selector: ({ subject }) => subject }), async (issues) => {
      expect(await read(formatKnownIssuesFile(issues))).toEqual(issues);
    }),
    SEEDED,
  );
});

const entry = (bug) => `- kind: degraded\n  subject: '*'\n  bug: ${bug}\n`;

it.each(['OCPBUGS-123', '1898745', 'BZ#1', 'openshift/origin#7', 'http://bugs/1'])('takes the bug %s', async (bug) => {
  expect(await read(entry(bug))).toMatchObject([{ bug }]);
});

it.each(['javascript:alert(1)', '//bugs.example.com/1', 'bugs.example.com/1', 'https://', 'soon', '1.5', "''"])(
  'refuses the bug %s',
  (bug) => expect(read(entry(bug))).rejects.toThrow(/known\.yaml:3: 0\.bug: expected an issue key .* URL$/),
);
