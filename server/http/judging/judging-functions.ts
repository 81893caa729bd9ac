// All that a server asks of its evaluator. These functions run in the judging thread, and return only what is small
// or already serialised, because the main thread has to parse whatever else it is sent.
import type { RouteName, UrlParams } from '../../../shared/api/routes';
import type { Tracking } from '../../../shared/domain/tracked-incident';
import type { Evaluator } from '../../evaluate/evaluator';
import { judgeLiveCluster } from '../../evaluate/tracking/track-incidents';
import type { WindowQuery } from '../../evaluate/window/window-query';
import { renderLinkPreviewTags } from '../link-preview';
import { measureLiveClusters } from '../live-measurements';
import { createQueryHandlers } from '../query-handlers';
import {
  serialiseAnswer,
  type Answer,
  type CollectorLookup,
  type QueryHandlers,
  type QueryInput,
  type QueryRequest,
} from './answers';

export function createJudgingFunctions(evaluator: Evaluator, listCollectors: CollectorLookup) {
  const handlers: Partial<QueryHandlers> = createQueryHandlers(evaluator, listCollectors);
  return {
    async answer(route: RouteName, { pathParams, ...input }: QueryRequest): Promise<Answer> {
      const handler = handlers[route] as (input: QueryInput) => Promise<unknown>;
      return serialiseAnswer(await handler({ ...input, pathParam: (name) => pathParams[name] ?? '' }));
    },

    renderLinkPreviewTags: async (cluster: string, query: WindowQuery, origin: string, params: UrlParams) =>
      renderLinkPreviewTags((await evaluator.evaluate(cluster, query)).report, origin, params),

    judgeLiveCluster: (cluster: string, previous: Tracking) => judgeLiveCluster(evaluator, cluster, previous),
    measureLiveClusters: () => measureLiveClusters(evaluator),
    refreshSummary: (cluster: string) => evaluator.refreshSummary(cluster).then(() => undefined),
    listContestedObjects: (cluster: string, since: number) => evaluator.listContestedObjects(cluster, since),
  };
}

export type JudgingFunctions = ReturnType<typeof createJudgingFunctions>;
