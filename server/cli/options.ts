// Options that several commands share.
import { InvalidArgumentError, Option } from 'commander';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { toClusterName } from '../../shared/domain/cluster';
import type { Span } from '../../shared/lib/spans';
import { parseDuration, parseTime } from '../../shared/lib/time';
import { DEFAULT_SETTINGS, type Settings } from '../evaluate/settings';

function expect<T>(value: T | null | false, expected: string): T {
  if (value === null || value === false) throw new InvalidArgumentError(`Expected ${expected}.`);
  return value;
}

export const time = (text: string): number =>
  expect(parseTime(text) ?? parseTime(`${text}T12:00:00Z`), 'a time such as 2025-03-04T10:00:00Z, or a date');
export const duration = (text: string): number => expect(parseDuration(text) || null, 'a duration such as 6h or 30d');
export const whole =
  (most: number) =>
  (text: string): number =>
    expect(/^\d+$/.test(text) && Number(text) <= most && Number(text), `a whole number up to ${most}`);
export const url = (text: string): string =>
  expect(/^https?:\/\//.test(text) && URL.canParse(text) && text, 'an http or https URL');
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function span(text: string): Span {
  const [from = null, to = null] = text.split('..').map(parseTime);
  return expect(from !== null && to !== null && from <= to && { from, to }, 'two RFC 3339 times as FROM..TO');
}

export const configOption = (): Option => new Option('--config <file>', "YAML file that changes the rules' thresholds");
export const knownOption = (): Option =>
  new Option('--known-issues <file>', 'YAML file of findings that have a bug already');
export const atOption = (): Option =>
  new Option('--at <time>', 'about when the data was taken, for times that have no year').argParser(time);
export const dataOption = (): Option =>
  new Option('--data <dir>', 'folder of the store (default: ~/.local/share/flapscope)').env('FLAPSCOPE_DATA');
export const serverOption = (): Option =>
  new Option('--server <url>', 'a running server; its token comes from FLAPSCOPE_TOKEN').argParser(url);

export const dataFolder = (given?: string): string =>
  resolve(given ?? join(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'flapscope'));

export interface SettingsOptions {
  config?: string;
  knownIssues?: string;
}

export async function settingsOf({ config, knownIssues }: SettingsOptions): Promise<Settings> {
  if (!config && !knownIssues) return DEFAULT_SETTINGS;
  const { readKnownIssues, readThresholds } = await import('../evaluate/settings-files');
  return {
    thresholds: config ? await readThresholds(config) : DEFAULT_SETTINGS.thresholds,
    knownIssues: knownIssues ? await readKnownIssues(knownIssues) : [],
  };
}

/** A folder called `input` or `artifacts` says less than the one above it. */
export function clusterNameOf(path = '-'): string {
  const full = resolve(path);
  return path === '-'
    ? 'stdin'
    : toClusterName(basename(/^(?:inputs?|artifacts|data|logs)$/.test(basename(full)) ? dirname(full) : full));
}
