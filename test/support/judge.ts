// Runs the whole path from bytes to a report, inside the test's process.
import { DEFAULT_SETTINGS } from '../../server/evaluate/settings';
import { withTemporaryImport } from '../../server/ingest/temporary-import';

/** `files` is one text or buffer, or several by name. */
export function toInputFiles(files) {
  const byPath = typeof files === 'string' || Buffer.isBuffer(files) ? { input: files } : files;
  return Object.entries(byPath).map(([path, content]) => ({ path, data: Buffer.from(content), size: content.length }));
}

export function reportOn(files, { window = {}, settings = {}, ...options } = {}) {
  const use = async (evaluator) => (await evaluator.evaluate('test', window)).report;
  return withTemporaryImport('test', toInputFiles(files), { ...DEFAULT_SETTINGS, ...settings }, options, use);
}

/** The warnings and critical findings, as `kind subject`. */
export const listWarnings = (report) =>
  report.findings.filter(({ severity }) => severity !== 'info').map(({ kind, subject }) => `${kind} ${subject}`);

/** Stores the rows of a spool as one capture. */
export function commitSpool(store, cluster, spool) {
  const groups = [{ clusterId: null, captures: [{ name: 'spool', inputs: [], foundLabels: {} }] }];
  return store.commitImport(cluster, groups, { spools: [spool.close()], labels: {} });
}
