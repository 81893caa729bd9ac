// The known issues that were added to a store. They belong to no cluster, and a lake has none.
import type { KnownIssue } from '../../shared/api/known-issues';
import { UserError } from '../../shared/lib/errors';
import { hash } from '../../shared/lib/hash';
import { wallClock } from '../../shared/lib/time';
import type { Query } from './duckdb';
import type { EmbeddedStore } from './embedded-store';
import type { Store } from './store';

/** Every report reads all of them, so their number and size are limited. */
const MAX_STORED_ISSUES = 1000;
const MAX_ISSUE_CHARACTERS = 10_000;

export type StoredIssue = KnownIssue & { id: string };

/** They come oldest first. */
export async function listStoredIssues({ readOnly, engine }: Store): Promise<StoredIssue[]> {
  if (readOnly) return [];
  const rows = await engine.query<{ id: number; body: string }>('SELECT id, body FROM known_issues ORDER BY ts, id');
  return rows.map(({ id, body }) => ({ ...(JSON.parse(body) as KnownIssue), id: String(id) }));
}

/** Adding the same bug for the same findings again changes only its expiry. */
export async function addStoredIssue({ db }: EmbeddedStore, issue: KnownIssue): Promise<StoredIssue> {
  const id = hash(JSON.stringify([issue.kind, issue.subject, issue.reason ?? null, issue.bug]));
  const body = JSON.stringify(issue);
  if (body.length > MAX_ISSUE_CHARACTERS)
    throw new UserError(`A known issue holds at most ${MAX_ISSUE_CHARACTERS} characters.`);
  await db.transaction(async (query) => {
    const stored = await query<{ id: number }>('SELECT id FROM known_issues');
    if (stored.some((row) => row.id === id)) return query('UPDATE known_issues SET body = ? WHERE id = ?', [body, id]);
    if (stored.length >= MAX_STORED_ISSUES)
      throw new UserError(`A store holds at most ${MAX_STORED_ISSUES} known issues. Remove some first.`, 409);
    return query('INSERT INTO known_issues VALUES (?, ?, ?)', [id, wallClock(), body]);
  });
  return { ...issue, id: String(id) };
}

export function removeStoredIssue({ db }: EmbeddedStore, id: string): Promise<void> {
  return db.transaction(async (query) => {
    const removed = await query('DELETE FROM known_issues WHERE CAST(id AS VARCHAR) = ? RETURNING id', [id]);
    if (removed.length === 0) throw new UserError('The store has no such known issue.', 404);
  });
}

/** Adds those of the attached database `source` that the store lacks. One that both have keeps the store's expiry. */
export async function mergeStoredIssues(query: Query, source: string): Promise<void> {
  await query(`INSERT INTO known_issues BY NAME
    FROM ${source}.known_issues WHERE id NOT IN (SELECT own.id FROM known_issues AS own)`);
}
