import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Fact, FactContent, FactSink, FieldOwner, LeafText, Write } from '../../shared/domain/facts';
import type { PlainWriteSink } from '../../shared/domain/writes/plain-tables';
import { hash } from '../../shared/lib/hash';
import type { Span } from '../../shared/lib/time';
import { FieldRows, type FieldTable } from './field-rows';
import { PlainRows } from './plain-rows';
import { FORMER_REQUEST_COLUMNS, WRITE_COLUMNS, visitFormerRequest, visitWrite } from './schema';

const MAX_BUFFERED_CHARACTERS = 64 * 1024;
const WRITE_FIELDS = WRITE_COLUMNS.map(({ field }) => field);
const FORMER_REQUEST_FIELDS = FORMER_REQUEST_COLUMNS.map(({ field }) => field);

export type SpooledTable = 'writes' | 'facts' | FieldTable;
/** A table's file of JSON lines, or a file of the tab-separated rows that `PlainRows` accepts. */
export type SpoolFileKind = SpooledTable | 'plain writes' | 'former requests';

export interface SpoolFiles {
  files: Partial<Record<SpoolFileKind, string>>;
  /** The time from the first write to the last. */
  span: Span | null;
}

/** Released versions stored these facts without these properties. An ID leaves them out, so that both are one fact. */
function identifyFact(fact: FactContent, json: string): number {
  if (fact.kind === 'status' && fact.previousVersion)
    return hash(JSON.stringify({ ...fact, previousVersion: undefined }));
  if (fact.kind === 'snapshot' && fact.isSingleReplica)
    return hash(JSON.stringify({ ...fact, isSingleReplica: undefined }));
  return hash(json);
}

/**
 * Collects the rows of an import in temporary files, which one transaction later loads. That keeps memory flat, lets
 * the database load on its own threads, and leaves the store untouched if the import fails or is cancelled.
 */
export class Spool implements FactSink {
  private readonly result: SpoolFiles = { files: {}, span: null };
  private readonly bufferedJson = new Map<SpooledTable, string>();
  private readonly writeRows = new PlainRows(visitWrite, (bytes) => this.append('plain writes', bytes));
  private readonly fieldRows = new FieldRows((table, row) => this.addJson(table, row));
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
    this.addJson('facts', {
      id: identifyFact(fact, body),
      kind: fact.kind,
      ts: fact.at,
      object,
      shape,
      path,
      line,
      body,
    });
  }

  fields(owner: FieldOwner, texts: readonly LeafText[]): void {
    this.fieldRows.add(owner, texts);
  }

  close(): SpoolFiles {
    this.writeRows.flush();
    this.formerRequestRows.flush();
    for (const [table, lines] of this.bufferedJson) this.append(table, lines);
    this.bufferedJson.clear();
    return this.result;
  }

  private extendSpan(at: number): void {
    this.result.span ??= { from: at, to: at };
    const { span } = this.result;
    if (at < span.from) span.from = at;
    if (at > span.to) span.to = at;
  }

  private addJson(table: SpooledTable, row: object): void {
    const lines = `${this.bufferedJson.get(table) ?? ''}${JSON.stringify(row)}\n`;
    const isFull = lines.length > MAX_BUFFERED_CHARACTERS;
    if (isFull) this.append(table, lines);
    this.bufferedJson.set(table, isFull ? '' : lines);
  }

  private append(kind: SpoolFileKind, data: string | Uint8Array): void {
    if (data.length === 0) return;
    this.result.files[kind] ??= join(this.folder, randomUUID());
    appendFileSync(this.result.files[kind], data);
  }
}
