// Declares the commands and their help. All but `report` and `compare` load their code only when they run, so that a
// small report starts fast.
import { Command, CommanderError, Option } from 'commander';
import { version } from '../../package.json';
import { UserError, errorMessage, isSystemError } from '../../shared/lib/errors';
import { endOnSignal, handlePendingSignal } from '../ingest/interrupts';
import { StorageError } from '../store/storage-errors';
import type { CaptureOptions } from './capture-commands';
import * as common from './common-options';
import type { ImportFlags } from './import-command';
import type { KnownIssuesOptions } from './known-issues-command';
import type { LakeOptions } from './lake-commands';
import { runCompare, runReport } from './report-commands';
import type { ServeOptions } from './serve-options';
import type { StoreOptions } from './store-or-server';
import { FAILURE_EXIT_CODE, announceSignal, onStdoutError, warn, writeToStdout } from './terminal-output';

const PATHS_HELP = 'files, folders or archives in any format that Flapscope reads; - is standard input';
const PROMETHEUS_HELP = 'fetch history from Prometheus or Thanos; a token comes from FLAPSCOPE_PROMETHEUS_TOKEN';
const FAIL_ON_HELP = 'exit with 1 if a finding that is not known reaches it';
const REPORT_EXAMPLES = `\nExamples:
  flapscope report must-gather.tar.gz
  oc get co,clusterversion -o json | flapscope report -
  flapscope report artifacts/ -f junit -o junit_flapscope.xml --fail-on warning`;
const SERVE_EXAMPLES = `\nExamples:
  flapscope serve must-gather/
  flapscope serve --kubeconfig ~/.kube/config --context prod --context stage`;
const IMPORT_EXAMPLES = `\nExamples:
  flapscope import audit_logs/ --cluster prod --label release=4.19
  flapscope import --runs ci-runs/`;

const program = new Command('flapscope')
  .description('Shows which OpenShift operators flap, which controllers fight, and the evidence for both.')
  .configureOutput({ writeOut: writeToStdout })
  .version(version)
  .showHelpAfterError('Add --help to see the options.')
  .addHelpText(
    'after',
    '\nExit codes: 0 done, 1 a finding reached --fail-on, 2 bad usage, nothing readable or a failure.',
  )
  .exitOverride();

program
  .command('report')
  .description('Judge the given data as one cluster, and store nothing.')
  .argument('<path...>', PATHS_HELP)
  .addOption(common.formatOption('text', 'json', 'markdown', 'junit', 'html'))
  .addOption(common.outputOption())
  .addOption(new Option('--fail-on <severity>', FAIL_ON_HELP).choices(['critical', 'warning']))
  .option('--from <time>', 'judge from this time on', common.parseTimeValue)
  .option('--to <time>', 'judge up to this time', common.parseTimeValue)
  .addOption(common.atOption())
  .addOption(common.capturedAtOption())
  .addOption(common.maskOption())
  .addOption(common.knownIssuesOption())
  .addOption(common.configOption())
  .addHelpText('after', REPORT_EXAMPLES)
  .action(runReport);

program
  .command('serve')
  .description('Serve the dashboard and the API.')
  .argument('[path...]', 'data to show; without --data it is not kept')
  .option('--port <port>', 'port to listen on; 0 takes a free one', common.parseIntegerUpTo(65_535), 8080)
  .option('--host <address>', 'address to listen on; any but loopback needs authentication', '127.0.0.1')
  .addOption(common.dataOption())
  .option('--cluster <name>', 'the cluster that paths, --follow and --prometheus go to')
  .option('--demo', 'add the demo if the store is empty')
  .option('--max-upload <MiB>', 'largest upload', common.parseIntegerUpTo(1e7), 16_384)
  .addOption(common.atOption())
  .addOption(common.capturedAtOption())
  .addOption(common.knownIssuesOption())
  .addOption(common.configOption())
  .optionsGroup('Live data:')
  .option('--kubeconfig <file>', 'watch a cluster, read-only')
  .option('--context <name>', 'a context to watch (repeatable; default: the current one)', common.appendValue)
  .option('--watch-contested', 'also watch the object of each likely fight, to name the field (never a Secret)')
  .option('--follow <file>', 'follow an audit log through rotation (repeatable)', common.appendValue)
  .option('--prometheus <url>', PROMETHEUS_HELP)
  .addOption(common.sinceOption())
  .addOption(common.durationOption('--retention <duration>', 'how long live data is kept', '14d'))
  .optionsGroup('Access (tokens come from FLAPSCOPE_READ_TOKEN, FLAPSCOPE_INGEST_TOKEN and FLAPSCOPE_ADMIN_TOKEN):')
  .option('--tls-cert <file>', 'serve HTTPS with this certificate')
  .option('--tls-key <file>', 'its key')
  .option('--public-url <url>', 'the address that people use, for link previews', common.parseUrl)
  .option('--allow-host <name>', 'a host name to answer to (repeatable)', common.appendValue)
  .option('--embed-origin <origin>', 'a site that may frame the embeds (repeatable)', common.appendValue)
  .option('--proxy-header <name>', 'trust the user that a proxy names in this header, such as X-Forwarded-Email')
  .option('--proxy-address <ip>', "the proxy's address (repeatable; default: loopback)", common.appendValue)
  .option('--proxy-admin <user>', 'a proxied user with all rights (repeatable; others may read)', common.appendValue)
  .optionsGroup('Fleets:')
  .addOption(
    new Option('--lake <dir>', 'serve a lake, read-only').conflicts(['kubeconfig', 'follow', 'prometheus', 'demo']),
  )
  .option('--trino <url>', 'query the lake with Trino', common.parseUrl)
  .option('--trino-catalog <name>', 'its Hive catalog', 'lake')
  .option('--trino-timeout <seconds>', 'when to give a query up', common.parseIntegerUpTo(86_400), 120)
  .addHelpText('after', SERVE_EXAMPLES)
  .action(async (paths: string[], options: ServeOptions) => (await import('./serve-command')).runServe(paths, options));

program
  .command('import')
  .description('Add data to a store, through its server if one is running, or to a lake.')
  .argument('[path...]', PATHS_HELP)
  .option('--cluster <name>', 'the cluster to create or add to; with --runs, a prefix')
  .option('--label <key=value>', 'a label for the cluster (repeatable)', common.appendValue)
  .option('--runs', 'each entry of the folder is a cluster; folders named KEY=VALUE label the runs in them')
  .addOption(common.dataOption())
  .addOption(common.serverOption())
  .addOption(new Option('--lake <dir>', 'write Parquet into this shared folder, with no server').conflicts('server'))
  .option('--replace', 'replace a cluster of that name in the lake')
  .addOption(new Option('--prometheus <url>', PROMETHEUS_HELP).conflicts('runs'))
  .addOption(common.sinceOption())
  .addOption(common.atOption())
  .addOption(common.capturedAtOption())
  .addOption(common.configOption())
  .addHelpText('after', IMPORT_EXAMPLES)
  .action(async (paths: string[], options: ImportFlags) =>
    (await import('./import-command')).runImport(paths, options),
  );

program
  .command('compare')
  .description('Say which findings are fixed, new or unchanged between two sets of data.')
  .argument('<before>', 'a path, or with --server a cluster')
  .argument('<after>', 'likewise; it may be the same, with another window')
  .addOption(common.formatOption('text', 'json', 'markdown'))
  .addOption(common.outputOption())
  .option('--before-window <from..to>', 'judge only this part of the first side', common.parseWindow)
  .option('--after-window <from..to>', 'and this part of the second', common.parseWindow)
  .addOption(common.serverOption())
  .addOption(common.atOption())
  .addOption(common.maskOption())
  .addOption(common.knownIssuesOption())
  .addOption(common.configOption())
  .action(runCompare);

const addStoreCommand = (parent: Command, usage: string): Command =>
  parent.command(usage).addOption(common.dataOption()).addOption(common.serverOption());

addStoreCommand(program, 'backup <file>')
  .description('Copy the store to one file, also while it serves.')
  .action(async (file: string, options: StoreOptions) => (await import('./backup-commands')).runBackup(file, options));
addStoreCommand(program, 'restore <file>')
  .description("Replace all of the store's clusters by a backup's, and add its known issues.")
  .action(async (file: string, options: StoreOptions) => (await import('./backup-commands')).runRestore(file, options));

addStoreCommand(program, 'known-issues')
  .description('Print the known issues of a store or a server, as a file for --known-issues.')
  .addOption(common.outputOption())
  .action(async (options: KnownIssuesOptions) => (await import('./known-issues-command')).runKnownIssues(options));

const captureCommand = program
  .command('capture')
  .description("List, date or remove what a stored cluster's data came from.");
const addCaptureCommand = (usage: string, description: string): Command =>
  addStoreCommand(captureCommand, usage).description(description).requiredOption('--cluster <name>', 'the cluster');
const loadCaptureCommands = () => import('./capture-commands');
addCaptureCommand('list', 'List the captures, with their IDs, their times and what they cover.')
  .addOption(common.formatOption('text', 'json'))
  .action(async (options: CaptureOptions) => (await loadCaptureCommands()).runListCaptures(options));
addCaptureCommand('set-time <id>', 'Correct the time at which a capture was taken.')
  .argument('<time>', 'such as 2025-03-04T10:00:00Z', common.parseExactTime)
  .action(async (id: string, at: number, options: CaptureOptions) =>
    (await loadCaptureCommands()).runSetCaptureTime(id, at, options),
  );
addCaptureCommand('reset-time <id>', 'Take a correction back.').action(async (id: string, options: CaptureOptions) =>
  (await loadCaptureCommands()).runSetCaptureTime(id, null, options),
);
addCaptureCommand('remove <id>', 'Remove a capture and all that came with it.').action(
  async (id: string, options: CaptureOptions) => (await loadCaptureCommands()).runRemoveCapture(id, options),
);

const lakeCommand = program.command('lake').description('Look after a lake.');
addStoreCommand(lakeCommand, 'copy <lake>')
  .description("Copy a store's clusters into a lake.")
  .option('--replace', 'replace clusters that the lake has already')
  .addOption(common.configOption())
  .action(async (lake: string, options: LakeOptions) => (await import('./lake-commands')).runCopy(lake, options));
lakeCommand
  .command('refresh <lake>')
  .description('Judge again the clusters that other rules or thresholds judged.')
  .addOption(common.configOption())
  .action(async (lake: string, options: LakeOptions) => (await import('./lake-commands')).runRefresh(lake, options));

/** Only an unexpected error gets a stack trace. */
function describeError(error: unknown): string {
  if (error instanceof StorageError) return `${error.path}: ${error.message}`;
  const isExpected = error instanceof UserError || isSystemError(error);
  return (isExpected ? undefined : (error as Error).stack) ?? errorMessage(error);
}

endOnSignal(announceSignal);
process.stdout.on('error', onStdoutError);
// A log on a full disk, or one whose reader has exited, must not end the process.
process.stderr.on('error', () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  // Commander prints its own errors, and throws after --help too.
  if (!(error instanceof CommanderError)) warn(`error: ${describeError(error)}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : FAILURE_EXIT_CODE;
}
await handlePendingSignal();
