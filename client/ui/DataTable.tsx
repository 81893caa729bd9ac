// A table that starts with its first rows and shows more on request. On a phone each row is a block of labelled values.
import { Button, EmptyState } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { formatNumber } from '../../shared/format/values';
import { HorizontalScroll } from './layout/HorizontalScroll';
import classes from './layout/table.module.css';

/** Each click on "Show more" multiplies the number of rows by this, so that a few clicks reach the end of any table. */
const SHOW_MORE_FACTOR = 4;

export interface Column<Row> {
  cell: (row: Row) => ReactNode;
  /** Shown instead of the column's key, which still labels each value on a phone. */
  heading?: ReactNode;
  numeric?: boolean;
  /** The column is only as wide as its content, which leaves the rest to the columns of text. */
  fit?: boolean;
  /** Its part of the table's width, such as `25%`. */
  width?: string;
  /** Its values explain themselves, so a phone shows them without the column's name. */
  unlabelled?: boolean;
  sorted?: 'ascending' | 'descending';
}

/** The columns by heading. A function is short for `{ cell }`, and false leaves the column out. */
export type Columns<Row> = Record<string, Column<Row> | Column<Row>['cell'] | false>;

interface Props<Row> {
  label: string;
  rows: Row[];
  columns: Columns<Row>;
  initialRows?: number;
  emptyTitle?: string;
  /** Stands under the table, even an empty one, and says what `rows` leaves out. */
  footer?: ReactNode;
}

const listVisibleColumns = <Row,>(columns: Columns<Row>): (Column<Row> & { name: string })[] =>
  Object.entries(columns).flatMap(([name, column]) => {
    if (!column) return [];
    return typeof column === 'function' ? { name, cell: column } : { name, ...column };
  });

function Table<Row>({ label, rows, columns }: Pick<Props<Row>, 'label' | 'rows' | 'columns'>) {
  const visibleColumns = listVisibleColumns(columns);
  return (
    <table aria-label={label} className={classes.table}>
      <thead>
        <tr>
          {visibleColumns.map(({ name, heading = name, numeric, fit, width, sorted }) => (
            <th
              key={name}
              data-numeric={numeric}
              aria-sort={sorted}
              style={{ '--width': fit ? '1%' : width } as object}
            >
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>
            {visibleColumns.map(({ name, cell, numeric, unlabelled }) => (
              <td key={name} data-label={name} data-unlabelled={unlabelled} data-numeric={numeric}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function DataTable<Row>({ label, rows, columns, initialRows = 50, emptyTitle, footer }: Props<Row>) {
  const [maxRows, setMaxRows] = useState(initialRows);
  return (
    <>
      {rows.length === 0 ? (
        emptyTitle && <EmptyState title={emptyTitle} />
      ) : (
        <HorizontalScroll>
          <Table label={label} rows={rows.slice(0, maxRows)} columns={columns} />
        </HorizontalScroll>
      )}
      <div className={classes.footer}>
        {rows.length > maxRows && (
          <Button onClick={() => setMaxRows(maxRows * SHOW_MORE_FACTOR)}>
            Show more ({formatNumber(rows.length - maxRows)} left)
          </Button>
        )}
        {footer}
      </div>
    </>
  );
}
