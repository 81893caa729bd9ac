// Readers write their rows to files, and one transaction loads them. So memory stays flat, the database does the
// loading on its own threads, and an import that fails or is cancelled has touched nothing.
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Fact, FactSink, FieldText, Write } from '../../shared/domain/facts';
import { hash } from '../../shared/lib/hash';
import type { Span } from '../../shared/lib/spans';
import { PlainRows } from './plain-rows';

const BUFFER = 1 << 16;

export type Table = 'writes' | 'facts' | 'fields';
/** JSON lines, or the rows that `PlainRows` takes. */
type Part = Table | `plain ${Table}`;

export interface SpoolFiles {
  files: Partial<Record<Part, string>>;
  /** From the first write to the last. */
  span: Span | null;
}

export class Spool implements FactSink {
  private readonly spooled: SpoolFiles = { files: {}, span: null };
  private readonly pending: Record<Table, string> = { writes: '', facts: '', fields: '' };
  private readonly plainWrites = new PlainRows((bytes) => this.append('plain writes', bytes));
  private readonly plainFields = new PlainRows((bytes) => this.append('plain fields', bytes));

  constructor(private readonly folder: string) {}

  write(write: Write): void {
    const span = (this.spooled.span ??= { from: write.at, to: write.at });
    if (write.at < span.from) span.from = write.at;
    if (write.at > span.to) span.to = write.at;
    if (!this.plainWrites.write(write)) this.add('writes', write);
  }

  fact({ path, line, ...fact }: Fact): void {
    const body = JSON.stringify(fact);
    const { object, shape } =
      fact.kind === 'snapshot' ? fact : { object: 'object' in fact ? fact.object : null, shape: null };
    // The source is no part of a fact's identity: the same fact from another file is the same fact.
    this.add('facts', { id: hash(body), kind: fact.kind, ts: fact.at, object, shape, path, line, body });
  }

  field(field: FieldText): void {
    if (!this.plainFields.field(field)) this.add('fields', field);
  }

  close(): SpoolFiles {
    this.plainWrites.flush();
    this.plainFields.flush();
    for (const table of ['writes', 'facts', 'fields'] as const) this.flush(table);
    return this.spooled;
  }

  private add(table: Table, row: object): void {
    this.pending[table] += `${JSON.stringify(row)}\n`;
    if (this.pending[table].length > BUFFER) this.flush(table);
  }

  private flush(table: Table): void {
    this.append(table, this.pending[table]);
    this.pending[table] = '';
  }

  private append(part: Part, data: string | Uint8Array): void {
    if (data.length > 0) appendFileSync((this.spooled.files[part] ??= join(this.folder, randomUUID())), data);
  }
}
