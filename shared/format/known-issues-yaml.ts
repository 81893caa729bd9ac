// Writes known issues as `--known-issues` reads them. The pages do it too, so it loads no YAML library.
import { uniq } from 'es-toolkit';
import type { KnownIssue } from '../api/known-issues';
import { escapeControlCharacters } from './control-characters';

export const KNOWN_ISSUES_FILE_NAME = 'known-issues.yaml';

const FIELDS = ['kind', 'subject', 'reason', 'bug', 'expires'] as const;
const HEADING = '# Findings that already have a bug. Give this file to Flapscope with --known-issues.\n';

/** A JSON string is also a YAML string, and cannot be taken for a number, a date or a comment. */
const quote = (text: string): string => escapeControlCharacters(JSON.stringify(text));

export function formatKnownIssueEntry(issue: KnownIssue): string {
  const lines = FIELDS.flatMap((field) => {
    const value = issue[field];
    return value === undefined ? [] : `${field}: ${quote(value)}`;
  });
  return `- ${lines.join('\n  ')}\n`;
}

/** An issue that is both in the server's file and in its store is written once. */
export const formatKnownIssuesFile = (issues: readonly KnownIssue[]): string =>
  HEADING + uniq(issues.map(formatKnownIssueEntry)).join('');
