// What the server adds to the head of a page.
import { ROUTES, urlOf, type Params } from '../../shared/api';
import { LEVEL_NAMES, showRange } from '../../shared/findings';
import type { Report } from '../../shared/report';
import { element } from '../report/xml';

const paramsFor = (name: 'overview' | 'fleet', search: URLSearchParams): Params =>
  Object.fromEntries(
    [...Object.keys(ROUTES[name].query.shape), 'grant'].map((key) => [key, search.get(key) ?? undefined]),
  );

/** The request that the page's script will make first. */
export function preloadTag(name: 'overview' | 'fleet', cluster: string, search: URLSearchParams): string {
  const href = urlOf(name, { cluster, ...paramsFor(name, search) });
  return element('link', { rel: 'preload', as: 'fetch', crossorigin: '', href });
}

/** Open Graph tags, by which a chat shows a link's verdict and picture. `search` is the link's own. */
export function unfurlTags(report: Report, origin: string, search: URLSearchParams): string {
  const finding = report.findings.find(({ id }) => id === search.get('finding'));
  const tags = {
    'og:type': 'website',
    'og:site_name': 'Flapscope',
    'og:title': `${report.cluster.name}: ${finding ? finding.kind : LEVEL_NAMES[report.verdict.level]}`,
    'og:description': `${finding?.summary ?? report.verdict.headline} (${showRange(report.range)})`,
    'og:image':
      origin + urlOf('embed', { cluster: report.cluster.name, panel: 'summary.png', ...paramsFor('overview', search) }),
  };
  const metas = Object.entries(tags).map(([property, content]) => element('meta', { property, content }));
  return [...metas, element('meta', { name: 'twitter:card', content: 'summary_large_image' })].join('');
}
