import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Fact, FactSink, FieldText, Write } from '../../shared/domain/facts';
import type { PlainWriteSink } from '../../shared/domain/writes/plain-tables';
import { hash } from '../../shared/lib/hash';
import type { Span } from '../../shared/lib/time';
import { PlainRows } from './plain-rows';
import { FORMER_REQUEST_COLUMNS, WRITE_COLUMNS, visitFieldText, visitFormerRequest, visitWrite } from './schema';

const MAX_BUFFERED_CHARACTERS = 64 * 1024;
const WRITE_FIELDS = WRITE_COLUMNS.map(({ field }) => field);
const FORMER_REQUEST_FIELDS = FORMER_REQUEST_COLUMNS.map(({ field }) => field);

export type SpooledTable = 'writes' | 'facts' | 'fields';
/** A table's file of JSON lines, or its file of the tab-separated rows that `PlainRows` accepts. */
export type SpoolFileKind = SpooledTable | `plain ${SpooledTable}` | 'former requests';

export interface SpoolFiles {
  files: Partial<Record<SpoolFileKind, string>>;
  /** The time from the first write to the last. */
  span: Span | null;
}

/**
 * Collects the rows of an import in temporary files, which one transaction later loads. That keeps memory flat, lets
 * the database load on its own threads, and leaves the store untouched if the import fails or is cancelled.
 */
export class Spool implements FactSink {
  private readonly result: SpoolFiles = { files: {}, span: null };
  private readonly bufferedJson: Record<SpooledTable, string> = { writes: '', facts: '', fields: '' };
  private readonly writeRows = new PlainRows(visitWrite, (bytes) => this.append('plain writes', bytes));
  private readonly fieldRows = new PlainRows(visitFieldText, (bytes) => this.append('plain fields', bytes));
  private readonly formerRequestRows = new PlainRows(visitFormerRequest, (bytes) =>
    this.append('former requests', bytes),
  );

  readonly plainWrites: PlainWriteSink = {
    writes: { fields: WRITE_FIELDS, addRows: (bytes) => this.writeRows.addEncoded(bytes) },
    formerRequests: { fields: FORMER_REQUEST_FIELDS, addRows: (bytes) => this.formerRequestRows.addEncoded(bytes) },
    extendSpan: (at) => this.extendSpan(at),
  };

  constructor(private readonly folder: string) {}

  write(write: Write): void {
    const { at, request, formerRequests = [] } = write;
    this.extendSpan(at);
    for (const formerRequest of formerRequests) this.formerRequestRows.add({ at, request, formerRequest });
    // In a plain row, an empty shape would be read back as null.
    if (write.shape === '' || !this.writeRows.add(write)) this.addJson('writes', write);
  }

  fact({ path, line, ...fact }: Fact): void {
    const body = JSON.stringify(fact);
    const pod = fact.kind === 'excerpt' ? fact.previousLog?.pod : null;
    const object = 'object' in fact ? fact.object : pod;
    const shape = fact.kind === 'snapshot' ? fact.shape : null;
    // The ID leaves out the path and the line, so that the same fact from another file is a duplicate.
    this.addJson('facts', { id: hash(body), kind: fact.kind, ts: fact.at, object, shape, path, line, body });
  }

  field(field: FieldText): void {
    if (!this.fieldRows.add(field)) this.addJson('fields', field);
  }

  close(): SpoolFiles {
    this.writeRows.flush();
    this.fieldRows.flush();
    this.formerRequestRows.flush();
    for (const table of ['writes', 'facts', 'fields'] as const) this.flushJson(table);
    return this.result;
  }

  private extendSpan(at: number): void {
    this.result.span ??= { from: at, to: at };
    const { span } = this.result;
    if (at < span.from) span.from = at;
    if (at > span.to) span.to = at;
  }

  private addJson(table: SpooledTable, row: object): void {
    this.bufferedJson[table] += `${JSON.stringify(row)}\n`;
    if (this.bufferedJson[table].length > MAX_BUFFERED_CHARACTERS) this.flushJson(table);
  }

  private flushJson(table: SpooledTable): void {
    this.append(table, this.bufferedJson[table]);
    this.bufferedJson[table] = '';
  }

  private append(kind: SpoolFileKind, data: string | Uint8Array): void {
    if (data.length === 0) return;
    this.result.files[kind] ??= join(this.folder, randomUUID());
    appendFileSync(this.result.files[kind], data);
  }
}
