// The handlers that only read: the data of each page, reports to download, and embedded panels. They run in the
// judging thread.
import type { Overview } from '../../shared/api/overview-responses';
import { PANELS } from '../../shared/api/routes';
import { parseZoom } from '../../shared/charts/time-axis';
import { KNOWN_ISSUES_FILE_NAME, formatKnownIssuesFile } from '../../shared/format/known-issues-yaml';
import { UserError } from '../../shared/lib/errors';
import type { Evaluator, WindowReport } from '../evaluate/evaluator';
import { resolveWindow, type WindowQuery } from '../evaluate/window/window-query';
import { readIndexHtml } from '../export/client-assets';
import { renderFleetFindingSvg } from '../export/pictures/fleet-finding-picture';
import { renderFleetSvg } from '../export/pictures/fleet-picture';
import { renderPanelSvg } from '../export/pictures/panel-pictures';
import { maskReport, renderDocument } from '../export/render-document';
import { renderPng } from '../export/render-png';
import { describeCluster } from '../queries/cluster-list';
import { compareReports } from '../queries/compare';
import { queryCountedWrites } from '../queries/counted-writes';
import { buildFleet } from '../queries/fleet';
import { buildFleetFindingView } from '../queries/fleet/finding-view';
import { searchRuns } from '../queries/fleet/search-runs';
import { queryObjectView } from '../queries/object-view';
import { queryOperatorView } from '../queries/operator-view';
import { abridgeOverview, buildOverview, queryFinding } from '../queries/overview';
import { searchCluster } from '../queries/search/search-cluster';
import { queryTrackedIncident } from '../queries/tracked-incident-view';
import { queryWriteGroups } from '../queries/write-groups';
import { queryWriteRates } from '../queries/write-rates';
import { requireCluster } from '../store/require-cluster';
import { FileResponse, type CollectorLookup, type QueryHandlers } from './judging/answers';

const FILE_EXTENSIONS = { text: 'txt', markdown: 'md', junit: 'xml', html: 'html' };

/** Returns a picture, or with no extension the client's page, which draws the panel itself. */
async function renderPanel(extension: string, renderSvg: () => Promise<string>): Promise<FileResponse> {
  if (!['', 'svg', 'png'].includes(extension)) throw new UserError('A panel comes as a page, as .svg or as .png.', 404);
  const content = extension ? await renderSvg() : await readIndexHtml();
  return new FileResponse(extension || 'html', extension === 'png' ? await renderPng(content) : content);
}

export function createQueryHandlers(evaluator: Evaluator, listCollectors: CollectorLookup) {
  async function queryOverview(cluster: string, query: WindowQuery): Promise<Overview> {
    const windowReport = await evaluator.evaluate(cluster, query);
    return buildOverview(windowReport, await listCollectors(windowReport));
  }

  return {
    clusters: async () => (await evaluator.listSummaries()).map((cluster) => describeCluster(cluster)),

    async report({ cluster, query, origin }) {
      // A report must include the newest live data, whereas a page may reuse an analysis from a moment ago.
      const windowReport = await evaluator.evaluate(cluster, query, true);
      const { report } = windowReport;
      const { format = 'json', mask } = query;
      if (format === 'json') return mask ? maskReport(windowReport) : report;
      const { from, to } = report.range;
      const search = `?${from && to ? `from=${from}&to=${to}&` : ''}revision=${windowReport.analysis.cluster.revision}`;
      const url = `${origin}/clusters/${report.cluster.name}${search}`;
      const document = await renderDocument(windowReport, { format, mask, url, junitSuite: query.junitSuite });
      const fileName = `flapscope-${mask ? 'masked' : report.cluster.name}.${FILE_EXTENSIONS[format]}`;
      return new FileResponse(FILE_EXTENSIONS[format], document, fileName);
    },

    overview: ({ cluster, query }) => queryOverview(cluster, query),

    briefOverview: async ({ cluster, query }) => abridgeOverview(await queryOverview(cluster, query)),

    finding: async ({ cluster, query, pathParam }) =>
      queryFinding(await evaluator.evaluate(cluster, query), pathParam('id')),

    trackedIncident: ({ cluster, pathParam }) => queryTrackedIncident(evaluator, cluster, pathParam('id')),

    async rates({ cluster, query }) {
      const analysis = await evaluator.analyse(cluster, query);
      return queryWriteRates(analysis, resolveWindow(analysis, query), query, query.top);
    },

    async writes({ cluster, query }) {
      const analysis = await evaluator.analyse(cluster, query);
      return queryWriteGroups(analysis, resolveWindow(analysis, query), query, query.by, query.sort);
    },

    async countedWrites({ cluster, query }) {
      const analysis = await evaluator.analyse(cluster, query);
      return queryCountedWrites(analysis.model, resolveWindow(analysis, query), query, parseZoom(query.zoom));
    },

    operator: async ({ cluster, query, pathParam }) =>
      queryOperatorView(await evaluator.evaluate(cluster, query), pathParam('name'), parseZoom(query.zoom)),

    object: async ({ cluster, query }) =>
      queryObjectView(await evaluator.evaluate(cluster, query), query.key, parseZoom(query.zoom)),

    search: async ({ cluster, query }) => searchCluster(await evaluator.evaluate(cluster, query), query.q),

    captures: async ({ cluster }) => (await evaluator.analyse(cluster)).captureSummaries,

    knownIssues: () => evaluator.listKnownIssues(),

    knownIssuesFile: async () =>
      new FileResponse('yaml', formatKnownIssuesFile(await evaluator.listKnownIssues()), KNOWN_ISSUES_FILE_NAME),

    async compare({ query }) {
      const before = await evaluator.evaluate(query.before, {
        from: query.beforeFrom,
        to: query.beforeTo,
        revision: query.beforeRevision,
      });
      const after = await evaluator.evaluate(query.after, {
        from: query.afterFrom,
        to: query.afterTo,
        revision: query.afterRevision,
      });
      const comparison = compareReports(before.report, after.report);
      const describeData = ({ analysis, changes }: WindowReport) => ({ revision: analysis.cluster.revision, changes });
      return {
        ...comparison,
        before: { ...comparison.before, ...describeData(before) },
        after: { ...comparison.after, ...describeData(after) },
      };
    },

    fleet: async ({ query }) => buildFleet(await evaluator.listSummaries(), query),

    fleetFinding: async ({ query }) => buildFleetFindingView(await evaluator.listSummaries(), query),

    fleetSearch: ({ query }) => searchRuns(evaluator, query),

    async embed({ cluster, query, pathParam }) {
      const [name, extension = ''] = pathParam('panel').split('.');
      const panel = PANELS.find((candidate) => candidate === name);
      if (!panel) throw new UserError(`There is no such panel. There are ${PANELS.join(', ')}.`, 404);
      // An unknown cluster is a 404 for the page too, although the page needs no data from it.
      await requireCluster(evaluator.store, cluster);
      const renderSvg = async () => renderPanelSvg(await evaluator.evaluate(cluster, query), panel, query);
      return renderPanel(extension, renderSvg);
    },

    async embedFleet({ query, pathParam }) {
      const renderSvg = async () => renderFleetSvg(buildFleet(await evaluator.listSummaries(), query), query);
      return renderPanel(pathParam('format'), renderSvg);
    },

    async embedFleetFinding({ query, pathParam }) {
      const renderSvg = async () =>
        renderFleetFindingSvg(buildFleetFindingView(await evaluator.listSummaries(), query), query);
      return renderPanel(pathParam('format'), renderSvg);
    },
  } satisfies Partial<QueryHandlers>;
}

export type QueryRoute = keyof ReturnType<typeof createQueryHandlers>;
