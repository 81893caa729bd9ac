// Reads the thresholds file and the known-issues file. Both are YAML or JSON, and an error names its line.
import { compact, mapValues, range } from 'es-toolkit';
import { CORE_SCHEMA, YAMLException, load } from 'js-yaml';
import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { knownIssueSchema, type KnownIssue } from '../../shared/api/known-issues';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { DEFAULT_THRESHOLDS, RULES, type Thresholds } from '../rules/registry';
import type { RuleThresholds } from '../rules/rule';

/** A threshold that is no duration counts events, and one event is no pattern. */
const MIN_COUNT = 2;

/** The line to which a path of keys and list indexes leads in block YAML, or as far as the path can be followed. */
function findLine(text: string, path: readonly PropertyKey[]): number {
  const lines = text.split('\n');
  let position = 0;
  for (const step of path) {
    const isIndex = typeof step === 'number';
    const matches = (line = ''): boolean =>
      isIndex ? /^\s*- /.test(line) : line.replaceAll('"', '').includes(`${String(step)}:`);
    const candidates = range(position, lines.length).filter((index) => matches(lines[index]));
    position = candidates[isIndex ? step : 0] ?? position;
  }
  return position + 1;
}

async function readYamlFile<Schema extends z.ZodType>(file: string, schema: Schema): Promise<z.output<Schema>> {
  let text: string;
  let value: unknown;
  try {
    text = await readFile(file, 'utf8');
    value = load(text, { schema: CORE_SCHEMA });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw new UserError(`${file}: ${errorMessage(error)}`);
    throw new UserError(`${file}${error.mark ? `:${error.mark.line + 1}` : ''}: ${error.reason}`);
  }
  const result = schema.safeParse(value ?? undefined);
  if (result.success) return result.data;
  const problems = result.error.issues.map((issue) => {
    const path = [...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])];
    return compact([`${file}:${findLine(text, path)}`, path.join('.'), issue.message]).join(': ');
  });
  throw new UserError(problems.join('\n'));
}

/** A mapping that may be left out or empty. The error for an unknown key lists the keys that it takes. */
function mappingSchema(shape: Record<string, z.ZodType>): z.ZodType {
  const message = `unknown key; the keys here are: ${Object.keys(shape).join(', ') || 'none'}`;
  const mapping = z.strictObject(shape, { error: ({ code }) => (code === 'unrecognized_keys' ? message : undefined) });
  return z.preprocess((value) => value ?? {}, mapping);
}

function thresholdSchema(defaultValue: RuleThresholds[string], name: string): z.ZodType {
  if (typeof defaultValue === 'number') {
    const isDuration = /minutes|hours/i.test(name);
    return (isDuration ? z.number().nonnegative() : z.number().int().min(MIN_COUNT)).default(defaultValue);
  }
  // An entry for one operator leaves the defaults of the others as they are.
  const byOperator = z.record(z.string(), z.number().positive()).default({});
  return byOperator.transform((overrides) => ({ ...defaultValue, ...overrides }));
}

export async function readThresholds(file: string): Promise<Thresholds> {
  const ruleSchema = (defaults: RuleThresholds): z.ZodType => mappingSchema(mapValues(defaults, thresholdSchema));
  const schema = mappingSchema({ rules: mappingSchema(mapValues(DEFAULT_THRESHOLDS, ruleSchema)) });
  return ((await readYamlFile(file, schema)) as { rules: Thresholds }).rules;
}

/** The shared schema cannot know the rules, so the kind is checked here, for the file and for the API. */
export const checkedKnownIssueSchema = knownIssueSchema.extend({ kind: z.enum(RULES.map(({ kind }) => kind)) });

export const readKnownIssues = (file: string): Promise<KnownIssue[]> =>
  readYamlFile(file, z.array(checkedKnownIssueSchema).default([]));
