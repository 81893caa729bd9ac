import { expect, it } from 'vitest';
import { renderJunitReport } from '../../server/export/junit-report';
import { reportOn } from '../support/judge';
import { blipsOf } from '../support/stories';

it.each([
  [10, undefined],
  [13, '… and 3 more records; --format json lists all.'],
])('says what it leaves out of %i records of evidence', async (length, notice) => {
  const report = await reportOn(blipsOf());
  const [finding] = report.findings;
  const findings = [{ ...finding, evidence: Array.from({ length }, () => finding.evidence[0]) }];
  expect(/… and .*/.exec(renderJunitReport({ ...report, findings }, () => true))?.[0]).toBe(notice);
});
