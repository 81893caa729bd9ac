// Rows as tab-separated bytes, which cost a fraction of JSON to write and to load. Only for rows that need no escapes.
import type { FieldText, Write } from '../../shared/domain/facts';

const LONGEST_ROW = 1 << 16;
const [TAB, LINE_FEED, ZERO] = [9, 10, 48];

export class PlainRows {
  private readonly bytes = Buffer.allocUnsafeSlow(2 * LONGEST_ROW);
  private size = 0;
  private rowStart = 0;
  private plain = true;

  constructor(private readonly save: (bytes: Uint8Array) => void) {}

  /** In the order of `WRITE_COLUMNS`. Both return false, and add nothing, unless the row is short, printable ASCII. */
  write(write: Write): boolean {
    // An empty shape would come back as none.
    this.plain = write.shape !== '';
    this.number(write.at);
    this.number(write.latency);
    this.text(write.auditId);
    this.number(write.request);
    this.text(write.verb);
    this.text(write.user);
    this.text(write.manager);
    this.text(write.object);
    this.text(write.subresource);
    this.number(write.code);
    this.text(write.sentVersion ?? '');
    this.text(write.resultVersion ?? '');
    this.text(write.shape ?? '');
    this.number(write.partial ? 1 : 0);
    this.number(write.heartbeat ? 1 : 0);
    this.text(write.path);
    this.number(write.line);
    return this.endRow();
  }

  field({ object, leaf, name, value }: FieldText): boolean {
    this.plain = true;
    for (const text of [object, leaf, name, value]) this.text(text);
    return this.endRow();
  }

  flush(): void {
    this.save(this.bytes.subarray(0, this.size));
    this.size = this.rowStart = 0;
  }

  private endRow(): boolean {
    if (!this.plain || this.size - this.rowStart > LONGEST_ROW) {
      this.size = this.rowStart;
      return false;
    }
    this.bytes[this.size - 1] = LINE_FEED;
    this.rowStart = this.size;
    if (this.size + LONGEST_ROW > this.bytes.length) this.flush();
    return true;
  }

  private text(text: string): void {
    const { bytes, size } = this;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code < 32 || code > 126) this.plain = false;
      bytes[size + index] = code;
    }
    bytes[size + text.length] = TAB;
    this.size += text.length + 1;
  }

  private number(value: number | null): void {
    if (value === null || value < 0) return this.text(String(value ?? ''));
    // In two halves, since V8 is slow to print what does not fit 31 bits.
    const high = Math.floor(value / 1e8);
    if (high > 0) this.digits(high, 1);
    this.digits(value - high * 1e8, high > 0 ? 8 : 1);
    this.bytes[this.size++] = TAB;
  }

  private digits(value: number, least: number): void {
    let length = least;
    for (let limit = least > 1 ? Infinity : 10; value >= limit; limit *= 10) length++;
    for (let index = this.size + length - 1, rest = value | 0; index >= this.size; index--, rest = (rest / 10) | 0)
      this.bytes[index] = ZERO + (rest % 10);
    this.size += length;
  }
}
