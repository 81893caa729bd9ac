// A server analyses, judges, queries and exports in one worker thread, so that its event loop stays free for requests.
import { createRequire } from 'node:module';
import { Worker, type ResourceLimits } from 'node:worker_threads';
import { UserError } from '../../../shared/lib/errors';
import type { BackgroundJudge } from '../../evaluate/evaluator';
import type { Settings } from '../../evaluate/settings';
import { CallChannel, type Call } from './call-channel';
import type { JudgingFunctions } from './judging-functions';
import type { WorkerFunctions, WorkerSetup } from './judging-worker';
import { createMainThreadFunctions, type JudgedData, type MainThreadFunctions } from './main-thread-functions';

const RESOURCE_LIMITS: ResourceLimits = { maxYoungGenerationSizeMb: 24 };

type Running = { worker: Worker; channel: CallChannel<MainThreadFunctions, WorkerFunctions>; ending: AbortController };

const createStoppingError = (): Error => new UserError('The server is stopping.', 503);

function explainFailure(cause: NodeJS.ErrnoException): Error {
  if (cause.code !== 'ERR_WORKER_OUT_OF_MEMORY') return new Error('The judging thread has failed.', { cause });
  const advice = 'Nothing stored is lost. Try again, and if it recurs, give the server more memory.';
  return new UserError(`Flapscope ran out of memory while it was judging. ${advice}`, 503);
}

export class JudgingThread implements BackgroundJudge {
  /** Null after a failure, until the next call starts another thread. */
  private running: Running | null;
  private isStopped = false;

  constructor(
    private readonly data: JudgedData,
    private readonly settings: Settings,
    /** Called when the thread has died. All calls that it was answering fail with the same error. */
    private readonly onFailure: (error: Error) => void,
  ) {
    this.running = this.start();
  }

  /** Runs one of the `JudgingFunctions`. */
  readonly call: Call<JudgingFunctions> = (name, ...args) => {
    if (this.isStopped) return Promise.reject(createStoppingError());
    this.running ??= this.start();
    const channel: { call: Call<JudgingFunctions> } = this.running.channel;
    return channel.call(name, ...args);
  };

  refreshSummary(cluster: string): Promise<void> {
    return this.call('refreshSummary', cluster);
  }

  listContestedObjects(cluster: string, since: number): Promise<string[]> {
    return this.call('listContestedObjects', cluster, since);
  }

  /** Ends the thread, whatever it is doing. It starts no query afterwards, so the store may then be closed. */
  async stop(): Promise<void> {
    this.isStopped = true;
    this.running?.ending.abort(createStoppingError());
    await this.running?.worker.terminate();
  }

  private start(): Running {
    const workerData: WorkerSetup = { settings: this.settings, readOnly: this.data.store.readOnly };
    const file = createRequire(import.meta.url).resolve('#judging-worker');
    const worker = new Worker(file, { workerData, resourceLimits: RESOURCE_LIMITS });
    // This fails only if the thread has ended, and nothing waits for the rows then.
    const sendRows = (queryId: number, rows: object[]): void =>
      void channel.call('addRows', queryId, rows).catch(() => undefined);
    const ending = new AbortController();
    const functions = createMainThreadFunctions(this.data, { sendRows, ended: ending.signal });
    const channel: Running['channel'] = new CallChannel(worker, functions, ending.signal);
    worker.on('error', (cause) => {
      const error = explainFailure(cause);
      this.running = null;
      ending.abort(error);
      this.onFailure(error);
    });
    return { worker, channel, ending };
  }
}
