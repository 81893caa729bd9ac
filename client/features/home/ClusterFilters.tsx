// The filters of the home page. Each offers the values that exist, with how many clusters choosing one would show.
import { Button, NativeSelect } from '@mantine/core';
import { useState } from 'react';
import type { ClusterSummary } from '../../../shared/api/home-responses';
import { HEALTH_LEVELS, type HealthLevel } from '../../../shared/domain/cluster-health';
import { countLabelValues, countValues, type CountedValue } from '../../../shared/domain/filter-values';
import { formatNumber } from '../../../shared/format/values';
import { useUrlState, type TextParamName } from '../../lib/url-state';
import { LevelIcon } from '../../ui/LevelIcon';
import { UrlParamInput } from '../../ui/UrlParamInput';
import { HEALTH_STYLES, SOURCE_NAMES, countWithHealth, describeRelease, filterClusters } from './cluster-list';
import classes from './home.module.css';

type Choice = { value: string; label: string; disabled?: boolean };

const toChoice = ({ value, count }: CountedValue, name = value): Choice => ({
  value,
  label: `${name} (${formatNumber(count)})`,
});

const listSources = (clusters: ClusterSummary[]): Choice[] =>
  Object.entries(SOURCE_NAMES).flatMap(([value, name]) => {
    const count = clusters.filter(({ source }) => source === value).length;
    return count > 0 ? toChoice({ value, count }, name) : [];
  });

const listReleases = (clusters: ClusterSummary[]): Choice[] =>
  countValues(clusters.map(describeRelease)).map((counted) => toChoice(counted));

const listLabels = (clusters: ClusterSummary[]): Choice[] =>
  countLabelValues(clusters).flatMap(({ key, values, isOffered }) =>
    isOffered
      ? values.map(({ value, count }) => toChoice({ value: `${key}=${value}`, count }))
      : { value: key, label: `${key} has ${formatNumber(values.length)} values: search for one`, disabled: true },
  );

function ChoiceFilter({ param, name, choices }: { param: TextParamName; name: string; choices: Choice[] }) {
  const url = useUrlState();
  const chosen = url.params[param] ?? '';
  // A link may name a value that no cluster has any more.
  const isGone = chosen !== '' && !choices.some(({ value }) => value === chosen);
  const any = { value: '', label: `Any ${name.toLowerCase()}` };
  return (
    <NativeSelect
      size="xs"
      className={classes.choice}
      aria-label={name}
      data={[any, ...choices, ...(isGone ? [toChoice({ value: chosen, count: 0 })] : [])]}
      value={chosen}
      onChange={(event) => url.push({ [param]: event.currentTarget.value })}
    />
  );
}

function HealthFilter({ clusters }: { clusters: ClusterSummary[] }) {
  const url = useUrlState();
  const chosen = url.params.health || undefined;
  const renderButton = (health: HealthLevel | undefined, count: number) => (
    <button
      key={health ?? 'all'}
      aria-pressed={health === chosen}
      onClick={() => health !== chosen && url.push({ health })}
    >
      {health && (
        <span aria-hidden>
          <LevelIcon level={HEALTH_STYLES[health].level} size={14} />
        </span>
      )}
      {health ? HEALTH_STYLES[health].name : 'All'} <span className={classes.count}>{formatNumber(count)}</span>
    </button>
  );
  return (
    <fieldset aria-label="Health" className={classes.healthFilter}>
      {renderButton(undefined, clusters.length)}
      {HEALTH_LEVELS.map((health) => {
        const count = countWithHealth(clusters, health);
        return (count > 0 || health === chosen) && renderButton(health, count);
      })}
    </fieldset>
  );
}

export function ClusterFilters({ clusters }: { clusters: ClusterSummary[] }) {
  const { params } = useUrlState();
  const applyOtherFilters = (param: TextParamName) => filterClusters(clusters, { ...params, [param]: undefined });
  // A phone shows the clusters first, and all filters but the text only on request or if the link has one.
  const [isUnfolded, setIsUnfolded] = useState(
    Boolean(params.health ?? params.source ?? params.release ?? params.label),
  );
  return (
    <div className={classes.filters} data-unfolded={isUnfolded}>
      <UrlParamInput
        className={classes.search}
        param="clusters"
        label="Filter clusters"
        placeholder="Name, label or incident"
      />
      <Button className={classes.unfold} aria-expanded={isUnfolded} onClick={() => setIsUnfolded(!isUnfolded)}>
        Filters
      </Button>
      <HealthFilter clusters={applyOtherFilters('health')} />
      <div className={classes.choices}>
        <ChoiceFilter param="source" name="Source" choices={listSources(applyOtherFilters('source'))} />
        <ChoiceFilter param="release" name="Version" choices={listReleases(applyOtherFilters('release'))} />
        <ChoiceFilter param="label" name="Label" choices={listLabels(applyOtherFilters('label'))} />
      </div>
    </div>
  );
}
