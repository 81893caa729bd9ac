// A table that starts with its first rows and shows more on request.
import { Button, EmptyState, Table } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { formatNumber } from '../../shared/format/values';
import { HorizontalScroll } from './layout/HorizontalScroll';

/** Each click on "Show more" multiplies the number of rows by this, so that a few clicks reach the end of any table. */
const SHOW_MORE_FACTOR = 4;
const NUMERIC_STYLE = { textAlign: 'right', fontVariantNumeric: 'tabular-nums' } as const;

export interface Column<Row> {
  cell: (row: Row) => ReactNode;
  /** Shown instead of the column's key. */
  heading?: ReactNode;
  numeric?: boolean;
  sorted?: 'ascending' | 'descending';
}

/** The columns by heading. A function is short for `{ cell }`, and false leaves the column out. */
export type Columns<Row> = Record<string, Column<Row> | Column<Row>['cell'] | false>;

type Props<Row> = { label: string; rows: Row[]; columns: Columns<Row>; initialRows?: number; emptyTitle?: string };

export function DataTable<Row>({ label, rows, columns, initialRows = 50, emptyTitle }: Props<Row>) {
  const [maxRows, setMaxRows] = useState(initialRows);
  if (rows.length === 0 && emptyTitle) return <EmptyState title={emptyTitle} />;
  const visibleColumns = Object.entries(columns).flatMap(([heading, column]): Column<Row>[] => {
    if (!column) return [];
    return [typeof column === 'function' ? { heading, cell: column } : { heading, ...column }];
  });
  const headings = visibleColumns.map(({ heading, numeric, sorted }, index) => (
    <Table.Th key={index} style={numeric ? NUMERIC_STYLE : undefined} aria-sort={sorted}>
      {heading}
    </Table.Th>
  ));
  return (
    <HorizontalScroll>
      <Table aria-label={label} highlightOnHover>
        <Table.Thead>
          <Table.Tr>{headings}</Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.slice(0, maxRows).map((row, rowIndex) => (
            <Table.Tr key={rowIndex}>
              {visibleColumns.map(({ cell, numeric }, index) => (
                <Table.Td key={index} style={numeric ? NUMERIC_STYLE : undefined}>
                  {cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {rows.length > maxRows && (
        <Button variant="subtle" m="xs" onClick={() => setMaxRows(maxRows * SHOW_MORE_FACTOR)}>
          Show more ({formatNumber(rows.length - maxRows)} left)
        </Button>
      )}
    </HorizontalScroll>
  );
}
