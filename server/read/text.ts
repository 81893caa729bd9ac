// Splits text into lines, and hands each line or block of lines to its reader. A new text format is one line here.
import { isAscii } from 'node:buffer';
import { readAuditColumns } from './audit-columns';
import { skimAuditLine } from './audit-fast';
import { readDateLine } from './clock';
import { openDescribe, openUpgradeCondition, readUpgradeLine } from './describe';
import { openJson, readEmbeddedJson, readWholeAuditLine } from './json';
import { isPodLog, readCaptureTime } from './layout';
import { LIMITS, mebibytes } from './limits';
import { readJsonLog, readLogLine } from './logs';
import type { Block, LineReader, Opener, Reading } from './reading';
import { commandIn, openTable, readBareRows } from './table';
import { obj, tryJson } from './values';
import { openYaml, refuseFlattenedYaml } from './yaml';

const OPENERS: Opener[] = [openJson, openYaml, openTable, openDescribe, openUpgradeCondition];
/** The first that knows the line has it. */
const WHOLE_LINES: LineReader[] = [readCaptureTime, readDateLine, readUpgradeLine];
/** All of these search the line, since a paste that lost its line breaks holds several formats in one. */
const WITHIN_LINES: LineReader[] = [readLogLine, readAuditColumns, readBareRows, readEmbeddedJson, refuseFlattenedYaml];

// oxlint-disable-next-line no-control-regex -- colour codes begin with the escape character
const COLOUR = /\x1b\[[\d;?]{0,40}[A-Za-z]|\ufeff/g;

/** Takes off what terminals, mail and chat add: colour, quoting, bold, code fences and hard spaces. */
function undress(text: string): string {
  const plain = text
    .replace(COLOUR, '')
    .replace(/^(?:> ?){1,9}/, '')
    .replace(/^\s{0,9}(?:```|~~~)(?:[a-z]{0,12}\s*$)?/, '')
    .replaceAll('\u00a0', ' ');
  const unfenced = plain.endsWith('```') ? plain.slice(0, -3) : plain;
  return unfenced.startsWith('**') && unfenced.trimEnd().endsWith('**') ? unfenced.trimEnd().slice(2, -2) : unfenced;
}

class Splitter {
  line: number;
  private block: Block | null = null;
  private readonly podLog: boolean;

  constructor(
    private readonly reading: Reading,
    private readonly fast: boolean,
  ) {
    this.line = reading.options.linesBefore ?? 0;
    this.podLog = isPodLog(reading.path);
  }

  /** `text` is whole lines. */
  push(text: string): void {
    for (let start = 0; start < text.length;) {
      this.line += 1;
      const skimmed =
        this.fast && !this.block && !this.podLog ? skimAuditLine(text, start, this.line, this.reading) : -1;
      if (skimmed >= 0) {
        start = skimmed;
        continue;
      }
      const found = text.indexOf('\n', start);
      const end = found < 0 ? text.length : found;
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
    if (this.podLog) return this.takePodLog(raw);
    if (this.fast && !this.block && readWholeAuditLine(raw, line, reading)) return;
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
    }
  }

  private takeLine(text: string): void {
    const { reading, line } = this;
    if (/^(?:---|\.{3})\s*$/.test(text) || WHOLE_LINES.some((read) => read(text, line, reading))) return;
    if (text.startsWith('No resources found')) return void reading.record('objects', 0);
    reading.command = commandIn(text) ?? reading.command;
    if (!WITHIN_LINES.map((read) => read(text, line, reading)).includes(true)) reading.ignore(line);
  }

  private takePodLog(text: string): void {
    const start = text.indexOf('{"');
    const structured =
      start >= 0 && start < 40 && text.includes('has been modified') ? obj(tryJson(text.slice(start))) : {};
    if (!readJsonLog(structured, this.line, this.reading)) readLogLine(text, this.line, this.reading);
  }
}

const decode = (bytes: Buffer): string => bytes.toString(isAscii(bytes) ? 'latin1' : 'utf8');

/** Reads UTF-8 and returns the number of lines. `fast` is off only to prove that the fast paths change nothing. */
export async function readText(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  reading: Reading,
  fast = true,
): Promise<number> {
  const splitter = new Splitter(reading, fast);
  let unfinished: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    const first = chunk.indexOf(10) + 1;
    if ((size += first || chunk.length) > LIMITS.lineLength) {
      reading.refuse(splitter.line + 1, `a line is longer than ${mebibytes(LIMITS.lineLength)}`);
    }
    unfinished.push(chunk.subarray(0, first || chunk.length));
    if (first === 0) continue;
    const last = chunk.lastIndexOf(10) + 1;
    splitter.push(decode(Buffer.concat(unfinished)));
    splitter.push(decode(chunk.subarray(first, last)));
    [unfinished, size] = [[chunk.subarray(last)], chunk.length - last];
  }
  splitter.push(decode(Buffer.concat(unfinished)));
  splitter.endBlock();
  return splitter.line;
}
