// The options that several commands share, and the parsers of option values.
import { InvalidArgumentError, Option } from 'commander';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { isHttpUrl } from '../../shared/lib/http-url';
import { parseDuration, parseTime, type Span } from '../../shared/lib/time';
import { DEFAULT_SETTINGS, type Settings } from '../evaluate/settings';

function rejectValue(expected: string): never {
  throw new InvalidArgumentError(`Expected ${expected}.`);
}

/** A date without a time means noon UTC. */
export const parseTimeValue = (text: string): number =>
  parseTime(text) ?? parseTime(`${text}T12:00:00Z`) ?? rejectValue('a time such as 2025-03-04T10:00:00Z, or a date');
export const parseExactTime = (text: string): number =>
  parseTime(text) ?? rejectValue('a time such as 2025-03-04T10:00:00Z');
const parseDurationValue = (text: string) => parseDuration(text) || rejectValue('a duration such as 6h or 30d');
export const parseUrl = (text: string): string => (isHttpUrl(text) ? text : rejectValue('an http or https URL'));
export const parseName = (text: string): string => (text.trim() ? text : rejectValue('a name'));
export const appendValue = (value: string, earlier: string[] = []): string[] => [...earlier, value];
export const parseIntegerUpTo = (max: number) => (text: string) =>
  /^\d+$/.test(text) && Number(text) <= max ? Number(text) : rejectValue(`a whole number up to ${max}`);

export function parseWindow(text: string): Span {
  const [from, to] = text.split('..').map(parseTime);
  return from && to && from <= to ? { from, to } : rejectValue('two RFC 3339 times as FROM..TO');
}

export const durationOption = (flags: string, help: string, defaultText: string): Option =>
  new Option(flags, help).argParser(parseDurationValue).default(parseDuration(defaultText), defaultText);
export const sinceOption = () => durationOption('--since <duration>', 'how much history to fetch', '24h');
export const formatOption = (...formats: string[]) =>
  new Option('-f, --format <format>', 'what to print').choices(formats).default('text');
export const outputOption = () => new Option('-o, --output <file>', 'write to a file, not to standard output');
export const maskOption = () =>
  new Option(
    '--mask',
    "replace host names, addresses, people's names and cluster IDs; read the file before you publish it",
  );
export const configOption = () =>
  new Option('--config <file>', "YAML file that changes the rules' thresholds and severities");
export const knownIssuesOption = () =>
  new Option('--known-issues <file>', 'YAML file of findings that have a bug already');
export const atOption = () =>
  new Option('--at <time>', 'about when the data was taken, for times that have no year').argParser(parseTimeValue);
export const capturedAtOption = () =>
  new Option('--captured-at <time>', 'exactly when the objects or tables were saved').argParser(parseExactTime);
export const dataOption = () =>
  new Option('--data <dir>', 'folder of the store (default: ~/.local/share/flapscope)').env('FLAPSCOPE_DATA');
export const serverOption = () =>
  new Option('--server <url>', 'a running server; its token comes from FLAPSCOPE_TOKEN').argParser(parseUrl);

export const resolveDataFolder = (folder?: string): string =>
  resolve(folder ?? join(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'flapscope'));

/** The paths of the YAML files that change how data is evaluated. */
export type SettingsOptions = { config?: string; knownIssues?: string };

export async function loadSettings({ config, knownIssues }: SettingsOptions): Promise<Settings> {
  if (!config && !knownIssues) return DEFAULT_SETTINGS;
  const { readKnownIssues, readThresholds } = await import('../evaluate/settings-files');
  return {
    thresholds: config ? await readThresholds(config) : DEFAULT_SETTINGS.thresholds,
    knownIssues: knownIssues ? await readKnownIssues(knownIssues) : [],
  };
}
