// Lets other threads read a long run of audit lines, a share each, so that one large log or archive uses every core.
// A share counts only if it and the line before it took the fast paths; the file's own reader reads any other again.
import type { FactSink } from '../../../shared/domain/facts';
import type { Labels } from '../../../shared/domain/report';
import { readAuditLine } from '../audit-fast';
import { PIECE, decode } from '../io/bytes';
import { ReadContext } from '../read-context';

/** What reading a share would have done to its file's `Reading`. */
export interface ChunkResult {
  records: number;
  facts: number;
  labels: Labels;
  /** A time and a line for each event. Coverage depends on their order, so it is left to the file's reader. */
  covered: Float64Array;
}

export interface ChunkWorkers {
  count: number;
  chunkSize: number;
  /** Runs `readShare` elsewhere. Its rows are stored only after `keep`. */
  read(bytes: Buffer, path: string, linesBefore: number): Promise<(ChunkResult & { keep(): void }) | null>;
}

/** `bytes` is whole lines. Null unless each is a sound audit event. */
export function readAuditChunk(bytes: Buffer, path: string, linesBefore: number, sink: FactSink): ChunkResult | null {
  const reading = new ReadContext(path, sink);
  const covered: number[] = [];
  reading.cover = (_signal, at, line) => void covered.push(at, line);
  for (let from = 0, line = linesBefore; from < bytes.length;) {
    const text = decode(bytes.subarray(from, (from = bytes.indexOf(10, from + PIECE) + 1 || bytes.length)));
    for (let start = 0; start < text.length;)
      if ((start = readAuditLine(text, start, ++line, reading)) < 0) return null;
  }
  const { format, records, ignored, problems, assumptions } = reading.finish();
  if (format !== 'audit' || ignored + problems.length + assumptions.length > 0) return null;
  return { records, facts: reading.facts, labels: reading.labels, covered: Float64Array.from(covered) };
}

interface Owner {
  line: number;
  /** How much text the fast paths have read since the plain parser last had a line. */
  run: number;
  push(lines: Buffer): void;
}

export class ChunkDispatcher {
  private readonly spare: Buffer[] = [];
  private readonly sent: { slot: Buffer; size: number; lines: number; share: ReturnType<ChunkWorkers['read']> }[] = [];
  private slot: Buffer | undefined;
  private size = 0;

  constructor(
    private readonly owner: Owner,
    private readonly reading: ReadContext,
    private readonly helpers: ChunkWorkers,
  ) {}

  async push(lines: Buffer): Promise<void> {
    const { chunkSize: shareSize } = this.helpers;
    if (this.size + lines.length > shareSize) await this.send();
    if (this.owner.run < shareSize || lines.length > shareSize) {
      await this.drain();
      return this.owner.push(lines);
    }
    // Shared and used again: fresh memory for each share costs more than the copy.
    this.slot ??= this.spare.pop() ?? Buffer.from(new SharedArrayBuffer(shareSize));
    // `copy` into shared memory goes byte by byte.
    if (lines.length > 0) this.slot.fill(lines, this.size, (this.size += lines.length));
  }

  async drain(): Promise<void> {
    await this.send();
    while (this.sent.length > 0) await this.settle();
  }

  private async send(): Promise<void> {
    const { slot, size, sent } = this;
    if (!slot) return;
    [this.slot, this.size] = [undefined, 0];
    const bytes = slot.subarray(0, size);
    let lines = 0;
    for (let end = bytes.indexOf(10); end >= 0; end = bytes.indexOf(10, end + 1)) lines++;
    if (sent.length >= this.helpers.count) await this.settle();
    const before = sent.reduce((line, earlier) => line + earlier.lines, this.owner.line);
    // Whatever stopped a helper, the owner meets it too, and in its turn.
    sent.push({ slot, size, lines, share: this.helpers.read(bytes, this.reading.path, before).catch(() => null) });
  }

  private async settle(): Promise<void> {
    const { owner, reading } = this;
    const oldest = this.sent.shift();
    if (!oldest) return;
    const share = await oldest.share;
    if (share && owner.run > 0) {
      share.keep();
      reading.record('audit', share.records);
      reading.facts += share.facts;
      Object.assign(reading.labels, share.labels);
      for (let index = 0; index < share.covered.length; index += 2)
        reading.cover('writes', share.covered[index] ?? 0, share.covered[index + 1] ?? 0);
      owner.line += oldest.lines;
      owner.run += oldest.size;
    } else owner.push(oldest.slot.subarray(0, oldest.size));
    this.spare.push(oldest.slot);
  }
}
