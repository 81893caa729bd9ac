// The `report` and `compare` commands. They read their paths, print the result, and store nothing.
import { pick } from 'es-toolkit';
import type { ImportResult } from '../../shared/api/import-responses';
import type { ReportFormat } from '../../shared/api/routes';
import { isUrl, parseProwUrl } from '../../shared/domain/prow-url';
import type { Report } from '../../shared/domain/report';
import { needsAttention } from '../../shared/domain/report-helpers';
import { MASKING_CAVEAT, formatVerdict } from '../../shared/format/report-text';
import { formatList } from '../../shared/format/values';
import { UserError } from '../../shared/lib/errors';
import type { Span } from '../../shared/lib/time';
import type { Evaluator, WindowReport } from '../evaluate/evaluator';
import { renderComparisonMarkdown, renderComparisonText } from '../export/comparison-report';
import { mask } from '../export/mask';
import { collectClusterNames, type ClusterNames } from '../export/masking/cluster-names';
import { maskReport, reachesSeverity, renderDocument } from '../export/render-document';
import { createPainter, formatJson } from '../export/terminal-text';
import { formatProblemLines } from '../export/text-report';
import { STDIN_PATH, deriveClusterName } from '../ingest/input-files';
import { whileJudging } from '../ingest/interrupts';
import { withTemporaryImport } from '../ingest/temporary-import';
import { compareReports } from '../queries/compare';
import { withInputs } from './command-inputs';
import { loadSettings, type SettingsOptions } from './common-options';
import { print, shouldUseColour, warn, withProgress } from './terminal-output';

/** Fewer records are judged in a moment, so a signal can wait, and the report is spared starting a process. */
const MAX_QUICKLY_JUDGED_RECORDS = 5000;

/** `from` and `to` limit the report to a window of time. */
type CommonOptions = SettingsOptions &
  Partial<Span> & { output?: string; at?: number; capturedAt?: number; mask?: boolean };
type ReportOptions = CommonOptions & { format: ReportFormat; failOn?: 'critical' | 'warning'; junitSuite?: string };

interface CompareOptions extends CommonOptions {
  format: 'text' | 'json' | 'markdown';
  beforeWindow?: Span;
  afterWindow?: Span;
  server?: string;
}

/** A report is about one cluster. If the files are from several, it is about the first, and begins by saying so. */
function mentionOtherClusters(
  windowReport: WindowReport,
  others: readonly Report[],
  notice: string | null,
): WindowReport {
  if (!notice) return windowReport;
  const { report } = windowReport;
  const nameSources = ({ captures }: Report): string => formatList(captures.map(({ name }) => name));
  const troubled = others.filter(({ findings }) => findings.some(needsAttention));
  const elsewhere = troubled.length > 0 ? ` There are findings in ${formatList(troubled.map(nameSources))}.` : '';
  const lead = `The files are from different clusters.${elsewhere} This report is only about ${nameSources(report)}:`;
  const aboutOthers = others.map(
    (other) => `Judged apart, ${nameSources(other)} gives: ${formatVerdict(other.verdict).join('')}`,
  );
  const verdict = { ...report.verdict, headline: `${lead} ${report.verdict.headline}` };
  return {
    ...windowReport,
    report: { ...report, verdict, assumptions: [notice, ...aboutOthers, ...report.assumptions] },
  };
}

/** Imports the paths into a temporary store, and calls `use` with their report while that store is open. */
async function withReport<T>(
  paths: string[],
  options: CommonOptions,
  use: (report: WindowReport, others: Report[]) => T,
) {
  const settings = await loadSettings(options);
  const name = deriveClusterName(paths[0]);
  const judge = async (evaluator: Evaluator, { cluster, clusters, notice }: ImportResult) => {
    const others = await Promise.all(
      clusters.slice(1).map(async (other) => (await evaluator.evaluate(other.name, options)).report),
    );
    return use(mentionOtherClusters(await evaluator.evaluate(cluster, options), others, notice), others);
  };
  return withInputs(paths, ({ inputFiles, labels }) =>
    withProgress((onProgress) => {
      const importOptions = { ...pick(options, ['at', 'capturedAt']), labels, onProgress };
      return withTemporaryImport(name, inputFiles, settings, importOptions, (evaluator, _store, result) => {
        const isQuick = result.added.writes + result.added.facts <= MAX_QUICKLY_JUDGED_RECORDS;
        return isQuick ? judge(evaluator, result) : whileJudging(() => judge(evaluator, result));
      });
    }),
  );
}

function printWarnings({ inputs, warnings }: Report): void {
  for (const line of [...formatProblemLines(inputs), ...warnings]) warn(`warning: ${line.trim()}`);
}

export async function runReport(paths: string[], options: ReportOptions): Promise<void> {
  const { format, output, failOn } = options;
  if (options.junitSuite && format !== 'junit') throw new UserError('--junit-suite needs --format junit.');
  const { report, findings, document } = await withReport(paths, options, async (windowReport, others) => ({
    report: options.mask ? await maskReport(windowReport, others) : windowReport.report,
    // The gate covers every cluster in the files.
    findings: [windowReport.report, ...others].flatMap((own) => own.findings),
    document: await renderDocument(windowReport, { ...options, otherReports: others, colour: shouldUseColour(output) }),
  }));
  await print(document, output);
  // The text report includes the warnings, so they are not repeated below it in a terminal.
  const isTextInTerminal = format === 'text' && !output && process.stdout.isTTY;
  if (!isTextInTerminal) printWarnings(report);
  if (options.mask) warn(MASKING_CAVEAT);
  if (!failOn) return;
  if (report.verdict.level === 'no-signal')
    warn('warning: the gate passes only because the data has nothing to judge.');
  if (findings.some((finding) => !finding.known && reachesSeverity(failOn)(finding))) process.exitCode = 1;
}

/** Each side is the URL of a Prow job's run, or else a path or, with `--server`, the name of a cluster. */
export async function runCompare(before: string, after: string, options: CompareOptions): Promise<void> {
  if (before === STDIN_PATH && after === STDIN_PATH) throw new UserError('Only one side can come from standard input.');
  // A mistyped second side is reported before the first is fetched.
  if (isUrl(after)) parseProwUrl(after);
  const names: (ClusterNames | Report)[] = [];
  const loadReport = async (side: string, window?: Span): Promise<Report> => {
    if (options.server && !isUrl(side))
      return (await import('./server-client')).fetchReport(options.server, side, window);
    return withReport([side], { ...options, ...window }, async ({ report, analysis }, others) => {
      if (options.mask) names.push(await collectClusterNames(analysis), ...others);
      return report;
    });
  };
  const sides = [await loadReport(before, options.beforeWindow), await loadReport(after, options.afterWindow)] as const;
  // Both reports are masked together, so that a name gets the same replacement in each.
  const reports = options.mask ? mask(sides, names) : sides;
  const comparison = compareReports(...reports);
  const renderers = {
    json: () => formatJson(comparison),
    markdown: () => renderComparisonMarkdown(comparison),
    text: () => renderComparisonText(comparison, createPainter(shouldUseColour(options.output))),
  };
  await print(renderers[options.format](), options.output);
  for (const report of reports) printWarnings(report);
  if (options.mask) warn(MASKING_CAVEAT);
}
