import type { CoverageSignal, FactContent, FactSink } from '../../shared/domain/facts';
import type { InputSummary, Labels } from '../../shared/domain/report';
import { truncate } from '../../shared/format/words';
import type { Span } from '../../shared/lib/spans';
import { MINUTE } from '../../shared/lib/time';
import { LIMITS, LimitError } from './limits';

const MOST_PROBLEMS = 100;

export interface ReadOptions {
  live?: boolean;
  /** When a watch received it. Absent for what is replayed after a break, whose arrival dates nothing. */
  receivedAt?: number;
  /** The time that a watch has seen since its last delivery. */
  watched?: Span;
  /** How many lines of a followed file came before. */
  linesBefore?: number;
  /** How long a log may be silent and still count as covering that time. Filtered logs are silent for minutes. */
  silence?: number;
}

/** One input while it is read: where its facts go, what was counted, and what earlier lines said about later ones. */
export class ReadContext {
  readonly labels: Labels = {};
  /** The last shell command seen, which may name what its output does not. */
  command = '';
  /** No other text has come since that command. */
  answering = false;
  /** The last line, if it has no line feed: the text may be cut off in it. */
  unendedLine = 0;
  /** The output of the last `date` seen. */
  clock: number | null = null;
  /** Run, and forgotten, at the next `date` or with null at the end. */
  readonly untilClock: ((at: number | null) => void)[] = [];
  readonly untilEnd: (() => void)[] = [];
  records = 0;
  facts = 0;
  skipped = 0;
  private readonly formats = new Set<string>();
  private readonly assumptions = new Set<string>();
  private readonly problems: InputSummary['problems'] = [];
  private ignored = 0;
  private readonly ignoredLines: number[] = [];
  private readonly spans = new Map<CoverageSignal, Span & { line: number }>();

  constructor(
    readonly path: string,
    readonly sink: FactSink,
    readonly options: ReadOptions = {},
  ) {}

  /** Counts a record that was understood, whether or not it says anything of use. */
  record(format: string, records = 1): true {
    this.records += records;
    this.formats.add(format);
    return true;
  }

  emit(line: number, fact: FactContent): void {
    if (fact.kind === 'status' && fact.conditions.length > LIMITS.conditions) {
      this.warn(line, `only the first ${LIMITS.conditions} conditions were read`);
      return this.emit(line, { ...fact, conditions: fact.conditions.slice(0, LIMITS.conditions) });
    }
    this.facts += 1;
    this.sink.fact({ ...fact, path: this.path, line });
  }

  skip(line: number, cause: string): true {
    this.skipped += 1;
    this.warn(line, cause);
    return true;
  }

  warn(line: number, cause: string): void {
    if (this.problems.length < MOST_PROBLEMS)
      this.problems.push({ line, message: truncate(cause, 400).toWellFormed() });
  }

  /** Counts a line that no reader knows. Among prose that is normal; in a log of records it is damage. */
  ignore(line: number): void {
    this.answering = false;
    if (this.ignoredLines.at(-1) === line) return;
    if (this.ignored++ < MOST_PROBLEMS) this.ignoredLines.push(line);
  }

  assume(assumption: string): void {
    this.assumptions.add(assumption);
  }

  refuse(line: number, cause: string): never {
    throw new LimitError(`${this.path}:${line}`, cause);
  }

  /** Notes that this input would have shown the signal at that time. */
  cover(signal: CoverageSignal, at: number, line: number): void {
    const span = this.spans.get(signal);
    if (span && at >= span.from - this.silence && at <= span.to + this.silence) {
      if (at > span.to) span.to = at;
      else if (at < span.from) span.from = at;
      return;
    }
    this.closeSpan(signal);
    this.spans.set(signal, { from: at, to: at, line });
  }

  setClock(at: number | null): void {
    // One may add another.
    for (const waiting of this.untilClock) waiting(at);
    this.untilClock.length = 0;
    this.clock = at;
  }

  finish(): InputSummary {
    this.setClock(null);
    for (const waiting of this.untilEnd.splice(0)) waiting();
    const { watched } = this.options;
    if (watched) this.emit(1, { kind: 'coverage', signal: 'watch', at: watched.to, ...watched, slack: 0 });
    for (const signal of this.spans.keys()) this.closeSpan(signal);
    if (this.formats.size === 1 && this.formats.has('audit') && !this.command) {
      for (const line of this.ignoredLines) this.warn(line, 'not an audit event: the line is not JSON, or not whole');
      [this.skipped, this.ignored] = [this.skipped + this.ignored, 0];
    }
    return {
      path: this.path,
      format: [...this.formats].toSorted().join(', ') || 'unknown',
      records: this.records,
      skipped: this.skipped,
      ignored: this.ignored,
      problems: this.problems.toSorted((a, b) => a.line - b.line),
      assumptions: [...this.assumptions],
    };
  }

  private get silence(): number {
    return this.options.silence ?? 15 * MINUTE;
  }

  private closeSpan(signal: CoverageSignal): void {
    const span = this.spans.get(signal);
    if (!span) return;
    this.emit(span.line, { kind: 'coverage', signal, at: span.to, from: span.from, to: span.to, slack: this.silence });
  }
}

/** Lines that belong together: a document, a description. */
export interface Block {
  /** Null if the line belongs to the block. Otherwise the block is over, and this is what it left of the line. */
  take(text: string, line: number): string | null;
  end(): void;
}

/** Starts a block if the line can begin one. The block is then given that line too. */
export type Opener = (text: string, reading: ReadContext) => Block | null;

/** Reads the records that a line holds, wherever in it they stand, and says whether there were any. */
export type LineReader = (text: string, line: number, reading: ReadContext) => boolean;

/** Reads the records that delimit themselves, and returns the line without them: what they quote is not heard twice. */
export type Extractor = (text: string, line: number, reading: ReadContext) => string;
