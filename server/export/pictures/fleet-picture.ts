// Draws the findings of a fleet of CI runs as SVG.
import type { Fleet } from '../../../shared/api/fleet-responses';
import { formatProportion, formatRange } from '../../../shared/format/report-text';
import { formatCount } from '../../../shared/format/values';
import { RIGHT, SvgCanvas, findLineHeight } from './svg-canvas';
import { drawDivider } from './timeline-frame';

const MAX_FINDINGS = 25;
/** In pixels. */
const ROW = { padding: 6, labelWidth: 580, proportionWidth: 270 };

/** `labels` selects the runs; `base` and `sample` select two groups of them to compare. */
type FleetQuery = { labels?: string; base?: string; sample?: string; theme?: string };

export function renderFleetSvg({ runs, findings }: Fleet, { labels, base, sample, theme }: FleetQuery): string {
  const canvas = new SvgCanvas(theme);
  const title = ['Fleet', labels, base && sample && `${base} → ${sample}`].filter(Boolean).join(' · ');
  const range = formatRange({ from: runs.find(({ at }) => at)?.at ?? null, to: runs.at(-1)?.at ?? null });
  const note = 'shares are of the runs that could have shown the finding';
  canvas.drawHeading(title, [`${formatCount(runs.length, 'run')} · ${range} · ${note}`]);
  canvas.y += ROW.padding;
  if (findings.length === 0) canvas.drawParagraph('No run has a finding.');
  for (const { kind, subject, share, change, ended } of findings.slice(0, MAX_FINDINGS)) {
    drawDivider(canvas);
    const y = canvas.y + ROW.padding + findLineHeight({}) / 2;
    canvas.drawText(RIGHT, y, formatProportion(share), { anchor: 'end', maxWidth: ROW.proportionWidth });
    canvas.y += ROW.padding;
    canvas.drawParagraph(`${kind}${ended ? ' for a while' : ''} · ${subject}`, {
      bold: true,
      maxWidth: ROW.labelWidth,
    });
    if (change) {
      const proportions = `${formatProportion(change.base, false)} → ${formatProportion(change.sample, false)}`;
      canvas.drawParagraph(`${proportions}. ${change.text}`, canvas.captionStyle);
    }
    canvas.y += ROW.padding;
  }
  const omitted = findings.length - MAX_FINDINGS;
  if (omitted > 0) canvas.drawParagraph(`and ${formatCount(omitted, 'more finding')}`, canvas.captionStyle);
  return canvas.toSvg('Fleet');
}
