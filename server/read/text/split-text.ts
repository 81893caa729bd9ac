// Splits text into lines, and hands each line or block of lines to its reader. A new text format is one entry here.
import type { LoggingContainer } from '../../../shared/domain/log-excerpts';
import { extractAuditColumns } from '../audit/audit-columns';
import { readAuditLine } from '../audit/audit-line';
import { LineScanner } from '../audit/scanner/scan-lines';
import { findContainerOfPath, isPodLog } from '../io/artifact-paths';
import { LINE_FEED, TEXT_SLICE_BYTES, decodeUtf8 } from '../io/bytes';
import { LIMITS, formatMebibytes } from '../io/read-limits';
import { readConditionLine } from '../kube/status-conditions';
import { readLogLine, readPodLogLine } from '../logs/log-lines';
import { PreviousLog, findContainerOfCommand } from '../logs/previous-log';
import { openDescribedConditions } from '../oc/describe-conditions';
import { readMustGatherSummary } from '../oc/must-gather-summary';
import { openUpgradeCondition, readUpgradeLine } from '../oc/oc-adm-upgrade';
import { openUpgradeStatus, readNotUpdating } from '../oc/oc-adm-upgrade-status';
import { openDescribeBlock } from '../oc/oc-describe';
import type { ReadContext } from '../read-context';
import { readDateLine, readGatherTimestamp } from './date-lines';
import { readFlattenedYaml } from './flattened-yaml';
import { extractEmbeddedJson, openJsonBlock } from './json-block';
import { findCommand, findIndent, stripMarkup, unquoteListedLine } from './pasted-text';
import { TableSplitter } from './table-splitter';
import type { TextBlock } from './text-block';
import { openYamlBlock } from './yaml-block';

/** Each starts a block if the line can begin one. The block is then given that line too. */
const BLOCK_OPENERS = [
  openJsonBlock,
  openYamlBlock,
  openDescribeBlock,
  openDescribedConditions,
  openUpgradeCondition,
  openUpgradeStatus,
];
/** Each returns whether the whole line is in its format. The first that does ends the search. */
const WHOLE_LINE_READERS = [
  readGatherTimestamp,
  readDateLine,
  readUpgradeLine,
  readNotUpdating,
  readMustGatherSummary,
  readConditionLine,
];
/** Each reads the records that it finds in a line and returns the rest, so what a record quotes is not read again. */
const RECORD_EXTRACTORS = [extractAuditColumns, extractEmbeddedJson];
/** All of these search that rest, since a paste that lost its line breaks holds several formats in one line. */
const PARTIAL_LINE_READERS = [readLogLine, readFlattenedYaml];

const YAML_SEPARATOR = /^(?:---|\.{3})\s*$/;

/** Returns where the first line after `index` begins, or the end of the bytes. */
const findNextLine = (bytes: Buffer, index: number): number => bytes.indexOf(LINE_FEED, index) + 1 || bytes.length;

class TextSplitter {
  line: number;
  private hasScannedLines = false;
  private block: TextBlock | null = null;
  private previousLog: PreviousLog | undefined;
  private readonly isPodLog: boolean;
  private readonly tables: TableSplitter;

  constructor(
    private readonly context: ReadContext,
    private readonly useScanner: boolean,
  ) {
    this.line = context.options.linesBefore ?? 0;
    this.isPodLog = isPodLog(context.path);
    this.tables = new TableSplitter(context);
    if (!this.isPodLog) return;
    context.acceptRecords('log', 0);
    this.switchPreviousLog(findContainerOfPath(context.path));
  }

  /** Reads whole lines, a slice at a time. */
  push(lines: Buffer): void {
    for (let start = 0; start < lines.length;) {
      const end = findNextLine(lines, start + TEXT_SLICE_BYTES);
      if (this.useScanner && !this.isPodLog) this.scanLines(lines.subarray(start, end));
      else this.decodeLines(lines.subarray(start, end));
      start = end;
    }
  }

  end(): void {
    this.endBlock();
    this.previousLog?.end();
  }

  private scanLines(lines: Buffer): void {
    const scanner = new LineScanner(lines, this.context);
    try {
      for (let start = 0; start < lines.length;) {
        let end = this.block ? null : scanner.readLine(start, this.line + 1);
        if (end === null) {
          // In an audit log, the scanner gets the next line again. Other text is quicker to decode all at once.
          end = this.hasScannedLines ? findNextLine(lines, start) : lines.length;
          this.decodeLines(lines.subarray(start, end));
        } else {
          this.line += 1;
          this.hasScannedLines = true;
        }
        start = end;
      }
    } finally {
      scanner.finish();
    }
  }

  private decodeLines(lines: Buffer): void {
    const text = decodeUtf8(lines);
    for (let start = 0; start < text.length;) {
      this.line += 1;
      const lineFeed = text.indexOf('\n', start);
      if (lineFeed < 0) this.context.unterminatedLine = this.line;
      const end = lineFeed < 0 ? text.length : lineFeed;
      const lineText = text.slice(start, text[end - 1] === '\r' ? end - 1 : end);
      if (this.isPodLog) this.readLineOfPodLog(lineText);
      else if (this.block || (end > start && !readAuditLine(lineText, this.line, this.context)))
        this.readLineOfText(lineText);
      start = end + 1;
    }
  }

  private readLineOfPodLog(text: string): void {
    readPodLogLine(text, this.line, this.context);
    this.previousLog?.addLine(text, this.line);
  }

  private readLineOfText(withMarkup: string): void {
    const { previousLog } = this;
    const text = stripMarkup(withMarkup);
    this.dispatchLine(text);
    // A command ends the log before it, and is no part of the log that it prints.
    if (previousLog === this.previousLog) previousLog?.addPastedLine(text, withMarkup, this.line);
  }

  private switchPreviousLog(source: LoggingContainer | undefined): void {
    this.previousLog?.end();
    this.previousLog = source && new PreviousLog(this.context, source);
  }

  private endBlock(): void {
    this.block?.end();
    this.block = null;
  }

  /** It loops because a block can end in the middle of a line, and another can begin in the rest of that line. */
  private dispatchLine(text: string): void {
    let rest: string | null = text;
    while (rest !== null) {
      if (!this.block) {
        if (findIndent(rest) < 0) return;
        for (const openBlock of BLOCK_OPENERS) this.block ??= openBlock(rest, this.context);
        if (!this.block) return this.readSingleLine(rest);
        this.tables.interrupt();
      }
      rest = this.block.addLine(rest, this.line);
      if (rest !== null) this.endBlock();
    }
  }

  private readSingleLine(untrimmed: string): void {
    const { context, line, tables } = this;
    const unquoted = unquoteListedLine(untrimmed);
    const text = unquoted.trimEnd();
    if (YAML_SEPARATOR.test(text) || tables.readHeaderOrRow(unquoted, line)) return;
    if (WHOLE_LINE_READERS.some((read) => read(text, line, context))) return;
    if (text.startsWith('No resources found')) return void context.acceptRecords('objects', 0);
    const command = findCommand(text);
    if (command !== undefined) {
      tables.close();
      context.command = command;
      this.switchPreviousLog(findContainerOfCommand(command));
    }
    const recordsBefore = context.records + context.skipped;
    const rest = RECORD_EXTRACTORS.reduce((remaining, extract) => extract(remaining, line, context), text);
    for (const read of PARTIAL_LINE_READERS) read(rest, line, context);
    if (!tables.readHeaderlessRows(rest, line)) tables.interrupt();
    if (context.records + context.skipped === recordsBefore) context.ignore(line);
    context.inCommandOutput ||= command !== undefined;
  }
}

/** Reads UTF-8 and returns the number of lines. Only tests turn the scanner off, to show that it changes nothing. */
export async function readText(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  context: ReadContext,
  { useScanner = true } = {},
): Promise<number> {
  const splitter = new TextSplitter(context, useScanner);
  let partialLine: Buffer[] = [];
  let partialLineBytes = 0;
  for await (const chunk of chunks) {
    const firstLineEnd = chunk.indexOf(LINE_FEED) + 1;
    partialLine.push(chunk.subarray(0, firstLineEnd || chunk.length));
    partialLineBytes += firstLineEnd || chunk.length;
    if (partialLineBytes > LIMITS.lineBytes)
      context.refuse(splitter.line + 1, `a line is longer than ${formatMebibytes(LIMITS.lineBytes)}`);
    if (firstLineEnd === 0) continue;
    const lastLineEnd = chunk.lastIndexOf(LINE_FEED) + 1;
    splitter.push(Buffer.concat(partialLine));
    splitter.push(chunk.subarray(firstLineEnd, lastLineEnd));
    partialLine = [chunk.subarray(lastLineEnd)];
    partialLineBytes = chunk.length - lastLineEnd;
  }
  splitter.push(Buffer.concat(partialLine));
  splitter.end();
  return splitter.line;
}
