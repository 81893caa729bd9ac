// The writes on an object's page. All of them are counted, and a bounded number are listed with what they changed.
import { clamp, pick, sumBy } from 'es-toolkit';
import type { ObjectView } from '../../shared/api/view-responses';
import { isAccepted, type FieldText, type Write } from '../../shared/domain/facts';
import type { ClusterModel } from '../../shared/domain/model';
import { resolvePatches } from '../../shared/domain/patches/resolve-patches';
import {
  effectiveSubresource,
  findFieldChanges,
  findNoOpWrites,
  listDistinctLeaves,
} from '../../shared/domain/writes/body-shapes';
import { findRefusalGroup, refusalGroupKey } from '../../shared/domain/writes/refusals';
import { orderByResourceVersion } from '../../shared/domain/writes/write-order';
import { isActor, writerKey } from '../../shared/domain/writes/writers';
import { groupBy } from '../../shared/lib/lists';
import { ALL_TIME, enclosingSpan, spanContains, type Span } from '../../shared/lib/time';
import type { WindowReport } from '../evaluate/evaluator';
import type { WriterBucket } from '../store/view-sql';
import { toWriteRow } from './view-rows';

const MAX_NEWEST_WRITES = 3000;
/** A writer that a finding names and that the newest writes lack gets this many listed, up to its last one. */
const WRITES_PER_MISSING_ACTOR = 100;
/** Each costs a query. Any further ones are still counted and drawn. */
const MAX_MISSING_ACTORS = 8;
/** This many earlier writes are read too, so that the first listed ones have bodies to be compared with. */
const LEAD_IN_WRITES = 500;
const MAX_CHANGES_PER_WRITE = 30;
/** A writer gets about one bucket for each pixel of the chart, unless there are very many writers. */
const MAX_BUCKETS_PER_WRITER = 800;
const MAX_BUCKETS = 20_000;

type ListedWrite = ObjectView['writes'][number];

/** One object's writes, whether an audit log recorded them or they were inferred. Both lists are oldest first. */
interface WriteHistory {
  listNewest(span: Span, limit: number): Promise<Write[]>;
  countPerBucket(span: Span, width: number): Promise<WriterBucket[]>;
}

const openAuditedHistory = ({ analysis: { store, cluster } }: WindowReport, key: string): WriteHistory => ({
  listNewest: async (span, limit) =>
    orderByResourceVersion(await store.listObjectWrites(cluster.key, [key], span, limit)),
  countPerBucket: (span, width) => store.countWriterBuckets(cluster.key, key, span, width),
});

function openInferredHistory({ analysis }: WindowReport, key: string): WriteHistory {
  const list = (span: Span) =>
    analysis.inferredWrites.filter(({ object, at }) => object === key && spanContains(span, at));
  const countPerBucket = (span: Span, width: number): WriterBucket[] =>
    [...groupBy(list(span), (write) => `${Math.floor(write.at / width)} ${writerKey(write)}`).values()].flatMap(
      (writes) => {
        const [first, times] = [writes[0], enclosingSpan(writes.map(({ at }) => at))];
        if (!first || !times) return [];
        const refused = writes.filter((write) => !isAccepted(write)).length;
        return { user: first.user, manager: first.manager, ...times, writes: writes.length, refused };
      },
    );
  return {
    listNewest: (span, limit) => Promise.resolve(list(span).slice(-limit)),
    countPerBucket: (span, width) => Promise.resolve(countPerBucket(span, width)),
  };
}

/** Of several messages in the write's hour, the likeliest is the last that was new at or before its line. */
function findRefusal({ refusals }: ClusterModel, write: Write): ListedWrite['refusal'] {
  const facts = refusals.get(refusalGroupKey(findRefusalGroup(write))) ?? [];
  const isOneOfSeveral = facts.some(({ message }) => message !== facts[0]?.message);
  const fact = facts.findLast(({ path, line }) => path === write.path && line <= write.line) ?? facts[0];
  return fact && { message: fact.message, isOneOfSeveral };
}

/** `consecutiveWrites` are oldest first, and no write between them may be missing. */
function describeWrites(consecutiveWrites: Write[], fieldTexts: FieldText[], model: ClusterModel): ListedWrite[] {
  const { writes, fields } = resolvePatches(consecutiveWrites, fieldTexts);
  const changes = [...groupBy(writes, effectiveSubresource).values()].flatMap(findFieldChanges);
  const changesByWrite = groupBy(changes, ({ write }) => write);
  const noOps = findNoOpWrites(writes);
  return writes.map((write, index) => {
    // The first body has nothing before it to be compared with.
    const described = (changesByWrite.get(write) ?? []).flatMap(({ field, before, after }) => {
      if (before === undefined) return [];
      return { field: fields.name(field), before: fields.value(field, before), after: fields.value(field, after) };
    });
    const previous = writes[index - 1];
    return {
      ...toWriteRow(write),
      noOp: noOps.has(write),
      changes: described.slice(0, MAX_CHANGES_PER_WRITE),
      moreChanges: described.length > MAX_CHANGES_PER_WRITE ? described.length - MAX_CHANGES_PER_WRITE : undefined,
      delay: previous && writerKey(previous) !== writerKey(write) ? write.at - previous.at : undefined,
      refusal: findRefusal(model, write),
    };
  });
}

/** Counts the writes in `visible` finely enough to draw them. `totals` has one bucket for each writer. */
function countVisibleWrites(history: WriteHistory, totals: WriterBucket[], visible: Span): Promise<WriterBucket[]> {
  const written = enclosingSpan(totals.flatMap(({ from, to }) => [from, to])) ?? visible;
  const length = Math.min(visible.to, written.to) - Math.max(visible.from, written.from);
  const bucketCount = clamp(MAX_BUCKETS / totals.length, 1, MAX_BUCKETS_PER_WRITER);
  return history.countPerBucket(visible, Math.max(1, Math.ceil(length / bucketCount)));
}

type ObjectWrites = Pick<ObjectView, 'writes' | 'writers' | 'more' | 'lowerBound'>;

/** If the window has too many writes to list them all, those in `visible` are chosen. */
export async function queryObjectWrites(windowReport: WindowReport, key: string, visible: Span): Promise<ObjectWrites> {
  const { analysis, window, model, report } = windowReport;
  const audited = openAuditedHistory(windowReport, key);
  const auditedTotals = await audited.countPerBucket(window, ALL_TIME.to);
  const history = auditedTotals.length > 0 ? audited : openInferredHistory(windowReport, key);
  const totals = auditedTotals.length > 0 ? auditedTotals : await history.countPerBucket(window, ALL_TIME.to);
  const lowerBound = auditedTotals.length === 0 && totals.length > 0;
  const writers = totals.map(({ user, manager, writes }) => ({ user, manager, writes }));
  async function listNewest({ from, to }: Span, limit: number): Promise<ListedWrite[]> {
    const writes = await history.listNewest({ from: window.from, to }, limit + LEAD_IN_WRITES);
    const fieldTexts = await analysis.store.listFieldTexts(analysis.cluster.key, [key], listDistinctLeaves(writes));
    return describeWrites(writes, fieldTexts, model)
      .filter(({ at }) => at >= from)
      .slice(-limit);
  }
  if (sumBy(totals, ({ writes }) => writes) <= MAX_NEWEST_WRITES)
    return {
      writes: totals.length > 0 ? await listNewest(window, MAX_NEWEST_WRITES) : [],
      writers,
      more: false,
      lowerBound,
    };

  const [buckets, writes] = await Promise.all([
    countVisibleWrites(history, totals, visible),
    listNewest(visible, MAX_NEWEST_WRITES),
  ]);
  // One busy writer can fill the list, and would then hide the very writes that a finding is about.
  const actors = report.findings.filter(({ object }) => object === key).flatMap((finding) => finding.actors);
  const actorBuckets = buckets.filter((bucket) => isActor(bucket, actors)).toSorted((a, b) => a.to - b.to);
  for (let added = 0; added < MAX_MISSING_ACTORS; added++) {
    const listedWriters = new Set(writes.map(writerKey));
    const missing = actorBuckets.findLast((bucket) => !listedWriters.has(writerKey(bucket)));
    if (!missing) break;
    const earlier = await listNewest({ from: visible.from, to: missing.to }, WRITES_PER_MISSING_ACTOR);
    // The two lists overlap if several writes have the time at which they meet.
    const overlap = earlier.findIndex(
      ({ path, line, at }) => path === writes[0]?.path && line === writes[0].line && at === writes[0].at,
    );
    writes.unshift(...(overlap < 0 ? earlier : earlier.slice(0, overlap)));
  }
  const bucketsByWriter = groupBy(buckets, writerKey);
  const listBuckets = (writer: ObjectWrites['writers'][number]) =>
    (bucketsByWriter.get(writerKey(writer)) ?? []).map((bucket) => pick(bucket, ['from', 'to', 'writes', 'refused']));
  return {
    writes,
    writers: writers.map((writer) => ({ ...writer, buckets: listBuckets(writer) })),
    more: true,
    lowerBound,
  };
}
