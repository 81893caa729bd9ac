import { Text } from '@mantine/core';
import { sumBy } from 'es-toolkit';
import type { InputSummary, Report } from '../../../shared/domain/report';
import { PASSED_OVER_FORMAT } from '../../../shared/domain/report-helpers';
import { formatCount, formatNumber } from '../../../shared/format/values';
import { DataTable, type Columns } from '../../ui/DataTable';
import { ShellCommand } from '../../ui/ShellCommand';
import { Panel } from '../../ui/layout/Panel';

const INPUT_COLUMNS: Columns<InputSummary> = {
  Input: ({ path, format, skipped, ignored }) => (
    <>
      <code className="message">{path}</code>
      <div className="dimmed">
        {format}
        {skipped > 0 && `, ${skipped} unreadable`}
        {ignored > 0 && format !== PASSED_OVER_FORMAT && `, ${formatCount(ignored, 'line')} of other text`}
      </div>
    </>
  ),
  Records: { numeric: true, cell: ({ records }) => formatNumber(records) },
};

/** The inputs and assumptions that the verdict is based on, and the data that is missing. */
export function AboutDataPanel({ report: { verdict, assumptions, warnings, inputs } }: { report: Report }) {
  const readInputs = inputs.filter(({ format }) => format !== PASSED_OVER_FORMAT);
  const recordCount = sumBy(readInputs, ({ records }) => records);
  return (
    <Panel title="About the data" padded>
      {verdict.blindSpots.map(({ missing, command }) => (
        <div key={missing}>
          {missing}
          <ShellCommand>{command}</ShellCommand>
        </div>
      ))}
      {[...assumptions, ...warnings].map((text) => (
        <Text key={text} c="dimmed">
          {text}
        </Text>
      ))}
      <details>
        <summary>{`${formatCount(recordCount, 'record')} from ${formatCount(readInputs.length, 'input')}`}</summary>
        <DataTable label="Inputs" rows={inputs} columns={INPUT_COLUMNS} initialRows={20} />
      </details>
    </Panel>
  );
}
