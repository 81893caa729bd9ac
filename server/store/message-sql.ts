// The queries of a search for a text in the messages of many clusters, in SQL that both DuckDB and Trino run. The two
// have no JSON functions in common, so regular expressions find the messages in each fact's JSON.
import { escapeRegExp } from 'es-toolkit';
import { MESSAGE_KINDS, type MessageKind } from '../../shared/domain/message-kinds';
import { splitPhrase } from '../../shared/lib/text-search';
import { Sql, integerLiteral, joinSql, patternLiteral, sql, sqlLiteral } from './sql-text';

/** One character of a JSON string. An escape is taken whole, so that a search for `n` does not find `\n`. */
const CHARACTER = String.raw`(?:[^"\\]|\\[^u]|\\u....)`;
const CHARACTER_IN_LINE = String.raw`(?:[^"\\]|\\[^un]|\\u....)`;
const WHITE_SPACE = String.raw`(?:[ ${'\u00a0'}]|\\[nrt])+`;
/** What comes before the value of a property that holds a message. Inside a string, these quotes would be escaped. */
const MESSAGE_PROPERTY = '"(?:message|reason|sentence|failure|detail)":"';
const LOG_LINES = String.raw`"lines":\[`;
const START_OF_MESSAGE = `(?:${MESSAGE_PROPERTY}|${LOG_LINES}(?:"${CHARACTER}*",)*")`;
/**
 * A word that is the same from run to run. It has no digit, as times, addresses and hashes do, and it is not the random
 * end of a pod's name, which has five letters or more and no vowel.
 */
const STABLE_WORD = String.raw`(?i)\b(?:[a-z]{1,4}|[a-z]*[aeiouy][a-z]*)\b`;

/** Matches the phrase as JSON spells it. */
const toJsonPattern = (phrase: string): string =>
  splitPhrase(phrase)
    .map((word) => escapeRegExp(JSON.stringify(word).slice(1, -1)))
    .join(WHITE_SPACE);

/** Where nothing matches, DuckDB extracts an empty text and Trino null. */
const matchBody = (pattern: string): Sql => sql`regexp_extract(body, ${patternLiteral(pattern)}) <> ''`;

const matchPhrase = (phrase: string): Sql =>
  matchBody(`${START_OF_MESSAGE}${CHARACTER}*?(?i:${toJsonPattern(phrase)})`);

/** A lake opens only the files of the listed clusters. Without a list, the facts are those of all clusters. */
function fromFacts(clusters?: readonly string[]): Sql {
  const kinds = new Sql(MESSAGE_KINDS.map(sqlLiteral).join(', '));
  return sql`FROM facts WHERE kind IN (${kinds}) AND ${clusters ? sql`cluster IN (${joinSql(clusters)})` : sql`true`}`;
}

export type SearchedCluster = { cluster: string; hasMessages: boolean; hasPhrase: boolean };

export const selectSearchedClusters = (phrase: string, clusters?: readonly string[]): Sql =>
  sql`SELECT cluster, count(*) FILTER (WHERE ${matchBody(`${START_OF_MESSAGE}[^"]`)}) > 0 AS "hasMessages",
      count(*) FILTER (WHERE ${matchPhrase(phrase)}) > 0 AS "hasPhrase"
    ${fromFacts(clusters)} GROUP BY cluster`;

/** Messages whose stable words are the same, and so are those of their objects' keys. */
export interface MessageGroupRow {
  /** `object` is empty if the message has none. `escapedLine` is the content of a JSON string. */
  example: [object: string, cluster: string, kind: MessageKind, escapedLine: string];
  /** These three count different ones. */
  clusters: number;
  objects: number;
  lines: number;
  /** How many groups there are, whatever the limit. */
  total: number;
}

/** A message is represented by its first line that has the phrase. The groups in the most clusters come first. */
export function selectMessageGroups(phrase: string, clusters: readonly string[], limit: number): Sql {
  const logLines = sql`regexp_extract(body, ${patternLiteral(`${LOG_LINES}((?:"${CHARACTER}*",?)*)`)}, 1)`;
  const facts = sql`SELECT cluster, path, kind, coalesce(object, '') AS object,
      CASE WHEN kind = 'excerpt' THEN regexp_extract_all(${logLines}, ${patternLiteral(`"(${CHARACTER}*)"`)}, 1)
        ELSE regexp_extract_all(body, ${patternLiteral(`${MESSAGE_PROPERTY}(${CHARACTER}*)"`)}, 1) END AS messages
    ${fromFacts(clusters)} AND ${matchPhrase(phrase)}`;
  const messages = sql`SELECT DISTINCT cluster, path, kind, object, message
    FROM (${facts}) AS matching CROSS JOIN UNNEST(messages) AS listed (message)`;
  const matchingLine = String.raw`^(?:${CHARACTER_IN_LINE}*\\n)*?(${CHARACTER_IN_LINE}*?(?i:${toJsonPattern(phrase)})${CHARACTER_IN_LINE}*)`;
  const lines = sql`SELECT cluster, kind, object, regexp_extract(message, ${patternLiteral(matchingLine)}, 1) AS line,
      bool_and(kind = 'quote') OVER (PARTITION BY cluster, path) AS only_quotes
    FROM (${messages}) AS distinct_messages`;
  const listStableWords = (column: Sql): Sql => sql`regexp_extract_all(${column}, ${patternLiteral(STABLE_WORD)})`;
  // A quote repeats a part of a log line or an event, so it is listed only if its file has no other match.
  return sql`SELECT max(ARRAY[object, cluster, kind, line]) AS example, count(DISTINCT cluster) AS clusters,
      count(DISTINCT object) AS objects, count(DISTINCT line) AS lines, count(*) OVER () AS total
    FROM (${lines}) AS matching_lines WHERE line <> '' AND (kind <> 'quote' OR only_quotes)
    GROUP BY ${listStableWords(sql`object`)}, ${listStableWords(sql`line`)}
    ORDER BY 2 DESC, 1 DESC LIMIT ${integerLiteral(limit)}`;
}
