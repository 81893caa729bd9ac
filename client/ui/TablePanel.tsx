import type { ComponentProps } from 'react';
import { DataTable } from './DataTable';
import { Panel } from './layout/Panel';

type Props<Row> = ComponentProps<typeof Panel> & Omit<ComponentProps<typeof DataTable<Row>>, 'label'>;

/** A panel whose whole content is a table. */
export const TablePanel = <Row,>({ title, hint, tools, ...table }: Props<Row>) => (
  <Panel title={title} hint={hint} tools={tools}>
    <DataTable label={title} {...table} />
  </Panel>
);
