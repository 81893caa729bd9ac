// Finds the time of a log line whose logger is neither klog nor logrus, also behind what stern or grep put before it.
import { MILLISECOND, SECOND, parseTime } from '../../../shared/lib/time';

const RFC_3339 = String.raw`\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-]\d\d:?\d\d)`;
/** Captures the time that `oc logs --timestamps` adds, which may follow the pod name that `--prefix` adds. */
const KUBELET_TIME = new RegExp(String.raw`^(?:\s*|\[pod/\S{1,600} )(${RFC_3339})\s`);
/** zap's console encoder prints a Unix time as Go prints any number, such as `1.6733304e+09`. */
const UNIX_TIME = String.raw`\d\.\d{1,17}e\+\d\d|\d{10,19}(?:\.\d{1,9})?`;
export const ZAP_LEVEL = /\s{1,9}(?:debug|info|warn|error|d?panic|fatal|level\(-\d{1,3}\))\s/i;
/** grep ends a file name and a line number with `:`, or with `-` in the lines around a match. */
const OWN_TIME = new RegExp(String.raw`(?<![^\s:-])(?:(${RFC_3339})\s|(${UNIX_TIME})(?=${ZAP_LEVEL.source}))`, 'i');
/** Matches a few names: those of a file, a namespace, a pod and a container, and the short time that stern can add. */
const NAMES = /^\s{0,40}(?:[\w./\\:@|[\]-]{1,600}\s{1,40}){0,5}[\w./\\:@|[\]-]{0,600}$/;
const SEARCHED_LENGTH = 700;
/** The units in which loggers count, in microseconds: seconds, milliseconds, microseconds and nanoseconds. */
const UNIX_UNITS = [SECOND, MILLISECOND, 1, 1 / 1000];
/** The year 2255. A number that would lie after it is in a smaller unit. */
const MAX_TIME = 9e9 * SECOND;

export function parseUnixTime(count: number): number | null {
  const unit = UNIX_UNITS.find((candidate) => count * candidate < MAX_TIME);
  return unit && count > 0 ? Math.round(count * unit) : null;
}

export const findKubeletTime = (text: string): number | null => parseTime(KUBELET_TIME.exec(text)?.[1]);

/** A time further into a line belongs to its message, and so may be that of anything. */
export function findTimeAfterNames(text: string): number | null {
  const match = OWN_TIME.exec(text.slice(0, SEARCHED_LENGTH));
  if (!match || !NAMES.test(text.slice(0, match.index))) return null;
  const [, date, unixTime] = match;
  return date ? parseTime(date) : parseUnixTime(Number(unixTime));
}
