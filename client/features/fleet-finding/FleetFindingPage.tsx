// The page of one finding across many CI runs: how often it shows, since when, where, and whether it has stopped.
import { Group, Title } from '@mantine/core';
import { IconChevronRight } from '@tabler/icons-react';
import { pick } from 'es-toolkit';
import type { AffectedRun, FleetFindingView } from '../../../shared/api/fleet-finding-responses';
import { renderFleetBugReport } from '../../../shared/format/fleet-bug-report';
import { nameFleetFinding } from '../../../shared/format/fleet-finding-text';
import { formatCount } from '../../../shared/format/values';
import { useApi } from '../../lib/api-client';
import { encodeUrlParams, useUrlState } from '../../lib/url-state';
import { AppLink } from '../../ui/AppLink';
import { Banner } from '../../ui/Banner';
import { NotFoundPage } from '../../ui/NotFoundPage';
import { QueryResult } from '../../ui/QueryResult';
import { CopyButton } from '../../ui/buttons/CopyButton';
import { CopyLinkButton } from '../../ui/buttons/CopyLinkButton';
import { LabelFilters } from '../fleet/LabelFilters';
import { LinkBugCard } from '../known-issues/LinkBugCard';
import { formatIframe } from '../share/iframe-snippet';
import { AffectedRunsPanel } from './AffectedRunsPanel';
import { DailyRatePanel } from './DailyRatePanel';
import { HeadlineCard } from './HeadlineCard';
import { LabelBreakdownPanel } from './LabelBreakdownPanel';
import { PeriodPicker } from './PeriodPicker';
import { ReasonBreakdownPanel } from './ReasonBreakdownPanel';
import classes from './fleet-finding.module.css';
import { buildFindingHref, buildRunHref, findFrozenEnd, pickFindingQuery, useFleetFinding } from './use-fleet-finding';

const EMBED_HEIGHT_PX = 880;

function BugCard({ view }: { view: FleetFindingView }) {
  const { params } = useUrlState();
  const links = {
    page: location.origin + buildFindingHref({ ...pickFindingQuery(params), to: findFrozenEnd(params, view) }),
    toRun: (run: AffectedRun) => location.origin + buildRunHref(run),
  };
  const [top] = view.byReason;
  // A known issue with a reason covers only the runs that have no other reason.
  const topReason = top?.reason && top.soleRuns > 0 ? { reason: top.reason, runs: top.soleRuns } : undefined;
  const footer = (
    <CopyButton size="compact-xs" getText={() => renderFleetBugReport(view, params, links)}>
      Copy a bug report
    </CopyButton>
  );
  return <LinkBugCard kind={view.kind} subject={view.subject} topReason={topReason} footer={footer} />;
}

function FindingResults({ view }: { view: FleetFindingView }) {
  const isShown = view.runs.length > 0;
  return (
    <>
      {view.outdated > 0 && (
        <Banner level="info">
          {formatCount(view.outdated, 'run')} had other rules or thresholds than this server has, and may lack durations
          and messages. Judge them again with: flapscope lake refresh
        </Banner>
      )}
      <div className={classes.columns} data-single={view.share.runs === 0 || undefined}>
        <div className={classes.column}>
          <HeadlineCard view={view} />
          {isShown && <BugCard view={view} />}
        </div>
        {view.share.runs > 0 && (
          <div className={classes.column}>
            <DailyRatePanel view={view} />
            {isShown && (
              <div className={classes.breakdowns}>
                <LabelBreakdownPanel view={view} />
                <ReasonBreakdownPanel view={view} />
              </div>
            )}
          </div>
        )}
      </div>
      {isShown && <AffectedRunsPanel view={view} />}
    </>
  );
}

function FindingPage({ title }: { title: string }) {
  const query = useFleetFinding();
  const { params } = useUrlState();
  const fleetParams = pick(params, ['labels', 'base', 'sample', 'to']);
  // The fleet only gives the filters their suggestions, so the finding does not wait for it.
  const fleetQuery = useApi('fleet', fleetParams, { enabled: query.isSuccess });
  // The previous answer stays on the screen, dimmed, while the next one loads. It must not get into a link.
  const to = findFrozenEnd(params, query.isPlaceholderData ? undefined : query.data);
  const buildEmbed = (end?: string): string => {
    const href = buildFindingHref({ ...pickFindingQuery(params), to: end });
    return formatIframe(`${location.origin}/embed${href}`, 'Finding', EMBED_HEIGHT_PX);
  };
  return (
    <div className={classes.page}>
      <title>{`${title} · Flapscope`}</title>
      <Group justify="space-between">
        <Group gap={6} wrap="nowrap" miw={0}>
          <AppLink href={`/fleet${encodeUrlParams(fleetParams)}`}>Fleet</AppLink>
          <IconChevronRight size={14} color="var(--dim)" style={{ flex: 'none' }} aria-hidden />
          <Title fz={17}>{title}</Title>
        </Group>
        <Group>
          <PeriodPicker range={query.data?.range} />
          <CopyButton getText={() => buildEmbed(to)}>Copy the embed</CopyButton>
          <CopyLinkButton getText={() => location.origin + buildFindingHref({ ...params, to })} />
        </Group>
      </Group>
      <LabelFilters fleet={fleetQuery.data} />
      <div className={classes.results} aria-busy={query.isPlaceholderData}>
        <QueryResult query={query}>{(view) => <FindingResults view={view} />}</QueryResult>
      </div>
    </div>
  );
}

export function FleetFindingPage() {
  const { kind, object, ended } = useUrlState().params;
  if (!kind || !object) return <NotFoundPage message="This address names no finding. Choose one on the fleet page." />;
  const title = nameFleetFinding({ kind, object, ended: ended === 'true' });
  // Another finding starts afresh, so that the figures of one never stand under the name of another.
  return <FindingPage key={`${kind} ${object} ${ended}`} title={title} />;
}
