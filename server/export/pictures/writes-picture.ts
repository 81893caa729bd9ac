// Draws the writes panel. Hourly counts have a section of their own, because they must never be added to other writes.
import { compact } from 'es-toolkit';
import type { CountedWrites } from '../../../shared/api/counted-responses';
import { GROUPINGS, type WriteFilter } from '../../../shared/api/routes';
import type { Rates } from '../../../shared/api/write-responses';
import { chooseBarDuration } from '../../../shared/charts/rate-bars';
import { buildManagerRows, buildUserRows } from '../../../shared/charts/rate-rows';
import { COUNTED_WRITES_CAVEAT, explainNoCounts } from '../../../shared/format/counted-text';
import { formatCount, formatDuration } from '../../../shared/format/values';
import { INFERRED_WRITES_CAVEAT, explainNoWrites } from '../../../shared/format/write-text';
import { clipSpans, type Span } from '../../../shared/lib/time';
import type { WindowReport } from '../../evaluate/evaluator';
import { queryCountedWrites } from '../../queries/counted-writes';
import { queryWriteRates } from '../../queries/write-rates';
import type { LaneScene } from './lane-picture';
import { drawFigureHeadings, drawRateRows, listRateKeys, type RateSource } from './rate-picture';
import type { SvgCanvas } from './svg-canvas';
import { PLOT, buildGapKey, drawAxis, drawLegend, drawNotice, drawSectionHeading } from './timeline-frame';

const TITLE = 'Write rates';
const OWN_SCALE = 'each row has its own scale';

type Scene = LaneScene & { axis: Span };

function drawSource(canvas: SvgCanvas, source: RateSource, bars: string, hiddenHeartbeats: number): void {
  const hidden = hiddenHeartbeats > 0 && `${formatCount(hiddenHeartbeats, 'heartbeat')} hidden`;
  const headingY = drawSectionHeading(canvas, TITLE, compact([bars, OWN_SCALE, hidden]).join(' · '));
  drawFigureHeadings(canvas, source, headingY);
  drawRateRows(canvas, source);
}

function buildManagerSource({ overview: { report, coverage }, axis }: Scene, rates: Rates) {
  return {
    ...buildManagerRows(rates, report, axis),
    writer: 'manager',
    isLowerBound: rates.lowerBound,
    axis,
    covered: rates.lowerBound ? coverage.watch : coverage.writes,
    barDuration: chooseBarDuration(rates.bucket, axis, PLOT.width),
  } as const;
}

function drawCountedWrites({ canvas, axis }: Scene, counted: CountedWrites): void {
  const table = buildUserRows(counted, axis);
  if (table.rows.length === 0) return drawNotice(canvas, explainNoCounts(counted));
  const source = { ...table, writer: 'user', isLowerBound: true, axis, covered: counted.hours } as const;
  drawSource(canvas, source, 'from hourly counts, by user', counted.hiddenHeartbeats);
  drawNotice(canvas, COUNTED_WRITES_CAVEAT);
}

function explainNoRows({ overview, axis }: Scene, rates: Rates, filter: WriteFilter): string {
  const isFiltered = GROUPINGS.some((name) => filter[name]);
  const isLogged = clipSpans(overview.coverage.writes, axis).length > 0;
  const hasReason = isLogged || isFiltered || rates.hiddenHeartbeats > 0;
  return hasReason ? explainNoWrites(rates, isFiltered) : 'No audit log covers the time that is shown.';
}

/** The axis is clipped to the window, because a share link must not show writes outside it. */
async function queryVisibleRates({ analysis, window }: WindowReport, axis: Span, filter: WriteFilter) {
  const [span] = clipSpans([axis], window);
  return span && queryWriteRates(analysis, span, filter);
}

/** The rates of the managers that have a part in the scene's incident, if there are any. */
export async function queryIncidentWriters(
  scene: LaneScene,
  windowReport: WindowReport,
  filter: WriteFilter,
): Promise<RateSource | undefined> {
  const { axis, incident, overview } = scene;
  const findings = overview.report.findings.filter(
    ({ id, needs }) => needs.signal === 'writes' && incident?.findings.includes(id),
  );
  const rates = axis && findings.length > 0 && (await queryVisibleRates(windowReport, axis, filter));
  if (!rates) return undefined;
  const source = buildManagerSource({ ...scene, axis }, rates);
  const rows = source.rows.filter(({ roles }) =>
    roles.some(({ finding }) => findings.some(({ id }) => id === finding.id)),
  );
  return { ...source, rows };
}

export async function drawWrites(laneScene: LaneScene, windowReport: WindowReport, filter: WriteFilter): Promise<void> {
  const { canvas, axis } = laneScene;
  const rates = axis && (await queryVisibleRates(windowReport, axis, filter));
  if (!rates) return canvas.drawParagraph('No write was seen in this window.');
  const scene = { ...laneScene, axis };
  const counted = queryCountedWrites(windowReport.analysis.model, windowReport.window, filter, axis);
  const managers = buildManagerSource(scene, rates);
  const [hasManagers, hasCounts] = [managers.rows.length > 0, counted.hours.length > 0];
  if (!hasManagers && !hasCounts) return canvas.drawParagraph(explainNoRows(scene, rates, filter));
  drawAxis(canvas, axis, 'UTC');
  if (hasManagers)
    drawSource(canvas, managers, `writes per ${formatDuration(managers.barDuration)}`, rates.hiddenHeartbeats);
  if (hasManagers && rates.lowerBound) drawNotice(canvas, INFERRED_WRITES_CAVEAT);
  if (hasCounts) drawCountedWrites(scene, counted);
  drawLegend(canvas, [...listRateKeys(canvas, managers.rows), buildGapKey(canvas)]);
}
