// Searches one window of one cluster for operators, objects and messages.
import { compact, partition, sortBy } from 'es-toolkit';
import type { Matches, MessageMatch, SearchResults } from '../../../shared/api/search-responses';
import type { ClusterModel } from '../../../shared/domain/model';
import { isHeartbeatObject, parseObjectKey, subjectName } from '../../../shared/domain/object-keys';
import type { Finding } from '../../../shared/domain/report';
import { needsAttention } from '../../../shared/domain/report-helpers';
import { groupBy } from '../../../shared/lib/lists';
import { TextSearch, createObjectSearch } from '../../../shared/lib/text-search';
import type { WindowReport } from '../../evaluate/evaluator';
import { listWindowMessages, type Message } from './window-messages';

/** Of each kind. The others are only counted. */
const MAX_MATCHES = 50;
/** Of the objects that are known from their writes, no more than these are fetched and counted. */
const MAX_WRITTEN_OBJECTS = 1000;

type MergedMessage = Omit<MessageMatch, 'operator'>;

const keepBest = <Match>(sorted: Match[], isLowerBound = false): Matches<Match> => ({
  matches: sorted.slice(0, MAX_MATCHES),
  total: sorted.length,
  isLowerBound,
});

function searchOperators({ operators }: ClusterModel, search: TextSearch): SearchResults['operators'] {
  // `clusteroperator/dns` finds that operator, but `cluster` does not find them all.
  const found = operators.filter(
    ({ name, object }) => search.matchesAny(name) && search.matchesAll(subjectName(object)),
  );
  return keepBest(sortBy(found, [({ name }) => search.rankName(name), 'name']).map(({ name }) => ({ name })));
}

async function searchObjects(windowReport: WindowReport, search: TextSearch): Promise<SearchResults['objects']> {
  const { analysis, window, model, report } = windowReport;
  // One more than is counted, to learn whether any were left out.
  const written = await analysis.store.findWrittenObjects(
    analysis.cluster.key,
    window,
    search.words,
    MAX_WRITTEN_OBJECTS + 1,
  );
  const withFindings = new Set(report.findings.map(({ object }) => object));
  const keys = new Set([
    ...withFindings,
    ...model.subjects.keys(),
    ...model.snapshots.keys(),
    ...compact([model.clusterVersion, ...model.notes, ...written]).map(({ object }) => object),
  ]);
  for (const { object } of model.operators) keys.delete(object);
  const found = [...keys].flatMap((object) => (search.matchesAll(object) ? { object, ...parseObjectKey(object) } : []));
  const sorted = sortBy(found, [
    ({ name }) => search.rankName(name),
    ({ object }) => !withFindings.has(object),
    ({ resource, name }) => isHeartbeatObject(resource, name),
    ({ name }) => name.length,
    'object',
  ]);
  return keepBest(
    sorted.map(({ object }) => ({ object })),
    written.length > MAX_WRITTEN_OBJECTS,
  );
}

/** Messages with the same identity are one match. A finding is one, whichever of its texts matches. */
const identify = ({ source, finding, object, label, text }: Message): string =>
  JSON.stringify(source === 'finding' ? [finding] : [source, object, label, text]);

/** Of two equal messages, this keeps the later. If their times are equal too, it keeps the one that was listed first. */
function mergeRepeats(messages: Iterable<Message>): MergedMessage[] {
  const merged = new Map<string, MergedMessage>();
  for (const message of messages) {
    const identity = identify(message);
    const known = merged.get(identity) ?? { ...message, isRepeated: false };
    const latest = (message.from ?? 0) > (known.from ?? 0) ? message : known;
    merged.set(identity, { ...latest, isRepeated: known.isRepeated || message.from !== known.from });
  }
  return [...merged.values()];
}

/**
 * Messages with the whole phrase come first. Among equals, every object gets a turn before any gets its second, so that
 * one log cannot fill the list. Findings that need attention lead, and otherwise the newest do.
 */
function rankMessages(messages: MergedMessage[], findings: Finding[], search: TextSearch): MergedMessage[] {
  const warnings = new Set(findings.filter(needsAttention).map(({ id }) => id));
  const isWarning = ({ source, finding = '' }: Message): boolean => source === 'finding' && warnings.has(finding);
  const sorted = sortBy(messages, [(message) => !isWarning(message), ({ from }) => -(from ?? 0)]);
  return partition(sorted, ({ text }) => search.matchesPhrase(text)).flatMap((equals) => {
    const byObject = [...groupBy(equals, ({ object }) => object).values()];
    const withTurns = byObject.flatMap((own) => own.map((message, turn) => ({ message, turn })));
    return sortBy(withTurns, ['turn']).map(({ message }) => message);
  });
}

function searchMessages(windowReport: WindowReport, search: TextSearch): SearchResults['messages'] {
  const { model, report } = windowReport;
  const found: Message[] = [];
  for (const message of listWindowMessages(windowReport)) {
    const { text, label, object } = message;
    // A word may name the object or the condition, as in `etcd quorum`, as long as another is in the message.
    if (search.matchesAny(text) && search.matchesAll(text, label, subjectName(object ?? ''))) found.push(message);
  }
  const best = keepBest(rankMessages(mergeRepeats(found), report.findings, search));
  const matches = best.matches.map((message) => ({
    ...message,
    text: search.extract(message.text),
    operator: model.operators.find(({ object }) => object === message.object)?.name ?? null,
  }));
  return { ...best, matches };
}

export async function searchCluster(windowReport: WindowReport, query = ''): Promise<SearchResults> {
  const objectSearch = createObjectSearch(query);
  return {
    window: windowReport.model.range,
    operators: searchOperators(windowReport.model, objectSearch),
    objects: await searchObjects(windowReport, objectSearch),
    messages: searchMessages(windowReport, new TextSearch(query)),
  };
}
