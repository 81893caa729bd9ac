// Watches the objects of one cluster over which a fight is only likely, until their versions prove it or it is over.
import { compact, partition, sortBy } from 'es-toolkit';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseObjectKey, subjectName } from '../../../shared/domain/object-keys';
import { formatList, formatNumber } from '../../../shared/format/values';
import { errorMessage } from '../../../shared/lib/errors';
import { MINUTE, wallClock } from '../../../shared/lib/time';
import type { BackgroundJudge } from '../../evaluate/evaluator';
import { mayHoldSecrets } from '../../read/kube/resource-names';
import { CONTESTED_SOURCE, ObjectWatcher } from './object-watcher';
import { ResourceUnavailable } from './resource-client';
import type { ClusterWatch } from './resource-watcher';
import { WATCHED_RESOURCES } from './watched-resources';

const DEFAULT_LIMITS = {
  /** How many objects of one cluster are watched at once. */
  watches: 10,
  /** If this many versions of an object have not proven its fight, more will not. */
  versions: 1000,
  /** A watch ends this long after its fight. */
  linger: 10 * MINUTE,
};
export type ContestedLimits = typeof DEFAULT_LIMITS;

/** Keys come from audit events, and become part of a URL. With a `%`, a resource could stand for another. */
const PLAIN_KEY = /^[a-z\d][a-z\d.-]{0,320}\/[a-z\d-]{1,63}\//;

const MAX_SHOWN_FAILURES = 3;

interface Entry {
  watcher: ObjectWatcher;
  running?: { controller: AbortController; ended: Promise<void> };
  startedAt: number;
  /** Why the last attempt failed. */
  error?: unknown;
}

const isAlwaysWatched = (object: string): boolean =>
  WATCHED_RESOURCES.some(
    ({ resource, keepsEveryVersion }) => keepsEveryVersion && resource === parseObjectKey(object).resource,
  );

const formatObjects = (objects: readonly string[]): string => formatList(objects.map((object) => subjectName(object)));

function describeFailure(object: string, error: unknown): string {
  const { resource, namespace } = parseObjectKey(object);
  if (!(error instanceof ResourceUnavailable))
    return `The watch of ${subjectName(object)} broke off (${errorMessage(error)}). Retrying.`;
  if (error.why === 'missing') return `This cluster has no ${resource} API, so ${subjectName(object)} is not watched.`;
  return `The account may not watch ${subjectName(object)}. Grant it the verbs list and watch on ${resource}${namespace && ` in the namespace ${namespace}`}.`;
}

export class ContestedWatches {
  private readonly entries = new Map<string, Entry>();
  /** The contested objects that must not be read. */
  private secretObjects: string[] = [];
  private readonly limits: ContestedLimits;

  constructor(
    private readonly shared: ClusterWatch,
    private readonly judge: BackgroundJudge,
    limits: Partial<ContestedLimits> = {},
  ) {
    this.limits = { ...DEFAULT_LIMITS, ...limits };
  }

  async watchUntilStopped(): Promise<void> {
    const { cluster, liveQueue, timing, stop } = this.shared;
    while (!stop.aborted) {
      try {
        await this.adjustWatches(await this.judge.listContestedObjects(cluster, wallClock() - this.limits.linger));
        this.publishStatus();
      } catch (error) {
        if (stop.aborted) break;
        await this.adjustWatches([]);
        liveQueue.reportStatus(cluster, CONTESTED_SOURCE, `The fights cannot be listed: ${errorMessage(error)}`);
      }
      await sleep(timing.cycleSeconds * 1000, undefined, { signal: stop }).catch(() => undefined);
    }
    await this.adjustWatches([]);
  }

  private async adjustWatches(contested: readonly string[]): Promise<void> {
    const { entries, limits } = this;
    const candidates = contested.filter((object) => PLAIN_KEY.test(object) && !isAlwaysWatched(object));
    const [secretObjects, wanted] = partition(candidates, (object) => mayHoldSecrets(parseObjectKey(object).resource));
    this.secretObjects = secretObjects;
    for (const [object, { running }] of entries) {
      if (wanted.includes(object)) continue;
      entries.delete(object);
      running?.controller.abort();
      await running?.ended;
    }
    for (const object of wanted)
      if (!entries.has(object))
        entries.set(object, { watcher: new ObjectWatcher(object, this.shared, limits.versions), startedAt: 0 });
    const [running, idle] = partition([...entries.values()], (entry) => entry.running !== undefined);
    // A watch that fails gives up its place, and waits behind the objects that have not had a turn.
    const waiting = sortBy(idle, ['startedAt']).filter((entry) => !this.isExhausted(entry));
    for (const entry of waiting.slice(0, limits.watches - running.length)) this.startWatch(entry);
  }

  private isExhausted({ watcher }: Entry): boolean {
    return watcher.versionCount >= this.limits.versions;
  }

  private startWatch(entry: Entry): void {
    const controller = new AbortController();
    const setError = (error?: unknown): void => {
      if (controller.signal.aborted) return;
      entry.error = error;
      this.publishStatus();
    };
    const ended = entry.watcher
      .watch(controller.signal, setError)
      .catch(setError)
      .finally(() => (entry.running = undefined));
    entry.running = { controller, ended };
    entry.startedAt = wallClock();
  }

  private publishStatus(): void {
    const { limits, secretObjects } = this;
    const [failed, others] = partition([...this.entries], ([, { error }]) => error !== undefined);
    const select = (isIncluded: (entry: Entry) => boolean): string[] =>
      others.filter(([, entry]) => isIncluded(entry)).map(([object]) => object);
    const watched = select((entry) => entry.running !== undefined);
    const waiting = select((entry) => !entry.running && !this.isExhausted(entry));
    const exhausted = select((entry) => this.isExhausted(entry));
    const shownFailures = failed.slice(0, MAX_SHOWN_FAILURES);
    const otherFailures = failed.slice(MAX_SHOWN_FAILURES).map(([object]) => object);
    const message = compact([
      ...shownFailures.map(([object, { error }]) => describeFailure(object, error)),
      otherFailures.length > 0 && `The watch also fails for ${formatObjects(otherFailures)}.`,
      watched.length > 0 && `Watching ${formatObjects(watched)} to find the contested field.`,
      waiting.length > 0 &&
        `The limit of watches at once is ${limits.watches}, so ${formatObjects(waiting)} must wait.`,
      exhausted.length > 0 &&
        `The watch of ${formatObjects(exhausted)} ended at the limit of ${formatNumber(limits.versions)} versions, without proof.`,
      secretObjects.length > 0 && `${formatObjects(secretObjects)} may hold secrets, and will not be watched.`,
    ]).join(' ');
    const ok = failed.length === 0;
    this.shared.liveQueue.setStatus(this.shared.cluster, { name: CONTESTED_SOURCE, ok, message }, ok);
  }
}
