// Ends a command on Ctrl-C, SIGTERM or SIGHUP, whatever it is doing. Nothing has to be undone, because a store and a
// lake take each change whole or not at all. Only the temporary files have to be removed.
import { constants } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { listTemporaryPaths, removeTemporaryPathsNow } from '../store/temporary-paths';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** A shell reports a process that a signal has ended by this number plus the signal's. */
const SIGNAL_EXIT_CODE_BASE = 128;
/** Removes its arguments if its input ends without a line, as it does when the process that started it has died. */
const REMOVER_SCRIPT = 'read -r finished || rm -rf -- "$@"';
/** The kernel drops a signal to a container's first process unless it has a handler. Windows has no `sh`. */
const CAN_END_WITHOUT_HANDLER = process.pid !== 1 && process.platform !== 'win32';

type SignalHandler = (signal: (typeof SIGNALS)[number]) => void;

let endCommand: SignalHandler | null = null;
let stopGracefully: (() => void) | null = null;

const onSignal: SignalHandler = (signal) => {
  if (!stopGracefully) return endCommand?.(signal);
  stopGracefully();
  stopGracefully = null;
};
const addHandlers = (): void => SIGNALS.forEach((signal) => process.on(signal, onSignal));
const removeHandlers = (): void => SIGNALS.forEach((signal) => process.off(signal, onSignal));

/** From now on, a signal removes the temporary files and ends the process. */
export function endOnSignal(announce: SignalHandler): void {
  endCommand = (signal) => {
    try {
      announce(signal);
      removeTemporaryPathsNow();
    } finally {
      removeHandlers();
      // `process.exit` would wait for a thread that reads a silent pipe, and a shell would go on with its script.
      process.kill(process.pid, signal);
      process.exit(SIGNAL_EXIT_CODE_BASE + constants.signals[signal]);
    }
  };
  addHandlers();
}

/** The next signal only resolves this promise, so that a server can finish its requests. A second one ends it. */
export const waitForSignal = (): Promise<void> => new Promise((resolve) => (stopGracefully = resolve));

/** Lets the event loop poll once, which is when it delivers a signal that arrived during synchronous work. */
export async function handlePendingSignal(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

/** Starts a shell that removes the temporary files if this process dies. Returns its dismissal, or null if it failed. */
async function startRemover(): Promise<(() => void) | null> {
  const paths = listTemporaryPaths();
  if (paths.length === 0) return () => undefined;
  const { spawn } = await import('node:child_process');
  // Detached, it does not get the terminal's Ctrl-C. Whoever reads standard error to its end also waits for it.
  const remover = spawn('/bin/sh', ['-c', REMOVER_SCRIPT, 'sh', ...paths], {
    detached: true,
    stdio: ['pipe', 'ignore', 'inherit'],
  }).on('error', () => undefined);
  return remover.pid ? () => remover.stdin.on('error', () => undefined).end('\n') : null;
}

/**
 * Judging holds the event loop for seconds at a time, during which no handler can run. So the signals get their
 * default action back, which ends the process at once. `judge` must create no temporary path of its own.
 */
export async function whileJudging<T>(judge: () => Promise<T>): Promise<T> {
  const dismissRemover = endCommand && CAN_END_WITHOUT_HANDLER ? await startRemover() : null;
  if (!dismissRemover) return judge();
  await handlePendingSignal();
  removeHandlers();
  try {
    return await judge();
  } finally {
    addHandlers();
    dismissRemover();
  }
}
