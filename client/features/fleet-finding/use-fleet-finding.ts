// The data of the page of one finding across the fleet, and the addresses that it links to.
import type { UseQueryResult } from '@tanstack/react-query';
import { pick } from 'es-toolkit';
import type { AffectedRun, FleetFindingView } from '../../../shared/api/fleet-finding-responses';
import { useApi } from '../../lib/api-client';
import { clusterPath } from '../../lib/page-paths';
import { encodeUrlParams, useUrlState, type PageParams } from '../../lib/url-state';

export const pickFindingQuery = (params: PageParams) =>
  pick(params, ['kind', 'object', 'ended', 'labels', 'base', 'sample', 'from', 'to']);

export const useFleetFinding = (): UseQueryResult<FleetFindingView> =>
  useApi('fleetFinding', pickFindingQuery(useUrlState().params));

/** A link or an embed names its last run's end, so that later runs do not change what it shows. */
export const findFrozenEnd = (params: PageParams, view: FleetFindingView | undefined): string | undefined =>
  params.to ?? view?.range.to ?? undefined;

export const buildFindingHref = (params: PageParams): string => `/fleet/finding${encodeUrlParams(params)}`;

/** Opens the finding in that run. */
export const buildRunHref = ({ name, finding }: AffectedRun): string =>
  clusterPath(name) + encodeUrlParams({ finding });
