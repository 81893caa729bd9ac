// A table of clusters or CI runs: how bad each is, where to start, its health over time and its version.
import { IconCheck, IconEyeOff, IconFolder, IconPointFilled } from '@tabler/icons-react';
import { compact, upperFirst } from 'es-toolkit';
import type { ClusterSummary } from '../../../shared/api/home-responses';
import { IDENTIFYING_LABELS } from '../../../shared/domain/filter-values';
import { parseRange } from '../../../shared/domain/report-helpers';
import { formatIncidentState } from '../../../shared/format/incident-text';
import { formatSpan, formatZoneName, splitTime, type TimeZone } from '../../../shared/format/times';
import { formatCount, formatDuration } from '../../../shared/format/values';
import { MINUTE, SECOND } from '../../../shared/lib/time';
import { formatLabels } from '../../lib/label-text';
import { clusterPath } from '../../lib/page-paths';
import { useTimeZone } from '../../lib/time-zone';
import { AppLink } from '../../ui/AppLink';
import { DataTable, type Columns } from '../../ui/DataTable';
import { LevelIcon } from '../../ui/LevelIcon';
import { HealthStrip } from './HealthStrip';
import { HEALTH_STYLES, SOURCE_NAMES } from './cluster-list';
import classes from './home.module.css';

type CellProps = { cluster: ClusterSummary };
type FirstIncident = NonNullable<ClusterSummary['incident']>;

const SMALL_ICON = { size: 13, 'aria-hidden': true };

function NameCell({ cluster: { name, labels, health, source, stale } }: CellProps) {
  const SourceIcon = source === 'live' ? IconPointFilled : IconFolder;
  // The heading of their table already says what CI runs are.
  const showsSource = source !== 'ci';
  const labelText = formatLabels(labels, (key) => !IDENTIFYING_LABELS.includes(key));
  return (
    <div className={classes.name} data-health={health}>
      <LevelIcon level={HEALTH_STYLES[health].level} size={18} mt={1} />
      <div>
        <AppLink href={clusterPath(name)}>{name}</AppLink>
        <div className={classes.detail}>
          {showsSource && (
            <span data-source={stale ? 'stale' : source}>
              <SourceIcon {...SMALL_ICON} />
              {stale ? 'Stale' : SOURCE_NAMES[source]}
            </span>
          )}
          {showsSource && labelText && ' · '}
          {labelText}
        </div>
      </div>
    </div>
  );
}

/** Only a cluster that is still sending is known to be in trouble now. */
function describeState(incident: FirstIncident, isSending: boolean): string {
  const state = upperFirst(formatIncidentState(incident));
  if (!incident.ongoing || incident.standing) return state;
  const span = parseRange(incident);
  const length = span && span.to - span.from >= SECOND && `for ${formatDuration(span.to - span.from)}`;
  return compact([state, length, !isSending && 'when last seen']).join(' ');
}

/** An incident that was seen at only one moment may have begun any time before it. */
function describeTime(incident: FirstIncident, zone: TimeZone): string {
  const span = parseRange(incident);
  if (!span) return '';
  if (!incident.ongoing) return formatSpan(span, zone, MINUTE);
  const { date, clock } = splitTime(span.from, zone, MINUTE);
  return `${span.to > span.from ? 'since' : 'at'} ${date} ${clock} ${formatZoneName(span.from, zone)}`;
}

function IncidentState({ incident, isSending }: { incident: FirstIncident; isSending: boolean }) {
  const { ongoing, others } = incident;
  const StateIcon = ongoing ? IconPointFilled : IconCheck;
  const facts = compact([describeTime(incident, useTimeZone()), others > 0 && formatCount(others, 'more incident')]);
  return (
    <div className={classes.detail}>
      <span className={ongoing ? classes.ongoing : undefined}>
        <StateIcon {...SMALL_ICON} />
        {describeState(incident, isSending)}
      </span>
      {facts.map((fact) => (
        <span key={fact}>
          {' · '}
          <span className="nowrap">{fact}</span>
        </span>
      ))}
    </div>
  );
}

/** Where nothing was found, it matters what could not have been found. */
function describeCaveat({ missing, health, verdict }: ClusterSummary): string {
  const [first, ...others] = verdict.blindSpots;
  if (missing || health !== 'clear' || !first) return missing ?? '';
  return others.length > 0 ? `${first.missing} ${formatCount(others.length, 'more blind spot')}.` : first.missing;
}

function StartCell({ cluster }: CellProps) {
  const { name, incident, verdict, health, live, stale } = cluster;
  const caveat = describeCaveat(cluster);
  return (
    <>
      {/* The name is the same link, so the keyboard stops only there. */}
      <AppLink href={clusterPath(name)} tabIndex={-1} className={classes.title} data-ongoing={incident?.ongoing}>
        {health === 'unknown' && verdict.level === 'clear' && `${HEALTH_STYLES.unknown.name}. `}
        {incident?.title ?? verdict.statement ?? verdict.headline}
      </AppLink>
      {incident && <IncidentState incident={incident} isSending={live && !stale} />}
      {caveat && (
        <div className={classes.detail}>
          <IconEyeOff {...SMALL_ICON} />
          {caveat}
        </div>
      )}
    </>
  );
}

function VersionCell({ cluster: { version, update } }: CellProps) {
  if (!update) return version ? <strong>{version}</strong> : <span className="dimmed">Version unknown</span>;
  const { from, to, state, updated, total, counted } = update;
  return (
    <div>
      <span className="dimmed">{from ?? 'Updating'} → </span>
      <strong>{to}</strong>
      <div className={classes.detail}>
        <strong data-update={state}>{upperFirst(state)}</strong>
        {total > 0 && ' · '}
        {total > 0 && <span className="nowrap">{`${updated} of ${formatCount(total, counted)}`}</span>}
      </div>
    </div>
  );
}

type Props = { noun: string; label: string; clusters: ClusterSummary[]; initialRows: number };

export function ClusterTable({ noun, label, clusters, initialRows }: Props) {
  const columns: Columns<ClusterSummary> = {
    [`${noun}, worst first`]: (cluster) => <NameCell cluster={cluster} />,
    'Start here': (cluster) => <StartCell cluster={cluster} />,
    'Health over time': (cluster) => <HealthStrip cluster={cluster} />,
    Version: (cluster) => <VersionCell cluster={cluster} />,
  };
  return (
    <div className={classes.table}>
      <DataTable label={label} rows={clusters} columns={columns} initialRows={initialRows} />
    </div>
  );
}
