// Applies a page's write filters to the records that are in memory and not in the store, and counts what they leave out.
import { partition, sumBy } from 'es-toolkit';
import { GROUPINGS, type Grouping, type WriteFilter } from '../../shared/api/routes';
import type { Write } from '../../shared/domain/facts';
import { parseObjectKey } from '../../shared/domain/object-keys';
import { managerOrUser } from '../../shared/domain/writes/writers';
import { matchesNameFilter, parseNameFilter } from '../../shared/lib/name-filter';

/** For each grouping that a source records, how to get a record's value. */
export type RecordFields<Item> = Partial<Record<Grouping, (record: Item) => string>>;

export interface RecordKind<Item> {
  fields: RecordFields<Item>;
  isHeartbeat: (record: Item) => boolean;
  countWrites: (record: Item) => number;
}

/** The values are those of `GROUP_KEYS` in the store's SQL. */
export const MANAGER_AND_OBJECT_FIELDS: RecordFields<Pick<Write, 'manager' | 'user' | 'object'>> = {
  manager: managerOrUser,
  resource: ({ object }) => parseObjectKey(object).resource,
  namespace: ({ object }) => parseObjectKey(object).namespace || '-',
  object: ({ object }) => object,
};

/** Snapshots show no user, verb or response code. */
export const INFERRED_WRITES: RecordKind<Write> = {
  fields: MANAGER_AND_OBJECT_FIELDS,
  isHeartbeat: ({ heartbeat }) => heartbeat,
  countWrites: () => 1,
};

export const listInapplicableFilters = <Item>(filter: WriteFilter, fields: RecordFields<Item>): Grouping[] =>
  GROUPINGS.filter((name) => filter[name] && !fields[name]);

/** Tests a record against those filters for which there is a field. */
export function createRecordTest<Item>(filter: WriteFilter, fields: RecordFields<Item>): (record: Item) => boolean {
  const tests = GROUPINGS.flatMap((name) => {
    const [getValue, nameFilter] = [fields[name], parseNameFilter(filter[name])];
    return getValue && filter[name] ? (record: Item) => matchesNameFilter(nameFilter, getValue(record)) : [];
  });
  return (record) => tests.every((passes) => passes(record));
}

/** No record passes a filter by something that its source does not show, since none is known to. */
export function filterRecords<Item>(records: readonly Item[], filter: WriteFilter, kind: RecordKind<Item>) {
  const inapplicableFilters = listInapplicableFilters(filter, kind.fields);
  const passes = createRecordTest(filter, kind.fields);
  const [matching, others] = partition(records, (record) => inapplicableFilters.length === 0 && passes(record));
  const [hidden, passed] = partition(matching, (record) => !filter.heartbeats && kind.isHeartbeat(record));
  const [hiddenHeartbeats, filteredOut] = [sumBy(hidden, kind.countWrites), sumBy(others, kind.countWrites)];
  return { passed, hiddenHeartbeats, filteredOut, inapplicableFilters };
}
