import type { Span } from '../lib/spans';
import { DAY, HOUR, MILLISECOND, MINUTE, SECOND, toRfc3339 } from '../lib/time';

/** For people: `2025-03-04 10:00:01.250 UTC`. */
export const formatTime = (at: number): string =>
  toRfc3339(at - (at % MILLISECOND))
    .replace('T', ' ')
    .replace('Z', ' UTC');

export function formatSpan({ from, to }: Span): string {
  const [start, end] = [formatTime(from - (from % SECOND)), formatTime(to - (to % SECOND))];
  if (start === end) return end;
  return `${start.replace(' UTC', '')} – ${start.slice(0, 10) === end.slice(0, 10) ? end.slice(11) : end}`;
}

export function formatDuration(duration: number): string {
  const both = (large: number, largeName: string, small: number, smallName: string): string => {
    const count = Math.round(duration / small);
    const rest = count % (large / small);
    return `${Math.floor((count * small) / large)} ${largeName}${rest ? ` ${rest} ${smallName}` : ''}`;
  };
  if (duration < SECOND - MILLISECOND / 2)
    return `${Number((duration / MILLISECOND).toFixed(duration < 10 * MILLISECOND ? 1 : 0))} ms`;
  if (duration < 5 * MINUTE) return `${Number((duration / SECOND).toFixed(duration < 10 * SECOND ? 1 : 0))} s`;
  if (duration < HOUR) return `${Math.round(duration / MINUTE)} min`;
  return duration < 2 * DAY ? both(HOUR, 'h', MINUTE, 'min') : both(DAY, 'd', HOUR, 'h');
}
