// Takes the messages out of logrus's text format, which older installers quote and newer ones do not.

const BEFORE_RECORD = /(?=\blevel=[a-z]{4,7} msg=)/;
const QUOTED_START = /^level=[a-z]{4,7} msg="/;
const CLOSING_QUOTE = /(?<!\\)"$/;
const ESCAPE = /\\(["\\nt])/g;
const ESCAPED_WHITE_SPACE: Record<string, string> = { n: '\n', t: '\t' };

function unquote(record: string): string {
  const start = QUOTED_START.exec(record)?.[0];
  if (!start) return record;
  const quoted = record.slice(start.length).trimEnd().replace(CLOSING_QUOTE, '');
  return quoted.replaceAll(ESCAPE, (_escape, character: string) => ESCAPED_WHITE_SPACE[character] ?? character);
}

/** A line that lost its line breaks has several records. Text in any other format is returned as it is. */
export const splitLogrusMessages = (text: string): string[] => text.split(BEFORE_RECORD).map(unquote);
