// Renders the report on one time window of one cluster as a document, in any format.
import type { ReportFormat } from '../../shared/api/routes';
import type { Finding, Report } from '../../shared/domain/report';
import { renderMarkdownReport } from '../../shared/format/markdown';
import type { WindowReport } from '../evaluate/evaluator';
import { createOperatorCoverage, findOperatorObjects } from '../evaluate/operator-coverage';
import { renderJunitReport } from './junit-report';
import { createMasker, mask } from './mask';
import { collectClusterNames } from './masking/cluster-names';
import { collectOfflineResponses, maskResponse, renderOfflinePage } from './offline-page';
import { createPainter, formatJson } from './terminal-text';
import { renderTextReport } from './text-report';

export interface DocumentOptions {
  format: ReportFormat;
  mask?: boolean;
  /** The reports on other clusters that this one quotes. Masking learns their names too. */
  otherReports?: readonly Report[];
  colour?: boolean;
  /** The lowest severity that fails a JUnit test. */
  failOn?: 'critical' | 'warning';
  /** The name of the JUnit test suite. */
  junitSuite?: string;
  /** The address of the report's page, for a link in Markdown. */
  url?: string;
}

export function reachesSeverity(minSeverity: 'critical' | 'warning'): (finding: Finding) => boolean {
  return ({ severity }) => severity === 'critical' || severity === minSeverity;
}

/** Masks the report with the names of all its cluster's data, and those of `otherReports`. */
export async function maskReport({ report, analysis }: WindowReport, otherReports: readonly Report[] = []) {
  return mask(report, [await collectClusterNames(analysis), otherReports]);
}

async function renderHtml(windowReport: WindowReport, options: DocumentOptions): Promise<string> {
  const { report, analysis } = windowReport;
  const responses = await collectOfflineResponses(windowReport);
  if (!options.mask) return renderOfflinePage(report.cluster.name, responses);
  const masker = createMasker([responses, await collectClusterNames(analysis), options.otherReports]);
  // The report is masked first, so that its placeholders get the same numbers as in the other formats.
  const { cluster } = masker(report);
  return renderOfflinePage(
    cluster.name,
    responses.map((response) => maskResponse(response, masker)),
  );
}

export async function renderDocument(windowReport: WindowReport, options: DocumentOptions): Promise<string> {
  const { format, url, colour = false, failOn = 'warning' } = options;
  if (format === 'html') return renderHtml(windowReport, options);
  const report = options.mask ? await maskReport(windowReport, options.otherReports) : windowReport.report;
  if (format === 'json') return formatJson(report);
  if (format === 'markdown') return renderMarkdownReport(report, { url: options.mask ? undefined : url });
  if (format === 'text') return renderTextReport(report, createPainter(colour));
  const { model, analysis, report: unmasked } = windowReport;
  const explainUncovered = createOperatorCoverage(unmasked.signals, findOperatorObjects(model, analysis.naming));
  return renderJunitReport(report, reachesSeverity(failOn), { explainUncovered, suite: options.junitSuite });
}
