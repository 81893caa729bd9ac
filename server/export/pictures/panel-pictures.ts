// Draws a cluster's panels as SVG, from the same rows as the pages.
import type { PanelName, WriteFilter } from '../../../shared/api/routes';
import { chooseAxis } from '../../../shared/charts/time-axis';
import { findFirstIncident } from '../../../shared/domain/report-helpers';
import { INCIDENT_GONE, formatPanelHeading } from '../../../shared/format/report-text';
import type { WindowReport } from '../../evaluate/evaluator';
import { buildOverview } from '../../queries/overview';
import { drawConditions, drawVersions } from './status-pictures';
import { drawSummary } from './summary-picture';
import { SvgCanvas } from './svg-canvas';
import { drawWrites, queryIncidentWriters } from './writes-picture';

/** In pixels. */
const HEADING_MARGIN_BOTTOM = 8;

type PanelQuery = WriteFilter & { operators?: string; zoom?: string; incident?: string; theme?: string };

export async function renderPanelSvg(windowReport: WindowReport, panel: PanelName, query: PanelQuery): Promise<string> {
  const overview = buildOverview(windowReport);
  const { incidents } = overview.report;
  const axis = chooseAxis(overview, query.zoom);
  const { title, captions } = formatPanelHeading(overview, panel, axis, query);
  const canvas = new SvgCanvas(query.theme);
  const linked = incidents.find(({ id }) => id === query.incident);
  const incident = linked ?? findFirstIncident(overview.report);
  const scene = { canvas, overview, axis, incident, operatorFilter: query.operators };
  if (panel === 'summary') {
    const writers = await queryIncidentWriters(scene, windowReport, query);
    drawSummary(scene, { captions, writers, warning: query.incident && !linked ? INCIDENT_GONE : '' });
    return canvas.toSvg(title);
  }
  canvas.drawHeading(title, captions);
  canvas.y += HEADING_MARGIN_BOTTOM;
  if (panel === 'conditions') drawConditions(scene);
  if (panel === 'versions') drawVersions(scene);
  if (panel === 'writes') await drawWrites(scene, windowReport, query);
  return canvas.toSvg(title);
}
