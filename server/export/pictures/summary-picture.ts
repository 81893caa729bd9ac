// Draws the summary panel, which is also a link's preview: one incident, its timeline, and the titles of the others.
// Every length is in pixels.
import { compact, upperFirst } from 'es-toolkit';
import type { Incident, Report } from '../../../shared/domain/report';
import { formatIncidentState, formatNextStep } from '../../../shared/format/incident-text';
import { VERDICT_LABELS, formatDamage, formatRange } from '../../../shared/format/report-text';
import { formatCount } from '../../../shared/format/values';
import type { LaneScene } from './lane-picture';
import { PILL, drawLevelIcon, drawPill, findLevelColour } from './level-marks';
import type { RateSource } from './rate-picture';
import { drawSummaryTimeline } from './summary-timeline';
import { MARGIN, RIGHT, WIDTH, findLineHeight, type SvgCanvas } from './svg-canvas';
import { FONT_SIZES, measureText, wrapText } from './text-layout';
import { COLUMN_GAP, NAME_LEFT } from './timeline-frame';

/** Chat programs crop a preview to these proportions, so the picture has them and loses nothing. */
const PREVIEW_ASPECT_RATIO = 1.91;
const SUMMARY_HEIGHT = Math.round(WIDTH / PREVIEW_ASPECT_RATIO);
const BOTTOM = SUMMARY_HEIGHT - MARGIN;

const TOP = 14;
const GAP = 4;
const MAX_FOOTER_LINES = 3;
const STRIPE_HEIGHT = 4;
const VERDICT_STYLE = { size: FONT_SIZES.verdict, bold: true, maxLines: 2 };
const FACT = { textLeft: 90, maxLines: 2 };
const SMALL_FONT = { size: FONT_SIZES.small };

/** The pills, and beside them the cluster's name and the incident's time. */
function drawHeader(canvas: SvgCanvas, { cluster, verdict }: Report, incident: Incident | undefined): void {
  const level = incident?.severity ?? verdict.level;
  const y = TOP + PILL.height / 2;
  let x = drawPill(canvas, MARGIN, y, VERDICT_LABELS[level], level);
  if (incident) x = drawPill(canvas, x, y, upperFirst(formatIncidentState(incident)));
  const time = incident?.from ? formatRange(incident) : '';
  canvas.drawText(x + GAP, y, time, SMALL_FONT);
  const maxWidth = RIGHT - x - measureText(time, SMALL_FONT) - 2 * COLUMN_GAP;
  canvas.drawText(RIGHT, y, cluster.name, { bold: true, anchor: 'end', maxWidth });
  canvas.y = TOP + PILL.height + GAP;
}

function drawFact(canvas: SvgCanvas, label: string, text: string, maxLines = FACT.maxLines): void {
  canvas.drawText(MARGIN, canvas.y + findLineHeight(SMALL_FONT) / 2, label, canvas.captionStyle);
  canvas.drawParagraph(text, { ...SMALL_FONT, x: FACT.textLeft, maxLines });
}

function drawIncident(canvas: SvgCanvas, { title, start, message, nextStep }: Incident): void {
  canvas.drawParagraph(title, VERDICT_STYLE);
  canvas.y += GAP;
  drawFact(canvas, 'Start at', start, 1);
  if (message)
    drawFact(canvas, 'Message', message.subject === start ? message.text : `${message.subject}: ${message.text}`);
  drawFact(canvas, 'Next step', formatNextStep(nextStep));
}

/** Lists as many as fit above `bottom`, and counts the rest on the last line. */
function drawOtherIncidents(canvas: SvgCanvas, incidents: Incident[], bottom: number): void {
  const lineHeight = findLineHeight(SMALL_FONT);
  const shown = incidents.slice(0, Math.max(1, Math.floor((bottom - canvas.y) / lineHeight)));
  const omitted = incidents.length - shown.length;
  for (const incident of shown) {
    const y = canvas.y + lineHeight / 2;
    const more = omitted > 0 && incident === shown.at(-1) ? `and ${formatCount(omitted, 'more incident')}` : '';
    const maxWidth = RIGHT - NAME_LEFT - measureText(more, SMALL_FONT) - COLUMN_GAP;
    drawLevelIcon(canvas, MARGIN, y, incident.standing ? 'info' : incident.severity);
    canvas.drawText(NAME_LEFT, y, `Also (${formatIncidentState(incident)}): ${incident.title}`, {
      ...SMALL_FONT,
      maxWidth,
    });
    canvas.drawText(RIGHT, y, more, { ...canvas.captionStyle, anchor: 'end' });
    canvas.y += lineHeight;
  }
}

/** `captions` say what the data is, and end the picture. A `warning` leads it. `writers` are those of the incident. */
type SummaryParts = { captions: string[]; warning: string; writers?: RateSource };

export function drawSummary(scene: LaneScene, { captions, warning, writers }: SummaryParts): void {
  const { canvas, overview, incident } = scene;
  const { verdict, incidents, signals } = overview.report;
  const stripe = findLevelColour(canvas, incident?.severity ?? verdict.level);
  canvas.addElement('rect', { width: WIDTH, height: STRIPE_HEIGHT, fill: stripe });
  drawHeader(canvas, overview.report, incident);
  // A verdict's headline tells of damaged files itself.
  const warnings = compact([warning, incident && formatDamage(signals)]).join(' ');
  canvas.drawParagraph(warnings, { ...SMALL_FONT, fill: canvas.colours.warning, maxLines: FACT.maxLines });
  if (incident) drawIncident(canvas, incident);
  else canvas.drawParagraph(verdict.headline, { ...VERDICT_STYLE, size: FONT_SIZES.title, maxLines: 4 });
  canvas.y += GAP;

  const blindSpots = verdict.blindSpots.length > 0 && formatCount(verdict.blindSpots.length, 'blind spot');
  const footerStyle = { ...canvas.captionStyle, size: FONT_SIZES.tiny };
  const footer = wrapText(
    compact([...captions, blindSpots]).join(' · '),
    RIGHT - MARGIN,
    footerStyle,
    MAX_FOOTER_LINES,
  );
  const footerTop = BOTTOM - footer.length * findLineHeight(footerStyle);
  const others = incidents.filter((other) => other !== incident);
  drawSummaryTimeline(scene, writers, footerTop - GAP - (others.length > 0 ? findLineHeight(SMALL_FONT) : 0));
  drawOtherIncidents(canvas, others, footerTop - GAP);
  canvas.y = Math.max(canvas.y, footerTop);
  for (const line of footer) canvas.drawParagraph(line, footerStyle);
}
