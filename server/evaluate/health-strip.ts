// Reduces a cluster's timelines to a few letters, which are stored in its summary and drawn in the list of clusters.
import { compact, range } from 'es-toolkit';
import type { HealthStrip } from '../../shared/api/home-responses';
import { SLOT_COUNT, SLOT_LETTERS } from '../../shared/domain/cluster-health';
import { CORE_CONDITIONS, conditionIntervals, type ClusterModel } from '../../shared/domain/model';
import type { Finding } from '../../shared/domain/report';
import { parseRange } from '../../shared/domain/report-helpers';
import {
  MINUTE,
  clipSpans,
  enclosingSpan,
  findGaps,
  mergeSpans,
  totalDuration,
  type Span,
} from '../../shared/lib/time';
import { listOccurrences, toInstant, toSpans } from './finding-occurrences';
import { chooseFocus } from './window/chart-focus';
import type { Judgement } from './window/judgement';

/** Sources begin and end moments apart. A gap of this part of a slot would be narrower than a pixel. */
const TOLERATED_GAP = 0.1;
/** Data of a single moment is drawn at the end of a strip of this length. */
const SHORTEST_STRIP = MINUTE;

/** The indexes of the first and the last of some adjacent slots. */
export type SlotRange = [first: number, last: number];

/** A span that ends where a slot begins is not in that slot. */
function locateSlots(spans: readonly Span[], strip: Span): SlotRange[] {
  const toPosition = (at: number): number => ((at - strip.from) * SLOT_COUNT) / (strip.to - strip.from);
  const slots = clipSpans(spans, strip).map(({ from, to }) => {
    const first = Math.min(Math.floor(toPosition(from)), SLOT_COUNT - 1);
    return { from: first, to: Math.max(first, Math.ceil(toPosition(to)) - 1), slack: 1 };
  });
  return mergeSpans(slots).map(({ from, to }) => [from, to]);
}

export function fillSlots(letters: string[], slots: readonly SlotRange[], letter: string): void {
  for (const [first, last] of slots) letters.fill(letter, first, last + 1);
}

/** The slots in which a finding held. One that is ongoing has the last slot, even if it has no times. */
export function findTroubledSlots(model: ClusterModel, finding: Finding, strip: Span): SlotRange[] {
  const span = parseRange(finding);
  const occurrences = span ? clipSpans(listOccurrences(model, finding), span) : [];
  const spans = occurrences.length > 0 ? occurrences : compact([span]);
  return locateSlots(finding.ongoing ? [...spans, toInstant(strip.to)] : spans, strip);
}

/**
 * Time was seen if a source was recording changes of conditions. A snapshot also vouches for the time since the last
 * transition of any operator, but not for a break in a live watch.
 */
function listUnseenSpans({ operators, coverage }: ClusterModel, strip: Span): Span[] {
  const statusGaps = operators.flatMap((operator) =>
    CORE_CONDITIONS.flatMap(({ type }) => {
      const known = conditionIntervals(operator, type).filter(({ status }) => status !== 'Unknown');
      return findGaps(toSpans(known), strip);
    }),
  );
  const watch = enclosingSpan(coverage.watch.flatMap(({ from, to }) => [from, to]));
  const vouchedFor = operators.length > 0 ? findGaps(compact([...statusGaps, watch]), strip) : [];
  return findGaps([...coverage.conditions, ...vouchedFor], strip);
}

function listProgressingSpans({ operators, clusterVersion }: ClusterModel): Span[] {
  const intervals = [...operators, clusterVersion].flatMap((operator) => conditionIntervals(operator, 'Progressing'));
  const updates = clusterVersion?.history.filter(({ completed }) => completed) ?? [];
  return toSpans([...intervals.filter(({ status }) => status === 'True'), ...updates]);
}

/** The strip without its findings. They are added when it is read, since the list of known issues can change. */
export function buildStripBackground(judgement: Judgement): HealthStrip | null {
  const focus = chooseFocus(judgement);
  if (!focus) return null;
  const strip = focus.to > focus.from ? focus : { from: focus.to - SHORTEST_STRIP, to: focus.to };
  const unseen = listUnseenSpans(judgement.model, strip);
  const slotLength = (strip.to - strip.from) / SLOT_COUNT;
  const letters = range(SLOT_COUNT).map((index): string => {
    const slot = { from: strip.from + index * slotLength, to: strip.from + (index + 1) * slotLength };
    return totalDuration(clipSpans(unseen, slot)) > TOLERATED_GAP * slotLength
      ? SLOT_LETTERS.unseen
      : SLOT_LETTERS.fine;
  });
  fillSlots(letters, locateSlots(listProgressingSpans(judgement.model), strip), SLOT_LETTERS.progressing);
  return { ...strip, slots: letters.join('') };
}
