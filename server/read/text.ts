// Splits text into lines, and hands each line or block of lines to its reader. A new text format is one line here.
import { extractAuditColumns } from './audit-columns';
import { readAuditLine } from './audit-fast';
import { ChunkDispatcher, type ChunkWorkers } from './audit/audit-chunks';
import { readDateLine } from './clock';
import { readConditionLine } from './conditions';
import { openDescribe, openUpgradeCondition, readUpgradeLine } from './describe';
import { decode } from './io/bytes';
import { extractJson, openJson } from './json';
import { isPodLog, readCaptureTime } from './layout';
import { LIMITS, mebibytes } from './limits';
import { readLogLine, readPodLogLine } from './logs';
import type { Block, Extractor, LineReader, Opener, ReadContext } from './read-context';
import { Tables } from './table';
import { commandIn, undress } from './terminal';
import { openYaml, refuseFlattenedYaml } from './yaml';

const OPENERS: Opener[] = [openJson, openYaml, openDescribe, openUpgradeCondition];
/** The first that knows the line has it. */
const WHOLE_LINES: LineReader[] = [readCaptureTime, readDateLine, readUpgradeLine, readConditionLine];
/** All of these search the line, since a paste that lost its line breaks holds several formats in one. */
const EXTRACTORS: Extractor[] = [extractAuditColumns, extractJson];
const WITHIN_LINES: LineReader[] = [readLogLine, refuseFlattenedYaml];

class Splitter {
  line: number;
  run = 0;
  private block: Block | null = null;
  private readonly podLog: boolean;
  private readonly tables: Tables;

  constructor(
    private readonly reading: ReadContext,
    private readonly fast: boolean,
  ) {
    this.line = reading.options.linesBefore ?? 0;
    this.podLog = isPodLog(reading.path);
    this.tables = new Tables(reading);
    if (this.podLog) reading.record('log', 0);
  }

  push(lines: Buffer): void {
    const text = decode(lines);
    for (let start = 0; start < text.length;) {
      this.line += 1;
      const next = this.fast && !this.block && !this.podLog ? readAuditLine(text, start, this.line, this.reading) : -1;
      if (next >= 0) {
        this.run += next - start;
        start = next;
        continue;
      }
      this.run = 0;
      const found = text.indexOf('\n', start);
      const end = found < 0 ? text.length : found;
      if (found < 0) this.reading.unendedLine = this.line;
      this.take(text.slice(start, text[end - 1] === '\r' ? end - 1 : end));
      start = end + 1;
    }
  }

  endBlock(): void {
    this.block?.end();
    this.block = null;
  }

  private take(raw: string): void {
    const { reading, line } = this;
    if (this.podLog) return void readPodLogLine(raw, line, reading);
    let text: string | null = undress(raw);
    while (text !== null) {
      if (this.block) {
        text = this.block.take(text, line);
        if (text !== null) this.endBlock();
        continue;
      }
      if (!/\S/.test(text)) return;
      for (const open of OPENERS) this.block ??= open(text, reading);
      if (!this.block) return this.takeLine(text);
      this.tables.interrupt();
    }
  }

  private takeLine(padded: string): void {
    const text = padded.trimEnd();
    const { reading, line, tables } = this;
    if (/^(?:---|\.{3})\s*$/.test(text) || tables.readHeaderOrRow(padded, line, reading)) return;
    if (WHOLE_LINES.some((read) => read(text, line, reading))) return;
    if (text.startsWith('No resources found')) return void reading.record('objects', 0);
    const command = commandIn(text);
    if (command !== undefined) {
      tables.close();
      reading.command = command;
    }
    const before = reading.records + reading.skipped;
    const rest = EXTRACTORS.reduce((left, extract) => extract(left, line, reading), text);
    for (const read of WITHIN_LINES) read(rest, line, reading);
    if (!tables.readBareRows(rest, line, reading)) tables.interrupt();
    if (reading.records + reading.skipped === before) reading.ignore(line);
    reading.answering ||= command !== undefined;
  }
}

/** Reads UTF-8 and returns the number of lines. `fast` is off only to prove that the fast paths change nothing. */
export async function readText(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  reading: ReadContext,
  { fast = true, helpers }: { fast?: boolean; helpers?: ChunkWorkers } = {},
): Promise<number> {
  const splitter = new Splitter(reading, fast);
  const shares = helpers && new ChunkDispatcher(splitter, reading, helpers);
  let unfinished: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    const first = chunk.indexOf(10) + 1;
    if ((size += first || chunk.length) > LIMITS.lineLength) {
      await shares?.drain();
      reading.refuse(splitter.line + 1, `a line is longer than ${mebibytes(LIMITS.lineLength)}`);
    }
    unfinished.push(chunk.subarray(0, first || chunk.length));
    if (first === 0) continue;
    const last = chunk.lastIndexOf(10) + 1;
    for (const lines of [Buffer.concat(unfinished), chunk.subarray(first, last)])
      await (shares ?? splitter).push(lines);
    [unfinished, size] = [[chunk.subarray(last)], chunk.length - last];
  }
  await shares?.drain();
  splitter.push(Buffer.concat(unfinished));
  splitter.endBlock();
  return splitter.line;
}
