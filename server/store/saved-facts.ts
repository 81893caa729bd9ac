// Loads the facts of objects and tables that were saved with a time. The query returns each state of an object once,
// with what differs between its saves, so that a week of saves is neither parsed nor held as so many facts.
import type { Fact, StoredFact } from '../../shared/domain/facts';
import { listEndsOfRange, type SaveSeries } from '../../shared/domain/repeated-saves';
import { hash } from '../../shared/lib/hash';
import { MINUTE, SECOND, type Span } from '../../shared/lib/time';
import { Sql, integerLiteral, sql, sqlLiteral } from './sql-text';

/** A query collects about this many saves, which bounds its memory. */
const SAVES_PER_QUERY = 30_000;

// These match the parts of a fact's JSON that differ from save to save. A fact in any other form has a state of its own.
// None may match twice, because DuckDB replaces the first match and Trino replaces all.
const AFTER_TIME_OF_OBJECT = String.raw`"order":\d+`;
/** `batch` is the hash of the whole table, which matters only for rows that have no time or are those of a watch. */
const AFTER_TIME_OF_TABLE_ROW = String.raw`"precision":${SECOND},"order":\d+,"batch":"\w+"`;
const TIME_AND_ORDER = new RegExp(
  String.raw`"via":"(?:object|text)","at":\d+,(?:${AFTER_TIME_OF_OBJECT}|${AFTER_TIME_OF_TABLE_ROW})`,
);
const AGE = /"age":(\d+)/;
const ORDER = /"order":(\d+)/;
const ANY_AGE = '"age"';

const toSql = ({ source }: RegExp): Sql => new Sql(sqlLiteral(source));

/** Matches the facts that `selectSaves` returns. */
export const MAY_BE_SAVE = new Sql(`(NOT live AND ts IS NOT NULL AND kind IN ('status', 'snapshot'))`);
/** The SINCE column gives the row of a table one age, which grows from save to save. */
const MAY_HAVE_AGE = new Sql(`body LIKE '{"kind":"status","via":"text",%' AND body NOT LIKE '%"age":%"age":%'`);

export type MinuteCount = { minute: number; facts: number };
/** `body` is the JSON of one of the saves, and `saves` is a JSON list with the `SaveCells` of each. */
export type StateRow = { storedIn: number; body: string; saves: string };
type SaveCells = [id: string, at: string, order: string, line: string, path: string, age: string | null];

/** `facts` is a FROM clause with its WHERE. */
export const selectMinuteCounts = (facts: Sql): Sql =>
  sql`SELECT ts - ts % ${integerLiteral(MINUTE)} AS "minute", count(*) AS facts ${facts} AND ${MAY_BE_SAVE}
    GROUP BY 1 ORDER BY 1`;

/** Divides the minutes into the spans that one query each loads. */
export function planSpans(counts: readonly MinuteCount[]): Span[] {
  const spans: (Span & { facts: number })[] = [];
  for (const { minute, facts } of counts) {
    const [last, to] = [spans.at(-1), minute + MINUTE - 1];
    if (last && last.facts < SAVES_PER_QUERY) Object.assign(last, { to, facts: last.facts + facts });
    else spans.push({ from: minute, to, facts });
  }
  return spans;
}

export const selectSaves = (facts: Sql, { from, to }: Span): Sql =>
  sql`SELECT batch AS "storedIn", min(body) AS body, CAST(array_agg(ARRAY[
      CAST(id AS VARCHAR), CAST(ts AS VARCHAR), regexp_extract(body, ${toSql(ORDER)}, 1),
      CAST(line AS VARCHAR), path, CASE WHEN ${MAY_HAVE_AGE} THEN regexp_extract(body, ${toSql(AGE)}, 1) END]) AS JSON) AS saves
    ${facts} AND ts BETWEEN ${integerLiteral(from)} AND ${integerLiteral(to)} AND ${MAY_BE_SAVE}
    GROUP BY batch, regexp_replace(
      CASE WHEN ${MAY_HAVE_AGE} THEN regexp_replace(body, ${toSql(AGE)}, ${new Sql(sqlLiteral(ANY_AGE))}) ELSE body END,
      ${toSql(TIME_AND_ORDER)}, '')`;

/** Keeps one copy of each path, where parsing makes one for each save. */
function sharePath(path: string, knownPaths: Map<string, string>): string {
  const known = knownPaths.get(path);
  if (known === undefined) knownPaths.set(path, path);
  return known ?? path;
}

export function parseStateRow(
  { storedIn, body, saves: json }: StateRow,
  knownPaths: Map<string, string>,
): StoredFact[] {
  const saves = (JSON.parse(json) as SaveCells[])
    .map(([id, at, order, line, path, age]) => ({
      id: Number(id),
      at: Number(at),
      order: Number(order),
      line: Number(line),
      path: sharePath(path, knownPaths),
      age: age ? Number(age) : null,
    }))
    .toSorted((a, b) => a.at - b.at || a.order - b.order || a.id - b.id);
  const { id = 0, path = '', line = 0 } = saves[0] ?? {};
  const fact: StoredFact = Object.assign(JSON.parse(body) as Fact, { id, storedIn, live: false, path, line });
  if (saves.length === 1) return [fact];
  const ages = saves.flatMap(({ age }) => age ?? []);
  const series: SaveSeries = {
    state: hash((ages.length > 0 ? body.replace(AGE, ANY_AGE) : body).replace(TIME_AND_ORDER, '')),
    ids: saves.map((save) => save.id),
    times: saves.map((save) => save.at),
    orders: saves.map((save) => save.order),
    paths: saves.map((save) => save.path),
    lines: saves.map((save) => save.line),
    ages: ages.length > 0 ? ages : undefined,
  };
  return listEndsOfRange(fact, { series, from: 0, to: saves.length });
}
