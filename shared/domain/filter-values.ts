// The values by which a list of clusters can be filtered, for the home and fleet pages alike.
import { compareText, groupBy } from '../lib/lists';
import type { Labels } from './report';

/** A label that differs for nearly every run, such as a build number, is of no use in a list of choices. */
export const MAX_LABEL_VALUES = 40;
/** Flapscope adds these to tell clusters and captures apart, so they say nothing about a group of clusters. */
export const IDENTIFYING_LABELS = ['cluster-id', 'captured'];

export interface CountedValue {
  value: string;
  count: number;
}

export interface LabelValues {
  key: string;
  values: CountedValue[];
  /** It has few enough values to choose from. */
  isOffered: boolean;
}

/** The major and minor version, as in `4.19`. */
export const findRelease = (version: string | null): string | undefined => /^\d+\.\d+/.exec(version ?? '')?.[0];

/** Numbers in the values are compared as numbers, so that 4.9 comes before 4.10. */
export function countValues(values: readonly string[]): CountedValue[] {
  const padNumbers = (value: string): string => value.replace(/\d+/g, (digits) => digits.padStart(20, '0'));
  return [...groupBy(values, (value) => value)]
    .map(([value, { length }]) => ({ value, count: length, sortKey: padNumbers(value) }))
    .toSorted((a, b) => compareText(a.sortKey, b.sortKey))
    .map(({ value, count }) => ({ value, count }));
}

export function countLabelValues(clusters: readonly { labels: Labels }[]): LabelValues[] {
  const pairs = clusters.flatMap(({ labels }) => Object.entries(labels));
  const groups = [...groupBy(pairs, ([key]) => key)].filter(([key]) => !IDENTIFYING_LABELS.includes(key));
  return groups.map(([key, group]) => {
    const values = countValues(group.map(([, value]) => value));
    return { key, values, isOffered: values.length <= MAX_LABEL_VALUES };
  });
}
