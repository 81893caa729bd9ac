// The routes that only look.
import { PANELS, type ReportFormat } from '../../shared/api/routes';
import { PALETTES } from '../../shared/charts/palette';
import { parseZoom } from '../../shared/charts/time-axis';
import { UserError } from '../../shared/lib/errors';
import { matchesNameFilter, parseNameFilter } from '../../shared/lib/name-filter';
import { clipSpans } from '../../shared/lib/spans';
import { readIndexHtml } from '../export/client-assets';
import { renderFleetSvg, renderPanelSvg, renderPng } from '../export/pictures';
import { maskWithReport, renderDocument } from '../export/render-document';
import { compareReports } from '../queries/compare';
import { buildFleet } from '../queries/fleet';
import { queryObjectView } from '../queries/object-view';
import { queryOperatorView } from '../queries/operator-view';
import { buildOverview } from '../queries/overview';
import { queryWriteGroups, queryWriteRates } from '../queries/write-rates';
import { originOf, type Call, type Handlers, type Services } from './call';

const MEDIA: Record<ReportFormat, string> = { text: 'txt', json: 'json', markdown: 'md', junit: 'xml', html: 'html' };

async function sendPanel(
  { response }: Call<'embed' | 'embedFleet'>,
  format: string,
  draw: () => Promise<string>,
): Promise<void> {
  if (!['', 'svg', 'png'].includes(format)) throw new UserError('A panel comes as a page, as .svg or as .png.', 404);
  const content = format ? await draw() : await readIndexHtml();
  response.type(format || 'html').send(format === 'png' ? await renderPng(content) : content);
}

export function readHandlers(
  services: Services,
): Handlers<
  | 'clusters'
  | 'report'
  | 'overview'
  | 'rates'
  | 'writes'
  | 'operator'
  | 'object'
  | 'compare'
  | 'fleet'
  | 'embed'
  | 'embedFleet'
> {
  const { workspace, owned } = services;
  const { store } = workspace;
  return {
    clusters: async () =>
      (await workspace.summaries()).map(({ name, labels, live, version, range, verdict }) => ({
        name,
        labels,
        live,
        version,
        range,
        verdict,
      })),

    async report({ cluster, query, request, response }) {
      const scene = await workspace.evaluate(cluster, query, true);
      const { format = 'json', mask } = query;
      if (format === 'json') return mask ? maskWithReport(scene.report, scene.report) : scene.report;
      const { from, to } = scene.report.range;
      const url = `${originOf(services, request)}/clusters/${scene.report.cluster.name}${from && to ? `?from=${from}&to=${to}` : ''}`;
      const document = await renderDocument(store, scene, { format, mask, url });
      return void response
        .attachment(`flapscope-${mask ? 'masked' : scene.report.cluster.name}.${MEDIA[format]}`)
        .send(document);
    },

    async overview({ cluster, query }) {
      const scene = await workspace.evaluate(cluster, query);
      return buildOverview(scene, owned?.inbox.collectorStatuses(scene.analysis.cluster));
    },

    async rates({ cluster, query }) {
      const analysis = await workspace.analyse(await workspace.cluster(cluster));
      return queryWriteRates(store, analysis, workspace.resolveWindow(analysis, query), query, query.top);
    },

    async writes({ cluster, query }) {
      const analysis = await workspace.analyse(await workspace.cluster(cluster));
      return queryWriteGroups(store, analysis, workspace.resolveWindow(analysis, query), query, query.by, query.sort);
    },

    operator: async ({ cluster, query, param }) =>
      queryOperatorView(store, await workspace.evaluate(cluster, query), param('name')),

    object: async ({ cluster, query }) => queryObjectView(store, await workspace.evaluate(cluster, query), query.key),

    async compare({ query }) {
      const before = await workspace.evaluate(query.before, { from: query.beforeFrom, to: query.beforeTo });
      const after = await workspace.evaluate(query.after, { from: query.afterFrom, to: query.afterTo });
      return compareReports(before.report, after.report);
    },

    fleet: async ({ query }) => buildFleet(await workspace.summaries(), query),

    async embed(call) {
      const { cluster, query } = call;
      const [name, format = ''] = call.param('panel').split('.');
      const panel = PANELS.find((each) => each === name);
      if (!panel) throw new UserError(`There is no such panel. There are ${PANELS.join(', ')}.`, 404);
      await workspace.cluster(cluster);
      await sendPanel(call, format, async () => {
        const scene = await workspace.evaluate(cluster, query);
        const overview = buildOverview(scene);
        const axis = clipSpans([parseZoom(query.zoom) ?? overview.focus ?? scene.window], scene.window)[0];
        const rates = await queryWriteRates(
          store,
          scene.analysis,
          panel === 'writes' && axis ? axis : { from: 0, to: 0 },
          query,
        );
        const operators = overview.operators.filter((operator) =>
          matchesNameFilter(parseNameFilter(query.operators), operator.name),
        );
        return renderPanelSvg(
          panel,
          { ...overview, operators },
          rates,
          PALETTES[query.theme === 'dark' ? 'dark' : 'light'],
          query,
        );
      });
    },

    embedFleet: (call) =>
      sendPanel(call, call.param('format'), async () =>
        renderFleetSvg(
          buildFleet(await workspace.summaries(), call.query),
          call.query,
          PALETTES[call.query.theme === 'dark' ? 'dark' : 'light'],
        ),
      ),
  };
}
