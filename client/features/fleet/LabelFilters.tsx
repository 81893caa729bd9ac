// The label selectors that choose the runs, and the two sets of them that are tested against each other.
import type { Fleet } from '../../../shared/api/fleet-responses';
import { splitLabels } from '../../../shared/domain/cluster';
import { MAX_LABEL_VALUES } from '../../../shared/domain/filter-values';
import type { TextParamName } from '../../lib/url-state';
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

const listOptions = ({ labels, labelCounts }: Fleet): FilterOption[] =>
  Object.entries(labels).flatMap(([key, values]) =>
    values.map((value, index) => ({ value: `${key}=${value}`, count: labelCounts[key]?.[index] })),
  );

export function LabelFilters({ fleet }: { fleet: Fleet | undefined }) {
  const options = fleet && listOptions(fleet);
  function renderField(param: TextParamName, label: string, exampleKey: string, exampleIndex: number) {
    const example = fleet?.labels[exampleKey]?.at(exampleIndex);
    const placeholder = example ? `for example ${exampleKey}=${example}` : 'key=value';
    return (
      <div>
        <div className={classes.filterName} aria-hidden>
          {label}
        </div>
        <FilterField {...{ param, label, options, placeholder }} syntax={SELECTOR_SYNTAX} caveat={CAVEAT} />
      </div>
    );
  }
  return (
    <div className={classes.filters}>
      {renderField('labels', 'Only runs with', 'job', 0)}
      {renderField('base', 'Base', 'release', -2)}
      {renderField('sample', 'Sample', 'release', -1)}
    </div>
  );
}
