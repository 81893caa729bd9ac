// Live data on its way into the store. What arrives while one commit runs shares the next, so durability costs
// one disk flush for many batches.
import { sum } from 'es-toolkit';
import type { CollectorStatus } from '../../shared/api/responses';
import { checkClusterName, type ClusterRecord } from '../../shared/domain/cluster';
import type { InputSummary } from '../../shared/domain/report';
import { listInputProblems } from '../../shared/format/report-text';
import { UserError } from '../../shared/lib/errors';
import { compareText, groupBy } from '../../shared/lib/lists';
import { MINUTE, wallClock } from '../../shared/lib/time';
import type { ReadOptions } from '../read/read-context';
import type { EmbeddedStore } from '../store/embedded-store';
import { readFiles } from './import-files';
import { withScratchFolder } from './scratch-folder';

/** Past this much that is not yet stored, senders are told to come back later. */
const BACKLOG = 64 << 20;

export interface LiveBatch extends ReadOptions {
  path: string;
  data: Uint8Array;
}

interface Waiting {
  cluster: string;
  parcel: LiveBatch;
  resolve: (input: InputSummary | undefined) => void;
  reject: (error: unknown) => void;
}

function added(total: InputSummary | undefined, input: InputSummary): InputSummary {
  if (!total) return input;
  const format = input.format === 'unknown' ? total.format : input.format;
  const problems = [...total.problems, ...input.problems].slice(-20);
  return {
    ...input,
    format,
    problems,
    records: total.records + input.records,
    skipped: total.skipped + input.skipped,
    ignored: total.ignored + input.ignored,
  };
}

export class LiveQueue {
  /** By cluster, then by source. */
  private readonly health = new Map<string, Map<string, CollectorStatus>>();
  backlogBytes = 0;
  /** When stored data was last removed or replaced, so that a watch knows to list all objects again. */
  dataRemovedAt = 0;
  private readonly waiting: Waiting[] = [];
  private draining: Promise<void> | null = null;

  constructor(
    private readonly store: EmbeddedStore,
    /** Told when a source starts or stops working. */
    private readonly onChange?: (cluster: string, source: string, problem: string) => void,
  ) {}

  /** Resolves, with what was read, once the parcel is durable. It refuses nothing: collectors pace themselves by it. */
  enqueue(cluster: string, parcel: LiveBatch): Promise<InputSummary | undefined> {
    const release = this.hold(parcel.data.length);
    const stored = new Promise<InputSummary | undefined>((resolve, reject) =>
      this.waiting.push({ cluster, parcel, resolve, reject }),
    );
    this.draining ??= this.drain();
    return stored.finally(release);
  }

  /** Takes room for a sender that can be told to come back, and returns how to give the room back. */
  reserve(bytes: number): () => void {
    if (this.backlogBytes > BACKLOG)
      throw new UserError('Flapscope is behind with storing. Send this again in a moment.', 429);
    return this.hold(bytes);
  }

  /** After a cluster was deleted, or with no names after a restore. */
  markDataRemoved(names: readonly string[] = []): void {
    this.dataRemovedAt = wallClock();
    for (const name of names) this.health.delete(name);
  }

  collectorStatuses({ names }: ClusterRecord): CollectorStatus[] {
    // A sender that has moved to the cluster's newer name is one source.
    const all = new Map(names.flatMap((name) => [...(this.health.get(name) ?? [])]));
    return [...all.values()].toSorted((a, b) => compareText(a.name, b.name));
  }

  /** Makes the cluster exist, so that its page can say why nothing arrives. */
  async createCluster(cluster: string): Promise<void> {
    await this.store.commit(checkClusterName(cluster), {
      spools: [],
      inputs: [],
      foundLabels: {},
      labels: {},
      live: true,
    });
  }

  reportStatus(cluster: string, name: string, problem = ''): void {
    const sources = this.health.get(cluster) ?? new Map<string, CollectorStatus>();
    if (sources.get(name)?.message !== problem) this.onChange?.(cluster, name, problem);
    const heardAt = problem ? (sources.get(name)?.heardAt ?? null) : wallClock();
    this.health.set(cluster, sources.set(name, { name, ok: !problem, message: problem, heardAt }));
  }

  async idle(): Promise<void> {
    await this.draining;
  }

  private hold(bytes: number): () => void {
    this.backlogBytes += bytes;
    return () => (this.backlogBytes -= bytes);
  }

  private async drain(): Promise<void> {
    do {
      for (const [cluster, group] of groupBy(this.waiting.splice(0), (each) => each.cluster))
        await this.settle(cluster, group);
    } while (this.waiting.length > 0);
    this.draining = null;
  }

  private async settle(cluster: string, group: Waiting[]): Promise<void> {
    try {
      const inputs = await this.commit(
        cluster,
        group.map(({ parcel }) => parcel),
      );
      for (const [index, { resolve }] of group.entries()) resolve(inputs[index]);
    } catch (error) {
      // One parcel over a limit must not fail those that came with it.
      if (error instanceof UserError && group.length > 1) for (const one of group) await this.settle(cluster, [one]);
      else for (const { reject } of group) reject(error);
    }
  }

  private commit(cluster: string, parcels: LiveBatch[]): Promise<(InputSummary | undefined)[]> {
    return withScratchFolder(async (scratch) => {
      // An API server is never silent for long, and its webhook sends at least every 30 s.
      const sources = parcels.map((parcel) => ({ silence: MINUTE, live: true, ...parcel, size: parcel.data.length }));
      const { spools, results } = await readFiles(sources, scratch);
      const inputs = results.map((result, index) => (parcels[index]?.data.length ? result.inputs[0] : undefined));
      if (sum(spools.map(({ files }) => Object.keys(files).length)) === 0) return inputs;
      const known = await this.store.findCluster(cluster);
      const totals = new Map((known ? await this.store.listInputs(known.key) : []).map((input) => [input.path, input]));
      const changed = new Map<string, InputSummary>();
      for (const input of inputs)
        if (input) changed.set(input.path, added(changed.get(input.path) ?? totals.get(input.path), input));
      const foundLabels = Object.fromEntries(
        results.flatMap((result) => result.labels).flatMap(({ labels }) => Object.entries(labels)),
      );
      await this.store.commit(cluster, { spools, inputs: [...changed.values()], foundLabels, labels: {}, live: true });
      return inputs;
    });
  }
}

/** What was wrong with a parcel that should hold audit events alone, or nothing. */
export function findAuditBatchProblem(input: InputSummary | undefined): string {
  if (input?.format === 'audit' && input.skipped + input.problems.length + input.ignored === 0) return '';
  return listInputProblems(input ? [input] : [])[0] ?? 'the data is not, or not only, audit.k8s.io/v1 events';
}
