// The scanner's WebAssembly module. This folder is AssemblyScript: TypeScript's syntax with machine types, in which
// an address in the memory is an `i32`, and `load` and `store` read and write there.
// `../scanner.ts` describes the exports, and is the only code that calls them.
export { classify, readCode, readSeconds, readSecondsInLastMinute, rememberMinute } from './event';
export { scanEvent } from './json';
export { TEXT, markText } from './marks';
export { appendRow, setPath, setWrite } from './rows';
export { ENDS, STARTS, isPlainText, wantKey } from './slots';

export function allocate(bytes: i32): i32 {
  return i32(heap.alloc(bytes));
}
