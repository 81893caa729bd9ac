// Describes the table of `oc get csv`.
import { CSV_PHASES } from '../../../shared/domain/csv-phases';
import type { SnapshotFact } from '../../../shared/domain/facts';
import { CLUSTER_SERVICE_VERSIONS, objectKey } from '../../../shared/domain/object-keys';
import { asString } from '../../../shared/lib/json-values';
import { findNamespaceFlag } from '../kube/resource-names';
import type { ReadContext } from '../read-context';
import {
  GAP,
  NAME,
  VERSION,
  getName,
  optionalCell,
  requiredCell,
  timeRows,
  type Cells,
  type TableKind,
  type TableRow,
} from './table-rows';

const PHASE = CSV_PHASES.join('|');
/** Matches a command that lists all the CSVs of a namespace: nothing but the namespace follows the resource. */
const LISTS_ALL_CSVS = /\b(?:csvs?|clusterserviceversions?)(?: +(?:-n|--namespace)[= ]?\S+)? *$/;
const GETS_CSVS = /\bget\b[^|]{0,200}\s(?:csvs?|clusterserviceversions?)\b/;
const ALL_NAMESPACES = /^[^|]{0,400}\s(?:-w?A|--all-namespaces)/;
const SEMANTIC_VERSION = String.raw`\d{1,9}\.\d{1,9}\.\d[\w.+-]{0,100}`;
/** Unlike a word of prose, the name of a replaced CSV has a digit. */
const REPLACES = String.raw`[a-z.-]{0,200}\d\S{0,200}`;
/** DISPLAY is free text and REPLACES may be blank, so only the first cell and the last one are read. */
const FROM_NAME_TO_PHASE = String.raw`(?<NAME>${NAME})\s.{0,300}\s${SEMANTIC_VERSION}${GAP}(?:${REPLACES}${GAP})?(?<PHASE>${PHASE})\s{0,200}$`;
const ROW = new RegExp(String.raw`^\s{0,40}${FROM_NAME_TO_PHASE}`);
const ROW_WITH_NAMESPACE = new RegExp(String.raw`^\s{0,40}(?<NAMESPACE>[a-z0-9-]{1,63})${GAP}${FROM_NAME_TO_PHASE}`);

/** Without the header, only the command shows that a line is such a row, and whether it begins with a namespace. */
function splitHeaderlessLine(text: string, command: string): Cells[] {
  const cells = GETS_CSVS.test(command) && (ALL_NAMESPACES.test(command) ? ROW_WITH_NAMESPACE : ROW).exec(text)?.groups;
  return cells ? [cells] : [];
}

function readCsvRows(rows: TableRow[], context: ReadContext, isWholeTable: boolean): void {
  const resource = CLUSTER_SERVICE_VERSIONS;
  const namespace = findNamespaceFlag(context.command);
  const getObject = (cells: Cells): string =>
    objectKey(resource, asString(cells.NAMESPACE ?? namespace), getName(cells));
  const objects = rows.map(({ cells }) => getObject(cells));
  const isListing = isWholeTable && namespace !== '' && LISTS_ALL_CSVS.test(context.command);
  timeRows(rows, objects, context, ({ times, isWatch, tableHash }) => {
    for (const [index, { cells, line }] of rows.entries()) {
      const phases = cells.PHASE ? [{ at: null, phase: cells.PHASE, reason: '', message: '' }] : [];
      const [object, at] = [getObject(cells), times[index]?.at ?? null];
      const fact: SnapshotFact = { kind: 'snapshot', object, via: 'text', at, order: 0, latest: null, phases };
      // A watch repeats its rows. Unlike a line's number, a row's is the same wherever the watch is pasted.
      context.emit(line, isWatch ? { ...fact, order: index + 1, batch: tableHash } : fact);
    }
    const names = rows.map(({ cells }) => getName(cells));
    if (isListing && rows[0]) context.emit(rows[0].line, { kind: 'listing', at: null, resource, namespace, names });
  });
}

export const CSV_TABLE: TableKind = {
  format: 'csv table',
  header: 'REPLACES PHASE',
  cellPatterns: { NAME: requiredCell(NAME), VERSION: requiredCell(VERSION), PHASE: optionalCell(`${PHASE}|Unknown`) },
  lastNeededColumn: 'PHASE',
  damagedRow: new RegExp(String.raw`^\s*[a-z]\S* .* (?:${PHASE})\s*$`),
  splitHeaderlessLine,
  jsonCommand: 'oc get csv -A -o json',
  read: readCsvRows,
};
