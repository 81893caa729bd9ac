/** For file names, which DuckDB does not take as parameters everywhere. */
export const sqlLiteral = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** For a path that DuckDB will treat as a pattern. */
export const escapeGlob = (path: string): string => path.replace(/[*?[]/g, '[$&]');
