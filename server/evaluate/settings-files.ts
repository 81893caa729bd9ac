// The thresholds file and the known-issues file. Both are YAML or JSON.
import { CORE_SCHEMA, YAMLException, load } from 'js-yaml';
import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { DEFAULT_THRESHOLDS, RULES, type Thresholds } from '../rules/registry';
import type { Limits } from '../rules/rule';
import type { KnownIssue } from './known-issues';

async function readChecked<S extends z.ZodType>(file: string, schema: S): Promise<z.output<S>> {
  let text: string;
  let value: unknown;
  try {
    text = await readFile(file, 'utf8');
    value = load(text, { schema: CORE_SCHEMA });
  } catch (error) {
    throw new UserError(
      error instanceof YAMLException
        ? `${file}${error.mark ? `:${error.mark.line + 1}` : ''}: ${error.reason}`
        : `${file}: ${errorMessage(error)}`,
    );
  }
  const result = schema.safeParse(value ?? undefined);
  if (result.success) return result.data;
  const lines = result.error.issues.map((issue) => {
    const path = [...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])];
    return [`${file}:${lineOf(text, path)}`, path.join('.'), issue.message].filter(Boolean).join(': ');
  });
  throw new UserError(lines.join('\n'));
}

/** Where a path of keys and list indexes leads in block YAML, or as far as it can be followed. */
function lineOf(text: string, path: readonly PropertyKey[]): number {
  const lines = text.split('\n');
  let found = 0;
  for (const step of path) {
    const fits = (line: string): boolean =>
      typeof step === 'number' ? /^\s*- /.test(line) : line.replaceAll('"', '').includes(`${String(step)}:`);
    found =
      lines.flatMap((line, index) => (index >= found && fits(line) ? [index] : []))[
        typeof step === 'number' ? step : 0
      ] ?? found;
  }
  return found + 1;
}

/** A mapping that may be left out or empty, and that names its keys when it gets another. */
function section(shape: Record<string, z.ZodType>): z.ZodType {
  const error = `unknown key; the keys here are: ${Object.keys(shape).join(', ') || 'none'}`;
  return z.preprocess(
    (value) => value ?? {},
    z.strictObject(shape, { error: (issue) => (issue.code === 'unrecognized_keys' ? error : undefined) }),
  );
}

function limit(key: string, standard: Limits[string]): z.ZodType {
  if (typeof standard === 'number')
    return (/minutes|hours/i.test(key) ? z.number().nonnegative() : z.number().int().min(2)).default(standard);
  // An entry for one operator leaves those of the others as they are.
  return z
    .record(z.string(), z.number().positive())
    .default({})
    .transform((given) => ({ ...standard, ...given }));
}

export async function readThresholds(file: string): Promise<Thresholds> {
  const each = <T>(record: Record<string, T>, schemaOf: (key: string, value: T) => z.ZodType): z.ZodType =>
    section(Object.fromEntries(Object.entries(record).map(([key, value]) => [key, schemaOf(key, value)])));
  const schema = section({ rules: each(DEFAULT_THRESHOLDS, (_, limits) => each(limits, limit)) });
  return ((await readChecked(file, schema)) as { rules: Thresholds }).rules;
}

export function readKnownIssues(file: string): Promise<KnownIssue[]> {
  const entry = z.strictObject({
    kind: z.enum(RULES.map(({ kind }) => kind)),
    subject: z.string().min(1),
    reason: z.string().optional(),
    bug: z.url({ protocol: /^https?$/ }),
    expires: z.iso.date().optional(),
  });
  return readChecked(file, z.array(entry).default([]));
}
