// One window of one cluster as a document, in any format.
import { uniq } from 'es-toolkit';
import {
  GROUPINGS,
  offlineKey,
  type OfflineData,
  type ReportFormat,
  type RouteName,
  type UrlParams,
} from '../../shared/api/routes';
import type { Finding, Report } from '../../shared/domain/report';
import { renderMarkdownReport } from '../../shared/format/markdown';
import type { WindowReport } from '../evaluate/evaluator';
import { explainMissingSignal } from '../evaluate/signals';
import { queryObjectView } from '../queries/object-view';
import { queryOperatorView } from '../queries/operator-view';
import { buildOverview } from '../queries/overview';
import { queryWriteGroups, queryWriteRates } from '../queries/write-rates';
import { RULES } from '../rules/registry';
import type { Store } from '../store/store';
import { renderOfflinePage } from './client-assets';
import { renderJunitReport } from './junit-report';
import { mask } from './mask';
import { createPainter } from './terminal-text';
import { renderTextReport } from './text-report';

export interface DocumentOptions {
  format: ReportFormat;
  mask?: boolean;
  colour?: boolean;
  failOn?: 'critical' | 'warning';
  url?: string;
}

/** An exported file cannot ask for more detail when zoomed, so it brings more. */
const OFFLINE_POINTS = 900;
const OFFLINE_OBJECTS = 80;

export const reachesSeverity =
  (least: 'critical' | 'warning') =>
  ({ severity }: Finding): boolean =>
    severity === 'critical' || severity === least;

/** Names of managers are not people, also where a finding has no user names and lists them as actors. */
export const maskWithReport = <T>(value: T, { findings, writers }: Pick<Report, 'findings' | 'writers'>): T =>
  mask(
    value,
    new Set(findings.flatMap(({ actors }) => actors).filter((actor) => !writers.some(({ user }) => user === actor))),
  );

type Entry = { name: RouteName; params: UrlParams; answer: unknown };

async function offlineEntries(store: Store, scene: WindowReport): Promise<Entry[]> {
  const { analysis, window, model, report } = scene;
  const entries: Entry[] = [{ name: 'overview', params: {}, answer: { ...buildOverview(scene), live: false } }];
  for (const heartbeats of [false, true]) {
    const params = { heartbeats: heartbeats ? 'true' : undefined };
    entries.push({
      name: 'rates',
      params,
      answer: await queryWriteRates(store, analysis, window, { heartbeats }, undefined, OFFLINE_POINTS),
    });
    for (const by of GROUPINGS)
      entries.push({
        name: 'writes',
        params: { ...params, by },
        answer: await queryWriteGroups(store, analysis, window, { heartbeats }, by),
      });
  }
  const objects = report.findings
    .filter(({ object }) => !object.startsWith('clusteroperators.'))
    .map(({ object }) => object);
  objects.push(
    ...(await queryWriteGroups(store, analysis, window, {}, 'object')).rows
      .slice(0, OFFLINE_OBJECTS / 2)
      .map(({ key }) => key),
  );
  for (const { name } of model.operators) {
    const answer = await queryOperatorView(store, scene, name);
    entries.push({ name: 'operator', params: { name }, answer });
    objects.push(...answer.related.filter(({ writes }) => writes > 0).map(({ object }) => object));
  }
  for (const key of uniq(objects).slice(0, OFFLINE_OBJECTS))
    entries.push({ name: 'object', params: { key }, answer: await queryObjectView(store, scene, key) });
  return entries;
}

export async function renderDocument(store: Store, scene: WindowReport, options: DocumentOptions): Promise<string> {
  const hide = <T>(value: T): T => (options.mask ? maskWithReport(value, scene.report) : value);
  if (options.format === 'html') {
    // The report goes first, so that its stand-ins are numbered as in the other formats.
    const { report, entries } = hide({ report: scene.report, entries: await offlineEntries(store, scene) });
    const cluster = report.cluster.name;
    const answers: OfflineData['responses'] = Object.fromEntries(
      entries.map(({ name, params, answer }) => [offlineKey(name, { ...params, cluster }), answer]),
    );
    return renderOfflinePage({ cluster, responses: answers });
  }
  const report = hide(scene.report);
  if (options.format === 'json') return `${JSON.stringify(report, null, 2)}\n`;
  if (options.format === 'markdown')
    return renderMarkdownReport(report, { url: options.mask ? undefined : options.url });
  if (options.format === 'text') return renderTextReport(report, createPainter(options.colour ?? false));
  const checks = RULES.map(({ kind, signal }) => ({ kind, lacks: explainMissingSignal(signal, report.signals) }));
  return renderJunitReport(report, checks, reachesSeverity(options.failOn ?? 'warning'));
}
