// Places the labels of moments that are flagged on a timeline's axis. Every length is in pixels.
import { estimateTextWidth } from '../../../shared/charts/text-width';
import { createTimeScale } from '../../../shared/charts/time-axis';
import { splitTime, type TimeZone } from '../../../shared/format/times';
import { HOUR, MINUTE, SECOND, spanContains, type Span } from '../../../shared/lib/time';

const LETTER_WIDTH = 6.6;
const PADDING = 7;

/** A moment such as the start of an incident. Of two that are too close, only the first gets its flag. */
export type TimeFlag = { at: number; label: string; isMain?: boolean; precision?: number };
/** `x` is where its line is. The label is centred at `middle`, which differs near the edge of a narrow timeline. */
type PlacedFlag = TimeFlag & { text: string; x: number; middle: number; width: number };

export const isClearOf = (flag: PlacedFlag, middle: number, width: number): boolean =>
  Math.abs(flag.middle - middle) > (flag.width + width) / 2;

export function placeFlags(
  flags: TimeFlag[],
  axis: Span,
  plotWidth: number,
  isNarrow: boolean,
  zone: TimeZone,
): PlacedFlag[] {
  const unit = axis.to - axis.from < HOUR ? SECOND : MINUTE;
  const placed = flags
    .filter(({ at }) => spanContains(axis, at))
    .map((flag) => {
      const { at, label, precision = 0 } = flag;
      const { clock } = splitTime(at, zone, precision >= MINUTE ? MINUTE : unit);
      const text = `${label} ${precision > SECOND ? 'about ' : ''}${clock}`;
      const x = createTimeScale(axis, plotWidth)(at);
      const width = estimateTextWidth(text, LETTER_WIDTH) + 2 * PADDING;
      return { ...flag, text, x, width, middle: isNarrow ? Math.min(x, plotWidth - width / 2) : x };
    });
  return placed.filter((flag, index) =>
    placed.slice(0, index).every((earlier) => isClearOf(earlier, flag.middle, flag.width)),
  );
}
