// A button that downloads rows as a CSV file.
import { Button } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { toCsv, type Cell } from '../../../shared/format/csv';
import { downloadFile } from '../../lib/download';

/** For each heading, how to get a row's cell. */
export type CsvColumns<Row> = Record<string, (row: Row) => Cell | undefined>;
type Props<Row> = { name: string; rows: Row[]; columns: CsvColumns<NoInfer<Row>> };

/** Columns that each hold the field of the same name. */
export const csvColumnsFromFields = <Field extends string>(fields: Field[]): CsvColumns<Record<Field, Cell>> =>
  Object.fromEntries(fields.map((field) => [field, (row) => row[field]]));

export function CsvButton<Row>({ name, rows, columns }: Props<Row>) {
  const save = (): void => {
    const lines = rows.map((row) => Object.values(columns).map((getCell) => getCell(row) ?? null));
    downloadFile(`flapscope-${name}.csv`, new Blob([toCsv([Object.keys(columns), ...lines])], { type: 'text/csv' }));
  };
  return (
    <Button leftSection={<IconDownload size={14} />} aria-label={`Download ${name} as CSV`} onClick={save}>
      CSV
    </Button>
  );
}
