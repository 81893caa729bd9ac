import { urlOf } from '../../shared/api';
import { LEVEL_NAMES, showRange } from '../../shared/findings';
import type { Report } from '../../shared/report';
import { element } from '../report/xml';

/** Open Graph tags, by which a chat shows a link's verdict and picture. `search` is the link's own. */
export function unfurlTags(report: Report, origin: string, search: URLSearchParams): string {
  const finding = report.findings.find(({ id }) => id === search.get('finding'));
  const kept = Object.fromEntries(['from', 'to', 'last', 'grant'].map((key) => [key, search.get(key) ?? undefined]));
  const tags = {
    'og:type': 'website',
    'og:site_name': 'Flapscope',
    'og:title': `${report.cluster.name}: ${finding ? finding.kind : LEVEL_NAMES[report.verdict.level]}`,
    'og:description': `${finding?.summary ?? report.verdict.headline} (${showRange(report.range)})`,
    'og:image': origin + urlOf('embed', { cluster: report.cluster.name, panel: 'summary.png', ...kept }),
  };
  const metas = Object.entries(tags).map(([property, content]) => element('meta', { property, content }));
  return [...metas, element('meta', { name: 'twitter:card', content: 'summary_large_image' })].join('');
}
