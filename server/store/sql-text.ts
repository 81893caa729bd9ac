// Helpers for building SQL, so that a value is either bound as a parameter or quoted.

/** A number is bound as a BIGINT, so it must be whole. */
export type SqlValue = string | number | boolean | null;

/** A piece of SQL with the values of its `?` parameters. */
export class Sql {
  constructor(
    readonly text: string,
    readonly values: SqlValue[] = [],
  ) {}
}

const toSql = (part: Sql | SqlValue): Sql => (part instanceof Sql ? part : new Sql('?', [part]));

/** A template tag that inserts each `Sql` as it is, and turns every other value into a parameter. */
export function sql(strings: TemplateStringsArray, ...parts: (Sql | SqlValue)[]): Sql {
  const pieces = parts.map(toSql);
  const values = pieces.flatMap((piece) => piece.values);
  return new Sql(String.raw({ raw: strings }, ...pieces.map((piece) => piece.text)), values);
}

/** Joins pieces of SQL, or values as parameters. By default the result is a list for `IN (…)`. */
export function joinSql(parts: readonly (Sql | SqlValue)[], separator = ', '): Sql {
  const pieces = parts.map(toSql);
  const values = pieces.flatMap((piece) => piece.values);
  return new Sql(pieces.map((piece) => piece.text).join(separator), values);
}

/** For a whole number that must be in the text of the query instead of a parameter. */
export const integerLiteral = (value: number): Sql => new Sql(String(Math.trunc(value)));

/** Quotes text for the places that take no parameter, such as some file names in DuckDB. */
export const sqlLiteral = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** A regular expression is in the text of the query, so that the engine compiles it once and not for each row. */
export const patternLiteral = (source: string): Sql => new Sql(sqlLiteral(source));

/** Quotes a path for DuckDB's `read_…` functions, which would otherwise treat `*`, `?` and `[` as wildcards. */
export const pathLiteral = (path: string): string => sqlLiteral(path.replace(/[*?[]/g, '[$&]'));
