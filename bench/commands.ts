// The benchmarks that time `flapscope report` and `flapscope import`.
import { readdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { OPERATOR_NAMES } from '../server/demo/demo-clusters';
import { withScratchFolder } from '../server/ingest/scratch-folder';
import type { Report } from '../shared/domain/report';
import { MILLION_EVENTS, prepareAuditLogs, prepareMustGather } from './data';
import {
  FLAPSCOPE,
  buildReportCommand,
  compareCommands,
  measureCommand,
  printResult,
  type Measurement,
} from './measure';

/** The shell pipeline that someone without Flapscope would use to count each user's writes. */
const COUNT_WRITES_SCRIPT = `zgrep -hE '"verb":"(create|update|patch|delete|deletecollection)"' "$@" | jq -r .user.username | sort | uniq -c`;

interface ReportOptions {
  repeats?: number;
  targets?: { zcatRatio?: number; peakMegabytes?: number };
  /** Whether to time `zgrep | jq` too. */
  withJq?: boolean;
  /** The path of OpenShift's audit tool, kubectl-dev_tool, to time that too. */
  peerPath?: string;
}

/** Times a report on a folder of gzipped audit logs, and compares it with just unpacking them. */
export async function benchReport(folder: string, options: ReportOptions = {}): Promise<Measurement> {
  const { repeats = 5, targets, withJq, peerPath } = options;
  const files = (await readdir(folder)).map((name) => join(folder, name));
  const commands: Record<string, string[]> = { zcat: ['sh', '-c', 'gzip -dc "$@" >/dev/null', 'sh', ...files] };
  if (withJq) commands['zgrep | jq'] = ['sh', '-c', COUNT_WRITES_SCRIPT, 'sh', ...files];
  if (peerPath) commands.peer = [peerPath, 'audit', '-f', folder, '-o', 'top', '--by=user'];
  const results = await compareCommands({ ...commands, 'flapscope report': buildReportCommand(folder) }, repeats);
  const zcat = results.get('zcat');
  const flapscope = results.get('flapscope report');
  if (!zcat || !flapscope) throw new Error('The commands must run at least once.');
  for (const [name, { seconds, cpuSeconds, peakMegabytes }] of results)
    printResult(`${name} (${cpuSeconds.toFixed(1)} s CPU, ${peakMegabytes.toFixed(0)} MB)`, seconds, 's');
  const { writes, findings } = JSON.parse(flapscope.stdout) as Report;
  printResult(`read, with ${findings.length} findings`, writes, 'writes');
  printResult('flapscope report against zcat', flapscope.seconds / zcat.seconds, '×', targets?.zcatRatio);
  printResult('peak memory', flapscope.peakMegabytes, 'MB', targets?.peakMegabytes);
  return flapscope;
}

/** Checks that the time of a report grows no faster than its input. */
export async function benchTenMillion(): Promise<void> {
  const smallLogs = await prepareAuditLogs(MILLION_EVENTS);
  const largeLogs = await prepareAuditLogs({ ...MILLION_EVENTS, events: 1e7 });
  const baseline = await compareCommands({ small: buildReportCommand(smallLogs) }, 3);
  const { seconds } = await benchReport(largeLogs, { repeats: 1, targets: { peakMegabytes: 800 } });
  printResult('against the time for 1M events', seconds / (baseline.get('small')?.seconds ?? NaN), '×', 11);
}

export function benchImport(folder: string): Promise<void> {
  return withScratchFolder(async (storeFolder) => {
    const command = [...FLAPSCOPE, 'import', folder, '--cluster', 'c', '--data', storeFolder];
    const { seconds, peakMegabytes, stdout } = await measureCommand(command);
    const writes = Number(/added ([\d,]+) writes/.exec(stdout)?.[1]?.replaceAll(',', ''));
    let storeBytes = 0;
    for (const name of await readdir(storeFolder)) storeBytes += (await stat(join(storeFolder, name))).size;
    printResult(`flapscope import of ${writes.toLocaleString('en-US')} writes`, seconds, 's');
    printResult('peak memory', peakMegabytes, 'MB', 600);
    printResult('stored size per write', storeBytes / writes, 'B', 100);
  });
}

/** Times a report on a small input. Node's own startup is a large part of that, so it is shown too. */
async function benchSmallReport(label: string, path: string, repeats: number, targetSeconds: number): Promise<void> {
  const commands = { node: [process.execPath, '-e', ''], report: buildReportCommand(path) };
  const results = await compareCommands(commands, repeats);
  printResult('Node alone', results.get('node')?.seconds ?? NaN, 's');
  printResult(label, results.get('report')?.seconds ?? NaN, 's', targetSeconds);
}

export async function benchMustGather(paths: string[] = []): Promise<void> {
  const benchPath = (label: string, path: string): Promise<void> => benchSmallReport(label, path, 3, 3);
  if (paths.length === 0) await benchPath('A GENERATED STAND-IN, not a real one', await prepareMustGather());
  for (const path of paths) await benchPath(path, path);
}

export function benchPaste(): Promise<void> {
  return withScratchFolder(async (folder) => {
    const header = `${'NAME'.padEnd(45)}VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE\n`;
    const rows = OPERATOR_NAMES.map((name) => `${name.padEnd(45)}4.19.9    True        False         False      21d\n`);
    await writeFile(join(folder, 'paste'), header + rows.join(''));
    await benchSmallReport('flapscope report on the table of oc get co', join(folder, 'paste'), 9, 0.5);
  });
}
