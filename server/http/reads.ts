// The routes that only look.
import { PANELS, type ReportFormat } from '../../shared/api';
import { PALETTES, parseZoom } from '../../shared/chart';
import { UserError } from '../../shared/errors';
import { parseFilter, passes } from '../../shared/text';
import { clipSpans } from '../../shared/time';
import { compare } from '../analysis/compare';
import { documentOf, masked } from '../analysis/documents';
import { fleetOf } from '../analysis/fleet';
import { objectViewOf, operatorViewOf, overviewOf, ratesOf, writeGroupsOf } from '../analysis/views';
import { readShell } from '../report/assets';
import { fleetSvg, panelSvg, toPng } from '../report/picture';
import { originOf, type Call, type Handlers, type Services } from './call';

const MEDIA: Record<ReportFormat, string> = { text: 'txt', json: 'json', markdown: 'md', junit: 'xml', html: 'html' };

async function sendPanel(
  { response }: Call<'embed' | 'embedFleet'>,
  format: string,
  draw: () => Promise<string>,
): Promise<void> {
  if (!['', 'svg', 'png'].includes(format)) throw new UserError('A panel comes as a page, as .svg or as .png.', 404);
  const content = format ? await draw() : await readShell();
  response.type(format || 'html').send(format === 'png' ? await toPng(content) : content);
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
      const scene = await workspace.scene(cluster, query, true);
      const { format = 'json', mask } = query;
      if (format === 'json') return mask ? masked(scene.report, scene.report) : scene.report;
      const { from, to } = scene.report.range;
      const url = `${originOf(services, request)}/clusters/${scene.report.cluster.name}${from && to ? `?from=${from}&to=${to}` : ''}`;
      const document = await documentOf(store, scene, { format, mask, url });
      return void response
        .attachment(`flapscope-${mask ? 'masked' : scene.report.cluster.name}.${MEDIA[format]}`)
        .send(document);
    },

    async overview({ cluster, query }) {
      const scene = await workspace.scene(cluster, query);
      return overviewOf(scene, owned?.inbox.collectorsOf(scene.analysis.cluster));
    },

    async rates({ cluster, query }) {
      const analysis = await workspace.analysis(await workspace.cluster(cluster));
      return ratesOf(store, analysis, workspace.windowOf(analysis, query), query, query.top);
    },

    async writes({ cluster, query }) {
      const analysis = await workspace.analysis(await workspace.cluster(cluster));
      return writeGroupsOf(store, analysis, workspace.windowOf(analysis, query), query, query.by, query.sort);
    },

    operator: async ({ cluster, query, param }) =>
      operatorViewOf(store, await workspace.scene(cluster, query), param('name')),

    object: async ({ cluster, query }) => objectViewOf(store, await workspace.scene(cluster, query), query.key),

    async compare({ query }) {
      const before = await workspace.scene(query.before, { from: query.beforeFrom, to: query.beforeTo });
      const after = await workspace.scene(query.after, { from: query.afterFrom, to: query.afterTo });
      return compare(before.report, after.report);
    },

    fleet: async ({ query }) => fleetOf(await workspace.summaries(), query),

    async embed(call) {
      const { cluster, query } = call;
      const [name, format = ''] = call.param('panel').split('.');
      const panel = PANELS.find((each) => each === name);
      if (!panel) throw new UserError(`There is no such panel. There are ${PANELS.join(', ')}.`, 404);
      await workspace.cluster(cluster);
      await sendPanel(call, format, async () => {
        const scene = await workspace.scene(cluster, query);
        const overview = overviewOf(scene);
        const axis = clipSpans([parseZoom(query.zoom) ?? overview.focus ?? scene.window], scene.window)[0];
        const rates = await ratesOf(
          store,
          scene.analysis,
          panel === 'writes' && axis ? axis : { from: 0, to: 0 },
          query,
        );
        const operators = overview.operators.filter((operator) => passes(parseFilter(query.operators), operator.name));
        return panelSvg(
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
        fleetSvg(
          fleetOf(await workspace.summaries(), call.query),
          call.query,
          PALETTES[call.query.theme === 'dark' ? 'dark' : 'light'],
        ),
      ),
  };
}
