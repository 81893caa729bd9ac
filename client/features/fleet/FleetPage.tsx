// The page that shows how often each finding occurs across many CI runs.
import { Group } from '@mantine/core';
import type { Fleet } from '../../../shared/api/responses';
import { routeUrl } from '../../../shared/api/routes';
import { useUrlState, type TextParamName } from '../../lib/url-state';
import { QueryResult } from '../../ui/QueryResult';
import { UrlInput } from '../../ui/UrlInput';
import { CopyButton } from '../../ui/buttons/CopyButton';
import { CopyLinkButton } from '../../ui/buttons/CopyLinkButton';
import { LinkButton } from '../../ui/buttons/LinkButton';
import { CenteredPage } from '../../ui/layout/CenteredPage';
import { formatIframe } from '../share/iframe-snippet';
import { useFleet } from './FleetFindingsTable';
import { FleetResults } from './FleetResults';

const FIELD_STYLE = { size: 'sm', flex: 1, miw: 180, leftSection: null, list: 'labels' };

/** The label selectors that choose the runs, and the two sets of them that are tested against each other. */
function LabelFields({ labels = {} }: { labels?: Fleet['labels'] }) {
  const listPairs = (key: string): string[] => labels[key]?.map((value) => `${key}=${value}`) ?? [];
  const renderField = (param: TextParamName, label: string, example?: string) => {
    const placeholder = example ? `for example ${example}` : 'key=value, key=value';
    return (
      <UrlInput
        param={param}
        label={label}
        description={label}

        placeholder={placeholder}
        {...FIELD_STYLE}
      />
    );
  };
  const suggestions = Object.keys(labels).flatMap(listPairs);
  return (
    <Group>
      {renderField('labels', 'Only runs with', listPairs('job')[0])}
      {renderField('base', 'Base', listPairs('release').at(-2))}
      {renderField('sample', 'Sample', listPairs('release').at(-1))}
      <datalist id="labels">
        {suggestions.map((pair) => (
          <option key={pair}>{pair}</option>
        ))}
      </datalist>
    </Group>
  );
}

export function FleetPage() {
  const query = useFleet();
  const url = useUrlState();
  const { labels, base, sample, to: frozenAt } = url.params;
  // A link or an embed names its last run's end, so that later runs do not change what it shows.
  const to = frozenAt ?? query.data?.runs.at(-1)?.at ?? undefined;
  const buildEmbed = (): string => {
    const { search } = new URL(routeUrl('fleet', { labels, base, sample, to }), location.origin);
    return formatIframe(`${location.origin}/embed/fleet${search}`, 'Fleet', 400);
  };
  const description = (
    <>
      Give a base and a sample to test one set of runs against another.{' '}
      {frozenAt && `Frozen at runs that ended by ${frozenAt}. `}
      {frozenAt && <LinkButton onClick={() => url.push({ to: undefined })}>Show all</LinkButton>}
    </>
  );
  const tools = (
    <Group>
      <CopyButton getText={buildEmbed}>Copy the embed</CopyButton>
      <CopyLinkButton getText={() => url.freeze({ to })} />
    </Group>
  );
  return (
    <CenteredPage name="Fleet" heading="How often, and is it new?" description={description} tools={tools}>
      <LabelFields labels={query.data?.labels} />
      <QueryResult query={query}>{(fleet) => <FleetResults fleet={fleet} />}</QueryResult>
    </CenteredPage>
  );
}
