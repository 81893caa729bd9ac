import type { Comparison } from '../../../shared/api/responses';
import { COMPARISON_LABELS, formatRate } from '../../../shared/format/report-text';
import { clusterPath } from '../../lib/page-paths';
import { encodeUrlParams } from '../../lib/url-state';
import { AppLink } from '../../ui/AppLink';
import { DataTable, type Columns } from '../../ui/DataTable';
import { Tag } from '../../ui/Tag';
import { CsvButton, copyFields } from '../../ui/buttons/CsvButton';
import { Panel } from '../../ui/layout/Panel';

type ComparedFinding = Comparison['findings'][number];
type ComparedRate = Comparison['rates'][number];

const STATUS_LEVELS = { new: 'critical', unchanged: 'warning', 'not-shown': 'no-signal', fixed: 'clear' } as const;
const FINDING_CSV_COLUMNS = copyFields(['status', 'kind', 'subject', 'summary', 'note']);
const RATE_CSV_COLUMNS = copyFields(['manager', 'before', 'after']);
const RATE_COLUMNS: Columns<ComparedRate> = {
  Manager: ({ manager }) => manager,
  Before: { numeric: true, cell: ({ before }) => formatRate(before) },
  After: { numeric: true, cell: ({ after }) => formatRate(after) },
};

/** Which findings are new, unchanged or fixed, and how each manager's write rate changed. */
export function ComparisonResults({ findings, rates, before, after }: Comparison) {
  const buildHref = ({ status, id }: ComparedFinding): string => {
    // The link goes to the side that has the finding, and to the later one if both have it.
    const { cluster, range } = status === 'new' || status === 'unchanged' ? after : before;
    const params = { from: range.from ?? undefined, to: range.to ?? undefined, finding: id };
    return clusterPath(cluster.name) + encodeUrlParams(params);
  };
  const columns: Columns<ComparedFinding> = {
    Status: ({ status }) => <Tag level={STATUS_LEVELS[status]}>{COMPARISON_LABELS[status]}</Tag>,
    Kind: (finding) => (
      <AppLink className="nowrap" href={buildHref(finding)}>
        {finding.kind}
      </AppLink>
    ),
    Finding: ({ summary, note }) => (
      <div className="message">
        {summary}
        <div className="dimmed">{note}</div>
      </div>
    ),
  };
  const findingsCsv = <CsvButton name="comparison" rows={findings} columns={FINDING_CSV_COLUMNS} />;
  const ratesCsv = <CsvButton name="rates" rows={rates} columns={RATE_CSV_COLUMNS} />;
  return (
    <>
      <Panel title="Findings" hint="fixed only if the second side would have shown it" tools={findingsCsv}>
        <DataTable label="Findings" rows={findings} columns={columns} emptyTitle="Neither side has a warning" />
      </Panel>
      {rates.length > 0 && (
        <Panel title="Writes per minute of coverage" hint="largest change first" tools={ratesCsv}>
          <DataTable label="Write rates" rows={rates} columns={RATE_COLUMNS} initialRows={12} />
        </Panel>
      )}
    </>
  );
}
