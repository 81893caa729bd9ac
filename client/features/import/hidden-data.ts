// Works out whether a page's revision, window or zoom hides the captures that an import has just added.
import type { BriefOverview } from '../../../shared/api/overview-responses';
import { parseZoom } from '../../../shared/charts/time-axis';
import type { CaptureSummary } from '../../../shared/domain/report';
import { ALL_TIME, enclosingSpan, parseDuration, parseTime, spansOverlap, type Span } from '../../../shared/lib/time';
import type { PageParams } from '../../lib/url-state';

const HIDDEN_BY_REVISION =
  'This page shows the data as it was when its link was made, and leaves out what was added since.';

function findWindow({ from, to, last = '' }: PageParams, overview: BriefOverview): Span {
  const duration = parseDuration(last);
  const startOfLast = duration !== null && overview.window ? overview.window.to - duration : null;
  return { from: parseTime(from) ?? startOfLast ?? ALL_TIME.from, to: parseTime(to) ?? ALL_TIME.to };
}

/** A capture of dated records lies in their span, and any other at the time at which it was taken, if that is known. */
const findSpan = ({ time, timeBasis, covers }: CaptureSummary): Span | null =>
  enclosingSpan((timeBasis === 'records' ? [covers.from, covers.to] : [time]).map(parseTime));

function describeOutside(captures: CaptureSummary[], shown: Span, what: string): string | null {
  const spans = captures.map(findSpan);
  if (!spans.some((span) => span && (span.from < shown.from || span.to > shown.to))) return null;
  const isAllOutside = spans.every((span) => span && !spansOverlap(span, shown));
  return `${isAllOutside ? 'The new data' : 'Part of the new data'} lies outside ${what}.`;
}

/** Returns a sentence that says what hides the captures, or null if nothing does. */
export function describeHiddenData(
  captures: CaptureSummary[],
  overview: BriefOverview,
  params: PageParams,
): string | null {
  const zoom = parseZoom(params.zoom);
  // A capture without a time follows the captures before it, so a window that ends earlier is judged without it.
  const isLeftOut = ({ id }: CaptureSummary): boolean => !overview.report.captures.some((judged) => judged.id === id);
  if (params.revision && overview.changes.hasNewerData) return HIDDEN_BY_REVISION;
  return (
    describeOutside(captures, findWindow(params, overview), "this page's window") ??
    (params.to && captures.some(isLeftOut) ? "This page's window ends before the new data." : null) ??
    (zoom && describeOutside(captures, zoom, 'the time that this page is zoomed to'))
  );
}
