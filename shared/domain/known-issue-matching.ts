// Which findings a known issue is about. Its subject and its reason are patterns, in which `*` stands for any text and
// `\*` for an asterisk.
import type { KnownIssue } from '../api/known-issues';
import { matchesAroundWildcards } from '../lib/name-filter';
import { CLUSTER_SERVICE_VERSIONS, parseObjectKey, subjectName, withoutCsvVersion } from './object-keys';
import type { Finding } from './report';

type NamedObject = Pick<Finding, 'subject' | 'object'>;

const WILDCARD = /(?<!\\)\*/;

/** The pattern that matches this text and no other. */
export const toExactPattern = (text: string): string => text.replaceAll('*', '\\*');

/** Undoes `toExactPattern`. */
export const toPlainText = (pattern: string): string => pattern.replaceAll('\\*', '*');

export function matchesPattern(pattern: string, text: string): boolean {
  if (!pattern.includes('*')) return pattern === text;
  return matchesAroundWildcards(pattern.split(WILDCARD).map(toPlainText), text);
}

/** The subject of a known issue that is about this object and no other. For a CSV, it is about every version. */
export function toSubjectPattern({ subject, object }: NamedObject): string {
  const isCsv = parseObjectKey(object).resource === CLUSTER_SERVICE_VERSIONS;
  return toExactPattern(isCsv ? subjectName(withoutCsvVersion(object)) : subject);
}

/** Gives a test of whether an issue has the finding's kind and subject, whatever its reason. */
export function createSubjectCheck(finding: NamedObject & Pick<Finding, 'kind'>): (issue: KnownIssue) => boolean {
  const ownPattern = toSubjectPattern(finding);
  return ({ kind, subject }) =>
    kind === finding.kind && (subject === ownPattern || matchesPattern(subject, finding.subject));
}

/** A finding without a reason is matched once, as if its reason were empty. */
export const listReasonsToCover = ({ reasons }: Pick<Finding, 'reasons'>): string[] =>
  reasons.length > 0 ? reasons : [''];

export const coversReason = (issue: KnownIssue, reason: string): boolean =>
  issue.reason === undefined || matchesPattern(issue.reason, reason);
