// Turns a lane into SVG paths and positioned labels. Every length is in pixels, from the lane's top left corner.
import { maxBy, sortBy, uniq } from 'es-toolkit';
import { formatCount, formatDuration, formatList } from '../format/values';
import { groupBy } from '../lib/lists';
import { findGaps, spanContains, spansOverlap, type Span } from '../lib/time';
import type { Bar, Lane, UndatedStatus } from './chart-rows';
import { rankTone, type Tone } from './palette';
import { estimateTextWidth, fitText } from './text-width';
import { createTimeScale } from './time-axis';

/** A short outage must stay visible at any zoom. */
export const MIN_BAR_WIDTH = 6;
/** A lane that never has a bar needs room only for its name. */
const HEIGHTS = { withBars: 18, plain: 13 };
const BAR = { inset: 1.5, radius: 2, pointedEnd: 6, minRoundedWidth: 24 };
const TICK_HEIGHT = 9;
const LABEL = { padding: 6, gap: 4, minCharacters: 9, maxNames: 2, letterWidth: 6.6 };
/** A status without a time may cover this much of a lane that also has dated ones. */
const MAX_UNDATED_PROPORTION = 0.4;

const NOT_SHOWN: UndatedStatus = { label: 'Not in the data', state: '', heading: '' };

/** `x` is its left edge. It is written in the colour of its tone: on a bar if `isOnBar`, and else on the background. */
export interface PlacedLabel {
  x: number;
  text: string;
  tone?: Tone;
  isOnBar: boolean;
}

export interface LaneLayout {
  height: number;
  /** The line of the time that was seen, the line of the rest, and the ticks. They are stroked, not filled. */
  lines: { seen: string; unseen: string; ticks: string };
  /** In the order in which to draw them, so the worst is last. On an axis, those without a time get a dashed edge. */
  shapes: { tone: Tone; path: string; isUndated?: true }[];
  labels: PlacedLabel[];
}

/** Bars of one tone that overlap on the screen. `from` and `to` are pixels. */
type Block = Span & { tone: Tone; bars: [Bar, ...Bar[]]; isPointed: boolean };

export const findLaneHeight = ({ bars, undated }: Lane): number =>
  bars.length > 0 || undated.some(({ tone }) => tone) ? HEIGHTS.withBars : HEIGHTS.plain;

/** Joins overlapping bars, so that the size of a drawing is bounded by its width and not by the data. Worst tone first. */
function buildBlocks(bars: readonly Bar[], axis: Span, width: number): Block[] {
  const toX = createTimeScale(axis, width);
  // A bar that only touches the axis belongs to the time before or after it.
  const isVisible = (bar: Bar): boolean => spansOverlap(bar, axis) && (bar.to > axis.from || bar.from === bar.to);
  const byTone = sortBy([...groupBy(bars.filter(isVisible), ({ tone }) => tone)], [([tone]) => rankTone(tone)]);
  return byTone.flatMap(([tone, own]) => {
    const blocks: Block[] = [];
    for (const bar of own.toSorted((a, b) => a.from - b.from)) {
      const from = Math.min(toX(bar.from), width - MIN_BAR_WIDTH);
      const to = Math.max(toX(bar.to), from + MIN_BAR_WIDTH);
      const last = blocks.at(-1);
      if (last && from < last.to) {
        last.to = Math.max(last.to, to);
        last.bars.push(bar);
      } else
        blocks.push({ tone, from, to, bars: [bar], isPointed: Boolean(bar.startUnknown) && from >= BAR.pointedEnd });
    }
    return blocks;
  });
}

const round = (pixels: number): number => Math.round(pixels * 10) / 10;

/** A bar. One whose start is unknown points back in time. A lane can have dozens of narrow ones, and arcs are slow to paint. */
function drawBlock({ from, to, isPointed }: Span & { isPointed?: boolean }, laneHeight: number): string {
  const { inset, radius, pointedEnd } = BAR;
  const [left, right, height] = [round(from + 0.5), round(to - 0.5), laneHeight - 2 * inset];
  if (to - from < BAR.minRoundedWidth && !isPointed) return `M${left} ${inset}H${right}v${height}H${left}z`;
  const corner = (x: number, y: number): string => `a${radius} ${radius} 0 0 1 ${x * radius} ${y * radius}`;
  const rightEnd = `H${round(right - radius)}${corner(1, 1)}v${height - 2 * radius}${corner(-1, 1)}`;
  if (isPointed) return `M${left} ${inset}${rightEnd}H${left}l${-pointedEnd} ${-height / 2}z`;
  return `M${round(left + radius)} ${inset}${rightEnd}H${round(left + radius)}${corner(-1, -1)}v${2 * radius - height}${corner(1, -1)}z`;
}

const nameBlock = ({ bars }: Block): string => formatList(uniq(bars.map(({ label }) => label)), LABEL.maxNames);

/** What stands beside a block that is too narrow for its name: how long it lasted or how often it came. */
function summariseBlock(block: Block): string[] {
  const [first, ...others] = block.bars;
  const name = nameBlock(block);
  if (!first.hasDuration || first.startUnknown || others.some(({ label }) => label !== first.label)) return [name];
  const length = others.length > 0 ? formatCount(block.bars.length, 'time') : formatDuration(first.to - first.from);
  return first.to === first.from && others.length === 0 ? [name] : [`${length} · ${name}`, length];
}

/** Writes on each block what fits there. The others get a label beside them, where that covers nothing. */
function placeLabels(blocks: Block[], reserved: Span[], width: number, letterWidth: number): PlacedLabel[] {
  const { padding, gap, minCharacters } = LABEL;
  const taken = [
    ...reserved,
    ...blocks.map(({ from, to, isPointed }) => ({ from: from - (isPointed ? BAR.pointedEnd : 0), to })),
  ];
  const findRoom = ({ from, to }: Span): number => to - from - 2 * padding;
  const isFree = (place: Span): boolean =>
    place.from >= 0 && place.to <= width && !taken.some((other) => spansOverlap(other, place));
  function placeOn(block: Block, index: number): PlacedLabel | undefined {
    if (findRoom(block) < letterWidth) return undefined;
    // Worse blocks come first, and are drawn over this one.
    const part = maxBy(findGaps([...reserved, ...blocks.slice(0, index)], block), findRoom);
    const name = nameBlock(block);
    const text = part ? fitText(name, findRoom(part), letterWidth) : '';
    if (!part || (text !== name && text.length < minCharacters)) return undefined;
    return { x: part.from + padding, text, tone: block.tone, isOnBar: true };
  }
  function placeBeside(block: Block, index: number): PlacedLabel | undefined {
    const { from, to } = taken[reserved.length + index] ?? block;
    const canFit = (x: number): boolean => isFree({ from: x, to: x });
    if (!canFit(to + gap) && !canFit(from - gap)) return undefined;
    // Beside a worse block that covers this one, the label would be read as that block's.
    if (blocks.slice(0, index).some((worse) => spansOverlap(worse, block) && worse.to > block.to - MIN_BAR_WIDTH))
      return undefined;
    const texts = summariseBlock(block);
    // A label to the left of a block could be taken for that of the block before it, unless this one is at the end.
    const isAtEnd = to + gap + estimateTextWidth(texts.at(-1) ?? '', letterWidth) > width;
    for (const text of texts) {
      const length = estimateTextWidth(text, letterWidth);
      const x = isAtEnd ? from - gap - length : to + gap;
      const place = { from: x, to: x + length };
      if (!isFree(place)) continue;
      taken.push(place);
      return { x: place.from, text, tone: block.tone, isOnBar: false };
    }
    return undefined;
  }
  return blocks.flatMap((block, index) => placeOn(block, index) ?? placeBeside(block, index) ?? []);
}

/** Statuses without a time stand at the end of a lane that has dated ones, and otherwise at its start. */
function placeUndated(statuses: UndatedStatus[], isBesideDated: boolean, width: number, letterWidth: number) {
  const room = isBesideDated ? width * MAX_UNDATED_PROPORTION : width;
  const [worst] = statuses;
  if (!worst) return undefined;
  const names = formatList(
    statuses.map(({ label }) => label),
    LABEL.maxNames,
  );
  const padding = worst.tone ? LABEL.padding : 0;
  const text = fitText(isBesideDated ? `No time: ${names}` : names, room - 2 * padding, letterWidth);
  const length = estimateTextWidth(text, letterWidth) + 2 * padding;
  const from = isBesideDated ? width - length : 0;
  const label: PlacedLabel = { x: from + padding, text, tone: worst.tone, isOnBar: Boolean(worst.tone) };
  return { from, to: from + length, label };
}

/** The line leaves out the places of labels that stand on the background. */
function drawLines(lane: Lane, axis: Span, width: number, labelPlaces: Span[]): LaneLayout['lines'] {
  const toX = createTimeScale(axis, width);
  const y = Math.floor(findLaneHeight(lane) / 2) + 0.5;
  // What was seen for only a moment must be visible too.
  const seen = (lane.seen ?? [])
    .filter((span) => spansOverlap(span, axis))
    .map(({ from, to }) => {
      const left = Math.min(toX(from), width - MIN_BAR_WIDTH);
      return { from: left, to: Math.max(toX(to), left + MIN_BAR_WIDTH) };
    });
  const whole = { from: 0, to: width };
  const unseen = findGaps(seen, whole);
  const drawExcept = (spans: Span[]): string =>
    lane.seen
      ? findGaps([...spans, ...labelPlaces], whole)
          .map(({ from, to }) => `M${round(from)} ${y}H${round(to)}`)
          .join('')
      : '';
  const ticks = uniq((lane.ticks ?? []).filter((at) => spanContains(axis, at)).map((at) => Math.round(toX(at)))).filter(
    (x) => !labelPlaces.some((place) => spanContains(place, x)),
  );
  return {
    seen: drawExcept(unseen),
    unseen: drawExcept(seen),
    ticks: ticks.map((x) => `M${x - 0.5} ${y - TICK_HEIGHT / 2}v${TICK_HEIGHT}`).join(''),
  };
}

/** `letterWidth` is that of an ordinary small letter in the font of the labels. */
export function layOutLane(lane: Lane, axis: Span | null, width: number, letterWidth = LABEL.letterWidth): LaneLayout {
  const height = findLaneHeight(lane);
  const hasDated = axis !== null && (lane.bars.length > 0 || Boolean(lane.seen?.length));
  const undated = placeUndated(
    axis || lane.undated.length > 0 ? lane.undated : [NOT_SHOWN],
    hasDated,
    width,
    letterWidth,
  );
  const blocks = axis ? buildBlocks(lane.bars, axis, width) : [];
  const labels = [
    ...placeLabels(blocks, undated ? [undated] : [], width, letterWidth),
    ...(undated ? [undated.label] : []),
  ];
  const labelPlaces = labels
    .filter(({ isOnBar }) => !isOnBar)
    .map(({ x, text }) => ({ from: x - LABEL.gap, to: x + estimateTextWidth(text, letterWidth) + LABEL.gap }));
  const shapes: LaneLayout['shapes'] = [...groupBy(blocks, ({ tone }) => tone)]
    .map(([tone, own]) => ({ tone, path: own.map((block) => drawBlock(block, height)).join('') }))
    .toReversed();
  if (undated?.label.tone)
    shapes.push({ tone: undated.label.tone, path: drawBlock(undated, height), isUndated: axis ? true : undefined });
  const hasLine = axis !== null && (hasDated || !undated);
  return {
    height,
    lines: hasLine ? drawLines(lane, axis, width, labelPlaces) : { seen: '', unseen: '', ticks: '' },
    shapes,
    labels,
  };
}
