// Runs the built product with too little room, without filling a real disk.
import { execFileSync } from 'node:child_process';
import { BIN, start } from './product';

/** Runs a line of bash, in which `flapscope` is the product, and resolves to `{ code, stdout, stderr }`. */
export function shell(line, options = {}) {
  const script = `flapscope() { "$0" "${BIN}" "$@"; }; set -o pipefail; ${line}`;
  const { child, ended } = start('bash', ['-c', script, process.execPath], options);
  child.stdin.end();
  return ended;
}

/** A write beyond this size fails as it does on a full disk. */
export const limitFileSize = ({ child }, bytes) => execFileSync('prlimit', [`--pid=${child.pid}`, `--fsize=${bytes}:`]);
