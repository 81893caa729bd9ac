// Loads the facts of objects and tables that were saved with a time. The query returns each state of an object once,
// with what differs between its saves, so that a week of saves is neither parsed nor held as so many facts.
import { sortBy } from 'es-toolkit';
import type { SnapshotFact, StatusFact, StoredFact } from '../../shared/domain/facts';
import { isPlainSave, listEndsOfRange, type SaveSeries } from '../../shared/domain/repeated-saves';
import { hash } from '../../shared/lib/hash';
import { MINUTE, SECOND, type Span } from '../../shared/lib/time';
import { Sql, integerLiteral, sql, sqlLiteral } from './sql-text';

/** A query collects about this many saves, which bounds its memory. */
const SAVES_PER_QUERY = 50_000;
/** With fewer saves, there is none between the first and the last. */
const MIN_SAVES_TO_FOLD = 3;

const OF_OBJECT = String.raw`"order":\d+,(?:"latest":\w+,)?`;
const OF_TABLE_ROW = String.raw`"precision":${SECOND},"order":\d+,"batch":"\w+",`;
/**
 * Matches the properties of a fact's JSON that differ from save to save. A fact that it does not match is still loaded
 * whole. Neither pattern may match twice, because DuckDB replaces the first match and Trino replaces all.
 */
const OWN_PROPERTIES = new Sql(
  sqlLiteral(String.raw`"at":\d+,(?:${OF_OBJECT}|${OF_TABLE_ROW})`),
);
const AGE = new Sql(sqlLiteral(String.raw`"age":(\d+)`));

const IS_DATED_OBSERVATION = new Sql(`NOT live AND ts IS NOT NULL AND kind IN ('status', 'snapshot')`);
/** Matches the facts that `selectSaves` returns. */
export const IS_SAVE = sql`(${IS_DATED_OBSERVATION}
  AND (body LIKE '%"via":"object"%' OR body LIKE '%"via":"text"%' AND body NOT LIKE '%"age":%"age":%'))`;

export type MinuteCount = { minute: number; facts: number };
/** `state` is the JSON that the saves have in common, and `saves` is a JSON list of `SaveCells`. */
export type StateRow = { storedIn: number; state: string; saves: string };
type SaveCells = [id: string, path: string, line: string, ownProperties: string | null, age: string | null];
type SavedFact = StoredFact & (StatusFact | SnapshotFact);
type Save = Pick<SavedFact, 'id' | 'path' | 'line'> &
  Partial<Pick<SnapshotFact, 'order' | 'latest'> & { at: number; age: number }>;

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
  sql`SELECT batch AS "storedIn", regexp_replace(regexp_replace(body, ${OWN_PROPERTIES}, ''), ${AGE}, '"age":0') AS state,
      CAST(array_agg(ARRAY[CAST(id AS VARCHAR), path, CAST(line AS VARCHAR),
        regexp_extract(body, ${OWN_PROPERTIES}), regexp_extract(body, ${AGE}, 1)]) AS JSON) AS saves
    ${facts} AND ts BETWEEN ${integerLiteral(from)} AND ${integerLiteral(to)} AND ${IS_SAVE} GROUP BY 1, 2`;

/** Keeps one copy of each path, where parsing makes one for each save. */
function sharePath(path: string, knownPaths: Map<string, string>): string {
  if (!knownPaths.has(path)) knownPaths.set(path, path);
  return knownPaths.get(path) ?? path;
}

function parseSave([id, path, line, ownProperties, age]: SaveCells, knownPaths: Map<string, string>): Save {
  // The properties end in a comma.
  const save = JSON.parse(`{${ownProperties ?? ''}"id":${id},"line":${line}}`) as Save;
  save.path = sharePath(path, knownPaths);
  if (age) save.age = Number(age);
  return save;
}

function buildFact(common: SavedFact, { age, ...save }: Save): SavedFact {
  const fact = { ...common, ...save };
  if (age !== undefined)
    fact.conditions = fact.conditions?.map((own) => (own.age === undefined ? own : { ...own, age }));
  return fact;
}

function buildSeries(state: string, unsorted: readonly Save[]): SaveSeries {
  const saves = sortBy(unsorted, ['at', 'order', 'id']);
  return {
    state: hash(state),
    ids: saves.map(({ id }) => id),
    times: saves.map(({ at = 0 }) => at),
    orders: saves.map(({ order = 0 }) => order),
    paths: saves.map(({ path }) => path),
    lines: saves.map(({ line }) => line),
    latestTimes: saves[0]?.latest === undefined ? undefined : saves.map(({ latest = null }) => latest),
    ages: saves[0]?.age === undefined ? undefined : saves.map(({ age = 0 }) => age),
  };
}

export function parseStateRow({ storedIn, state, saves: json }: StateRow, knownPaths: Map<string, string>): StoredFact[] {
  const common = Object.assign(JSON.parse(state) as SavedFact, { storedIn, live: false });
  const saves = (JSON.parse(json) as SaveCells[]).map((cells) => parseSave(cells, knownPaths));
  const [anySave] = saves;
  if (!anySave || saves.length < MIN_SAVES_TO_FOLD || !isPlainSave(common))
    return saves.map((save) => buildFact(common, save));
  return listEndsOfRange(buildFact(common, anySave), { series: buildSeries(state, saves), from: 0, to: saves.length });
}
