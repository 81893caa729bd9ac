// Loads the facts of objects and tables that were saved with a time. The query returns each state of an object once,
// with what differs between its saves, so that a week of saves is neither parsed nor held as so many facts.
import type { Fact, StoredFact } from '../../shared/domain/facts';
import { listEndsOfRange, type SaveSeries } from '../../shared/domain/repeated-saves';
import { hash } from '../../shared/lib/hash';
import { MINUTE, SECOND, type Span } from '../../shared/lib/time';
import { Sql, integerLiteral, sql, sqlLiteral } from './sql-text';

/** A query collects about this many saves, which bounds its memory. */
const SAVES_PER_QUERY = 50_000;

// These match the parts of a fact's JSON that differ from save to save. A fact in any other form has a state of its own.
// None may match twice, because DuckDB replaces the first match and Trino replaces all.
const AFTER_TIME_OF_OBJECT = String.raw`"order":\d+`;
/** `batch` is the hash of the whole table, which matters only for rows that have no time or are those of a watch. */
const AFTER_TIME_OF_TABLE_ROW = String.raw`"precision":${SECOND},"order":\d+,"batch":"\w+"`;
const TIME_AND_ORDER = new RegExp(String.raw`"at":\d+,(?:${AFTER_TIME_OF_OBJECT}|${AFTER_TIME_OF_TABLE_ROW})`);
const AGE = /"age":(\d+)/;
const ORDER = /"order":(\d+)/;

const toSql = ({ source }: RegExp): Sql => new Sql(sqlLiteral(source));

const IS_DATED_OBSERVATION = new Sql(`NOT live AND ts IS NOT NULL AND kind IN ('status', 'snapshot')`);
/** Matches the facts that `selectSaves` returns. A text that reports a change is no mere save. */
export const IS_SAVE = sql`(${IS_DATED_OBSERVATION} AND (body LIKE '%"via":"object"%'
  OR body LIKE '%"via":"text"%' AND body NOT LIKE '%"change":%' AND body NOT LIKE '%"age":%"age":%'))`;

export type MinuteCount = { minute: number; facts: number };
/** `body` is the JSON of one of the saves, and `saves` is a JSON list with the `SaveCells` of each. */
export type StateRow = { storedIn: number; body: string; saves: string };
type SaveCells = [id: string, at: string, order: string, line: string, path: string, age: string | null];

/** `facts` is a FROM clause with its WHERE. */
export const selectMinuteCounts = (facts: Sql): Sql =>
  sql`SELECT ts - ts % ${integerLiteral(MINUTE)} AS "minute", count(*) AS facts ${facts} AND ${IS_DATED_OBSERVATION}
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
      CAST(line AS VARCHAR), path, regexp_extract(body, ${toSql(AGE)}, 1)]) AS JSON) AS saves
    ${facts} AND ts BETWEEN ${integerLiteral(from)} AND ${integerLiteral(to)} AND ${IS_SAVE}
    GROUP BY batch, regexp_replace(regexp_replace(body, ${toSql(TIME_AND_ORDER)}, ''), ${toSql(AGE)}, '"age"')`;

/** Keeps one copy of each path, where parsing makes one for each save. */
function sharePath(path: string, knownPaths: Map<string, string>): string {
  const known = knownPaths.get(path);
  if (known === undefined) knownPaths.set(path, path);
  return known ?? path;
}

export function parseStateRow({ storedIn, body, saves: json }: StateRow, knownPaths: Map<string, string>): StoredFact[] {
  const saves = (JSON.parse(json) as SaveCells[])
    .map(([id, at, order, line, path, age]) => ({
      id: Number(id),
      at: Number(at),
      order: Number(order),
      line: Number(line),
      path: sharePath(path, knownPaths),
      age: Number(age),
    }))
    .toSorted((a, b) => a.at - b.at || a.order - b.order || a.id - b.id);
  const { id = 0, path = '', line = 0 } = saves[0] ?? {};
  const fact: StoredFact = Object.assign(JSON.parse(body) as Fact, { id, storedIn, live: false, path, line });
  if (saves.length === 1) return [fact];
  const series: SaveSeries = {
    state: hash(body.replace(TIME_AND_ORDER, '').replace(AGE, '"age"')),
    ids: saves.map((save) => save.id),
    times: saves.map((save) => save.at),
    orders: saves.map((save) => save.order),
    paths: saves.map((save) => save.path),
    lines: saves.map((save) => save.line),
    ages: AGE.test(body) ? saves.map((save) => save.age) : undefined,
  };
  return listEndsOfRange(fact, { series, from: 0, to: saves.length });
}
