// The commands and their help. Each loads its code only when it runs, so that a small report starts fast.
import { Command, CommanderError, Option } from 'commander';
import { version } from '../../package.json';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { DAY } from '../../shared/lib/time';
import {
  atOption,
  configOption,
  dataOption,
  duration,
  knownOption,
  repeated,
  serverOption,
  span,
  time,
  url,
  whole,
} from './options';
import { compareSides, report } from './report';
import type { ServeOptions } from './serve';
import { warn } from './terminal';

type StoreCommands = typeof import('./store');
const later =
  <N extends keyof StoreCommands>(name: N) =>
  async (target: unknown, options: unknown): Promise<void> =>
    (await import('./store'))[name](target as never, options as never);

const examples = (...lines: string[]): string => `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
const formats = (...names: string[]): Option =>
  new Option('-f, --format <format>', 'what to print').choices(names).default('text');
const outputOption = (): Option => new Option('-o, --output <file>', 'write to a file, not to standard output');
const maskOption = (): Option => new Option('--mask', "replace host names, addresses, people's names and cluster IDs");
const prometheusOption = (): Option =>
  new Option(
    '--prometheus <url>',
    'fetch history from Prometheus or Thanos; a token comes from FLAPSCOPE_PROMETHEUS_TOKEN',
  );
const sinceOption = (): Option =>
  new Option('--since <duration>', 'how much history to fetch').argParser(duration).default(DAY, '24h');
const PATHS = 'files, folders or archives in any format that Flapscope reads; - is standard input';

const program = new Command('flapscope')
  .description('Shows which OpenShift operators flap, which controllers fight, and the evidence for both.')
  .version(version)
  .showHelpAfterError('Add --help to see the options.')
  .addHelpText('after', '\nExit codes: 0 done, 1 a finding reached --fail-on, 2 bad usage or nothing readable.')
  .exitOverride();

program
  .command('report')
  .description('Judge the given data as one cluster, and store nothing.')
  .argument('<path...>', PATHS)
  .addOption(formats('text', 'json', 'markdown', 'junit', 'html'))
  .addOption(outputOption())
  .addOption(
    new Option('--fail-on <severity>', 'exit with 1 if a finding that is not known reaches it').choices([
      'critical',
      'warning',
    ]),
  )
  .option('--from <time>', 'judge from this time on', time)
  .option('--to <time>', 'judge up to this time', time)
  .addOption(atOption())
  .addOption(maskOption())
  .addOption(knownOption())
  .addOption(configOption())
  .addHelpText(
    'after',
    examples(
      'flapscope report must-gather.tar.gz',
      'oc get co,clusterversion -o json | flapscope report -',
      'flapscope report artifacts/ -f junit -o junit_flapscope.xml --fail-on warning',
    ),
  )
  .action(report);

program
  .command('serve')
  .description('Serve the dashboard and the API.')
  .argument('[path...]', 'data to show; without --data it is not kept')
  .option('--port <port>', 'port to listen on; 0 takes a free one', whole(65_535), 8080)
  .option('--host <address>', 'address to listen on; any but loopback needs authentication', '127.0.0.1')
  .addOption(dataOption())
  .option('--cluster <name>', 'the cluster that paths, --follow and --prometheus go to')
  .option('--demo', 'add the demo if the store is empty')
  .option('--max-upload <MiB>', 'largest upload', whole(1e7), 16_384)
  .addOption(atOption())
  .addOption(knownOption())
  .addOption(configOption())
  .optionsGroup('Live data:')
  .option('--kubeconfig <file>', 'watch a cluster, read-only')
  .option('--context <name>', 'a context to watch (repeatable; default: the current one)', repeated)
  .option('--follow <file>', 'follow an audit log through rotation (repeatable)', repeated)
  .addOption(prometheusOption())
  .addOption(sinceOption())
  .addOption(
    new Option('--retention <duration>', 'how long live data is kept').argParser(duration).default(14 * DAY, '14d'),
  )
  .optionsGroup('Access (tokens come from FLAPSCOPE_READ_TOKEN, FLAPSCOPE_INGEST_TOKEN and FLAPSCOPE_ADMIN_TOKEN):')
  .option('--tls-cert <file>', 'serve HTTPS with this certificate')
  .option('--tls-key <file>', 'its key')
  .option('--public-url <url>', 'the address that people use, for link previews', url)
  .option('--allow-host <name>', 'a host name to answer to (repeatable)', repeated)
  .option('--embed-origin <origin>', 'a site that may frame the embeds (repeatable)', repeated)
  .option('--proxy-header <name>', 'trust the user that a proxy names in this header')
  .option('--proxy-address <ip>', "the proxy's address (repeatable; default: loopback)", repeated)
  .option('--proxy-admin <user>', 'a proxied user with all rights (repeatable; others may read)', repeated)
  .optionsGroup('Fleets:')
  .addOption(
    new Option('--lake <dir>', 'serve a lake, read-only').conflicts(['kubeconfig', 'follow', 'prometheus', 'demo']),
  )
  .option('--trino <url>', 'query the lake with Trino', url)
  .option('--trino-catalog <name>', 'its Hive catalog', 'lake')
  .option('--trino-timeout <seconds>', 'when to give a query up', whole(86_400), 120)
  .addHelpText(
    'after',
    examples(
      'flapscope serve must-gather/',
      'flapscope serve --kubeconfig ~/.kube/config --context prod --context stage',
    ),
  )
  .action(async (paths: string[], options: ServeOptions) => (await import('./serve')).serve(paths, options));

program
  .command('import')
  .description('Add data to a store, through its server if one is running, or to a lake.')
  .argument('[path...]', PATHS)
  .option('--cluster <name>', 'the cluster to create or add to; with --runs, a prefix')
  .option('--label <key=value>', 'a label for the cluster (repeatable)', repeated)
  .option('--runs', 'each entry of the folder is a cluster; folders named KEY=VALUE label the runs in them')
  .addOption(dataOption())
  .addOption(serverOption())
  .addOption(new Option('--lake <dir>', 'write Parquet into this shared folder, with no server').conflicts('server'))
  .option('--replace', 'replace a cluster of that name in the lake')
  .addOption(prometheusOption().conflicts('runs'))
  .addOption(sinceOption())
  .addOption(atOption())
  .addOption(configOption())
  .addHelpText(
    'after',
    examples('flapscope import audit_logs/ --cluster prod --label release=4.19', 'flapscope import --runs ci-runs/'),
  )
  .action(later('importPaths'));

program
  .command('compare')
  .description('Say which findings are fixed, new or unchanged between two sets of data.')
  .argument('<before>', 'a path, or with --server a cluster')
  .argument('<after>', 'likewise; it may be the same, with another window')
  .addOption(formats('text', 'json', 'markdown'))
  .addOption(outputOption())
  .option('--before-window <from..to>', 'judge only this part of the first side', span)
  .option('--after-window <from..to>', 'and this part of the second', span)
  .addOption(serverOption())
  .addOption(atOption())
  .addOption(maskOption())
  .addOption(knownOption())
  .addOption(configOption())
  .action(compareSides);

const onStore = (command: Command): Command => command.addOption(dataOption()).addOption(serverOption());
onStore(
  program.command('backup').description('Copy the store to one file, also while it serves.').argument('<file>'),
).action(later('backUpStore'));
onStore(
  program.command('restore').description('Replace all that the store holds by a backup.').argument('<file>'),
).action(later('restoreStore'));

const lake = program.command('lake').description('Look after a lake.');
onStore(lake.command('copy').description("Copy a store's clusters into a lake.").argument('<lake>'))
  .option('--replace', 'replace clusters that the lake has already')
  .addOption(configOption())
  .action(later('copyStore'));
lake
  .command('refresh')
  .description('Judge again the clusters that other rules or thresholds judged.')
  .argument('<lake>')
  .addOption(configOption())
  .action(later('rejudgeLake'));

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  error.code === 'EPIPE' ? process.exit() : warn(`error: ${error.message}`),
);

process.stderr.on('error', () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  const expected = error instanceof UserError || (error instanceof Error && 'syscall' in error);
  if (!(error instanceof CommanderError))
    warn(`error: ${expected ? errorMessage(error) : ((error as Error).stack ?? errorMessage(error))}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
