import { range } from 'es-toolkit';
import { beforeAll, expect, it } from 'vitest';
import { auditLog } from '../../server/demo/simulation';
import { renderComparisonMarkdown } from '../../server/export/comparison-report';
import { compareReports } from '../../server/queries/compare';
import { renderMarkdownReport } from '../../shared/format/markdown';
import { MILLISECOND, MINUTE } from '../../shared/lib/time';
import { reportOn } from '../support/judge';
import { CVO, OLM, T0, blipsOf } from '../support/stories';

const JIRA_LIMIT = 32_767;
const FIGHTS = 300;
/** A browser sends a line break as two characters. */
const measure = (text) => text.replaceAll('\n', '\r\n').length;
const countMatches = (text, pattern) => text.match(pattern)?.length ?? 0;

let small, large;
beforeAll(async () => {
  const writes = range(FIGHTS).flatMap((index) =>
    range(5).flatMap((round) => [
      { at: T0 + round * MINUTE, by: CVO, object: `configmaps/shop-${index}/settings` },
      { at: T0 + round * MINUTE + 27 * MILLISECOND, by: OLM, object: `configmaps/shop-${index}/settings` },
    ]),
  );
  small = await reportOn(blipsOf());
  large = await reportOn({ 'a.log': blipsOf(), 'b.log': auditLog(writes, 3) });
});

it('keeps the verdict, the first incident and the link, and counts what it leaves out', () => {
  const text = renderMarkdownReport(large, { url: 'https://flapscope.example.com/' });
  const findings = large.incidents.flatMap((incident) => incident.findings).length;
  const [, omittedIncidents = 0, omittedFindings] = /Left out: (?:(\d+) incidents, )?(\d+) findings and some/.exec(
    text,
  );
  expect(findings).toBeGreaterThanOrEqual(FIGHTS);
  expect(measure(text)).toBeLessThan(JIRA_LIMIT);
  expect(countMatches(text, /^#### \d/gm) + Number(omittedIncidents)).toBe(large.incidents.length);
  expect(countMatches(text, /^##### /gm) + Number(omittedFindings)).toBe(findings);
  expect(text).toMatch(/Verdict[^]*Shortened.*--format html[^]*#### 1\. [^]*- Evidence:[^]*Open in Flapscope/);
});

it('says nothing of the kind about a report that fits', () => {
  expect(renderMarkdownReport(small)).not.toMatch(/Shortened|are left out/);
  expect(renderComparisonMarkdown(compareReports(small, small))).not.toContain('Shortened');
});

it('keeps the summary of a single finding that is too long', () => {
  const only = { ...small.findings[0], actors: range(5000).map((index) => `writer-${index}`) };
  const text = renderMarkdownReport(small, { only });
  expect(measure(text)).toBeLessThan(JIRA_LIMIT);
  expect(text).toMatch(/Shortened[^]*console[^]*Its details and evidence are left out/);
});

it('does not let caveats crowd out the findings', () => {
  const text = renderMarkdownReport({ ...small, assumptions: range(5000).map((index) => `Assumption ${index}.`) });
  expect(text).toMatch(/- Evidence:[^]*Assumption 0\.[^]*- and 4,\d{3} more/);
});

it('shortens a comparison, and counts the rows that it leaves out', () => {
  const comparison = compareReports(small, large);
  const text = renderComparisonMarkdown(comparison);
  const [, omitted] = /Left out: (\d+) rows/.exec(text);
  expect(measure(text)).toBeLessThan(JIRA_LIMIT);
  expect(countMatches(text, /^\| (?:New|Unchanged) /gm) + Number(omitted)).toBe(comparison.findings.length);
});
