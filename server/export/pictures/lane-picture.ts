// Draws the rows of lanes that the pages draw too. Every length is in pixels.
import { compact, sumBy } from 'es-toolkit';
import type { Overview } from '../../../shared/api/overview-responses';
import { foldRows, type ChartRow, type Lane } from '../../../shared/charts/chart-rows';
import { findLaneHeight, layOutLane } from '../../../shared/charts/lane-layout';
import { TONE_TEXTS } from '../../../shared/charts/palette';
import { describeRow } from '../../../shared/charts/row-state';
import type { Incident } from '../../../shared/domain/report';
import { findNoun } from '../../../shared/format/incident-text';
import { formatTimeNear } from '../../../shared/format/times';
import { formatCount } from '../../../shared/format/values';
import type { Span } from '../../../shared/lib/time';
import { findLevelColour } from './level-marks';
import type { SvgCanvas } from './svg-canvas';
import { FONT_SIZES, findLetterWidth, wrapText } from './text-layout';
import {
  COLUMN_GAP,
  PLOT,
  SIDE_WIDTH,
  buildGapKey,
  drawRowFrame,
  listStrokes,
  measureRow,
  type LegendKey,
  type RowFrame,
} from './timeline-frame';

const LABEL_FONT = { size: FONT_SIZES.tiny, bold: true };
const LANE_NAMES_WIDTH = 76;
const STATE_FONT = { size: FONT_SIZES.small, bold: true };
const MAX_STATE_LINES = 2;

/** What all rows of a picture share. The rows of the incident's members are marked. */
export type LaneScene = {
  canvas: SvgCanvas;
  overview: Overview;
  axis: Span | null;
  incident?: Incident;
  operatorFilter?: string;
};

/** The heading of the rows' states, which says as of when they are. */
export const formatStateHeading = (axis: Span | null): string =>
  axis ? `At ${formatTimeNear(axis.to, axis.to, 'utc')}` : 'Latest';

export const isRowOfIncident = (row: ChartRow, incident: Incident | undefined): boolean =>
  (row.folded ?? [row]).every(({ object }) => incident?.members.some((member) => member.object === object));

/** A row of one lane has room for one note. That the object was not seen lately matters more than how long or how often. */
function listStateLines({ canvas, overview, axis }: LaneScene, row: ChartRow): RowFrame['side'] {
  const state = describeRow(row, axis, overview.window?.to ?? 0);
  if (!state) return [];
  const { text, tone, details, lastSeen } = state;
  const seenNote = axis && lastSeen !== undefined && `last seen ${formatTimeNear(lastSeen, axis.to, 'utc')}`;
  const notes = compact([seenNote, ...details]).slice(0, row.lanes.length);
  const fill = canvas.colours[TONE_TEXTS[tone]];
  return [
    ...wrapText(text, SIDE_WIDTH, STATE_FONT, MAX_STATE_LINES).map((line) => ({ ...STATE_FONT, fill, text: line })),
    ...notes.map((note) => ({ text: note, size: FONT_SIZES.tiny, fill: canvas.colours.dim })),
  ];
}

function buildFrame(scene: LaneScene, row: ChartRow): RowFrame {
  const { canvas, incident } = scene;
  const { name, detail, severity, lanes } = row;
  return {
    name,
    detail,
    severity,
    markColour: incident && isRowOfIncident(row, incident) ? findLevelColour(canvas, incident.severity) : undefined,
    laneNamesWidth: lanes.some((lane) => lane.name) ? LANE_NAMES_WIDTH : 0,
    plotHeight: sumBy(lanes, findLaneHeight),
    side: listStateLines(scene, row),
  };
}

function drawLane({ canvas, axis }: LaneScene, lane: Lane, top: number): void {
  const { colours, tones } = canvas;
  const { height, lines, shapes, labels } = layOutLane(lane, axis, PLOT.width, findLetterWidth(LABEL_FONT));
  const middle = top + height / 2;
  const isNotable = shapes.length > 0;
  const nameStyle = { size: FONT_SIZES.tiny, bold: isNotable, fill: isNotable ? colours.text : colours.dim };
  canvas.drawText(PLOT.left - COLUMN_GAP, middle, lane.name ?? '', { ...nameStyle, anchor: 'end' });
  const strokes = listStrokes(canvas);
  canvas.drawPath(PLOT.left, top, lines.unseen, strokes.unseen);
  canvas.drawPath(PLOT.left, top, lines.seen, strokes.seen);
  canvas.drawPath(PLOT.left, top, lines.ticks, strokes.plain);
  for (const { tone, path, isUndated } of shapes) {
    const edge = isUndated ? { stroke: colours.text, 'stroke-dasharray': '3 2' } : { stroke: tones[tone].edge };
    canvas.drawPath(PLOT.left, top, path, { fill: tones[tone].fill, ...edge });
  }
  for (const { x, text, tone = 'neutral', isOnBar } of labels) {
    const fill = isOnBar ? tones[tone].label : colours[TONE_TEXTS[tone]];
    canvas.drawText(PLOT.left + x, middle, text, { ...LABEL_FONT, fill });
  }
}

export const measureLaneRows = (scene: LaneScene, rows: ChartRow[]): number =>
  sumBy(rows, (row) => measureRow(scene.canvas, buildFrame(scene, row)));

export function drawLaneRow(scene: LaneScene, row: ChartRow): void {
  let top = drawRowFrame(scene.canvas, scene.axis, buildFrame(scene, row));
  for (const lane of row.lanes) {
    drawLane(scene, lane, top);
    top += findLaneHeight(lane);
  }
}

/** Keeps the first rows, and adds one that stands for all the others and counts them. */
export function foldRowsAfter(rows: ChartRow[], count: number): ChartRow[] {
  if (rows.length <= count + 1) return rows;
  const others = rows.slice(count).flatMap((row) => row.folded ?? row);
  const [noun, ...otherNouns] = new Set(others.map(({ object }) => object && findNoun(object)));
  const name = formatCount(others.length, `more ${(otherNouns.length === 0 && noun) || 'object'}`);
  return [...rows.slice(0, count), foldRows('more', name, others)];
}

/** Explains the marks of these rows that have no label of their own. */
export function listLaneKeys({ canvas, axis }: LaneScene, rows: ChartRow[]): LegendKey[] {
  const lanes = rows.flatMap((row) => row.lanes);
  const { seen, plain } = listStrokes(canvas);
  const hasPointedBar = lanes.some(({ bars }) => bars.some(({ startUnknown }) => startUnknown));
  const hasUndated = lanes.some(({ undated }) => undated.some(({ tone }) => tone));
  const dashed = { stroke: canvas.colours.text, 'stroke-dasharray': '3 2' };
  const keys = [
    axis && hasUndated && { label: 'Latest status, without a time', path: 'M.5 .5h15v10H.5z', paint: dashed },
    axis && hasPointedBar && { label: 'Began earlier', path: 'M15.5 .5H8l-6 5l6 5h7.5', paint: plain },
    axis &&
      lanes.some(({ ticks }) => ticks?.length) && { label: 'A condition changed', path: 'M12.5 1v9', paint: plain },
    axis && { label: 'Fine', path: 'M0 5.5h16', paint: seen },
    axis && buildGapKey(canvas),
  ];
  return compact(keys);
}
