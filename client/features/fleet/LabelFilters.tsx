// The label selectors that choose the runs, and the two sets of them that are tested against each other.
import { useMemo } from 'react';
import type { Fleet, UnmatchedLabels } from '../../../shared/api/fleet-responses';
import { splitLabels } from '../../../shared/domain/cluster';
import { MAX_LABEL_VALUES, countLabelValues } from '../../../shared/domain/filter-values';
import { describeUnmatchedLabels } from '../../../shared/format/fleet-text';
import { useUrlState, type TextParamName } from '../../lib/url-state';
import { Banner } from '../../ui/Banner';
import { FilterField, type FilterOption } from '../../ui/FilterField';
import type { FilterSyntax } from '../../ui/use-filter-param';
import classes from './fleet.module.css';

const CAVEAT = `A label with over ${MAX_LABEL_VALUES} values is not listed.`;

/** Each `key=value` is a chip. Text that is not yet such a pair only narrows the suggestions. */
const SELECTOR_SYNTAX: FilterSyntax = {
  hint: 'Or type key=value, in which * matches anything.',
  split: (saved) => ({ chips: splitLabels(saved).map((name) => ({ name, isExcluded: false })), text: '' }),
  join: ({ chips, text }) =>
    [...chips.map(({ name }) => name), ...splitLabels(text).filter((pair) => /.=./.test(pair))].join(','),
};

type KnownLabels = Pick<Fleet, 'labels' | 'labelCounts'>;

const listLabelsOfAllRuns = ({ labels, labelCounts }: KnownLabels): FilterOption[] =>
  Object.entries(labels).flatMap(([key, values]) =>
    values.map((value, index) => ({ value: `${key}=${value}`, count: labelCounts[key]?.[index] })),
  );

/** The base and the sample are chosen from the runs that are shown. */
const listLabelsOfShownRuns = ({ runs }: Fleet): FilterOption[] =>
  countLabelValues(runs).flatMap(({ key, values, isOffered }) =>
    isOffered ? values.map(({ value, count }) => ({ value: `${key}=${value}`, count })) : [],
  );

type FieldProps = { param: TextParamName; label: string; options: FilterOption[] | undefined; example?: string };

function SelectorField({ example, ...field }: FieldProps) {
  const isEmpty = !useUrlState().params[field.param];
  const placeholder = example && isEmpty ? `for example ${example}` : 'Add a label';
  return (
    <div>
      <div className={classes.filterName} aria-hidden>
        {field.label}
      </div>
      <FilterField {...field} placeholder={placeholder} syntax={SELECTOR_SYNTAX} caveat={CAVEAT} />
    </div>
  );
}

function findExample(known: KnownLabels | undefined, key: string, index: number): string | undefined {
  const value = known?.labels[key]?.at(index);
  return value && `${key}=${value}`;
}

export const RunFilter = ({ known }: { known: KnownLabels | undefined }) => (
  <SelectorField
    param="labels"
    label="Only runs with"
    options={known && listLabelsOfAllRuns(known)}
    example={findExample(known, 'job', 0)}
  />
);

export const UnmatchedLabelsBanners = ({ unmatched = [] }: { unmatched?: UnmatchedLabels[] }) =>
  unmatched.map((labels) => (
    <Banner key={labels.parameter} level="warning" component="output">
      {describeUnmatchedLabels(labels)}
    </Banner>
  ));

export function LabelFilters({ fleet }: { fleet: Fleet | undefined }) {
  const ofShownRuns = useMemo(() => fleet && listLabelsOfShownRuns(fleet), [fleet]);
  return (
    <>
      <div className={classes.filters}>
        <RunFilter known={fleet} />
        <SelectorField param="base" label="Base" options={ofShownRuns} example={findExample(fleet, 'release', -2)} />
        <SelectorField
          param="sample"
          label="Sample"
          options={ofShownRuns}
          example={findExample(fleet, 'release', -1)}
        />
      </div>
      <UnmatchedLabelsBanners unmatched={fleet?.unmatchedLabels} />
    </>
  );
}
