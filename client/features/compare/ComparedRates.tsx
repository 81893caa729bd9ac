// How each manager's write rate changed between the two sides.
import type { Comparison } from '../../../shared/api/compare-responses';
import { formatRate } from '../../../shared/format/report-text';
import { formatCount, formatNumber } from '../../../shared/format/values';
import { DataTable, type Columns } from '../../ui/DataTable';
import { CsvButton, csvColumnsFromFields } from '../../ui/buttons/CsvButton';
import { Panel } from '../../ui/layout/Panel';

type ComparedRate = Comparison['rates'][number];

const CSV_COLUMNS = csvColumnsFromFields(['manager', 'before', 'after']);
const INITIAL_ROWS = 12;

function formatChange({ before, after }: ComparedRate): string {
  if (before === null || after === null) return 'unknown';
  const amount = formatRate(Math.abs(after - before));
  return amount === formatRate(0) ? 'none' : `${after > before ? '+' : '−'}${amount}`;
}

const COLUMNS: Columns<ComparedRate> = {
  Manager: ({ manager }) => manager,
  Before: { numeric: true, cell: ({ before }) => formatRate(before) },
  After: { numeric: true, cell: ({ after }) => formatRate(after) },
};

export function ComparedRates({ comparison: { rates, omittedRates } }: { comparison: Comparison }) {
  if (rates.length === 0) return null;
  const total = formatCount(rates.length + omittedRates, 'manager');
  const footer = omittedRates > 0 && (
    <span>
      Of {total}, the list and its CSV file have only the first {formatNumber(rates.length)}.
    </span>
  );
  const hasBothSides = rates.some(({ before, after }) => before !== null && after !== null);
  const columns = { ...COLUMNS, Change: hasBothSides && { numeric: true, cell: formatChange } };
  const hint = hasBothSides ? 'largest change first' : 'known for only one side';
  const csv = <CsvButton name="rates" rows={rates} columns={CSV_COLUMNS} />;
  return (
    <Panel title="Writes per minute of coverage" hint={hint} tools={csv}>
      <DataTable label="Write rates" rows={rates} columns={columns} initialRows={INITIAL_ROWS} footer={footer} />
    </Panel>
  );
}
