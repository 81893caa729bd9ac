// How the texts of fields are spooled and loaded. Many objects have the same field with the same value, so a spool has
// that text once, with a number, and each object lists its numbers. Unlike a hash, a number never stands for two texts.
import { chunk } from 'es-toolkit';
import { randomUUID } from 'node:crypto';
import type { FieldOwner, LeafText } from '../../shared/domain/facts';

/** This keeps a row far below the size at which DuckDB refuses one. */
const MAX_NUMBERS_PER_ROW = 10_000;

export type FieldTable = 'field texts' | 'field owners';
/** Each spool counts its texts from zero, so `spool` tells them from those of others. */
type TextRow = LeafText & { spool: string; number: number };
type OwnerRow = FieldOwner & { spool: string; numbers: number[] };

export const FIELD_TEXT_TYPES = `{spool: 'UUID', number: 'BIGINT', leaf: 'VARCHAR', name: 'VARCHAR', value: 'VARCHAR'}`;
export const FIELD_OWNER_TYPES = `{spool: 'UUID', numbers: 'BIGINT[]', object: 'VARCHAR', path: 'VARCHAR', "isSaved": 'BOOLEAN'}`;

export class FieldRows {
  private readonly spool = randomUUID();
  /** A text that the reader has forgotten is dropped here too, and gets a new number if it comes again. */
  private readonly numbers = new WeakMap<LeafText, number>();
  private textCount = 0;

  constructor(private readonly addRow: (table: FieldTable, row: TextRow | OwnerRow) => void) {}

  add({ object, path, isSaved }: FieldOwner, texts: readonly LeafText[]): void {
    const allNumbers = texts.map((text) => this.numbers.get(text) ?? this.addText(text));
    for (const numbers of chunk(allNumbers, MAX_NUMBERS_PER_ROW))
      this.addRow('field owners', { spool: this.spool, numbers, object, path, isSaved });
  }

  private addText(text: LeafText): number {
    const number = this.textCount++;
    this.numbers.set(text, number);
    this.addRow('field texts', { spool: this.spool, number, leaf: text.leaf, name: text.name, value: text.value });
    return number;
  }
}

/** Most saved objects never change, so their fields are worth keeping only once two versions are known. */
const COMPARED_SAVED_OBJECTS = `SELECT object FROM facts WHERE cluster = $cluster AND batch = $batch AND shape IS NOT NULL
  AND ($live OR object IN (SELECT object FROM facts WHERE cluster = $cluster AND NOT $live
    GROUP BY object HAVING min(shape) <> max(shape)))`;

/**
 * Returns SQL that stores the text of each object's leaves, once for each capture, or for all live data, however many
 * bodies have them. Repeats are dropped while objects and texts are still integers, which takes a third of the time.
 * A value may be hidden in a saved object and shown in an audited one, and `prefix` makes the same choice every time.
 */
export const buildFieldsInsert = (ownerRows: string, textRows: string): string => `INSERT INTO fields WITH
  texts AS MATERIALIZED (SELECT *, row_number() OVER () AS text_id, left(value, 12) AS prefix FROM (${textRows})),
  owners AS MATERIALIZED (SELECT *, dense_rank() OVER (ORDER BY object) AS object_id FROM (${ownerRows})
    WHERE NOT "isSaved" OR object IN (${COMPARED_SAVED_OBJECTS})),
  pairs AS (SELECT object_id, arg_min(text_id, prefix) AS text_id
    FROM (SELECT object_id, spool, unnest(numbers) AS number FROM owners) JOIN texts USING (spool, number)
    GROUP BY object_id, leaf)
  SELECT $cluster, object, leaf, name, value, $batch, $live
  FROM pairs JOIN texts USING (text_id) JOIN (SELECT DISTINCT object_id, object FROM owners) USING (object_id)
  ANTI JOIN (SELECT object, leaf FROM fields WHERE cluster = $cluster AND live AND $live) AS stored USING (object, leaf)`;
