// What each page needs beyond the report.
import type { Grouping, WriteFilter } from '../../shared/api';
import { stepFor } from '../../shared/chart';
import { UserError } from '../../shared/errors';
import type { Write } from '../../shared/facts';
import { groupBy, sum, unique } from '../../shared/lists';
import { LANES, runsOf, type Model } from '../../shared/model';
import { parseKey } from '../../shared/objects';
import { changesIn, fieldNamer, laneOf, noOpsIn } from '../../shared/shapes';
import { parseFilter, passes } from '../../shared/text';
import { DAY, HOUR, MINUTE, SECOND, clipSpans, contains, extentOf, overlaps, type Span } from '../../shared/time';
import type { Collector, ObjectView, OperatorView, Overview, Rates, WriteGroups } from '../../shared/views';
import type { Store, WriteGroup } from '../store/store';
import type { Analysis } from './analyse';
import { scopeOf, writesBefore } from './preceding';
import type { Scene } from './workspace';

const MOST = { groups: 200, writes: 3000, transitions: 100, notes: 200, related: 10 };

/** A snapshot reaches back to the install. The axis starts where something was watched, changed or began to go wrong. */
function focusOf({ range, coverage, operators, release, notes }: Model): Span | null {
  if (!range) return null;
  const runs = operators.flatMap((operator) =>
    LANES.flatMap(({ type, bad }) => runsOf(operator, type).map((run) => ({ run, bad }))),
  );
  const watched = extentOf([...coverage.writes, ...coverage.conditions].flatMap(({ from, to }) => [from, to]));
  const changes = runs.filter(({ run }) => run.changed).map(({ run }) => run.from);
  const recent = [
    release?.history[0]?.from,
    notes[0]?.at,
    ...runs.filter(({ run, bad }) => run.status === bad).map(({ run }) => run.from),
  ].filter((at) => at && at > range.to - DAY);
  const from =
    extentOf(watched && watched.to > watched.from ? [watched.from, ...changes] : changes.length > 0 ? changes : recent)
      ?.from ?? range.to - HOUR;
  const lead = watched?.from === from ? 0 : Math.max(Math.round((range.to - from) / 20), SECOND);
  return { from: Math.max(range.from, from - lead), to: range.to };
}

export function overviewOf(
  { analysis: { cluster }, window, model, report }: Scene,
  collectors: Collector[] = [],
): Overview {
  return {
    report,
    window: model.range,
    focus: focusOf(model),
    operators: model.operators.map(({ name, conditions, versions }) => ({
      name,
      // No page shows a run's audit ID, and being random they would be half of the gzipped answer.
      conditions: conditions.map(({ type, runs }) => ({
        type,
        runs: runs.map((run) => ({ ...run, auditId: undefined })),
      })),
      versions,
    })),
    history: model.release?.history ?? [],
    coverage: model.coverage,
    pins: cluster.pins.filter((pin) => (pin.at === null ? overlaps(pin, window) : contains(window, pin.at))),
    live: cluster.live,
    collectors,
  };
}

export async function ratesOf(
  store: Store,
  { cluster, model, inferred }: Analysis,
  window: Span,
  filter: WriteFilter,
  top = 7,
  points = 180,
): Promise<Rates> {
  const lowerBound = clipSpans(model.coverage.writes, window).length === 0;
  const span = clipSpans(model.range ? [model.range] : [], window)[0];
  if (!span) return { from: 0, bucket: MINUTE, series: [], conflicts: [], lowerBound };
  const bucket = stepFor(span, points);
  const from = span.from - (span.from % bucket);
  const seen = lowerBound
    ? inferred
        .filter(({ at, manager }) => contains(span, at) && passes(parseFilter(filter.manager), manager))
        .map(({ at, manager }) => ({ ts: at, user: '', manager, writes: 1, conflicts: 0 }))
    : [];
  const writers = lowerBound ? seen : await store.writers(cluster.key, span, filter);
  const totals = [...groupBy(writers, ({ manager, user }) => manager || user)]
    .map(([name, some]) => ({ name, total: sum(some.map(({ writes }) => writes)) }))
    .toSorted((a, b) => b.total - a.total);
  const named = totals.slice(0, top);
  const rows = lowerBound
    ? seen
    : await store.rates(
        cluster.key,
        span,
        filter,
        bucket,
        named.map(({ name }) => name),
      );

  const zeros = (): number[] => Array.from({ length: Math.floor((span.to - from) / bucket) + 1 }, () => 0);
  const series = named.map((each) => ({ ...each, other: false, counts: zeros() }));
  const other = {
    name: `${totals.length - top} others`,
    total: sum(totals.slice(top).map(({ total }) => total)),
    other: true,
    counts: zeros(),
  };
  const conflicts = zeros();
  for (const row of rows) {
    const index = Math.floor((row.ts - from) / bucket);
    const { counts } = series.find(({ name }) => name === row.manager) ?? other;
    counts[index] = (counts[index] ?? 0) + row.writes;
    conflicts[index] = (conflicts[index] ?? 0) + row.conflicts;
  }
  return { from, bucket, series: other.total > 0 ? [...series, other] : series, conflicts, lowerBound };
}

export async function writeGroupsOf(
  store: Store,
  { cluster }: Analysis,
  window: Span,
  filter: WriteFilter,
  by: Grouping = 'manager',
  sort: keyof WriteGroup = 'writes',
): Promise<WriteGroups> {
  const rows = await store.writeGroups(cluster.key, window, filter, by, sort, MOST.groups + 1);
  return { rows: rows.slice(0, MOST.groups), more: rows.length > MOST.groups };
}

const shown = ({
  at,
  object,
  verb,
  subresource,
  user,
  manager,
  code,
  auditId,
  path,
  line,
}: Write): OperatorView['before'][number]['writes'][number] => ({
  at,
  object,
  verb,
  subresource,
  user,
  manager,
  code,
  auditId,
  path,
  line,
});

const notesAbout = ({ notes }: Model, belongs: (object: string) => boolean): OperatorView['notes'] =>
  notes
    .filter(({ object }) => belongs(object))
    .slice(-MOST.notes)
    .map(({ at, object, reason, message, count, path, line }) => ({ at, object, reason, message, count, path, line }));

export async function operatorViewOf(
  store: Store,
  { analysis: { cluster, naming }, window, model, report }: Scene,
  name: string,
): Promise<OperatorView> {
  const operator = model.operators.find((each) => each.name === name);
  if (!operator) throw new UserError(`There is no operator "${name}" in this window.`, 404);
  const { objects, namespaces } = scopeOf(model, report.findings, name);
  const times = unique(
    operator.conditions.flatMap(({ runs }) =>
      runs.flatMap(({ changed, from }) => (changed && from !== null ? [from] : [])),
    ),
  )
    .toSorted((a, b) => a - b)
    .slice(-MOST.transitions);
  const [inside, before, counts] = await Promise.all([
    namespaces.length > 0
      ? store.writeGroups(cluster.key, window, { namespace: namespaces.join(',') }, 'object', 'writes', MOST.groups)
      : [],
    writesBefore(store, cluster.key, model, { objects, namespaces }, times),
    store.writesTo(cluster.key, window, objects),
  ]);
  const busiest = inside
    .filter(({ key }) => parseKey(key).name && namespaces.includes(parseKey(key).namespace) && !objects.includes(key))
    .slice(0, MOST.related)
    .map(({ key, writes, conflicts }) => ({ object: key, writes, conflicts }));
  return {
    related: [
      ...objects.map((object) => counts.find((row) => row.object === object) ?? { object, writes: 0, conflicts: 0 }),
      ...busiest,
    ].toSorted((a, b) => b.writes - a.writes),
    before: before.map(({ at, writes }) => ({ at, writes: writes.map(shown) })),
    notes: notesAbout(model, (object) => naming.operator(object) === name),
  };
}

export async function objectViewOf(
  store: Store,
  { analysis: { cluster, naming, inferred }, window, model }: Scene,
  key: string,
): Promise<ObjectView> {
  const [audited, fields] = await Promise.all([
    store.history(cluster.key, [key], window, MOST.writes + 1),
    store.fields(cluster.key, [key]),
  ]);
  const writes =
    audited.length > 0 ? audited : inferred.filter(({ object, at }) => object === key && contains(window, at));
  const namer = fieldNamer(fields);
  const changes = groupBy([...groupBy(writes, laneOf).values()].flatMap(changesIn), ({ write }) => write);
  const noOps = noOpsIn(writes);
  const look = model.snapshots.get(key)?.at(-1);
  const describe = (write: Write): ObjectView['writes'][number] => ({
    ...shown(write),
    noOp: noOps.has(write),
    changes: (changes.get(write) ?? [])
      .flatMap(({ field, before, after }) =>
        before === undefined
          ? []
          : [{ field: namer.name(field), before: namer.value(field, before), after: namer.value(field, after) }],
      )
      .slice(0, 30),
  });
  return {
    subject: naming.subject(key),
    operator: naming.operator(key),
    writes: writes.slice(-MOST.writes).map(describe),
    more: writes.length > MOST.writes,
    lowerBound: audited.length === 0 && writes.length > 0,
    snapshot: look
      ? {
          generation: look.generation ?? null,
          owners: [...(look.owners ?? []).map(({ object }) => object), ...(look.olmOwner ? [look.olmOwner] : [])],
          managers: look.managers ?? [],
          phases: look.phases ?? [],
          path: look.path,
          line: look.line,
        }
      : null,
    notes: notesAbout(model, (object) => object === key),
  };
}
