// The two sides of a comparison, and the URL parameters that hold them.
import type { Comparison } from '../../../shared/api/compare-responses';
import { encodeUrlParams, type PageParams } from '../../lib/url-state';

export const SIDES = ['before', 'after'] as const;
export type Side = (typeof SIDES)[number];
export type BySide<Value> = Record<Side, Value>;
export type SideResult = Comparison[Side];

export const mapSides = <Value>(build: (side: Side) => Value): BySide<Value> => ({
  before: build('before'),
  after: build('after'),
});

/** The names of the URL parameters that hold each side's window and revision. */
export const WINDOW_PARAMS = {
  before: { from: 'beforeFrom', to: 'beforeTo', revision: 'beforeRevision' },
  after: { from: 'afterFrom', to: 'afterTo', revision: 'afterRevision' },
} as const;

export const COMPARISON_PARAMS = SIDES.flatMap((side) => [side, ...Object.values(WINDOW_PARAMS[side])]);

export type SideWindow = Pick<PageParams, 'from' | 'to' | 'revision'>;

/** The window and the revision that a side was judged at. */
export const findJudgedWindow = ({ range, revision }: SideResult): SideWindow => ({
  from: range.from ?? undefined,
  to: range.to ?? undefined,
  revision: revision?.toString(),
});

/** The URL parameters that set one side's window and revision. What is left out is cleared. */
export function toWindowParams(side: Side, window: SideWindow = {}): PageParams {
  const { from, to, revision } = WINDOW_PARAMS[side];
  return { [from]: window.from, [to]: window.to, [revision]: window.revision };
}

/** The address of one of a cluster's pages, with the data that this side was judged from. */
export const buildSideHref = (result: SideResult, toPath: (cluster: string) => string, extra?: PageParams): string =>
  toPath(result.cluster.name) + encodeUrlParams({ ...findJudgedWindow(result), ...extra });
