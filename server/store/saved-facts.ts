// Loads the facts of objects and tables that were saved with a time. The query returns each state of an object once,
// with what differs between its saves, so that a week of saves is neither parsed nor held as so many facts.
import type { Fact, StoredFact } from '../../shared/domain/facts';
import { listEndsOfRange, type SaveSeries } from '../../shared/domain/repeated-saves';
import { hash } from '../../shared/lib/hash';
import { MINUTE, SECOND, type Span } from '../../shared/lib/time';
import { Sql, integerLiteral, patternLiteral, sql } from './sql-text';

/** A query collects about this many facts, which bounds its memory. */
const FACTS_PER_QUERY = 30_000;

// These match the parts of a fact's JSON that differ from save to save. A fact in any other form is a state of its own.
// None may match twice, because DuckDB replaces the first match and Trino replaces all.
const AFTER_TIME_OF_OBJECT = String.raw`"order":\d+`;
/** `batch` is the hash of the whole table, which matters only for rows that have no time or are those of a watch. */
const AFTER_TIME_OF_TABLE_ROW = String.raw`"precision":${SECOND},"order":\d+,"batch":"\w+"`;
const SOURCE = patternLiteral(
  String.raw`"via":"(?:object|text)","at":\d+,(?:${AFTER_TIME_OF_OBJECT}|${AFTER_TIME_OF_TABLE_ROW})`,
);
const ORDER = patternLiteral(String.raw`"order":(\d+)`);
/** The SINCE column gives the row of a table one age, which grows from save to save. */
const AGE = patternLiteral(String.raw`"age":(\d+)`);
const MAY_HAVE_AGE = new Sql(`body LIKE '{"kind":"status","via":"text",%' AND body NOT LIKE '%"age":%"age":%'`);

/** Matches the facts that `selectStates` returns. */
export const MAY_BE_SAVE = new Sql(`(NOT live AND ts IS NOT NULL AND kind IN ('status', 'snapshot'))`);

export type MinuteCount = { minute: number; facts: number };

export interface StateRow {
  storedIn: number;
  /** The JSON that the saves have in common. */
  state: string;
  /** The properties that `SOURCE` took out of it, as one of the saves has them. */
  source: string | null;
  /** A JSON list with the `SaveCells` of each save. */
  saves: string;
}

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
    if (last && last.facts < FACTS_PER_QUERY) Object.assign(last, { to, facts: last.facts + facts });
    else spans.push({ from: minute, to, facts });
  }
  return spans;
}

export function selectStates(facts: Sql, { from, to }: Span): Sql {
  const withoutAge = sql`CASE WHEN ${MAY_HAVE_AGE} THEN regexp_replace(body, ${AGE}, '"age":0') ELSE body END`;
  const cells = sql`ARRAY[CAST(id AS VARCHAR), CAST(ts AS VARCHAR), regexp_extract(body, ${ORDER}, 1),
    CAST(line AS VARCHAR), path, CASE WHEN ${MAY_HAVE_AGE} THEN regexp_extract(body, ${AGE}, 1) END]`;
  return sql`SELECT batch AS "storedIn", regexp_replace(${withoutAge}, ${SOURCE}, '"at":0') AS state,
      min(regexp_extract(body, ${SOURCE})) AS source, CAST(array_agg(${cells}) AS JSON) AS saves
    ${facts} AND ts BETWEEN ${integerLiteral(from)} AND ${integerLiteral(to)} AND ${MAY_BE_SAVE} GROUP BY 1, 2`;
}

/** Keeps one copy of each path, where parsing makes one for each save. */
function sharePath(path: string, knownPaths: Map<string, string>): string {
  const known = knownPaths.get(path);
  if (known === undefined) knownPaths.set(path, path);
  return known ?? path;
}

function parseSeries({ state, saves: json }: StateRow, knownPaths: Map<string, string>): SaveSeries {
  const saves = (JSON.parse(json) as SaveCells[])
    .map(([id, at, order, line, path, age]) => ({
      id: Number(id),
      at: Number(at),
      order: Number(order),
      line,
      path,
      age,
    }))
    .toSorted((a, b) => a.at - b.at || a.order - b.order || a.id - b.id);
  return {
    state: hash(state),
    ids: saves.map(({ id }) => id),
    times: saves.map(({ at }) => at),
    orders: saves.map(({ order }) => order),
    paths: saves.map(({ path }) => sharePath(path, knownPaths)),
    lines: saves.map(({ line }) => Number(line)),
    ages: saves[0]?.age ? saves.map(({ age }) => Number(age)) : undefined,
  };
}

export function parseStateRow(row: StateRow, knownPaths: Map<string, string>): StoredFact[] {
  const { storedIn, state, source } = row;
  const series = parseSeries(row, knownPaths);
  const [id = 0, path = '', line = 0] = [series.ids[0], series.paths[0], series.lines[0]];
  const columns = { id, storedIn, live: false, path, line };
  const fact: StoredFact = Object.assign(JSON.parse(state) as Fact, JSON.parse(`{${source ?? ''}}`) as object, columns);
  const isWhole = series.ids.length === 1 && !series.ages;
  return isWhole ? [fact] : listEndsOfRange(fact, { series, from: 0, to: series.ids.length });
}
