// The handlers that only read: the data of each page, reports to download, and embedded panels.
import { pick } from 'es-toolkit';
import type { Response } from 'express';
import { PANELS } from '../../shared/api/routes';
import { UserError } from '../../shared/lib/errors';
import { readIndexHtml } from '../export/client-assets';
import { renderFleetSvg } from '../export/fleet-picture';
import { renderPanelSvg } from '../export/panel-pictures';
import { maskWithReport, renderDocument } from '../export/render-document';
import { renderPng } from '../export/render-png';
import { compareReports } from '../queries/compare';
import { buildFleet } from '../queries/fleet';
import { queryObjectView } from '../queries/object-view';
import { queryOperatorView } from '../queries/operator-view';
import { buildOverview } from '../queries/overview';
import { queryWriteGroups, queryWriteRates } from '../queries/write-rates';
import type { Handlers, Services } from './handler-types';
import { findPublicOrigin } from './serve-api';

const FILE_EXTENSIONS = { text: 'txt', markdown: 'md', junit: 'xml', html: 'html' };

/** Sends a picture, or with no extension the client's page, which draws the panel itself. */
async function sendPanel(response: Response, extension: string, renderSvg: () => Promise<string>): Promise<void> {
  if (!['', 'svg', 'png'].includes(extension)) throw new UserError('A panel comes as a page, as .svg or as .png.', 404);
  const content = extension ? await renderSvg() : await readIndexHtml();
  response.type(extension || 'html').send(extension === 'png' ? await renderPng(content) : content);
}

export function createQueryHandlers(services: Services) {
  const { evaluator, writable } = services;
  const { store } = evaluator;
  return {
    async clusters() {
      const summaries = await evaluator.listSummaries();
      return summaries.map((summary) => pick(summary, ['name', 'labels', 'live', 'version', 'range', 'verdict']));
    },

    async report({ cluster, query, request, response }) {
      // A report must include the newest live data, whereas a page may reuse an analysis from a moment ago.
      const windowReport = await evaluator.evaluate(cluster, query, true);
      const { report } = windowReport;
      const { format = 'json', mask } = query;
      if (format === 'json') return mask ? maskWithReport(report, report) : report;
      const { from, to } = report.range;
      const search = from && to ? `?from=${from}&to=${to}` : '';
      const url = `${findPublicOrigin(services, request)}/clusters/${report.cluster.name}${search}`;
      const document = await renderDocument(store, windowReport, { format, mask, url });
      const fileName = `flapscope-${mask ? 'masked' : report.cluster.name}.${FILE_EXTENSIONS[format]}`;
      return void response.attachment(fileName).send(document);
    },

    async overview({ cluster, query }) {
      const windowReport = await evaluator.evaluate(cluster, query);
      return buildOverview(windowReport, writable?.liveQueue.collectorStatuses(windowReport.analysis.cluster));
    },

    async rates({ cluster, query }) {
      const analysis = await evaluator.analyse(await evaluator.requireCluster(cluster));
      return queryWriteRates(store, analysis, evaluator.resolveWindow(analysis, query), query, query.top);
    },

    async writes({ cluster, query }) {
      const analysis = await evaluator.analyse(await evaluator.requireCluster(cluster));
      return queryWriteGroups(store, analysis, evaluator.resolveWindow(analysis, query), query, query.by, query.sort);
    },

    operator: async ({ cluster, query, pathParam }) =>
      queryOperatorView(store, await evaluator.evaluate(cluster, query), pathParam('name')),

    object: async ({ cluster, query }) => queryObjectView(store, await evaluator.evaluate(cluster, query), query.key),

    async compare({ query }) {
      const before = await evaluator.evaluate(query.before, { from: query.beforeFrom, to: query.beforeTo });
      const after = await evaluator.evaluate(query.after, { from: query.afterFrom, to: query.afterTo });
      return compareReports(before.report, after.report);
    },

    fleet: async ({ query }) => buildFleet(await evaluator.listSummaries(), query),

    async embed({ cluster, query, pathParam, response }) {
      const [name, extension = ''] = pathParam('panel').split('.');
      const panel = PANELS.find((candidate) => candidate === name);
      if (!panel) throw new UserError(`There is no such panel. There are ${PANELS.join(', ')}.`, 404);
      // An unknown cluster is a 404 for the page too, although the page needs no data from it.
      await evaluator.requireCluster(cluster);
      const renderSvg = async () => renderPanelSvg(store, await evaluator.evaluate(cluster, query), panel, query);
      await sendPanel(response, extension, renderSvg);
    },

    async embedFleet({ query, pathParam, response }) {
      const renderSvg = async () => renderFleetSvg(buildFleet(await evaluator.listSummaries(), query), query);
      await sendPanel(response, pathParam('format'), renderSvg);
    },
  } satisfies Partial<Handlers>;
}
