// The benchmarks on inputs of awkward shapes, for a report and for a server.
import { withScratchFolder } from '../server/ingest/scratch-folder';
import { routeUrl, type RouteName } from '../shared/api/routes';
import type { Report } from '../shared/domain/report';
import { formatNumber } from '../shared/format/values';
import {
  FLAPSCOPE,
  buildReportCommand,
  compareCommands,
  printResult,
  runCommand,
  timeRequest,
  withServer,
  type Server,
} from './measure';
import { whileProbingHealth } from './page-requests';
import { listFollowingLines, prepareShape, type Shape } from './shape-data';

const GROWTH = 10;
const MEMORY_TARGET_MB = 600;
const USUAL_ROUNDS = 25_000;
const LIVE_ROUNDS = 20;
const MANY_FIGHTS = 3000;
const cluster = 'shop';

/** `maxTimeRatio` is how much longer the larger input may take. */
const SHAPES: { shape: Shape; size: number; unit: string; maxTimeRatio: number }[] = [
  { shape: 'snapshots', size: 900, unit: 'saves', maxTimeRatio: GROWTH },
  { shape: 'hot-object', size: USUAL_ROUNDS, unit: 'rounds', maxTimeRatio: GROWTH },
  { shape: 'varying-bodies', size: 14_000, unit: 'writes', maxTimeRatio: GROWTH },
  { shape: 'sparse', size: 36 * 24, unit: 'hours', maxTimeRatio: 2 },
];

/** Times a report on each shape, at a usual size and at ten times that. */
export async function benchShapes(): Promise<void> {
  for (const { shape, size, unit, maxTimeRatio } of SHAPES) {
    const commands: Record<string, string[]> = {};
    for (const count of [size, size * GROWTH])
      commands[`${shape}, ${formatNumber(count)} ${unit}`] = buildReportCommand(await prepareShape(shape, count));
    const results = await compareCommands(commands, 3);
    for (const [name, { seconds, cpuSeconds, peakMegabytes, stdout }] of results) {
      const { findings } = JSON.parse(stdout) as Report;
      printResult(`${name} (${cpuSeconds.toFixed(1)} s CPU, ${findings.length} findings)`, seconds, 's');
      printResult('  peak memory', peakMegabytes, 'MB', MEMORY_TARGET_MB);
    }
    const [usual = NaN, large = NaN] = [...results.values()].map(({ seconds }) => seconds);
    printResult(`${shape}: the larger against the usual size`, large / usual, '×', maxTimeRatio);
  }
}

function withImportedShape(shape: Shape, size: number, work: (server: Server) => Promise<void>): Promise<void> {
  return withScratchFolder(async (storeFolder) => {
    const path = await prepareShape(shape, size);
    await runCommand(FLAPSCOPE[0], [FLAPSCOPE[1], 'import', path, '--cluster', cluster, '--data', storeFolder]);
    await withServer(['--data', storeFolder], work);
  });
}

/** Posts single events for an object with a long history, and has the cluster judged again after each. */
export function benchHotObject(): Promise<void> {
  const rounds = USUAL_ROUNDS * GROWTH;
  const lines = listFollowingLines('hot-object', rounds, rounds + LIVE_ROUNDS);
  return withImportedShape('hot-object', rounds, ({ url, readCpuSeconds, readMegabytes }) =>
    whileProbingHealth(url, async () => {
      const timeReport = (): Promise<number> => timeRequest(url + routeUrl('report', { cluster }));
      printResult('the first report after the start', await timeReport(), 'ms');
      const cpuSecondsBefore = await readCpuSeconds();
      for (const line of lines) {
        await timeRequest(url + routeUrl('audit', { cluster }), Buffer.from(line));
        await timeReport();
      }
      const cpuMs = ((await readCpuSeconds()) - cpuSecondsBefore) * 1000;
      printResult('CPU time for one more event and a current report', cpuMs / lines.length, 'ms');
      printResult('server memory', await readMegabytes(), 'MB');
    }),
  );
}

/** Compares what the cluster's page loads with the whole overview. */
export function benchManyFights(): Promise<void> {
  return withImportedShape('many-fights', MANY_FIGHTS, ({ url }) =>
    whileProbingHealth(url, async () => {
      for (const route of ['overview', 'briefOverview'] satisfies RouteName[]) {
        const body = await (await fetch(url + routeUrl(route, { cluster }))).arrayBuffer();
        printResult(`${route} for ${formatNumber(MANY_FIGHTS)} fights, uncompressed`, body.byteLength / 1e6, 'MB');
      }
    }),
  );
}
