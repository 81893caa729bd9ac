// Turns write rates into rows, one for each writer, for the pages and the pictures.
import { compact, range, sortBy, sum, uniq, uniqBy, upperFirst } from 'es-toolkit';
import type { CountedWrites } from '../api/counted-responses';
import type { ManagerRates, Rates } from '../api/write-responses';
import { parseObjectKey } from '../domain/object-keys';
import type { BriefFinding, BriefReport } from '../domain/report';
import { parseRange } from '../domain/report-helpers';
import { listShortNames } from '../format/counted-text';
import { formatCount, formatList } from '../format/values';
import { groupBy } from '../lib/lists';
import { MINUTE, spansOverlap, type Span } from '../lib/time';

/** A few rows without a finding always stay unfolded, since the busiest writers may be in none. */
const MIN_PLAIN_ROWS = 2;
const MAX_NAMED_ROLES = 2;
const UNNAMED_WRITER = '(no name)';

/** A stretch of time for which writes were counted. A source shows `covered` of it. */
export type Bucket = Span & { covered: number };

/** A writer's part in a finding. `partners` are the other writers in it. */
export type Role = { finding: BriefFinding; partners: string[]; isOfRefusals: boolean };

/** Each list has one count for each bucket, or is empty if all are 0. `refused` and `repeated` are parts of `writes`. */
export type RateCounts = { writes: number[]; refused: number[]; repeated: number[] };

export interface RateRow extends RateCounts {
  /** The value to filter by, or null for a row of several writers. */
  name: string | null;
  label: string;
  roles: Role[];
}

/** The buckets that touch the axis, and the rows that have writes in them. */
export type RateTable = { buckets: Bucket[]; rows: RateRow[] };

export const addCounts = (lists: readonly (readonly number[])[]): number[] =>
  range(Math.max(0, ...lists.map(({ length }) => length))).map((index) => sum(lists.map((list) => list[index] ?? 0)));

export const addRows = (rows: readonly RateCounts[]): RateCounts => ({
  writes: addCounts(rows.map(({ writes }) => writes)),
  refused: addCounts(rows.map(({ refused }) => refused)),
  repeated: addCounts(rows.map(({ repeated }) => repeated)),
});

/** An exported file has the buckets of its whole window, and so has a page while it waits for those of a new zoom. */
function cropToAxis({ buckets, rows }: RateTable, axis: Span): RateTable {
  const isShown = buckets.map(({ from, to }) => from <= axis.to && to > axis.from);
  const crop = <Item>(items: Item[]): Item[] => items.filter((_, index) => isShown[index]);
  const cropRow = (row: RateRow): RateRow => ({
    ...row,
    writes: crop(row.writes),
    refused: crop(row.refused),
    repeated: crop(row.repeated),
  });
  return { buckets: crop(buckets), rows: rows.map(cropRow).filter(({ writes }) => writes.some(Boolean)) };
}

function buildManagerRow(
  manager: ManagerRates,
  findings: readonly BriefFinding[],
  buckets: readonly Bucket[],
): RateRow {
  const { name, other, counts: writes, refused, patterns } = manager;
  const parts = findings.flatMap((finding) => {
    const span = parseRange(finding);
    const isInFinding = (bucket?: Bucket): boolean => Boolean(span && bucket && spansOverlap(span, bucket));
    return patterns
      .filter(({ kind, object }) => kind === finding.kind && object === finding.object)
      .filter(({ actors }) => actors.every((actor) => finding.actors.includes(actor)))
      .map(({ partners, isOfRefusals, counts }) => ({
        role: { finding, partners, isOfRefusals },
        counts: counts.map((count, index) => (isInFinding(buckets[index]) ? count : 0)),
      }));
  });
  // One write can be in both a fight and a loop.
  const repeated = addCounts(parts.map(({ counts }) => counts)).map((count, index) =>
    Math.min(count, (writes[index] ?? 0) - (refused[index] ?? 0)),
  );
  const roles = uniqBy(parts, ({ role }) => role.finding).map(({ role }) => role);
  return { name: other ? null : name, label: name || UNNAMED_WRITER, writes, refused, repeated, roles };
}

/** The writers of findings come first, in the order of the incidents. The others follow, the busiest first. */
export function buildManagerRows(rates: Rates, report: BriefReport, axis: Span): RateTable {
  const buckets = rates.covered.map((covered, index) => {
    const from = rates.from + index * rates.bucket;
    return { from, to: from + rates.bucket, covered };
  });
  const byId = new Map(report.findings.map((finding) => [finding.id, finding]));
  const findings = compact(
    uniq(report.incidents.flatMap((incident) => incident.findings)).map((id) => byId.get(id)),
  ).filter(
    (finding) =>
      finding.actors.length > 0 && finding.severity !== 'info' && spansOverlap(parseRange(finding) ?? axis, axis),
  );
  const rows = rates.managers.map((manager) => buildManagerRow(manager, findings, buckets));
  const rank = ({ roles: [first] }: RateRow): number => (first ? findings.indexOf(first.finding) : findings.length);
  return cropToAxis({ buckets, rows: sortBy(rows, [rank]) }, axis);
}

/** APIRequestCounts are by user, and their buckets are hours. */
export function buildUserRows({ hours, users }: CountedWrites, axis: Span): RateTable {
  const labels = listShortNames(users);
  const rows = users.map(({ name, counts }, index) => {
    return { name, label: labels[index] ?? name, writes: counts, refused: [], repeated: [], roles: [] };
  });
  return cropToAxis({ buckets: hours.map((hour) => ({ ...hour, covered: hour.to - hour.from })), rows }, axis);
}

/** No writer of a finding is folded, and neither is a single row. */
export function splitRateRows(rows: readonly RateRow[], minShown: number): { shown: RateRow[]; folded: RateRow[] } {
  const wanted = Math.max(minShown, rows.filter(({ roles }) => roles.length > 0).length + MIN_PLAIN_ROWS);
  const count = rows.length > wanted + 1 ? wanted : rows.length;
  return { shown: rows.slice(0, count), folded: rows.slice(count) };
}

/** The most writes in one minute. Where a bucket is longer than that, it is the average of the busiest bucket. */
export function findPeakPerMinute(writes: readonly number[], buckets: readonly Bucket[]): number {
  const rates = buckets.map(({ from, to, covered }, index) => {
    if (to - from >= MINUTE) return covered > 0 ? ((writes[index] ?? 0) * MINUTE) / covered : 0;
    let count = 0;
    for (let next = index; (buckets[next]?.to ?? Infinity) <= from + MINUTE; next++) count += writes[next] ?? 0;
    return count;
  });
  return Math.max(0, ...rates);
}

/** Says it as in `Write fight with olm` or `Hot loop on console-config`. */
function describeRole({ finding: { kind, object }, partners }: Role): string {
  const { name, plural } = parseObjectKey(object);
  const subject = partners.length > 0 ? `with ${formatList(partners)}` : `on ${name || plural}`;
  return `${upperFirst(kind.replaceAll('-', ' '))} ${subject}`;
}

/** The same part in several findings is said once, as in `Write fight with olm (3 objects)`. */
export function describeRoles(roles: readonly Role[]): string {
  const texts = [...groupBy(roles, describeRole)].map(([text, same]) => {
    const objects = new Set(same.map(({ finding }) => finding.object));
    return objects.size > 1 ? `${text} (${formatCount(objects.size, 'object')})` : text;
  });
  return formatList(texts, MAX_NAMED_ROLES);
}
