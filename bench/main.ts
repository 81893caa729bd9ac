// npm run bench -- [ROW…] [--peer BINARY] [--logs FOLDER] [--must-gather PATH]… [--seconds N]
import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { benchBrowser, benchFleet } from './browser';
import { MILLION, benchImport, benchMustGather, benchPaste, benchReport, benchScale } from './commands';
import { auditLogs } from './data';
import { benchLake } from './lake';
import { benchPages, benchPagesDuringImport, benchWebhook } from './serving';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    peer: { type: 'string' },
    logs: { type: 'string' },
    'must-gather': { type: 'string', multiple: true },
    seconds: { type: 'string', default: '300' },
  },
});

const million = async (): Promise<string> => values.logs ?? auditLogs(MILLION);
const most = { ratio: 1, megabytes: 500 };

const ROWS: Record<string, () => Promise<unknown>> = {
  report: async () => benchReport(await million(), { rounds: 3, most, rivals: { peer: values.peer } }),
  'one-file': async () => benchReport(await auditLogs({ ...MILLION, files: 1 }), { rounds: 3, most }),
  bodies: async () => benchReport(await auditLogs({ events: 200_000, files: 3, bodies: true }), { rounds: 3 }),
  'ten-million': benchScale,
  import: async () => benchImport(await million()),
  pages: benchPages,
  'pages-during-import': benchPagesDuringImport,
  webhook: () => benchWebhook(Number(values.seconds)),
  'must-gather': () => benchMustGather(values['must-gather']),
  paste: benchPaste,
  browser: benchBrowser,
  fleet: benchFleet,
  lake: benchLake,
};

const unknown = positionals.find((name) => !Object.hasOwn(ROWS, name));
if (unknown) {
  console.error(`There is no row "${unknown}". There are: ${Object.keys(ROWS).join(', ')}.`);
  process.exit(2);
}
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${(totalmem() / 2 ** 30).toFixed(0)} GiB, Node ${process.version}`,
);
for (const name of positionals.length > 0 ? positionals : Object.keys(ROWS)) {
  console.log(`\n${name}`);
  await ROWS[name]?.().catch((error: unknown) => {
    console.error(error);
    process.exitCode = 1;
  });
}
