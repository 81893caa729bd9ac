// Draws the findings of a fleet of CI runs as SVG.
import type { Fleet } from '../../../shared/api/fleet-responses';
import { formatProportion, formatRange } from '../../../shared/format/report-text';
import { formatCount } from '../../../shared/format/values';
import { MARGIN, SvgCanvas, WIDTH } from './svg-canvas';

const MAX_FINDINGS = 25;
/** In pixels. */
const ROW = { height: 26, labelWidth: 580, proportionWidth: 290 };

/** `labels` selects the runs; `base` and `sample` select two groups of them to compare. */
type FleetQuery = { labels?: string; base?: string; sample?: string; theme?: string };

export function renderFleetSvg({ runs, findings }: Fleet, { labels, base, sample, theme }: FleetQuery): string {
  const canvas = new SvgCanvas(theme);
  canvas.drawTitle(['Fleet', labels, base && sample && `${base} → ${sample}`].filter(Boolean).join(' · '));
  const range = formatRange({ from: runs.find(({ at }) => at)?.at ?? null, to: runs.at(-1)?.at ?? null });
  const note = 'shares are of the runs that could have shown the finding';
  canvas.drawParagraph(`${formatCount(runs.length, 'run')} · ${range} · ${note}`, canvas.captionStyle);
  if (findings.length === 0) canvas.drawParagraph('No run has a finding.');
  for (const { kind, subject, share, change, ended } of findings.slice(0, MAX_FINDINGS)) {
    canvas.y += ROW.height;
    const label = `${kind}${ended ? ' for a while' : ''} · ${subject}`;
    canvas.drawText(MARGIN, canvas.y, label, { bold: true, maxWidth: ROW.labelWidth });
    canvas.drawText(WIDTH - MARGIN, canvas.y, formatProportion(share), {
      anchor: 'end',
      maxWidth: ROW.proportionWidth,
    });
    if (!change) continue;
    const proportions = `${formatProportion(change.base, false)} → ${formatProportion(change.sample, false)}`;
    canvas.drawParagraph(`${proportions}. ${change.text}`, canvas.captionStyle);
  }
  const omitted = findings.length - MAX_FINDINGS;
  if (omitted > 0) canvas.drawParagraph(`and ${omitted} more`, { fill: canvas.colours.dim });
  return canvas.toSvg('Fleet');
}
