// The section of a cluster's timeline that has a row of write rates for each manager.
import { compact } from 'es-toolkit';
import type { CountedWrites } from '../../../shared/api/counted-responses';
import type { BriefOverview } from '../../../shared/api/overview-responses';
import type { Rates } from '../../../shared/api/write-responses';
import { chooseBarDuration } from '../../../shared/charts/rate-bars';
import { buildManagerRows, buildUserRows } from '../../../shared/charts/rate-rows';
import { formatZoom } from '../../../shared/charts/time-axis';
import type { Incident } from '../../../shared/domain/report';
import { COUNTED_WRITES_CAVEAT, explainNoCounts } from '../../../shared/format/counted-text';
import { formatDuration, formatList } from '../../../shared/format/values';
import { clipSpans, type Span } from '../../../shared/lib/time';
import { TimelineNotice, TimelineSection } from '../../charts/timeline/TimelineSection';
import { useTimeline } from '../../charts/timeline/timeline-context';
import { useApi } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { QueryResult } from '../../ui/QueryResult';
import { LinkButton } from '../../ui/buttons/LinkButton';
import { RateHeadings } from './RateFigures';
import { RateRows, type RateSource } from './RateRows';
import { RatesLegend } from './RatesLegend';
import { listActiveFilters, useCountedWrites, useWriteParams } from './write-queries';
import { INFERRED_WRITES_CAVEAT, explainNoWrites } from '../../../shared/format/write-text';
import classes from './writes.module.css';

const DEFAULT_MIN_ROWS = 4;
const GATHER_AUDIT_LOGS = 'oc adm must-gather -- /usr/bin/gather_audit_logs';

function buildManagerSource(rates: Rates, { report, coverage }: BriefOverview, axis: Span, width: number): RateSource {
  return {
    ...buildManagerRows(rates, report, axis),
    kind: rates.lowerBound ? 'snapshots' : 'audit',
    axis,
    covered: rates.lowerBound ? coverage.watch : coverage.writes,
    barDuration: chooseBarDuration(rates.bucket, axis, width),
  };
}

const buildUserSource = (counted: CountedWrites, axis: Span): RateSource => ({
  ...buildUserRows(counted, axis),
  kind: 'counts',
  axis,
  covered: counted.hours,
});

function NoWritesNotice({ rates, hasCounts }: { rates: Rates; hasCounts: boolean }) {
  const { overview, axis, url } = useCluster();
  const { writes: logged } = overview.coverage;
  const isFiltered = listActiveFilters(url.params).length > 0;
  const isLogged = axis !== null && clipSpans(logged, axis).length > 0;
  if (!isLogged && hasCounts) return null;
  if (isLogged || isFiltered || rates.hiddenHeartbeats > 0)
    return <TimelineNotice>{explainNoWrites(rates, isFiltered)}</TimelineNotice>;
  if (logged.length > 0) return <TimelineNotice>No audit log covers the time that is shown.</TimelineNotice>;
  return (
    <TimelineNotice>
      No audit log in this window. Add one to see fights and hot loops:{' '}
      <code className={classes.command}>{GATHER_AUDIT_LOGS}</code>
    </TimelineNotice>
  );
}

function CountsNotice({ counted, source }: { counted: CountedWrites; source: RateSource }) {
  const { url } = useCluster();
  const { available } = counted;
  const [first, last] = [source.buckets[0], source.buckets.at(-1)];
  const hasMore = available && (available.from < (first?.from ?? Infinity) || available.to > (last?.to ?? 0));
  return (
    <TimelineNotice>
      {source.rows.length > 0 ? COUNTED_WRITES_CAVEAT : explainNoCounts(counted)}{' '}
      {hasMore && (
        <LinkButton onClick={() => url.push({ zoom: formatZoom(available) })}>Show all counted hours</LinkButton>
      )}
    </TimelineNotice>
  );
}

function describeBars({ kind, barDuration = 0 }: RateSource): string {
  return kind === 'counts' ? 'from hourly counts, by user' : `writes per ${formatDuration(barDuration)}`;
}

interface Props {
  title?: string;
  /** The rows of this incident's writers are marked. */
  incident?: Incident;
  /** How many writers have a row before the rest are folded. Those of a finding always have one. */
  minRows?: number;
}

/** Hourly counts have rows of their own, because they must never be added to the writes of another source. */
export function WriteRatesSection({ title = 'Write rates', incident, minRows = DEFAULT_MIN_ROWS }: Props) {
  const { overview, url, polling } = useCluster();
  const { axis, width } = useTimeline();
  const ratesQuery = useApi('rates', useWriteParams(), polling);
  const countedQuery = useCountedWrites();
  const [rates, counted] = [ratesQuery.data, countedQuery?.data];
  const managers = axis && rates && buildManagerSource(rates, overview, axis, width);
  const users = axis && counted?.available && buildUserSource(counted, axis);
  const sources = compact([managers, users]).filter(({ rows }) => rows.length > 0);
  const [firstSource] = sources;
  const filters = listActiveFilters(url.params);
  const hint = compact([
    firstSource && describeBars(firstSource),
    firstSource && 'each row has its own scale',
    filters.length > 0 && `filtered by ${formatList(filters, Infinity)}`,
  ]);
  const hiddenHeartbeats = compact([rates, counted]).map((response) => response.hiddenHeartbeats);
  const renderManagers = (loaded: Rates) =>
    managers?.rows.length ? (
      <>
        <RateRows source={managers} minRows={minRows} incident={incident} />
        {loaded.lowerBound && <TimelineNotice>{INFERRED_WRITES_CAVEAT}</TimelineNotice>}
      </>
    ) : (
      <NoWritesNotice rates={loaded} hasCounts={countedQuery !== null && counted?.available !== null} />
    );
  const renderUsers = (loaded: CountedWrites) =>
    users && (
      <div data-counted-writes>
        {managers && firstSource === managers && users.rows.length > 0 && (
          <TimelineNotice>
            <div className={classes.subheading}>
              <strong>By user, in the hours that no audit log covers in full</strong>
              <RateHeadings hasRefusals={false} />
            </div>
          </TimelineNotice>
        )}
        <RateRows source={users} minRows={minRows} />
        <CountsNotice counted={loaded} source={users} />
      </div>
    );
  return (
    <TimelineSection
      title={title}
      hint={hint.join(' · ')}
      legend={<RatesLegend sources={sources} hiddenHeartbeats={hiddenHeartbeats} />}
      sideHeading={firstSource && <RateHeadings hasRefusals={firstSource.kind === 'audit'} />}
    >
      <QueryResult query={ratesQuery}>{renderManagers}</QueryResult>
      {countedQuery && <QueryResult query={countedQuery}>{renderUsers}</QueryResult>}
    </TimelineSection>
  );
}
