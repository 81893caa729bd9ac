import { Group, Text } from '@mantine/core';
import { sumBy } from 'es-toolkit';
import type { InputSummary, BriefReport } from '../../../shared/domain/report';
import { PASSED_OVER_FORMAT } from '../../../shared/domain/report-helpers';
import { formatCount, formatNumber } from '../../../shared/format/values';
import { formatLabel } from '../../lib/label-text';
import { DataTable, type Columns } from '../../ui/DataTable';
import { Tag } from '../../ui/Tag';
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

/** The cluster's labels, and the inputs and assumptions that the verdict is based on. */
export function AboutDataPanel({ report: { cluster, assumptions, warnings, inputs } }: { report: BriefReport }) {
  const labels = Object.entries(cluster.labels);
  const readInputs = inputs.filter(({ format }) => format !== PASSED_OVER_FORMAT);
  const recordCount = sumBy(readInputs, ({ records }) => records);
  return (
    <Panel title="About the data" padded>
      {labels.length > 0 && (
        <Group gap={4}>
          {labels.map(([name, value]) => (
            <Tag key={name} title={`${name}=${value}`}>
              <span className="truncate">{formatLabel(name, value)}</span>
            </Tag>
          ))}
        </Group>
      )}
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
