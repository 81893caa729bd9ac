// A filter for each thing that writes can be grouped by. Each suggests the values that pass all the other filters.
import { uniqBy, upperFirst } from 'es-toolkit';
import { useState } from 'react';
import type { CountedWrites } from '../../../shared/api/counted-responses';
import { GROUPINGS, type Grouping } from '../../../shared/api/routes';
import { splitFilterTerms } from '../../../shared/lib/name-filter';
import { useApi } from '../../lib/api-client';
import { useUrlState } from '../../lib/url-state';
import { FilterField, type FilterOption } from '../../ui/FilterField';
import { FilterRow } from '../../ui/FilterRow';
import { useCountedWrites, useWriteParams } from './write-queries';
import { formatGroupValue } from '../../../shared/format/write-text';

function listCountedValues(counted: CountedWrites | undefined, by: Grouping): FilterOption[] {
  const { users: user, resources: resource, managers: manager, verbs: verb } = counted ?? {};
  const totals: Partial<Record<Grouping, CountedWrites['verbs']>> = { user, resource, manager, verb };
  return totals[by]?.map(({ name, writes }) => ({ value: name, count: writes })) ?? [];
}

function WriteFilter({ by }: { by: Grouping }) {
  const [isOpen, setIsOpen] = useState(false);
  // The chips must not hide the other values, but a typed pattern finds those beyond the busiest groups.
  const ownFilter = { [by]: splitFilterTerms(useUrlState().params[by]).patterns.join(' ') };
  const groups = useApi('writes', { ...useWriteParams(), ...ownFilter, by }, { enabled: isOpen });
  const counted = useCountedWrites(ownFilter, isOpen);
  const logged = groups.data?.rows.map(({ key, writes }) => ({ value: key, count: writes })) ?? [];
  const options = uniqBy([...logged, ...listCountedValues(counted?.data, by)], ({ value }) => value);
  const truncation = groups.data?.more ? `Only the ${logged.length} busiest were looked up.` : undefined;
  return (
    <FilterField
      param={by}
      label={`Filter by ${by}`}
      placeholder={upperFirst(by)}
      options={groups.isPending || counted?.isPending ? undefined : options}
      formatValue={(value) => formatGroupValue(by, value)}
      caveat={(groups.error ?? counted?.error)?.message ?? truncation}
      onOpenChange={setIsOpen}
    />
  );
}

export const WriteFilters = () => (
  <FilterRow label="Filters for writes">
    {GROUPINGS.map((by) => (
      <WriteFilter key={by} by={by} />
    ))}
  </FilterRow>
);
