// Runs the WebAssembly scanner: copies text into its memory, and reads the values that it located there.
import { LINE_FEED } from '../../io/bytes';
// oxlint-disable-next-line import/default -- the build turns this file into its WebAssembly
import wasmBase64 from './assembly/index.ts?wasm';
import { MAX_PLAIN_BYTES, Slot, VECTOR_BYTES, type Scanned } from './layout';
import { WANTED_FIELDS } from './wanted-fields';

/** See the functions of these names in `assembly/`. WebAssembly returns a boolean as 0 or 1. */
interface ScannerExports {
  memory: WebAssembly.Memory;
  STARTS: WebAssembly.Global<'i32'>;
  ENDS: WebAssembly.Global<'i32'>;
  TEXT: WebAssembly.Global<'i32'>;
  allocate: (bytes: number) => number;
  wantKey: (parent: Slot, key: number, length: number, slot: Slot) => void;
  markText: (length: number) => void;
  scanEvent: (at: number) => number;
  classify: () => Scanned;
  readCode: () => number;
  readSeconds: (slot: Slot) => number;
  readSecondsInLastMinute: (slot: Slot) => number;
  rememberMinute: (slot: Slot) => void;
  isPlainText: (slot: Slot) => number;
  setPath: (start: number, length: number) => void;
  setWrite: (at: number, latency: number, line: number, heartbeat: boolean) => number;
  appendRow: (out: number, cells: number, cellCount: number) => number;
}

const QUOTE = 0x22;
const UNPRINTABLE = /[^ -~]/;

/** Each thread has its own instance. Whatever uses it must be done before it awaits anything. */
const instance = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(wasmBase64, 'base64')));
export const wasm = instance.exports as unknown as ScannerExports;
/** The memory has a fixed size, so these views of it stay valid. */
export const memory = Buffer.from(wasm.memory.buffer);
const starts = new Int32Array(wasm.memory.buffer, wasm.STARTS.value, Slot.Count);
const ends = new Int32Array(wasm.memory.buffer, wasm.ENDS.value, Slot.Count);

/** Returns the address of a block of the scanner's memory, which is never freed. */
export const allocate = (bytes: number): number => wasm.allocate(bytes + VECTOR_BYTES);

for (const [parent, slots] of WANTED_FIELDS) {
  for (const [key, slot] of Object.entries(slots)) {
    const address = allocate(key.length);
    wasm.wantKey(parent, address, memory.write(key, address), slot);
  }
}

/** The address of the text that `loadText` copied. */
export const TEXT = wasm.TEXT.value;
/** Each slot has room here for a string that `replaceText` puts in place of the event's own. */
const REPLACEMENT_BYTES = MAX_PLAIN_BYTES + '""'.length;
const REPLACEMENTS = allocate(Slot.Count * REPLACEMENT_BYTES);

export function loadText(text: Buffer): void {
  memory.set(text, TEXT);
  memory[TEXT + text.length] = LINE_FEED;
  wasm.markText(text.length + 1);
}

export const getStart = (slot: Slot): number => starts[slot] ?? 0;
export const getEnd = (slot: Slot): number => ends[slot] ?? 0;
export const has = (slot: Slot): boolean => getStart(slot) !== 0;
export const startsWith = (slot: Slot, character: string): boolean =>
  has(slot) && memory[getStart(slot)] === character.charCodeAt(0);

/** Whether the value is missing, or is a string that a row can hold as it is written. */
export const isPlainText = (slot: Slot): boolean => wasm.isPlainText(slot) !== 0;

/** Returns a value for which `isPlainText` holds. A missing one is empty. */
export const getPlainText = (slot: Slot): string =>
  has(slot) ? memory.toString('latin1', getStart(slot) + 1, getEnd(slot) - 1) : '';

export const parseValue = (slot: Slot): unknown => JSON.parse(memory.toString('utf8', getStart(slot), getEnd(slot)));

/** Parses the scanned event, with null in place of one value. */
export function parseEventWithout(slot: Slot): unknown {
  const before = memory.toString('utf8', getStart(Slot.Event), getStart(slot));
  return JSON.parse(`${before}null${memory.toString('utf8', getEnd(slot), getEnd(Slot.Event))}`);
}

/** Whether a row can hold the text as it is. */
export const fitsRow = (text: string): boolean => text.length <= MAX_PLAIN_BYTES && !UNPRINTABLE.test(text);

/** Gives the slot a text that `fitsRow`. */
export function replaceText(slot: Slot, text: string): void {
  const start = REPLACEMENTS + slot * REPLACEMENT_BYTES;
  memory[start] = QUOTE;
  for (let index = 0; index < text.length; index++) memory[start + 1 + index] = text.charCodeAt(index);
  starts[slot] = start;
  ends[slot] = start + text.length + '""'.length;
}
