// `report` and `compare`: they read their paths, answer, and store nothing.
import type { ReportFormat } from '../../shared/api';
import { UserError } from '../../shared/errors';
import type { Report } from '../../shared/report';
import type { Span } from '../../shared/time';
import { compare } from '../analysis/compare';
import { documentOf, masked, reaches } from '../analysis/documents';
import { analyseOnce } from '../analysis/once';
import { findSources } from '../analysis/sources';
import type { Workspace } from '../analysis/workspace';
import { comparisonMarkdown, comparisonText } from '../report/comparison';
import { painter, problemLines } from '../report/text';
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
  use: (workspace: Workspace, name: string) => Promise<T>,
): Promise<T> {
  const [settings, sources] = await Promise.all([settingsOf(options), findSources(paths)]);
  const name = clusterNameOf(paths[0]);
  // A worker that waits on standard input cannot be stopped, so there Ctrl-C keeps its usual effect.
  const signal = paths.includes('-') ? undefined : interruption();
  return withProgress((onProgress) =>
    analyseOnce(name, sources, settings, { at: options.at, onProgress, signal }, (workspace) => use(workspace, name)),
  );
}

function warnAbout({ inputs, warnings }: Report): void {
  for (const line of [...problemLines(inputs), ...warnings]) warn(`warning: ${line.trim()}`);
}

export async function report(
  paths: string[],
  options: Common & { format: ReportFormat; failOn?: 'critical' | 'warning'; from?: number; to?: number },
): Promise<void> {
  const { format, output, failOn } = options;
  const [judged, document] = await onPaths(paths, options, async (workspace, name) => {
    const scene = await workspace.scene(name, options);
    return [
      scene.report,
      await documentOf(workspace.store, scene, { ...options, colour: wantsColour(output) }),
    ] as const;
  });
  await print(document, output);
  // On a screen, the text report has just said the same.
  if (format !== 'text' || output || !process.stdout.isTTY) warnAbout(options.mask ? masked(judged, judged) : judged);
  if (failOn && judged.verdict.level === 'no-signal')
    warn('warning: the gate passes only because the data has nothing to judge.');
  if (failOn && judged.findings.some((finding) => !finding.known && reaches(failOn)(finding))) process.exitCode = 1;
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
      : onPaths([side], options, async (workspace, name) => (await workspace.scene(name, window)).report);
  const sides = [await sideOf(before, options.beforeWindow), await sideOf(after, options.afterWindow)] as const;
  const [first, second] = options.mask
    ? masked(sides, {
        findings: sides.flatMap(({ findings }) => findings),
        writers: sides.flatMap(({ writers }) => writers),
      })
    : sides;
  const comparison = compare(first, second);
  const formats = {
    json: () => `${JSON.stringify(comparison, null, 2)}\n`,
    markdown: () => comparisonMarkdown(comparison),
    text: () => comparisonText(comparison, painter(wantsColour(options.output))),
  };
  await print(formats[options.format](), options.output);
  for (const side of [first, second]) warnAbout(side);
}
