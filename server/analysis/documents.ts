// One window of one cluster as a document, in any format.
import {
  GROUPINGS,
  offlineKey,
  type OfflineData,
  type Params,
  type ReportFormat,
  type RouteName,
} from '../../shared/api';
import { unique } from '../../shared/lists';
import { reportMarkdown } from '../../shared/markdown';
import type { Finding, Report } from '../../shared/report';
import { offlinePage } from '../report/assets';
import { reportJunit } from '../report/junit';
import { mask } from '../report/mask';
import { painter, reportText } from '../report/text';
import { RULES } from '../rules';
import type { Store } from '../store/store';
import { whyNotRun } from './verdict';
import { objectViewOf, operatorViewOf, overviewOf, ratesOf, writeGroupsOf } from './views';
import type { Scene } from './workspace';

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

export const reaches =
  (least: 'critical' | 'warning') =>
  ({ severity }: Finding): boolean =>
    severity === 'critical' || severity === least;

/** Names of managers are not people, also where a finding has no user names and lists them as actors. */
export const masked = <T>(value: T, { findings, writers }: Pick<Report, 'findings' | 'writers'>): T =>
  mask(
    value,
    new Set(findings.flatMap(({ actors }) => actors).filter((actor) => !writers.some(({ user }) => user === actor))),
  );

type Entry = { name: RouteName; params: Params; answer: unknown };

async function offlineEntries(store: Store, scene: Scene): Promise<Entry[]> {
  const { analysis, window, model, report } = scene;
  const entries: Entry[] = [{ name: 'overview', params: {}, answer: { ...overviewOf(scene), live: false } }];
  for (const heartbeats of [false, true]) {
    const params = { heartbeats: heartbeats ? 'true' : undefined };
    entries.push({
      name: 'rates',
      params,
      answer: await ratesOf(store, analysis, window, { heartbeats }, undefined, OFFLINE_POINTS),
    });
    for (const by of GROUPINGS)
      entries.push({
        name: 'writes',
        params: { ...params, by },
        answer: await writeGroupsOf(store, analysis, window, { heartbeats }, by),
      });
  }
  const objects = report.findings
    .filter(({ object }) => !object.startsWith('clusteroperators.'))
    .map(({ object }) => object);
  objects.push(
    ...(await writeGroupsOf(store, analysis, window, {}, 'object')).rows
      .slice(0, OFFLINE_OBJECTS / 2)
      .map(({ key }) => key),
  );
  for (const { name } of model.operators) {
    const answer = await operatorViewOf(store, scene, name);
    entries.push({ name: 'operator', params: { name }, answer });
    objects.push(...answer.related.filter(({ writes }) => writes > 0).map(({ object }) => object));
  }
  for (const key of unique(objects).slice(0, OFFLINE_OBJECTS))
    entries.push({ name: 'object', params: { key }, answer: await objectViewOf(store, scene, key) });
  return entries;
}

export async function documentOf(store: Store, scene: Scene, options: DocumentOptions): Promise<string> {
  const hide = <T>(value: T): T => (options.mask ? masked(value, scene.report) : value);
  if (options.format === 'html') {
    // The report goes first, so that its stand-ins are numbered as in the other formats.
    const { report, entries } = hide({ report: scene.report, entries: await offlineEntries(store, scene) });
    const cluster = report.cluster.name;
    const answers: OfflineData['answers'] = Object.fromEntries(
      entries.map(({ name, params, answer }) => [offlineKey(name, { ...params, cluster }), answer]),
    );
    return offlinePage({ cluster, answers });
  }
  const report = hide(scene.report);
  if (options.format === 'json') return `${JSON.stringify(report, null, 2)}\n`;
  if (options.format === 'markdown') return reportMarkdown(report, { url: options.mask ? undefined : options.url });
  if (options.format === 'text') return reportText(report, painter(options.colour ?? false));
  const checks = RULES.map(({ kind, signal }) => ({ kind, lacks: whyNotRun(signal, report.signals) }));
  return reportJunit(report, checks, reaches(options.failOn ?? 'warning'));
}
