// The panels as SVG and PNG, made without a browser from the same geometry as the pages.
import { sum } from 'es-toolkit';
import { createRequire } from 'node:module';
import type { Fleet, Overview, Rates } from '../../shared/api/responses';
import type { Panel } from '../../shared/api/routes';
import {
  ROW_HEIGHT,
  findWatchGaps,
  laneShapes,
  operatorRows,
  timelineIntervals,
} from '../../shared/charts/condition-rows';
import type { Palette } from '../../shared/charts/palette';
import { axisTicks, barsPath, chooseAxis, createTimeScale } from '../../shared/charts/time-axis';
import { historyBars, placeBars, versionRows } from '../../shared/charts/version-rows';
import { needsAttention, orderBySubject } from '../../shared/domain/findings';
import { CORE_CONDITIONS } from '../../shared/domain/model';
import {
  formatClusterVersion,
  formatCoverage,
  formatPanelCaveats,
  formatProportion,
  formatRange,
  formatVerdict,
} from '../../shared/format/report-text';
import { formatSpan } from '../../shared/format/times';
import { formatCount, formatNumber, truncate } from '../../shared/format/words';
import { findGaps, type Span } from '../../shared/lib/spans';
import { MINUTE } from '../../shared/lib/time';
import { escapeXml, xmlElement } from './xml';

const WIDTH = 900;
const MARGIN = 20;
const PLOT = { left: 280, width: WIDTH - 280 - MARGIN };
const MOST_ROWS = 45;
/** The width of an average character, in font sizes. There is no layout engine here to measure it. */
const CHARACTER = 0.58;

/** Draws top to bottom. */
class Canvas {
  y = MARGIN;
  private readonly parts: string[] = [];

  constructor(readonly colours: Palette) {}

  add(...markup: string[]): void {
    this.parts.push(...markup);
  }

  text(
    x: number,
    y: number,
    text: string,
    { size = 12, fill = this.colours.text, bold = false, room = WIDTH - MARGIN - x, anchor = 'start' } = {},
  ): void {
    const fits = Math.floor(room / (size * (bold ? 1.13 : 1) * CHARACTER));
    if (fits > 2)
      this.add(
        xmlElement(
          'text',
          { x, y, fill, 'font-size': size, 'font-weight': bold ? 'bold' : undefined, 'text-anchor': anchor },
          escapeXml(truncate(text, fits)),
        ),
      );
  }

  paragraph(text: string, { x = MARGIN, size = 12, fill = this.colours.text, bold = false, most = 3 } = {}): void {
    const fits = Math.floor((WIDTH - MARGIN - x) / (size * (bold ? 1.13 : 1) * CHARACTER));
    const lines =
      truncate(text, 2000)
        .replace(/\s+/g, ' ')
        .match(new RegExp(`\\S.{0,${fits - 1}}(?= |$)|\\S{${fits}}`, 'g')) ?? [];
    for (const [index, line] of lines.slice(0, most).entries()) {
      this.text(x, (this.y += size * 1.45), index === most - 1 && lines.length > most ? `${line} …` : line, {
        size,
        fill,
        bold,
      });
    }
  }

  path(d: string, fill: string): void {
    if (d) this.add(xmlElement('path', { d, fill, transform: `translate(${PLOT.left} ${this.y})` }));
  }

  legend(entries: [label: string, fill: string][]): void {
    let x = MARGIN;
    this.y += 22;
    for (const [label, fill] of entries) {
      const width = 30 + Math.min(label.length, 45) * 11 * CHARACTER;
      if (x + width > WIDTH) [x, this.y] = [MARGIN, this.y + 18];
      this.add(xmlElement('rect', { x, y: this.y - 9, width: 10, height: 10, rx: 2, fill }));
      this.text(x + 15, this.y, label, { size: 11, fill: this.colours.dim, room: width });
      x += width;
    }
  }

  axis(axis: Span): void {
    this.y += 26;
    this.text(MARGIN, this.y, 'UTC', { size: 11, fill: this.colours.dim });
    for (const { at, label } of axisTicks(axis, PLOT.width)) {
      const x = PLOT.left + createTimeScale(axis, PLOT.width)(at);
      if (x < WIDTH - 40)
        this.text(x, this.y, label, { size: 11, fill: this.colours.dim, anchor: 'middle', room: 100 });
    }
    this.y += 6;
  }

  finish(title: string): string {
    const [height, { page, hatch }] = [Math.ceil(this.y + MARGIN), this.colours];
    const pattern = xmlElement(
      'pattern',
      { id: 'gap', width: 6, height: 6, patternUnits: 'userSpaceOnUse', patternTransform: 'rotate(45)' },
      xmlElement('rect', { width: 6, height: 6, fill: page }),
      xmlElement('rect', { width: 1.2, height: 6, fill: hatch }),
    );
    const frame = {
      xmlns: 'http://www.w3.org/2000/svg',
      width: WIDTH,
      height,
      viewBox: `0 0 ${WIDTH} ${height}`,
      role: 'img',
      'font-family': 'DejaVu Sans, Verdana, sans-serif',
    };
    return xmlElement(
      'svg',
      frame,
      xmlElement('title', {}, escapeXml(title)),
      xmlElement('defs', {}, pattern),
      xmlElement('rect', { width: WIDTH, height, fill: page }),
      ...this.parts,
    );
  }
}

const GAP = 'url(#gap)';

function drawSummary(canvas: Canvas, { report: { verdict, findings } }: Overview): void {
  const { colours } = canvas;
  const tones = {
    critical: colours.Available,
    warning: colours.Degraded,
    info: colours.other,
    clear: '#2f9e44',
    'no-signal': colours.other,
  };
  const top = (canvas.y += 14);
  canvas.paragraph(formatVerdict(verdict).join(''), {
    x: MARGIN + 14,
    size: 16,
    bold: true,
    most: 4,
  });
  canvas.add(
    xmlElement('rect', {
      x: MARGIN,
      y: top + 4,
      width: 4,
      height: canvas.y - top + 2,
      rx: 2,
      fill: tones[verdict.level],
    }),
  );
  const alarms = orderBySubject(findings.filter(needsAttention));
  canvas.y += 10;
  for (const { severity, kind, summary } of alarms.slice(0, 7)) {
    canvas.y += 6;
    canvas.add(xmlElement('circle', { cx: MARGIN + 4, cy: canvas.y + 13, r: 4, fill: tones[severity] }));
    canvas.text(MARGIN + 14, canvas.y + 17.4, severity === 'critical' ? `${kind}, critical` : kind, {
      bold: true,
      room: 170,
    });
    canvas.paragraph(summary, { x: 200 });
  }
  if (alarms.length > 7) canvas.paragraph(`and ${alarms.length - 7} more`, { x: 200, fill: colours.dim });
}

function drawConditions(canvas: Canvas, overview: Overview, axis: Span | null): void {
  const { colours } = canvas;
  const rows = operatorRows(overview);
  if (rows.length === 0) return canvas.paragraph('No operator conditions in this window.');
  canvas.legend([
    ['Unavailable (top lane)', colours.Available],
    ['Progressing (middle)', colours.Progressing],
    ['Degraded (bottom)', colours.Degraded],
    ['Unknown', colours.unknown],
    ['Fine', colours.fine],
    ['No data', GAP],
  ]);
  if (axis) canvas.axis(axis);
  for (const { operator, alarms } of rows.slice(0, MOST_ROWS)) {
    canvas.text(MARGIN, canvas.y + 13, operator.name, {
      size: 11,
      bold: alarms.length > 0,
      room: PLOT.left - MARGIN - 4,
    });
    const states = CORE_CONDITIONS.map(
      ({ type }) => `${type}=${timelineIntervals(operator, type).at(-1)?.status ?? '-'}`,
    ).join('   ');
    if (axis)
      for (const { fill, path } of laneShapes(operator, axis, PLOT.width, findWatchGaps(overview)))
        canvas.path(path, fill === 'gap' ? GAP : colours[fill]);
    else canvas.text(PLOT.left, canvas.y + 13, states, { size: 11, bold: alarms.length > 0 });
    canvas.y += ROW_HEIGHT;
  }
  if (rows.length > MOST_ROWS)
    canvas.paragraph(`and ${formatCount(rows.length - MOST_ROWS, 'more operator')}`, { fill: colours.dim });
}

function drawVersions(canvas: Canvas, overview: Overview, axis: Span | null): void {
  const { colours } = canvas;
  const rows = [{ names: ['ClusterVersion'], bars: historyBars(overview) }, ...versionRows(overview)].filter(
    ({ bars }) => bars.length > 0,
  );
  if (rows.length === 0) return canvas.paragraph('No source shows versions in this window.');
  if (axis) canvas.axis(axis);
  for (const { names, bars } of rows.slice(0, MOST_ROWS)) {
    canvas.text(MARGIN, canvas.y + 13, names.length > 1 ? formatCount(names.length, 'operator') : (names[0] ?? ''), {
      size: 11,
      room: PLOT.left - MARGIN - 4,
    });
    for (const { left, width, tone, label, outside } of placeBars(bars, axis, PLOT.width)) {
      canvas.add(
        xmlElement('rect', {
          x: PLOT.left + left,
          y: canvas.y + 1,
          width,
          height: ROW_HEIGHT - 2,
          rx: 2,
          fill: colours[tone],
        }),
      );
      const x = PLOT.left + left + (outside ? -6 : 6);
      canvas.text(x, canvas.y + 13, label, {
        size: 11,
        room: outside ? left - 6 : width - 8,
        anchor: outside ? 'end' : 'start',
      });
    }
    canvas.y += ROW_HEIGHT;
  }
}

function drawWrites(canvas: Canvas, overview: Overview, axis: Span | null, rates: Rates): void {
  const { colours } = canvas;
  if (!axis || rates.series.length === 0) return canvas.paragraph('No writes in this window.');
  const fills = rates.series.map(({ other }, index) =>
    other ? colours.other : (colours.series[index] ?? colours.other),
  );
  const height = 190;
  const peak = Math.max(
    1,
    ...rates.conflicts.map((_, index) => sum(rates.series.map(({ counts }) => counts[index] ?? 0))),
  );
  canvas.axis(axis);
  if (!rates.lowerBound)
    canvas.path(barsPath(findGaps(overview.coverage.writes, axis), axis, PLOT.width, 0, height, 0), GAP);
  for (const [index, conflicts] of rates.conflicts.entries()) {
    const span = [{ from: rates.from + index * rates.bucket, to: rates.from + (index + 1) * rates.bucket }];
    let top = height;
    for (const [order, { counts }] of rates.series.entries()) {
      const size = ((counts[index] ?? 0) / peak) * (height - 8);
      if (size > 0) canvas.path(barsPath(span, axis, PLOT.width, (top -= size), size, 0), fills[order] ?? '');
    }
    if (conflicts > 0) canvas.path(barsPath(span, axis, PLOT.width, height + 3, 5), colours.Available);
  }
  const scale = { size: 11, fill: colours.dim, anchor: 'end', room: 250 };
  canvas.text(
    PLOT.left - 8,
    canvas.y + 12,
    `${rates.lowerBound ? 'at least ' : ''}${Number(((peak * MINUTE) / rates.bucket).toPrecision(3))} writes/min`,
    scale,
  );
  canvas.text(PLOT.left - 8, canvas.y + height - 2, '0', scale);
  canvas.text(PLOT.left - 8, canvas.y + height + 11, '409s', scale);
  canvas.y += height + 14;
  canvas.legend(
    rates.series.map(({ name, total }, index) => [
      `${truncate(name, 34)} (${formatNumber(total)})`,
      fills[index] ?? '',
    ]),
  );
}

export function renderPanelSvg(
  panel: Panel,
  overview: Overview,
  rates: Rates,
  colours: Palette,
  query: { zoom?: string },
): string {
  const { report } = overview;
  const axis = chooseAxis(overview, query.zoom);
  const canvas = new Canvas(colours);
  const title = `${report.cluster.name} · ${panel}`;
  canvas.text(MARGIN, (canvas.y += 12), title, { size: 15, bold: true });
  canvas.y += 2;
  const window = panel !== 'summary' && axis ? formatSpan(axis) : formatRange(report.range);
  for (const line of [
    `${formatPanelCaveats(report.cluster, query)}${formatClusterVersion(report.cluster)} · ${window}`,
    formatCoverage(report),
  ])
    canvas.paragraph(line, { size: 11, fill: colours.dim });
  ({ summary: drawSummary, conditions: drawConditions, versions: drawVersions, writes: drawWrites })[panel](
    canvas,
    overview,
    axis,
    rates,
  );
  return canvas.finish(title);
}

export function renderFleetSvg(
  { runs, findings }: Fleet,
  { labels, base, sample }: { labels?: string; base?: string; sample?: string },
  colours: Palette,
): string {
  const canvas = new Canvas(colours);
  canvas.text(
    MARGIN,
    (canvas.y += 12),
    ['Fleet', labels, base && sample && `${base} → ${sample}`].filter(Boolean).join(' · '),
    { size: 15, bold: true },
  );
  canvas.paragraph(
    `${formatCount(runs.length, 'run')} · ${formatRange({ from: runs.find(({ at }) => at)?.at ?? null, to: runs.at(-1)?.at ?? null })} · shares are of the runs that could have shown the finding`,
    { size: 11, fill: colours.dim },
  );
  if (findings.length === 0) canvas.paragraph('No run has a finding.');
  for (const { kind, subject, share, change, ended } of findings.slice(0, 25)) {
    canvas.text(MARGIN, (canvas.y += 26), `${kind}${ended ? ' for a while' : ''} · ${subject}`, {
      bold: true,
      room: 580,
    });
    canvas.text(WIDTH - MARGIN, canvas.y, formatProportion(share), { anchor: 'end', room: 290 });
    if (change)
      canvas.paragraph(
        `${formatProportion(change.base, false)} → ${formatProportion(change.sample, false)}. ${change.text}`,
        {
          size: 11,
          fill: colours.dim,
        },
      );
  }
  if (findings.length > 25) canvas.paragraph(`and ${findings.length - 25} more`, { fill: colours.dim });
  return canvas.finish('Fleet');
}

export async function renderPng(svg: string): Promise<Buffer> {
  const { renderAsync } = await import('@resvg/resvg-js');
  // Without a font of its own, resvg draws no text and says nothing.
  const fontFiles = ['DejaVuSans', 'DejaVuSans-Bold'].map((name) =>
    createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/${name}.ttf`),
  );
  return (
    await renderAsync(svg, {
      font: { fontFiles, loadSystemFonts: false, defaultFontFamily: 'DejaVu Sans' },
      fitTo: { mode: 'zoom', value: 2 },
    })
  ).asPng();
}
