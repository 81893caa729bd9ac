// Reports a writer that the API server keeps refusing. The runs of refusals are found in refusal-runs.ts.
import { compact, maxBy, sortBy, sumBy, uniq, upperFirst, without } from 'es-toolkit';
import type { Episode } from '../../../shared/domain/model';
import { parseObjectKey } from '../../../shared/domain/object-keys';
import { REFUSAL_CODES, findRefusalGroup, refusalGroupKey } from '../../../shared/domain/writes/refusals';
import { listActors, writerName, type Writer } from '../../../shared/domain/writes/writers';
import { mentionObject } from '../../../shared/format/incident-text';
import { formatCount, formatDuration, formatList, truncate } from '../../../shared/format/values';
import { groupBy } from '../../../shared/lib/lists';
import { MINUTE, enclosingSpan, type Span } from '../../../shared/lib/time';
import { needsCoverage, sortByTime } from '../common/bursts';
import { judgeAfterInstall } from '../common/install-period';
import { labelRepeats } from '../common/labelled-facts';
import { ocGet, shellQuote } from '../common/oc-commands';
import { defineRule, type DraftFinding, type DraftNextStep, type RuleContext } from '../rule';
import {
  findPartsOfRuns,
  findRefusalRuns,
  isLongEnough,
  joinPartsOfRuns,
  mergeRefusalRuns,
  type RefusalRun,
  type RefusalThresholds,
} from './refusal-runs';
import { HTTP_TOO_MANY_REQUESTS } from './write-filters';

const DEFAULTS: RefusalThresholds = { refusals: 10, minutes: 10 };
/** No object has this condition. It carries the server's message, by which incidents tie. */
const CONDITION_TYPE = 'WritesRefused';
/** The finding's condition has the rest of a longer message. */
const MAX_QUOTED_LENGTH = 300;
const RBAC_MESSAGE = ' is forbidden: User ';
const WEBHOOK_MESSAGE = /failed calling webhook|admission webhook/;

/** A run as far as it lies in the time that is judged. */
interface JudgedRun extends RefusalRun, Span, Pick<Episode, 'object' | 'times' | 'evidence'> {
  writer: Writer;
}

/** The newest message that the writer got in the hours of the run, and not after its last refusal. */
function findMessage({ refusals }: RuleContext, { object, writer: { user }, code, times, evidence }: JudgedRun) {
  const findMessages = (at: number) => refusals.get(refusalGroupKey(findRefusalGroup({ object, user, code, at })));
  const messages = findMessages(times.findLast(findMessages) ?? 0);
  const last = evidence.at(-1);
  return messages?.findLast(({ path, line }) => path !== last?.path || line <= last.line) ?? messages?.[0];
}

const nameAction = (verb: string): string => (verb === 'deletecollection' ? 'delete' : verb);

/** Formats "evict pod shop/web-0", "update the status of nodes/a" or "create pods in namespace shop". */
function describeRequest({ object, verb, subresource }: JudgedRun): string {
  const { plural, namespace, name } = parseObjectKey(object);
  const action = nameAction(verb);
  if (!name) return `${action} ${plural}${namespace && ` in namespace ${namespace}`}`;
  if (subresource === 'eviction') return `evict ${mentionObject(object)}`;
  return `${action} ${subresource && `the ${subresource} of `}${mentionObject(object)}`;
}

/** Formats "Evict" or "Update status". */
const nameRequest = ({ verb, subresource }: JudgedRun): string =>
  subresource === 'eviction' ? 'Evict' : upperFirst(compact([nameAction(verb), subresource]).join(' '));

function chooseNextStep({ object, subresource, writer, code }: JudgedRun, message: string): DraftNextStep {
  const { namespace, name } = parseObjectKey(object);
  const inNamespace = namespace && ` -n ${shellQuote(namespace)}`;
  if (message.includes(RBAC_MESSAGE)) {
    const text = `oc auth can-i --list --as ${shellQuote(writer.user)}${inNamespace}`;
    return { advice: 'Grant the writer the right, or stop it. See what it may do', command: { text } };
  }
  if (WEBHOOK_MESSAGE.test(message)) {
    const text = 'oc get validatingwebhookconfigurations,mutatingwebhookconfigurations -o yaml';
    return { advice: 'Find the webhook that the message names, and its Service', command: { text } };
  }
  if (subresource === 'eviction' && code === HTTP_TOO_MANY_REQUESTS) {
    const text = `oc get poddisruptionbudgets${inNamespace}`;
    return { advice: 'See which budget allows no disruption, and how many pods it needs', command: { text } };
  }
  if (name)
    return { advice: "Compare the writer's request, which its log may show, with the object", command: ocGet(object) };
  const text = `oc get events --field-selector type=Warning${inNamespace}`;
  return { advice: 'See which controller reports the failure', command: { text } };
}

/** `runs` are those of one user on one object. The finding counts them all, and describes the last. */
function describeRuns(context: RuleContext, runs: JudgedRun[], thresholds: RefusalThresholds): DraftFinding | null {
  const last = maxBy(runs, ({ to }) => to);
  if (!last) return null;
  const { object, writer, code, times, from, to, acceptedAt } = last;
  const refusal = findMessage(context, last);
  const count = sumBy(runs, (run) => run.times.length);
  const hasSucceeded = acceptedAt !== null && acceptedAt <= (context.now ?? 0);
  const [name, request] = [writerName(writer), describeRequest(last)];
  const listCodes = (own: JudgedRun[]): string[] => uniq(sortBy(own, ['code']).map((run) => `HTTP ${run.code}`));
  const codes = listCodes(without(runs, last));
  const sentences = [
    `${name} tried to ${request} ${formatCount(times.length, 'time')} in ${formatDuration(to - from)}, and was refused with HTTP ${code}.`,
    hasSucceeded && 'A later write succeeded.',
    runs.length > 1 &&
      `It had ${formatCount(count - times.length, 'more refusal')} in other such runs, with ${formatList(codes, Infinity)}.`,
    refusal ? `The server said: ${truncate(refusal.message, MAX_QUOTED_LENGTH)}` : 'The data has no message for it.',
  ];
  const timeToShow = Math.max(thresholds.minutes * MINUTE, ((to - from) * thresholds.refusals) / times.length);
  return {
    object,
    // Where the refusals name no object, a create that succeeded under a name of its own is not seen.
    confidence: parseObjectKey(object).name ? 'proven' : 'likely',
    actors: listActors([writer]),
    from: enclosingSpan(runs.map((run) => run.from))?.from ?? from,
    to,
    count,
    reasons: listCodes(runs),
    ongoing: hasSucceeded ? false : undefined,
    title: `${name} failed to ${request} ${formatCount(times.length, 'time')}`,
    summary: compact(sentences).join(' '),
    facts: [
      labelRepeats('Refused', times.length, to - from, `HTTP ${code}${refusal ? '' : ', no message in the data'}`),
      { label: 'Request', value: nameRequest(last), note: hasSucceeded ? 'a later write succeeded' : undefined },
      runs.length > 1 && {
        label: 'Earlier',
        value: formatCount(count - times.length, 'more refusal'),
        note: formatList(codes, Infinity),
      },
    ],
    condition: refusal && { ...refusal, type: CONDITION_TYPE, status: 'True', from, to },
    nextStep: chooseNextStep(last, refusal?.message ?? ''),
    needs: needsCoverage('writes', timeToShow),
    evidence: runs.flatMap(({ evidence }) => evidence),
  };
}

function judgeRuns(context: RuleContext, episodes: Episode<RefusalRun>[], thresholds: RefusalThresholds) {
  const allRefusals = sortByTime(episodes.flatMap((episode) => episode.times.map((at) => ({ at, episode }))));
  return judgeAfterInstall(context, allRefusals, (refusals) => {
    const runs = [...groupBy(refusals, ({ episode }) => episode)].flatMap(([episode, own]): JudgedRun | [] => {
      const { object, writers, detail, evidence } = episode;
      const times = own.map(({ at }) => at);
      const [writer, span] = [writers[0], enclosingSpan(times)];
      return writer && span && isLongEnough(times, thresholds)
        ? { ...detail, ...span, object, writer, times, evidence }
        : [];
    });
    return describeRuns(context, runs, thresholds);
  });
}

export const refusedWrites = defineRule({
  kind: 'refused-writes',
  explanation:
    'The API server keeps refusing one writer with the same code, and the writer never succeeds in between. What it is trying to do is not getting done.',
  signal: 'writes',
  thresholds: DEFAULTS,
  scan: {
    candidates: ({ refusals, minutes }) => [
      { codes: REFUSAL_CODES, minWrites: refusals, minDuration: minutes * MINUTE, includesUnnamed: true },
    ],
    findEpisodes: (writes, thresholds, _fields, part) =>
      part ? findPartsOfRuns(writes, thresholds, part.span) : findRefusalRuns(writes, thresholds),
    joinParts: joinPartsOfRuns,
    merge: mergeRefusalRuns,
    readsWholeHistory: true,
  },
  judge: (context, thresholds, episodes) =>
    [...groupBy(episodes, ({ object, writers }) => [object, ...listActors(writers)].join('\n')).values()].flatMap(
      (own) => judgeRuns(context, own, thresholds),
    ),
});
