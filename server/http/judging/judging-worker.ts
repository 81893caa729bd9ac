// The entry point of the judging thread. It holds a server's evaluator, with all of its caches.
import { parentPort, workerData } from 'node:worker_threads';
import { Evaluator } from '../../evaluate/evaluator';
import type { Settings } from '../../evaluate/settings';
import { CallChannel } from './call-channel';
import { createJudgingFunctions, type JudgingFunctions } from './judging-functions';
import type { MainThreadFunctions } from './main-thread-functions';
import { RelayedEngine, RelayedStore } from './relayed-store';

export type WorkerSetup = { settings: Settings; readOnly: boolean };
export type WorkerFunctions = JudgingFunctions & { addRows: (queryId: number, rows: object[]) => Promise<void> };

if (!parentPort) throw new Error('This file runs only as a worker thread.');
const { settings, readOnly } = workerData as WorkerSetup;
const engine = new RelayedEngine((name, ...args) => channel.call(name, ...args));
const evaluator = new Evaluator(new RelayedStore(engine, readOnly), settings);
const channel: CallChannel<WorkerFunctions, MainThreadFunctions> = new CallChannel(parentPort, {
  ...createJudgingFunctions(evaluator, ({ analysis }) => channel.call('listCollectors', analysis.cluster)),
  addRows: async (queryId, rows) => engine.addRows(queryId, rows),
});
