// The rows that time a command.
import { readdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { OPERATOR_NAMES } from '../server/demo/story';
import { withScratchFolder } from '../server/ingest/scratch-folder';
import type { Report } from '../shared/domain/report';
import { auditLogs, mustGatherStandIn, type LogShape } from './data';
import { FLAPSCOPE, race, show, timed, type Usage } from './measure';

export const MILLION: LogShape = { events: 1e6, files: 3 };

const WRITERS = `zgrep -hE '"verb":"(create|update|patch|delete|deletecollection)"' "$@" | jq -r .user.username | sort | uniq -c`;
const reportOn = (path: string): string[] => [...FLAPSCOPE, 'report', path, '--format', 'json'];

interface Race {
  rounds: number;
  /** The highest ratio to zcat, and the highest peak. */
  most?: { ratio?: number; megabytes: number };
  /** Also runs `zgrep | jq`, and the peer if there is a path to it. */
  rivals?: { peer?: string };
}

export async function benchReport(folder: string, { rounds, most, rivals }: Race): Promise<Usage> {
  const files = (await readdir(folder)).map((name) => join(folder, name));
  const commands: Record<string, string[]> = { zcat: ['sh', '-c', 'gzip -dc "$@" >/dev/null', 'sh', ...files] };
  if (rivals) commands['zgrep | jq'] = ['sh', '-c', WRITERS, 'sh', ...files];
  if (rivals?.peer) commands.peer = [rivals.peer, 'audit', '-f', folder, '-o', 'top', '--by=user'];
  const results = await race({ ...commands, 'flapscope report': reportOn(folder) }, rounds);
  const [zcat, ours] = [results.get('zcat'), results.get('flapscope report')];
  if (!zcat || !ours) throw new Error('There must be at least one round.');
  for (const [name, { seconds, cpu, megabytes }] of results)
    show(`${name} (${cpu.toFixed(1)} s CPU, ${megabytes.toFixed(0)} MB)`, seconds, 's');
  const { writes, findings } = JSON.parse(ours.output) as Report;
  show(`read, with ${findings.length} findings`, writes, 'writes');
  show('flapscope report against zcat', ours.seconds / zcat.seconds, '×', most?.ratio);
  show('peak memory', ours.megabytes, 'MB', most?.megabytes);
  return ours;
}

export async function benchScale(): Promise<void> {
  const [small, large] = [await auditLogs(MILLION), await auditLogs({ ...MILLION, events: 1e7 })];
  const base = (await race({ small: reportOn(small) }, 3)).get('small')?.seconds ?? NaN;
  const { seconds } = await benchReport(large, { rounds: 1, most: { megabytes: 800 } });
  show('against the time for 1M events', seconds / base, '×', 11);
}

export function benchImport(folder: string): Promise<void> {
  return withScratchFolder(async (data) => {
    const { seconds, megabytes, output } = await timed(
      ...FLAPSCOPE,
      'import',
      folder,
      '--cluster',
      'c',
      '--data',
      data,
    );
    const writes = Number(/added ([\d,]+) writes/.exec(output)?.[1]?.replaceAll(',', ''));
    let bytes = 0;
    for (const name of await readdir(data)) bytes += (await stat(join(data, name))).size;
    show(`flapscope import of ${writes.toLocaleString('en-US')} writes`, seconds, 's');
    show('peak memory', megabytes, 'MB', 600);
    show('stored size per write', bytes / writes, 'B', 100);
  });
}

async function benchPath(what: string, path: string, rounds: number, most: number): Promise<void> {
  const results = await race({ node: [process.execPath, '-e', ''], report: reportOn(path) }, rounds);
  show('Node alone', results.get('node')?.seconds ?? NaN, 's');
  show(what, results.get('report')?.seconds ?? NaN, 's', most);
}

export async function benchMustGather(paths: string[] = []): Promise<void> {
  if (paths.length === 0) await benchPath('A GENERATED STAND-IN, not a real one', await mustGatherStandIn(), 3, 5);
  for (const path of paths) await benchPath(path, path, 3, 5);
}

export function benchPaste(): Promise<void> {
  return withScratchFolder(async (folder) => {
    const rows = OPERATOR_NAMES.map((name) => `${name.padEnd(45)}4.19.9    True        False         False      21d\n`);
    const head = `${'NAME'.padEnd(45)}VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE\n`;
    await writeFile(join(folder, 'paste'), head + rows.join(''));
    await benchPath('flapscope report on the table of oc get co', join(folder, 'paste'), 9, 0.5);
  });
}
