// The tables of a search across runs: the findings that go with the text, the messages that have it, and the runs.
import { compact } from 'es-toolkit';
import type { AssociatedFinding, FleetSearch, MessageGroup } from '../../../shared/api/fleet-search-responses';
import type { MessageKind } from '../../../shared/domain/message-kinds';
import { subjectName } from '../../../shared/domain/object-keys';
import { formatPValue } from '../../../shared/format/rate-text';
import { formatProportion } from '../../../shared/format/report-text';
import { formatCount, formatNumber } from '../../../shared/format/values';
import { TextSearch } from '../../../shared/lib/text-search';
import { clusterPath, subjectPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import type { Columns } from '../../ui/DataTable';
import { MarkedText } from '../../ui/MarkedText';
import { TablePanel } from '../../ui/TablePanel';
import { CsvButton } from '../../ui/buttons/CsvButton';
import { FleetFindingLink } from '../fleet/FleetFindingLink';
import { RUN_CSV_COLUMNS, buildRunColumns } from '../fleet/run-columns';
import classes from './fleet-search.module.css';

type Props = { search: FleetSearch };

const INITIAL_ROWS = 10;
const KIND_NAMES: Record<MessageKind, string> = {
  status: 'Condition',
  snapshot: 'Condition or phase',
  note: 'Event or log line',
  quote: 'Part of a log line or an event',
  refusal: 'Refused write',
  context: 'Alert, reboot, disruption or test',
  excerpt: 'Log line',
};

const FINDING_COLUMNS: Columns<AssociatedFinding> = {
  Finding: (finding) => <FleetFindingLink finding={finding} />,
  'Runs with the text': ({ withText }) => <strong>{formatProportion(withText, false)}</strong>,
  'Other runs': ({ withoutText }) => formatProportion(withoutText, false),
  Significance: ({ p }) => <span className="dimmed">{formatPValue(p)}</span>,
};

export const AssociatedFindingsPanel = ({ search: { findings, share } }: Props) => (
  <TablePanel
    title="Findings that go with it"
    hint="more common in these runs, which does not prove a cause"
    rows={findings}
    columns={FINDING_COLUMNS}
    initialRows={INITIAL_ROWS}
    emptyTitle={
      share.hits === share.runs
        ? 'Every run has the text, so there are no others to compare with'
        : 'No finding is significantly more common in these runs'
    }
  />
);

function renderObject({ object, objects, kind }: MessageGroup) {
  const others = objects > 1 && `and ${formatCount(objects - 1, 'similar object')}`;
  return (
    <>
      <div className="message">{object ? subjectName(object) : KIND_NAMES[kind]}</div>
      {object && <div className="dimmed">{compact([others, KIND_NAMES[kind]]).join(' · ')}</div>}
    </>
  );
}

export function MessagesPanel({ search: { text: searchedText, messages, omittedMessages } }: Props) {
  const search = new TextSearch(searchedText);
  const columns: Columns<MessageGroup> = {
    Message: {
      unlabelled: true,
      width: '55%',
      cell: ({ text, texts }) => (
        <>
          <code className={`message ${classes.message}`}>
            <MarkedText search={search} text={text} />
          </code>
          {texts > 1 && <div className="dimmed">and {formatCount(texts - 1, 'similar message')}</div>}
        </>
      ),
    },
    From: renderObject,
    Runs: { numeric: true, fit: true, cell: ({ runs }) => formatNumber(runs) },
    Example: ({ run, object }) => (
      <AppLink className="message" href={object ? subjectPath(run, object) : clusterPath(run)}>
        {run}
      </AppLink>
    ),
  };
  const omitted = `Not listed: ${formatCount(omittedMessages, 'more message')}. Search for a longer text.`;
  return (
    <TablePanel
      title="Messages"
      hint="those that differ only in numbers and generated names are one row"
      rows={messages}
      columns={columns}
      initialRows={INITIAL_ROWS}
      footer={omittedMessages > 0 && <span className="dimmed">{omitted}</span>}
    />
  );
}

export const MatchingRunsPanel = ({ search: { runs, labels } }: Props) => (
  <TablePanel
    title="Runs with the text"
    hint={`${formatNumber(runs.length)}, newest first`}
    tools={<CsvButton name="runs" rows={runs} columns={RUN_CSV_COLUMNS} />}
    rows={runs.toReversed()}
    columns={buildRunColumns(labels)}
    initialRows={INITIAL_ROWS}
  />
);
