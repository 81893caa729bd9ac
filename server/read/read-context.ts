// The state of one input while it is read: where its facts go, what was counted, and what earlier lines said.
import type { CoverageFact, CoverageSignal, DeletionFact, FactContent, FactSink } from '../../shared/domain/facts';
import type { ExcerptFact } from '../../shared/domain/log-excerpts';
import type { InputSummary, Labels } from '../../shared/domain/report';
import { formatTime } from '../../shared/format/times';
import { MINUTE, type Span } from '../../shared/lib/time';
import type { MonitoredSubject } from './ci/monitored-subjects';
import { RepeatedIntervals } from './ci/repeated-intervals';
import { LIMITS, LimitError, formatMebibytes, truncateWellFormed } from './io/read-limits';
import type { CrcChecks } from './logs/crc-messages';
import { ExcerptRecorder } from './logs/excerpt-recorder';
import type { LoggedDiff } from './logs/status-diffs';
import type { QuoteState } from './logs/quote-messages';
import { RepeatedItems } from './text/repeated-items';

/** What a reader returns: true if the input was in its format, and false if the next reader should try. */
export type Recognized = boolean;

export interface ReadOptions {
  /** The input comes from a running cluster, not from a saved file. */
  live?: boolean;
  /** The user named a folder or an archive that holds it, and not the file itself. */
  inFolderOrArchive?: boolean;
  /** When a watch received the input. Absent for objects replayed after a reconnect, which may be much older. */
  receivedAt?: number;
  /** The time that a watch has covered since its last delivery. */
  watched?: Pick<CoverageFact, 'from' | 'to' | 'resources'>;
  /** The objects that a watch had stored, and that its new list lacks. */
  deletions?: DeletionFact[];
  /** The input is from the watch of one contested object of this resource, which stores every version's fields. */
  contestedResource?: string;
  /** A live audit event with a later time is set aside. */
  notAfter?: number;
  /** How many lines of a followed file came before this input. */
  linesBefore?: number;
  /** How long a log may be silent and still count as covering that time. Filtered logs are silent for minutes. */
  maxSilence?: number;
}

/** What the readers of single formats remember from one record to the next. */
interface ReaderState {
  /** How often each note has occurred, by its time, object and message. */
  noteCounts: Map<string, number>;
  /** The key of the object whose conditions a command prints, cached so that each command is parsed once. */
  commandTarget?: { command: string; object: string | null };
  quotes: QuoteState;
  crcChecks?: CrcChecks;
  /** The last update conflict that logrus logged. */
  lastConflict?: { at: number; line: number; text: string };
  /** By operator, the last diff of its status that a log showed. */
  loggedDiffs: Map<string, LoggedDiff>;
  /** A log line with a full date was seen, from which other lines can take their year. */
  hasDatedLogLine?: boolean;
  /** The time during which the CI monitor is known to have run. */
  monitorSpan?: Span;
  repeatedIntervals: RepeatedIntervals;
  /** What the CI monitor has recorded of each node and pod so far. */
  monitoredSubjects: Map<string, MonitoredSubject>;
  /** By the hash of a group of refusals, the hashes of the messages that were kept. */
  refusalMessages: Map<number, number[]>;
}

export class ReadContext {
  readonly labels: Labels = {};
  readonly state: ReaderState = {
    noteCounts: new Map(),
    loggedDiffs: new Map(),
    repeatedIntervals: new RepeatedIntervals(),
    quotes: {},
    monitoredSubjects: new Map(),
    refusalMessages: new Map(),
  };
  /** The last shell command in the text, which may name what its output does not, such as the namespace. */
  command = '';
  /** No unrecognised text has come since that command, so the current line is still its output. */
  inCommandOutput = false;
  /** The number of the last line, if it has no line feed and so may be cut off. */
  unterminatedLine = 0;
  /** The time that the shell's `date` command last printed in the text. */
  lastDate: number | null = null;
  /** Exists from the second date on, since only a text with several dates holds several saves. */
  repeatedItems: RepeatedItems | undefined;
  /** Each is called once: with the time of the next `date`, or with null at the end of the input. */
  readonly onNextDateOrEnd: ((at: number | null) => void)[] = [];
  readonly onEnd: (() => void)[] = [];
  readonly excerpts = new ExcerptRecorder();
  records = 0;
  /** Excerpts are counted apart, since they say nothing about the cluster. */
  factCount = 0;
  excerptCount = 0;
  lastFact: FactContent | undefined;
  skipped = 0;
  /** It includes the problems that are too many to list. */
  problemCount = 0;
  /** The records of auditd and OVN, which are of no use here and no sign of damage. */
  nodeAuditRecords = 0;
  private collectedFacts: FactContent[] | undefined;
  private ignored = 0;
  private setAside = 0;
  private readonly ignoredLines: number[] = [];
  private readonly formats = new Set<string>();
  private readonly assumptions = new Set<string>();
  private readonly problems: InputSummary['problems'] = [];
  private readonly openCoverage = new Map<CoverageSignal, Span & { line: number }>();
  private readonly maxSilence: number;

  constructor(
    readonly path: string,
    readonly sink: FactSink,
    readonly options: ReadOptions = {},
  ) {
    this.maxSilence = options.maxSilence ?? 15 * MINUTE;
  }

  /** Counts records that were understood, useful or not. Returns true, for the reader to return as `Recognized`. */
  acceptRecords(format: string, count = 1): true {
    this.records += count;
    this.formats.add(format);
    return true;
  }

  /** Counts a record of a known format that cannot be read, and says why. Returns true, like `acceptRecords`. */
  skip(line: number, cause: string): true {
    this.skipped += 1;
    this.warn(line, cause);
    return true;
  }

  /** A live record from the future would become the end of the cluster's data, so it is counted and not stored. */
  setAsideIfFuture(at: number, line: number): boolean {
    if (at <= (this.options.notAfter ?? Infinity)) return false;
    this.setAside += 1;
    this.acceptRecords('audit', 0);
    this.warn(line, `the event is dated ${formatTime(at)}, which is in the future, so it was set aside`);
    return true;
  }

  /** Counts a line that no reader recognises. That is normal in prose, but it means damage in an audit log. */
  ignore(line: number): void {
    this.inCommandOutput = false;
    if (this.ignoredLines.at(-1) === line) return;
    this.ignored += 1;
    if (this.ignored <= LIMITS.listedProblems) this.ignoredLines.push(line);
  }

  warn(line: number, cause: string): void {
    this.problemCount += 1;
    if (this.problems.length >= LIMITS.listedProblems) return;
    this.problems.push({ line, message: truncateWellFormed(cause, LIMITS.problemLength) });
  }

  /** Adds a sentence to the report that says what the reader had to guess. */
  assume(assumption: string): void {
    this.assumptions.add(assumption);
  }

  /** Ends the whole import, because the input exceeds a limit. */
  refuse(line: number, cause: string): never {
    throw new LimitError(`${this.path}:${line}`, cause);
  }

  checkSize(line: number, what: string, bytes: number, maxBytes: number): void {
    if (bytes > maxBytes) this.refuse(line, `${what} is larger than ${formatMebibytes(maxBytes)}`);
  }

  emit(line: number, fact: FactContent): void {
    this.hold(line, fact)();
  }

  /** For a fact that a later line may disprove. The line counts as having given it, but only the returned function stores it. */
  hold(line: number, fact: FactContent): () => void {
    if (fact.kind === 'status' && fact.conditions.length > LIMITS.conditions) {
      this.warn(line, `only the first ${LIMITS.conditions} conditions were read`);
      return this.hold(line, { ...fact, conditions: fact.conditions.slice(0, LIMITS.conditions) });
    }
    this.factCount += 1;
    this.lastFact = fact;
    this.collectedFacts?.push(fact);
    // In Node 20, a spread that is followed by new properties takes ten times as long.
    return () => this.sink.fact(Object.assign({}, fact, { path: this.path, line }));
  }

  /** Calls `read`, and also returns the facts that it emitted. */
  collectFacts<T>(read: () => T): { result: T; facts: FactContent[] } {
    const facts: FactContent[] = [];
    this.collectedFacts = facts;
    const result = read();
    this.collectedFacts = undefined;
    return { result, facts };
  }

  emitExcerpt(line: number, excerpt: ExcerptFact): void {
    this.excerptCount += 1;
    this.sink.fact({ ...excerpt, path: this.path, line });
  }

  /** States that this input would have shown any change of the signal during the span. */
  emitCoverage(line: number, signal: CoverageSignal, span: NonNullable<ReadOptions['watched']>, slack = 0): void {
    const { from, to, resources } = span;
    this.emit(line, { kind: 'coverage', signal, at: to, from, to, slack, resources });
  }

  /** Adds the time of one record to the signal's coverage. A long silence starts a new span. */
  extendCoverage(signal: CoverageSignal, at: number, line: number): void {
    const span = this.openCoverage.get(signal);
    if (!span || at < span.from - this.maxSilence || at > span.to + this.maxSilence) {
      if (span) this.emitCoverage(span.line, signal, span, this.maxSilence);
      this.openCoverage.set(signal, { from: at, to: at, line });
    } else if (at > span.to) span.to = at;
    else if (at < span.from) span.from = at;
  }

  setDate(at: number | null): void {
    // A callback may add another, which this loop then calls too.
    for (const callback of this.onNextDateOrEnd) callback(at);
    this.onNextDateOrEnd.length = 0;
    if (this.lastDate !== null && at !== null) this.repeatedItems ??= new RepeatedItems(this);
    this.lastDate = at;
  }

  finish(): InputSummary {
    this.setDate(null);
    for (const callback of this.onEnd.splice(0)) callback();
    for (const excerpt of this.excerpts.listExcerpts()) this.emitExcerpt(excerpt.firstLine, excerpt);
    if (this.options.watched) this.emitCoverage(1, 'watch', this.options.watched);
    for (const deletion of this.options.deletions ?? []) this.emit(1, deletion);
    for (const [signal, span] of this.openCoverage) this.emitCoverage(span.line, signal, span, this.maxSilence);
    const format = [...this.formats].toSorted().join(', ') || 'unknown';
    if (format === 'audit' && !this.command) {
      for (const line of this.ignoredLines) this.warn(line, 'not an audit event: the line is not JSON, or not whole');
      this.skipped += this.ignored;
      this.ignored = 0;
    }
    const { path, records, skipped, ignored } = this;
    const problems = this.problems.toSorted((a, b) => a.line - b.line);
    const assumptions = [...this.assumptions];
    const summary: InputSummary = { path, format, records, skipped, ignored, problems, assumptions };
    if (this.nodeAuditRecords > 0) summary.nodeAuditRecords = this.nodeAuditRecords;
    return this.setAside > 0 ? { ...summary, setAside: this.setAside } : summary;
  }
}
