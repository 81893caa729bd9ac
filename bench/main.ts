// Runs the named benchmarks, or all of them. docs/performance.md describes each one.
// Usage: npm run bench -- [NAME…] [--peer BINARY] [--logs FOLDER] [--must-gather PATH]… [--seconds N]
import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { benchBrowser, benchFleet } from './browser';
import { benchImport, benchMustGather, benchPaste, benchReport, benchTenMillion } from './commands';
import { MILLION_EVENTS, prepareAuditLogs } from './data';
import { benchLake } from './lake';
import { benchPages, benchPagesDuringImport } from './serving';
import { benchHotObject, benchManyFights, benchShapes } from './shapes';
import { benchWebhook } from './webhook';

const { positionals: names, values: options } = parseArgs({
  allowPositionals: true,
  options: {
    peer: { type: 'string' },
    logs: { type: 'string' },
    'must-gather': { type: 'string', multiple: true },
    seconds: { type: 'string', default: '1800' },
  },
});

const chooseLogs = async (): Promise<string> => options.logs ?? prepareAuditLogs(MILLION_EVENTS);
const targets = { zcatRatio: 0.65, peakMegabytes: 400 };

const BENCHMARKS: Record<string, () => Promise<unknown>> = {
  report: async () => benchReport(await chooseLogs(), { targets, withJq: true, peerPath: options.peer }),
  'one-file': async () => benchReport(await prepareAuditLogs({ ...MILLION_EVENTS, files: 1 }), { targets }),
  bodies: async () =>
    benchReport(await prepareAuditLogs({ events: 200_000, files: 3, bodies: true }), { targets: { zcatRatio: 1.9 } }),
  'ten-million': benchTenMillion,
  shapes: benchShapes,
  import: async () => benchImport(await chooseLogs()),
  pages: benchPages,
  'pages-during-import': benchPagesDuringImport,
  'hot-object': benchHotObject,
  'many-fights': benchManyFights,
  webhook: () => benchWebhook(Number(options.seconds)),
  'must-gather': () => benchMustGather(options['must-gather']),
  paste: benchPaste,
  browser: benchBrowser,
  fleet: benchFleet,
  lake: benchLake,
};

const unknownName = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknownName) {
  console.error(`There is no benchmark "${unknownName}". There are: ${Object.keys(BENCHMARKS).join(', ')}.`);
  process.exit(2);
}
const gibibytes = (totalmem() / 2 ** 30).toFixed(0);
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${gibibytes} GiB, Node ${process.version}`);
for (const name of names.length > 0 ? names : Object.keys(BENCHMARKS)) {
  console.log(`\n${name}`);
  await BENCHMARKS[name]?.().catch((error: unknown) => {
    console.error(error);
    process.exitCode = 1;
  });
}
