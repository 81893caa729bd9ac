// A page shows a finding as labelled facts in place of its summary. These make the ones that several rules give.
import { upperFirst } from 'es-toolkit';
import { formatCount, formatDuration } from '../../../shared/format/values';
import type { DraftFinding, LabelledFact } from '../rule';

/** `length` is such as "at least 5 min", and empty if the data does not show it. */
export const labelDuration = (length: string, note?: string): LabelledFact => ({
  label: 'Duration',
  value: upperFirst(length) || 'Not known',
  note,
});

export const labelMinDuration = (duration: number): LabelledFact =>
  labelDuration(duration > 0 ? `at least ${formatDuration(duration)}` : '');

/** Its value is such as "12 times in 5 min". `duration` is null where the data has no times. */
export const labelRepeats = (label: string, count: number, duration: number | null, note?: string): LabelledFact => ({
  label,
  value: `${formatCount(count, 'time')}${duration === null ? '' : ` in ${formatDuration(duration)}`}`,
  note,
});

export const labelPeriod = (period: number, note?: string): LabelledFact => ({
  label: 'Period',
  value: `About ${formatDuration(period)}`,
  note,
});

/** Adds a caveat in both of its forms: as a sentence of the summary, and as a fact. */
export const addCaveat = <Draft extends Pick<DraftFinding, 'summary' | 'facts'>>(
  draft: Draft,
  sentence: string,
  fact: LabelledFact,
): Draft => ({ ...draft, summary: `${draft.summary} ${sentence}`, facts: [...draft.facts, fact] });
