// Running, timing and showing. Peak memory comes from GNU time, a server's memory from /proc.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { request, type IncomingMessage } from 'node:http';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { lowerMedian } from '../shared/lib/lists';

export const FLAPSCOPE = [process.execPath, resolve('dist/server/bin.cjs')] as const;

export const run = promisify(execFile);

export interface Usage {
  seconds: number;
  cpu: number;
  megabytes: number;
  output: string;
}

export async function timed(...command: string[]): Promise<Usage> {
  const began = performance.now();
  const { stdout, stderr } = await run('time', ['-f', '%U %S %M', ...command], { maxBuffer: 1 << 28 });
  const seconds = (performance.now() - began) / 1000;
  const [user = NaN, system = NaN, kibibytes = NaN] = stderr.trim().split(/\s/).slice(-3).map(Number);
  return { seconds, cpu: user + system, megabytes: (kibibytes * 1024) / 1e6, output: stdout };
}

/** Runs the commands in turn, `rounds` times. Gives each one's median times and highest peak. */
export async function race(commands: Record<string, string[]>, rounds: number): Promise<Map<string, Usage>> {
  const runs = new Map<string, Usage[]>();
  for (let round = 0; round < rounds; round++)
    for (const [name, command] of Object.entries(commands))
      runs.set(name, [...(runs.get(name) ?? []), await timed(...command)]);
  const typical = (all: Usage[]): Usage => ({
    seconds: lowerMedian(all.map(({ seconds }) => seconds)),
    cpu: lowerMedian(all.map(({ cpu }) => cpu)),
    megabytes: Math.max(...all.map(({ megabytes }) => megabytes)),
    output: all[0]?.output ?? '',
  });
  return new Map([...runs].map(([name, all]) => [name, typical(all)]));
}

export const p95 = (numbers: readonly number[]): number =>
  numbers.toSorted((a, b) => a - b)[Math.ceil(numbers.length * 0.95) - 1] ?? NaN;

/** One line of the result. With `most`, it says whether that target was met. */
export function show(what: string, value: number, unit: string, most?: number): void {
  const figure = `${value.toLocaleString('en-US', { maximumFractionDigits: value < 100 ? 2 : 0 })} ${unit}`;
  const verdict = most === undefined ? '' : `${value <= most ? 'met' : 'MISSED'}: at most ${most} ${unit}`;
  console.log(`  ${what.padEnd(62)} ${figure.padEnd(16)} ${verdict}`.trimEnd());
}

export interface Server {
  url: string;
  megabytes: () => Promise<number>;
}

export async function withServer<T>(args: string[], work: (server: Server) => Promise<T>): Promise<T> {
  const child = spawn(FLAPSCOPE[0], [FLAPSCOPE[1], 'serve', '--port', '0', ...args], {
    env: { ...process.env, FLAPSCOPE_LOG_LEVEL: 'warn' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const ended = once(child, 'close');
  try {
    const url = /http:\/\/[^/\s]+/.exec(String(await Promise.race([once(child.stdout, 'data'), ended])))?.[0];
    if (!url) throw new Error('The server did not start.');
    const megabytes = async (): Promise<number> =>
      (Number(/VmRSS:\s*(\d+)/.exec(await readFile(`/proc/${child.pid}/status`, 'utf8'))?.[1]) * 1024) / 1e6;
    return await work({ url, megabytes });
  } finally {
    child.kill();
    await ended;
  }
}

/** Milliseconds until the whole answer is there. Not by `fetch`, which would take much of the CPU from the server. */
export async function latency(url: string, body?: Buffer): Promise<number> {
  const began = performance.now();
  const sent = request(url, body ? { method: 'POST', headers: { 'content-type': 'application/json' } } : {}).end(body);
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  const answer = await text(response);
  if (response.statusCode !== 200) throw new Error(`${url}: ${response.statusCode} ${answer}`);
  return performance.now() - began;
}
