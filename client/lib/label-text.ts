// A cluster's labels as text.
import type { Labels } from '../../shared/domain/report';

export const listLabelPairs = (labels: Labels): string[] => Object.entries(labels).map((pair) => pair.join('='));

/** A label as `key=value`, except that the demo's label says what it means. */
export const formatLabel = (key: string, value: string): string =>
  key === 'demo' ? 'Demo: made-up data' : `${key}=${value}`;

export const formatLabels = (labels: Labels, isShown: (key: string) => boolean): string =>
  Object.entries(labels)
    .flatMap(([key, value]) => (isShown(key) ? formatLabel(key, value) : []))
    .join(' · ');
