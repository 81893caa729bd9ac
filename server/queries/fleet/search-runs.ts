// Searches the stored messages of many CI runs for a text. No run is analysed: SQL finds and groups the messages.
import { pick, sortBy } from 'es-toolkit';
import type { AssociatedFinding, FleetSearch } from '../../../shared/api/fleet-search-responses';
import { splitPhrase } from '../../../shared/lib/text-search';
import type { Evaluator } from '../../evaluate/evaluator';
import type { JudgedCluster } from '../../evaluate/report-summary';
import type { MessageGroupRow } from '../../store/message-sql';
import { tallyFindings } from '../fleet-findings';
import { SIGNIFICANCE_LEVEL, toProportion } from '../statistics';
import { measureDailyRate } from './daily-rate';
import { describeLabels } from './describe-labels';
import { chooseRuns, type FleetQuery } from './select-runs';

/** The others are only counted. */
const MAX_MESSAGE_GROUPS = 100;
/** Beyond this proportion of the clusters, matching a lake's files to a list takes longer than searching them all. */
const MAX_LISTED_PROPORTION = 0.25;

type SearchQuery = Pick<FleetQuery, 'labels' | 'to'> & { q?: string };

/** The test is that of a regression, from the runs without the text to those with it. */
function findAssociatedFindings(runs: JudgedCluster[], withText: ReadonlySet<JudgedCluster>): AssociatedFinding[] {
  if (withText.size === 0) return [];
  const sets = { base: runs.filter((run) => !withText.has(run)), sample: [...withText] };
  const tallies = tallyFindings(runs, sets);
  // Every finding is tested, so some would pass by chance without this correction (Bonferroni).
  const maxP = SIGNIFICANCE_LEVEL / tallies.length;
  const associated = tallies.flatMap(({ row }): AssociatedFinding | [] => {
    if (row.change?.mark !== 'regression' || row.change.p >= maxP) return [];
    const { base, sample, p } = row.change;
    return { ...pick(row, ['kind', 'subject', 'object', 'ended', 'bug']), withText: sample, withoutText: base, p };
  });
  return sortBy(associated, ['p']);
}

function describeMessages(
  groups: readonly MessageGroupRow[],
  names: ReadonlyMap<string, string>,
): Pick<FleetSearch, 'messages' | 'omittedMessages'> {
  const messages = groups.map(({ example: [object, key, kind, escapedLine], clusters, lines, objects }) => ({
    text: JSON.parse(`"${escapedLine}"`) as string,
    kind,
    object: object || null,
    run: names.get(key) ?? key,
    runs: clusters,
    texts: lines,
    objects: object ? objects : 0,
  }));
  return { messages, omittedMessages: (groups[0]?.total ?? 0) - groups.length };
}

export async function searchRuns(evaluator: Evaluator, query: SearchQuery): Promise<FleetSearch> {
  const { store } = evaluator;
  const text = splitPhrase(query.q ?? '').join(' ');
  const chosen = chooseRuns(await evaluator.listSummaries(), query);
  const clusters = await store.listClusters();
  // Stored rows have a cluster's key, which is not its name once it has been renamed.
  const names = new Map(clusters.map(({ key, name }) => [key, name]));
  const selectedNames = new Set(chosen.runs.map(({ name }) => name));
  const keys = clusters.filter(({ name }) => selectedNames.has(name)).map(({ key }) => key);
  const rows = text
    ? await store.searchClusters(text, keys.length <= clusters.length * MAX_LISTED_PROPORTION ? keys : undefined)
    : [];
  const rowsByName = new Map(rows.map((row) => [names.get(row.cluster), row]));
  const searched = chosen.runs.filter(({ name }) => rowsByName.get(name)?.hasMessages);
  const matching = searched.filter(({ name }) => rowsByName.get(name)?.hasPhrase);
  const matchingKeys = matching.flatMap(({ name }) => rowsByName.get(name)?.cluster ?? []);
  const showed = new Set(matching);
  return {
    ...describeLabels(chosen, query),
    text,
    selectedRuns: chosen.runs.length,
    lastRunAt: chosen.runs.at(-1)?.range.to ?? null,
    share: toProportion({ hits: matching.length, runs: searched.length }),
    rate: measureDailyRate(searched, { showed, couldShow: new Set(searched) }),
    runs: matching.map(({ name, range, labels }) => ({ name, at: range.to, labels })),
    ...describeMessages(await store.groupMessages(text, matchingKeys, MAX_MESSAGE_GROUPS), names),
    findings: findAssociatedFindings(searched, showed),
  };
}
