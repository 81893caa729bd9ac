import type { ColumnVisitor } from './schema';

const MAX_ROW_BYTES = 64 * 1024;
/** The buffer grows to this size, so that a large import saves rarely and a small batch allocates little. */
const MAX_BUFFER_BYTES = 1024 * 1024;
const [TAB, LINE_FEED, SPACE, ZERO, TILDE] = [9, 10, 32, 48, 126];
/** V8 is slow to print a number that does not fit in 31 bits, so the last eight digits are printed on their own. */
const LOW_DIGITS = 8;
const LOW_LIMIT = 10 ** LOW_DIGITS;

/**
 * Encodes rows as tab-separated bytes, which cost a fraction of JSON to write and to load. Nothing is escaped, so only
 * plain rows are accepted: those that are short and consist of printable ASCII.
 */
export class PlainRows<Row> {
  private bytes = Buffer.allocUnsafeSlow(2 * MAX_ROW_BYTES);
  private size = 0;
  private rowIsPlain = true;

  constructor(
    private readonly visitRow: (row: Row, visit: ColumnVisitor) => void,
    private readonly save: (bytes: Uint8Array) => void,
  ) {}

  /** Returns false, and adds nothing, if the row is not plain. */
  add(row: Row): boolean {
    const rowStart = this.size;
    this.rowIsPlain = true;
    this.visitRow(row, this.appendCell);
    if (!this.rowIsPlain || this.size - rowStart > MAX_ROW_BYTES) {
      this.size = rowStart;
      return false;
    }
    this.bytes[this.size - 1] = LINE_FEED;
    this.makeRoomForRow();
    return true;
  }

  /** Adds rows that are encoded already. */
  addEncoded(rows: Uint8Array): void {
    if (rows.length > MAX_ROW_BYTES) return this.save(rows);
    this.bytes.set(rows, this.size);
    this.size += rows.length;
    this.makeRoomForRow();
  }

  flush(): void {
    this.save(this.bytes.subarray(0, this.size));
    this.size = 0;
  }

  private makeRoomForRow(): void {
    if (this.size + MAX_ROW_BYTES <= this.bytes.length) return;
    this.flush();
    if (this.bytes.length < MAX_BUFFER_BYTES) this.bytes = Buffer.allocUnsafeSlow(2 * this.bytes.length);
  }

  private readonly appendCell: ColumnVisitor = (value) => {
    if (typeof value === 'string') this.appendText(value);
    else if (typeof value === 'number') this.appendNumber(value);
    else if (typeof value === 'boolean') this.bytes[this.size++] = ZERO + Number(value);
    this.bytes[this.size++] = TAB;
  };

  private appendText(text: string): void {
    const { bytes, size } = this;
    const { length } = text;
    for (let index = 0; index < length; index++) {
      const code = text.charCodeAt(index);
      if (code < SPACE || code > TILDE) this.rowIsPlain = false;
      bytes[size + index] = code;
    }
    this.size += length;
  }

  private appendNumber(value: number): void {
    if (value < 0) return this.appendText(String(value));
    const high = Math.floor(value / LOW_LIMIT);
    if (high > 0) this.appendDigits(high, 1);
    this.appendDigits(value - high * LOW_LIMIT, high > 0 ? LOW_DIGITS : 1);
  }

  /** A `minLength` above 1 is the exact width, and the value is padded with zeros. */
  private appendDigits(value: number, minLength: number): void {
    const { bytes, size } = this;
    let length = minLength;
    if (minLength === 1) for (let limit = 10; value >= limit; limit *= 10) length++;
    let rest = value | 0;
    for (let index = size + length - 1; index >= size; index--) {
      bytes[index] = ZERO + (rest % 10);
      rest = (rest / 10) | 0;
    }
    this.size += length;
  }
}
