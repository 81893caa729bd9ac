// A cluster in a store of its own, to which a test adds captures one at a time, and the files that make captures.
import { gzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { Evaluator } from '../../server/evaluate/evaluator';
import { importFiles } from '../../server/ingest/import-files';
import { compareReports } from '../../server/queries/compare';
import { removeCapture, setCaptureTime } from '../../server/store/captures/capture-edits';
import { EmbeddedStore } from '../../server/store/embedded-store';
import { tar } from '../read/support';
import { lines, stamp } from './fixtures';
import { toInputFiles } from './judge';
import { folder } from './product';

export const [HOUR_S, DAY_S] = [3600, 24 * 3600];

export async function openCluster(name = 'test') {
  const store = await EmbeddedStore.temporary(folder());
  onTestFinished(() => store.close());
  return useCluster(store, name);
}

export function useCluster(store, name) {
  const evaluator = new Evaluator(store);
  const evaluate = (query = {}) => evaluator.evaluate(name, query, true);
  const report = async (query) => (await evaluate(query)).report;
  return {
    store,
    evaluator,
    evaluate,
    report,
    add: (files, options) => importFiles(store, name, toInputFiles(files), options),
    remove: (id) => removeCapture(store, name, String(id)),
    setTime: (id, at) => setCaptureTime(store, name, String(id), at),
    compare: async (before, after) => compareReports(await report(before), await report(after)),
  };
}

/** The files of a must-gather that began at `time`, in the folder `name`. */
export const mustGather = (name, time, ...objects) => ({
  [`${name}/timestamp`]: `${stamp(time).replace('T', ' ').replace('Z', '')} +0000 UTC m=+0.1\n`,
  ...Object.fromEntries(
    objects.flat().map((object, index) => [`${name}/cluster-scoped-resources/${index}.json`, lines(object)]),
  ),
});

/** An archive of the files, and the same archive cut off in the middle of the file `cutIn`. */
export async function wholeAndCutArchive(files, cutIn) {
  const packed = await tar(files);
  const [whole, cut] = [packed, packed.subarray(0, packed.indexOf(files[cutIn]) + 20)].map((bytes) => gzipSync(bytes));
  return { whole, cut };
}

export const withClusterId = (clusterVersion, clusterID) => ({ ...clusterVersion, spec: { clusterID } });

/** What `oc get co` prints. Each row is `[name, available]`. */
export const operatorTable = (...rows) =>
  [
    'NAME      VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE',
    ...rows.map(
      ([name, available]) => `${name.padEnd(10)}4.19.1    ${available.padEnd(12)}False         False      20m`,
    ),
    '',
  ].join('\n');

/** CI intervals of a run from `from` to `to`. Each change is `[operator, type, status, time]`. */
export function intervals(from, to, ...changes) {
  const test = { source: 'E2ETest', locator: { keys: { 'e2e-test': 'a' } }, message: { humanMessage: 'passed' } };
  const items = changes.map(([name, condition, status, time]) => ({
    source: 'ClusterOperatorMonitor',
    locator: { keys: { clusteroperator: name } },
    message: { reason: 'Why', humanMessage: 'why', annotations: { condition, status } },
    from: stamp(time),
    to: stamp(time),
  }));
  const all = [{ ...test, from: stamp(from), to: stamp(to) }, ...items];
  return JSON.stringify({ items: all.map((item) => ({ level: 'Info', ...item })) });
}

export const listOutcomes = ({ findings }) => findings.map(({ status, kind }) => `${status} ${kind}`).toSorted();
