// Lets two threads call each other's functions. A call carries along the cancellation of the request that it serves.
import { setMaxListeners } from 'node:events';
import type { MessagePort, Worker } from 'node:worker_threads';
import { packError, unpackError, type PackedError } from '../../ingest/thread-errors';
import { requestCancellation } from '../../lake/request-cancellation';

/** The arguments and the results must be plain data. If a result has `bytes`, they are moved and not copied. */
type Functions<T> = Record<keyof T, (...args: never[]) => Promise<unknown>>;

/** Calls one of the other thread's functions by its name. */
export type Call<T extends Functions<T>> = <Name extends keyof T>(
  name: Name,
  ...args: Parameters<T[Name]>
) => Promise<Awaited<ReturnType<T[Name]>>>;

type Message =
  | { kind: 'call'; id: number; name: PropertyKey; args: unknown[] }
  | { kind: 'cancel'; id: number; reason: PackedError }
  | { kind: 'result'; id: number; result: unknown }
  | { kind: 'error'; id: number; error: PackedError };

type Caller = { resolve: (result: unknown) => void; reject: (error: unknown) => void };

function listMovedBuffers(result: unknown): ArrayBuffer[] {
  const bytes = result instanceof Object && 'bytes' in result && result.bytes;
  return bytes instanceof Uint8Array ? [bytes.buffer as ArrayBuffer] : [];
}

/** One thread's end of the channel. It answers calls of `Own`, and makes calls of `Other`. */
export class CallChannel<Own extends Functions<Own>, Other extends Functions<Other>> {
  private lastId = 0;
  /** The calls that this thread has made, and those that it is answering. Each thread numbers its own calls. */
  private readonly callers = new Map<number, Caller>();
  private readonly cancellations = new Map<number, AbortController>();

  constructor(
    private readonly port: MessagePort | Worker,
    private readonly own: Own,
    /** Abort this when the other thread ends. The calls to that thread then fail, and those from it are cancelled. */
    private readonly ended?: AbortSignal,
  ) {
    ended?.addEventListener('abort', () => {
      for (const { reject } of this.callers.values()) reject(ended.reason);
      for (const cancellation of this.cancellations.values()) cancellation.abort(ended.reason);
    });
    port.on('message', (message: Message) => this.receive(message));
  }

  async call<Name extends keyof Other>(
    name: Name,
    ...args: Parameters<Other[Name]>
  ): Promise<Awaited<ReturnType<Other[Name]>>> {
    this.ended?.throwIfAborted();
    const id = ++this.lastId;
    const signal = requestCancellation.getStore();
    const cancel = (): void => this.send({ kind: 'cancel', id, reason: packError(signal?.reason) });
    this.send({ kind: 'call', id, name, args });
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    try {
      const result = await new Promise((resolve, reject) => this.callers.set(id, { resolve, reject }));
      return result as Awaited<ReturnType<Other[Name]>>;
    } finally {
      this.callers.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  private send(message: Message, moved: ArrayBuffer[] = []): void {
    this.port.postMessage(message, moved);
  }

  private receive(message: Message): void {
    if (this.ended?.aborted) return;
    if (message.kind === 'call') void this.answer(message);
    else if (message.kind === 'cancel') this.cancellations.get(message.id)?.abort(unpackError(message.reason));
    else if (message.kind === 'result') this.callers.get(message.id)?.resolve(message.result);
    else this.callers.get(message.id)?.reject(unpackError(message.error));
  }

  private async answer({ id, name, args }: Message & { kind: 'call' }): Promise<void> {
    const cancellation = new AbortController();
    // Each query of a request listens to its signal, and Node warns about more than ten listeners.
    setMaxListeners(0, cancellation.signal);
    this.cancellations.set(id, cancellation);
    try {
      const called = this.own[name as keyof Own];
      const result = await requestCancellation.run(cancellation.signal, () => called(...(args as never[])));
      this.send({ kind: 'result', id, result }, listMovedBuffers(result));
    } catch (error) {
      this.send({ kind: 'error', id, error: packError(error) });
    } finally {
      this.cancellations.delete(id);
    }
  }
}
