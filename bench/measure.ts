// Runs commands and servers for the benchmarks, measures them and prints the results.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { request, type IncomingMessage } from 'node:http';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { lowerMedian } from '../shared/lib/lists';

/** The command that starts the built Flapscope. */
export const FLAPSCOPE = [process.execPath, resolve('dist/server/bin.cjs')] as const;
const MAX_OUTPUT_BYTES = 256 * 2 ** 20;
const TICKS_PER_SECOND = 100;

export const runCommand = promisify(execFile);

export const buildReportCommand = (path: string): string[] => [...FLAPSCOPE, 'report', path, '--format', 'json'];

export interface Measurement {
  seconds: number;
  cpuSeconds: number;
  peakMegabytes: number;
  stdout: string;
}

const toMegabytes = (kibibytes: number): number => (kibibytes * 1024) / 1e6;

/** Runs a command under GNU time, which appends its CPU time and peak memory to standard error. */
export async function measureCommand(command: string[]): Promise<Measurement> {
  const startMs = performance.now();
  const { stdout, stderr } = await runCommand('time', ['-f', '%U %S %M', ...command], { maxBuffer: MAX_OUTPUT_BYTES });
  const seconds = (performance.now() - startMs) / 1000;
  const [user = NaN, system = NaN, kibibytes = NaN] = stderr.trim().split(/\s/).slice(-3).map(Number);
  return { seconds, cpuSeconds: user + system, peakMegabytes: toMegabytes(kibibytes), stdout };
}

const summariseMeasurements = (measurements: Measurement[]): Measurement => ({
  seconds: lowerMedian(measurements.map(({ seconds }) => seconds)),
  cpuSeconds: lowerMedian(measurements.map(({ cpuSeconds }) => cpuSeconds)),
  peakMegabytes: Math.max(...measurements.map(({ peakMegabytes }) => peakMegabytes)),
  stdout: measurements[0]?.stdout ?? '',
});

/**
 * Returns each named command's median times and highest peak memory.
 * The commands take turns, so that a change in the machine's speed affects them all alike.
 */
export async function compareCommands(
  commands: Record<string, string[]>,
  repeats: number,
): Promise<Map<string, Measurement>> {
  const byName = new Map<string, Measurement[]>();
  for (let repeat = 0; repeat < repeats; repeat++)
    for (const [name, command] of Object.entries(commands))
      byName.set(name, [...(byName.get(name) ?? []), await measureCommand(command)]);
  return new Map([...byName].map(([name, measurements]) => [name, summariseMeasurements(measurements)]));
}

export const findPercentile = (numbers: readonly number[], percent: number): number =>
  numbers.toSorted((a, b) => a - b)[Math.ceil((numbers.length * percent) / 100) - 1] ?? NaN;

/** Prints one result. If there is a target, which is an upper limit, it also prints whether that was met. */
export function printResult(label: string, value: number, unit: string, target?: number): void {
  const figure = `${value.toLocaleString('en-US', { maximumFractionDigits: value < 100 ? 2 : 0 })} ${unit}`;
  let outcome = '';
  if (target !== undefined) outcome = `${value <= target ? 'met' : 'MISSED'}: at most ${target} ${unit}`;
  console.log(`  ${label.padEnd(62)} ${figure.padEnd(16)} ${outcome}`.trimEnd());
}

export interface Server {
  url: string;
  /** Returns the server's current resident memory. */
  readMegabytes: () => Promise<number>;
  /** Returns the CPU time that all of its threads have used so far. */
  readCpuSeconds: () => Promise<number>;
}

/** Runs `flapscope serve` on a free port until `work` has finished. */
export async function withServer<T>(args: string[], work: (server: Server) => Promise<T>): Promise<T> {
  const child = spawn(FLAPSCOPE[0], [FLAPSCOPE[1], 'serve', '--port', '0', ...args], {
    env: { ...process.env, FLAPSCOPE_LOG_LEVEL: 'warn' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(child, 'close');
  const readMegabytes = async (): Promise<number> => {
    const status = await readFile(`/proc/${child.pid}/status`, 'utf8');
    return toMegabytes(Number(/VmRSS:\s*(\d+)/.exec(status)?.[1]));
  };
  const readCpuSeconds = async (): Promise<number> => {
    const stat = await readFile(`/proc/${child.pid}/stat`, 'utf8');
    // These are the 14th and 15th fields. The second is the program's name, which may have spaces.
    const [userTicks, systemTicks] = stat
      .slice(stat.lastIndexOf(')') + 2)
      .split(' ')
      .slice(11, 13);
    return (Number(userTicks) + Number(systemTicks)) / TICKS_PER_SECOND;
  };
  try {
    const firstOutput = String(await Promise.race([once(child.stdout, 'data'), closed]));
    const url = /http:\/\/[^/\s]+/.exec(firstOutput)?.[0];
    if (!url) throw new Error('The server did not start.');
    return await work({ url, readMegabytes, readCpuSeconds });
  } finally {
    child.kill();
    await closed;
  }
}

/**
 * Sends a GET, or a POST if there is a body, and returns the milliseconds until the whole response has arrived.
 * It avoids `fetch`, which would take much of the CPU away from the server.
 */
export async function timeRequest(url: string, body?: Buffer): Promise<number> {
  const startMs = performance.now();
  const options = body ? { method: 'POST', headers: { 'content-type': 'application/json' } } : {};
  const [response] = (await once(request(url, options).end(body), 'response')) as [IncomingMessage];
  const responseText = await text(response);
  if (response.statusCode !== 200) throw new Error(`${url}: ${response.statusCode} ${responseText}`);
  return performance.now() - startMs;
}
