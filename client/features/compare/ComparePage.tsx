// The page that compares two clusters, or two windows of one cluster.
import { EmptyState } from '@mantine/core';
import { pick } from 'es-toolkit';
import type { Comparison } from '../../../shared/api/compare-responses';
import { useApi } from '../../lib/api-client';
import { buildChangedLink, useUrlState } from '../../lib/url-state';
import { QueryResult } from '../../ui/QueryResult';
import { CopyLinkButton } from '../../ui/buttons/CopyLinkButton';
import { CenteredPage } from '../../ui/layout/CenteredPage';
import { AlignedTimelines } from './AlignedTimelines';
import { ComparedFindings, OutcomeFigures } from './ComparedFindings';
import { ComparedRates } from './ComparedRates';
import { SideCard } from './SideCard';
import classes from './compare.module.css';
import { COMPARISON_PARAMS, SIDES, findJudgedWindow, toWindowParams } from './sides';

const DESCRIPTION = 'Two clusters, or two windows of one.';
const HOW_TO_START = 'To compare two times of one cluster, choose it on both sides and give each side its own time.';

const renderResults = (comparison: Comparison) => (
  <>
    <OutcomeFigures findings={comparison.findings} />
    <AlignedTimelines comparison={comparison} />
    <ComparedFindings comparison={comparison} />
    <ComparedRates comparison={comparison} />
  </>
);

export function ComparePage() {
  const url = useUrlState();
  const params = pick(url.params, COMPARISON_PARAMS);
  const hasBothSides = Boolean(params.before && params.after);
  const clustersQuery = useApi('clusters');
  const query = useApi('compare', params, { enabled: hasBothSides });
  // The previous answer stays on the screen, dimmed, while the next one loads. It must not get into a link.
  const result = hasBothSides && !query.isPlaceholderData ? query.data : undefined;
  // A link names both windows and revisions, so that later data does not change what it shows.
  const buildLink = ({ before, after }: Comparison): string =>
    buildChangedLink({
      ...toWindowParams('before', findJudgedWindow(before)),
      ...toWindowParams('after', findJudgedWindow(after)),
    });
  const linkButton = hasBothSides && query.data && (
    <CopyLinkButton getText={() => (result ? buildLink(result) : location.href)} />
  );
  const isStale = hasBothSides && query.isPlaceholderData;
  return (
    <CenteredPage name="Compare" heading="Did the fix work?" description={DESCRIPTION} tools={linkButton}>
      <QueryResult query={clustersQuery}>
        {(clusters) => (
          <div className={classes.page} aria-busy={isStale}>
            <div className={classes.sides}>
              {SIDES.map((side) => (
                <SideCard
                  key={side}
                  side={side}
                  clusters={clusters}
                  result={hasBothSides ? query.data?.[side] : undefined}
                />
              ))}
            </div>
            {hasBothSides ? (
              <QueryResult query={query}>{renderResults}</QueryResult>
            ) : (
              <EmptyState
                title={clusters.length > 0 ? 'Choose a cluster for each side' : 'There are no clusters to compare yet'}
                description={HOW_TO_START}
              />
            )}
          </div>
        )}
      </QueryResult>
    </CenteredPage>
  );
}
