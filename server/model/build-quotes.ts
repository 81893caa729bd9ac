// Gathers the quotes about operators: from the ClusterVersion's latest messages, and from those of logs and pastes.
import { partition, sortBy, uniq } from 'es-toolkit';
import { findLastSeen, latestInterval, type Captured, type ClusterModel } from '../../shared/domain/model';
import { findClaims } from '../../shared/domain/operator-claims';
import type { InstallFailure, Quote, QuoteFact } from '../../shared/domain/quotes';
import { groupBy } from '../../shared/lib/lists';
import { MINUTE, enclosingSpan } from '../../shared/lib/time';

type ClusterVersion = ClusterModel['clusterVersion'];
type Messages = readonly Captured<QuoteFact>[];

/** Of two that make the same claim, the first gives more details. */
const QUOTING_CONDITIONS = ['Failing', 'Progressing', 'Upgradeable'];
/** The cluster-version operator repeats a fault each time it applies its manifests, which it does every few minutes. */
const MAX_PAUSE = 15 * MINUTE;
/** The installer waits this long for an install, and an update waits this long for a degraded operator. */
const TOLERATED_DURATION = 40 * MINUTE;

/** A message changes without a transition, so it is known to hold only at the time at which it was last seen. */
function listClusterVersionQuotes(clusterVersion: ClusterVersion): Quote[] {
  return QUOTING_CONDITIONS.flatMap((conditionType) => {
    const interval = latestInterval(clusterVersion, conditionType);
    if (!interval) return [];
    const { message, to, path, line } = interval;
    return findClaims(message).map((claim) => ({ ...claim, from: to, to, path, line, conditionType, isOver: false }));
  });
}

const isPause = (from: number | null, to: number | null): boolean =>
  from !== null && to !== null && to - from > MAX_PAUSE;

const isOfInstall = ({ stage }: Pick<Quote, 'stage'>): boolean => stage === 'installing' || stage === 'install-failed';

/** Healthy installs and updates pass through these faults. */
function isTolerated(quote: Quote): boolean {
  const { stage, state, from, to, isOver } = quote;
  if (stage === 'installing' && isOver) return true;
  const isWaiting = stage === 'installing' || (stage === 'updating' && state === 'degraded');
  return isWaiting && (to ?? 0) - (from ?? 0) < TOLERATED_DURATION;
}

/** Joins the repeats of each claim. `messages` are oldest first. */
function joinRepeats(messages: Messages): Quote[] {
  const quotes: Quote[] = [];
  const latest = new Map<string, Quote>();
  const inLastSummary = new Set<Quote>();
  for (const { claims, at, stage, beginsSummary, path, line } of messages) {
    if (beginsSummary) {
      for (const quote of inLastSummary) quote.isOver = true;
      inLastSummary.clear();
    }
    for (const claim of claims) {
      const key = `${claim.operator} ${claim.state}`;
      const previous = latest.get(key);
      const isRepeat = previous && !isPause(previous.to, at);
      const quote = isRepeat ? previous : { ...claim, from: at, to: at, path, line, isOver: false };
      const times = { from: quote.from ?? at, to: at ?? quote.to };
      Object.assign(quote, claim.message ? claim : {}, { ...times, stage, path, line, isOver: false });
      if (claim.speaker === 'must-gather') inLastSummary.add(quote);
      latest.set(key, quote);
      if (!isRepeat) quotes.push(quote);
    }
  }
  return quotes;
}

/** Dated messages are one sequence, since a log may come in parts and copies. Others have an order only in their file. */
function groupMessages(facts: Messages): Messages[] {
  const [dated, undated] = partition(sortBy(facts, ['capture', 'path', 'order']), ({ at }) => at !== null);
  return [sortBy(dated, ['at']), ...groupBy(undated, ({ capture, path }) => `${capture} ${path}`).values()];
}

function readMessages(messages: Messages, clusterVersion: ClusterVersion) {
  const lastHeard = enclosingSpan([...messages.map(({ at }) => at), findLastSeen(clusterVersion)])?.to ?? null;
  const lastStage = messages.findLast(({ stage }) => stage)?.stage;
  const hasCompleted = clusterVersion?.history.some(({ completed }) => completed) ?? false;
  const isInstalled = hasCompleted || lastStage === 'installed' || lastStage === 'updating';
  const quotes = joinRepeats(messages).map((quote) => ({
    ...quote,
    isOver: quote.isOver || isPause(quote.to, lastHeard) || (isInstalled && isOfInstall(quote)),
  }));
  const gaveUp = isInstalled ? undefined : messages.findLast(({ failure }) => failure);
  if (!gaveUp) return { quotes, failures: [] };
  const { at, path, line, failure: message = '' } = gaveUp;
  const awaited = quotes.filter(
    (quote) => quote.stage === 'install-failed' && quote.path === path && quote.line >= line,
  );
  return { quotes, failures: [{ at, path, line, message, operators: uniq(awaited.map(({ operator }) => operator)) }] };
}

/** The quotes are oldest first. Those that a healthy install or update gives too are listed apart, as `tolerated`. */
export function buildQuotes(facts: Messages, clusterVersion: ClusterVersion) {
  const inputs = groupMessages(facts).map((messages) => readMessages(messages, clusterVersion));
  const all = [...inputs.flatMap(({ quotes }) => quotes), ...listClusterVersionQuotes(clusterVersion)];
  const oldestFirst = sortBy(all, [({ to }) => to ?? Infinity]);
  const failures: InstallFailure[] = inputs.flatMap((input) => input.failures);
  return {
    quotes: oldestFirst.filter((quote) => !isTolerated(quote)),
    tolerated: oldestFirst.filter(isTolerated),
    installFailure: failures.at(-1) ?? null,
  };
}
