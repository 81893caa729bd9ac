// The window that a grant opens, in words.
import { formatSpan, formatTime, type TimeZone } from '../../../shared/format/times';
import { SECOND, type Span } from '../../../shared/lib/time';

/** A grant needs both ends, so one for data without times starts at the earliest time that is valid. */
export const EARLIEST_TIME = 1;

export const formatToSecond = (at: number, zone: TimeZone): string => formatTime(at, zone, SECOND);

export const formatGrantedWindow = (window: Span, zone: TimeZone): string =>
  window.from === EARLIEST_TIME ? `all data until ${formatToSecond(window.to, zone)}` : formatSpan(window, zone);
