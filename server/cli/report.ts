// `report` and `compare`: they read their paths, answer, and store nothing.
import type { ReportFormat } from '../../shared/api/routes';
import type { Report } from '../../shared/domain/report';
import { UserError } from '../../shared/lib/errors';
import type { Span } from '../../shared/lib/spans';
import type { Evaluator } from '../evaluate/evaluator';
import { renderComparisonMarkdown, renderComparisonText } from '../export/comparison-report';
import { maskWithReport, reachesSeverity, renderDocument } from '../export/render-document';
import { createPainter } from '../export/terminal-text';
import { formatProblemLines } from '../export/text-report';
import { findInputFiles } from '../ingest/input-files';
import { withTemporaryImport } from '../ingest/temporary-import';
import { compareReports } from '../queries/compare';
import { clusterNameOf, settingsOf, type SettingsOptions } from './options';
import { interruption, print, wantsColour, warn, withProgress } from './terminal';

interface Common extends SettingsOptions {
  output?: string;
  at?: number;
  mask?: boolean;
}

async function onPaths<T>(
  paths: string[],
  options: Common,
  use: (workspace: Evaluator, name: string) => Promise<T>,
): Promise<T> {
  const [settings, sources] = await Promise.all([settingsOf(options), findInputFiles(paths)]);
  const name = clusterNameOf(paths[0]);
  // A worker that waits on standard input cannot be stopped, so there Ctrl-C keeps its usual effect.
  const signal = paths.includes('-') ? undefined : interruption();
  return withProgress((onProgress) =>
    withTemporaryImport(name, sources, settings, { at: options.at, onProgress, signal }, (workspace) =>
      use(workspace, name),
    ),
  );
}

function warnAbout({ inputs, warnings }: Report): void {
  for (const line of [...formatProblemLines(inputs), ...warnings]) warn(`warning: ${line.trim()}`);
}

export async function report(
  paths: string[],
  options: Common & { format: ReportFormat; failOn?: 'critical' | 'warning'; from?: number; to?: number },
): Promise<void> {
  const { format, output, failOn } = options;
  const [judged, document] = await onPaths(paths, options, async (workspace, name) => {
    const scene = await workspace.evaluate(name, options);
    return [
      scene.report,
      await renderDocument(workspace.store, scene, { ...options, colour: wantsColour(output) }),
    ] as const;
  });
  await print(document, output);
  // On a screen, the text report has just said the same.
  if (format !== 'text' || output || !process.stdout.isTTY)
    warnAbout(options.mask ? maskWithReport(judged, judged) : judged);
  if (failOn && judged.verdict.level === 'no-signal')
    warn('warning: the gate passes only because the data has nothing to judge.');
  if (failOn && judged.findings.some((finding) => !finding.known && reachesSeverity(failOn)(finding)))
    process.exitCode = 1;
}

export async function compareSides(
  before: string,
  after: string,
  options: Common & { format: 'text' | 'json' | 'markdown'; beforeWindow?: Span; afterWindow?: Span; server?: string },
): Promise<void> {
  if (before === '-' && after === '-') throw new UserError('Only one side can come from standard input.');
  const sideOf = async (side: string, window: Span | undefined): Promise<Report> =>
    options.server
      ? (await import('./remote')).fetchReport(options.server, side, window)
      : onPaths([side], options, async (workspace, name) => (await workspace.evaluate(name, window)).report);
  const sides = [await sideOf(before, options.beforeWindow), await sideOf(after, options.afterWindow)] as const;
  const [first, second] = options.mask
    ? maskWithReport(sides, {
        findings: sides.flatMap(({ findings }) => findings),
        writers: sides.flatMap(({ writers }) => writers),
      })
    : sides;
  const comparison = compareReports(first, second);
  const formats = {
    json: () => `${JSON.stringify(comparison, null, 2)}\n`,
    markdown: () => renderComparisonMarkdown(comparison),
    text: () => renderComparisonText(comparison, createPainter(wantsColour(options.output))),
  };
  await print(formats[options.format](), options.output);
  for (const side of [first, second]) warnAbout(side);
}
