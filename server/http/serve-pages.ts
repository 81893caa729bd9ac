// What the server adds to the head of a page.
import { ROUTE_SPECS } from '../../shared/api/route-schemas';
import { routeUrl, type UrlParams } from '../../shared/api/routes';
import type { Report } from '../../shared/domain/report';
import { VERDICT_LABELS, formatRange } from '../../shared/format/report-text';
import { xmlElement } from '../export/xml';

const paramsFor = (name: 'overview' | 'fleet', search: URLSearchParams): UrlParams =>
  Object.fromEntries(
    [...Object.keys(ROUTE_SPECS[name].query.shape), 'grant'].map((key) => [key, search.get(key) ?? undefined]),
  );

/** The request that the page's script will make first. */
export function preloadTag(name: 'overview' | 'fleet', cluster: string, search: URLSearchParams): string {
  const href = routeUrl(name, { cluster, ...paramsFor(name, search) });
  return xmlElement('link', { rel: 'preload', as: 'fetch', crossorigin: '', href });
}

/** Open Graph tags, by which a chat shows a link's verdict and picture. `search` is the link's own. */
export function unfurlTags(report: Report, origin: string, search: URLSearchParams): string {
  const finding = report.findings.find(({ id }) => id === search.get('finding'));
  const tags = {
    'og:type': 'website',
    'og:site_name': 'Flapscope',
    'og:title': `${report.cluster.name}: ${finding ? finding.kind : VERDICT_LABELS[report.verdict.level]}`,
    'og:description': `${finding?.summary ?? report.verdict.headline} (${formatRange(report.range)})`,
    'og:image':
      origin +
      routeUrl('embed', { cluster: report.cluster.name, panel: 'summary.png', ...paramsFor('overview', search) }),
  };
  const metas = Object.entries(tags).map(([property, content]) => xmlElement('meta', { property, content }));
  return [...metas, xmlElement('meta', { name: 'twitter:card', content: 'summary_large_image' })].join('');
}
