// The timeline's rows for one object's writes, with a row for each writer.
import { partition, sumBy, uniq } from 'es-toolkit';
import type { ObjectView } from '../../../shared/api/view-responses';
import type { BriefFinding } from '../../../shared/domain/report';
import { isActor, writerKey, writerName } from '../../../shared/domain/writes/writers';
import { formatCount, formatDuration, formatNumber } from '../../../shared/format/values';
import { lowerMedian } from '../../../shared/lib/lists';
import { spanContains, spansOverlap, type Span } from '../../../shared/lib/time';
import { FoldButton, useFold } from '../../charts/timeline/FoldButton';
import { RowName } from '../../charts/timeline/RowName';
import { TimelineRow } from '../../charts/timeline/TimelineRow';
import { TimelineNotice, TimelineSection } from '../../charts/timeline/TimelineSection';
import { useCluster } from '../../lib/cluster-context';
import { Timestamp } from '../../ui/Timestamp';
import { FieldChanges } from './FieldChanges';
import { WriteMark, WriteMarks, type MarkKind } from './WriteMarks';
import { countWrites, describeOutcome, formatWriteCount, type ObjectWrite, type VisibleWriter } from './object-writes';
import classes from './object.module.css';

/** Besides those that a finding names. */
const MAX_UNFOLDED_WRITERS = 6;
const MAX_TOOLTIP_WRITES = 4;
const MAX_TOOLTIP_CHANGES = 3;
const [IN_FINDING_COLOUR, PLAIN_COLOUR] = ['var(--fight)', 'var(--writes)'];

const renderWrite = (write: ObjectWrite, index: number) => (
  <div key={index}>
    <strong>{writerName(write)}</strong> {write.verb} {write.subresource && `/${write.subresource} `}·{' '}
    {describeOutcome(write)}
    <div className="dimmed">
      <Timestamp at={write.at} />
      {write.delay !== undefined && `, ${formatDuration(write.delay)} after another writer`}
    </div>
    <FieldChanges write={write} limit={MAX_TOOLTIP_CHANGES} />
  </div>
);

/** Describes the writes of all writers near the pointer, so that a write and its answer are seen together. */
function renderTooltip(writers: VisibleWriter[], near: Span) {
  const listed = writers.flatMap((writer) => writer.listed.filter(({ at }) => spanContains(near, at)));
  const shown = listed.toSorted((a, b) => a.at - b.at).slice(0, MAX_TOOLTIP_WRITES);
  const total = countWrites(writers.flatMap(({ buckets }) => buckets.filter((bucket) => spansOverlap(bucket, near))));
  return (
    <>
      {shown.map(renderWrite)}
      {total > shown.length && <div>{formatCount(total, 'write')} around this time. Zoom in to see each.</div>}
    </>
  );
}

/** The value that the writer gives to the field that is fought over, if that is always the same one. */
function findContestedValue({ listed }: VisibleWriter, findings: BriefFinding[]): string | undefined {
  const field = findings.flatMap(({ flips }) => flips)[0]?.field;
  const values = uniq(
    listed.flatMap(({ changes }) => changes.filter((change) => change.field === field).map(({ after }) => after)),
  );
  return values.length === 1 ? values[0] : undefined;
}

function WriteTotals({ buckets, listed, axis }: Pick<VisibleWriter, 'buckets' | 'listed'> & { axis: Span }) {
  const refused = sumBy(buckets, (bucket) => bucket.refused);
  // A median of only some of the writes would mislead.
  const delays = listed.length === countWrites(buckets) ? listed.flatMap(({ delay }) => delay ?? []) : [];
  return (
    <>
      <strong>{formatWriteCount(buckets, axis)}</strong>
      {refused > 0 && <div className="critical">{formatNumber(refused)} refused</div>}
      {delays.length > 1 && <div className="dimmed">median +{formatDuration(lowerMedian(delays))}</div>}
    </>
  );
}

type RowProps = { writer: VisibleWriter; writers: VisibleWriter[]; findings: BriefFinding[]; axis: Span };

function WriterRow({ writer, writers, findings, axis }: RowProps) {
  const { selectedFinding } = useCluster();
  const own = findings.filter(({ actors }) => isActor(writer, actors));
  const colour = own.length > 0 ? IN_FINDING_COLOUR : PLAIN_COLOUR;
  const value = findContestedValue(writer, own);
  const tag = value !== undefined && (
    <span className={classes.contestedValue} title={value}>
      sets <code>{value}</code>
    </span>
  );
  const user = writer.user.replace(/^system:serviceaccount:/, '');
  return (
    <TimelineRow
      data-writer={writer.name}
      name={
        <RowName
          text={writer.name}
          title={writer.user}
          icon={<WriteMark kind="accepted" colour={colour} />}
          tag={tag}
          detail={user !== writer.name && user}
        />
      }
      side={<WriteTotals {...writer} axis={axis} />}
      markColour={selectedFinding && own.includes(selectedFinding) ? IN_FINDING_COLOUR : undefined}
      renderTooltip={(near) => renderTooltip(writers, near)}
    >
      <WriteMarks {...writer} axis={axis} colour={colour} />
    </TimelineRow>
  );
}

function Legend({ hasFindings }: { hasFindings: boolean }) {
  const renderKey = (label: string, kind: MarkKind, colour = PLAIN_COLOUR) => (
    <span className={classes.key}>
      <WriteMark kind={kind} colour={colour} />
      {label}
    </span>
  );
  return (
    <>
      {hasFindings && renderKey('Named in a finding', 'accepted', IN_FINDING_COLOUR)}
      {renderKey('Accepted', 'accepted')}
      {renderKey('No change', 'noOps')}
      {renderKey('Refused', 'refused')}
      <span>+ Time since another writer</span>
    </>
  );
}

type Props = { object: string; view: ObjectView; writers: VisibleWriter[]; axis: Span };

/** A writer that a finding names always has a row of its own, however few its writes are. */
export function WritersSection({ object, view, writers, axis }: Props) {
  const { report } = useCluster().overview;
  const fold = useFold('writers');
  const findings = report.findings.filter((finding) => finding.object === object && finding.actors.length > 0);
  const [named, others] = partition(writers, (writer) => findings.some(({ actors }) => isActor(writer, actors)));
  const busiestFirst = others.toSorted((a, b) => countWrites(b.buckets) - countWrites(a.buckets));
  const quiet = others.length > MAX_UNFOLDED_WRITERS + 1 ? busiestFirst.splice(MAX_UNFOLDED_WRITERS) : [];
  const quietWrites = { buckets: quiet.flatMap(({ buckets }) => buckets), listed: [] };
  const renderRow = (writer: VisibleWriter) => (
    <WriterRow key={writerKey(writer)} writer={writer} writers={writers} findings={findings} axis={axis} />
  );
  const hint = formatWriteCount(
    writers.flatMap(({ buckets }) => buckets),
    axis,
  );
  return (
    <TimelineSection title="Writers" hint={hint} legend={<Legend hasFindings={named.length > 0} />}>
      {view.lowerBound && (
        <TimelineNotice>
          No audit log shows these writes. They are a lower bound, from the changes seen in managedFields.
        </TimelineNotice>
      )}
      {[...named, ...busiestFirst].map(renderRow)}
      {quiet.length > 0 && (
        <TimelineRow
          name={<FoldButton fold={fold}>{formatCount(quiet.length, 'other writer')}</FoldButton>}
          side={<WriteTotals {...quietWrites} axis={axis} />}
          renderTooltip={(near) => renderTooltip(quiet, near)}
        >
          <WriteMarks {...quietWrites} axis={axis} colour={PLAIN_COLOUR} />
        </TimelineRow>
      )}
      {fold.isUnfolded && quiet.map(renderRow)}
    </TimelineSection>
  );
}
