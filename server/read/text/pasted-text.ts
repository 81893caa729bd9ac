// Deals with what terminals, mail and chat add to pasted data: markup, tabs and shell prompts.
import { tryParseJson } from '../../../shared/lib/json-values';

/** Matches colour codes, window titles and invisible characters. */
// oxlint-disable-next-line no-control-regex -- colour codes and window titles begin with the escape character
const TERMINAL_CODES = /\x1b(?:\[[\d;:?]{0,40}[A-Za-z]|\][^\x07\x1b]{0,300}\x07|\(B)|[\ufeff\u200b\r\0]/g;
const MAIL_QUOTING = /^(?:> ?){1,9}/;
/** These two match the start and the end of a code block in Markdown, Jira and HTML. */
const FENCE_START = /^\s{0,9}(?:(?:```|~~~)(?:[a-z]{0,12}\s*$)?|\{(?:code|noformat)(?::\w{1,12})?\}|<pre>(?:<code>)?)/;
const FENCE_END = /(?:```|\{code\}|\{noformat\}|(?:<\/code>)?<\/pre>)$/;
/** Matches either of them in the middle of a line, where lost line breaks leave them. */
export const INLINE_FENCE = /```|~~~|\{(?:code|noformat)(?::\w{1,12})?\}|<\/?(?:pre|code)>/g;
const MAX_FENCE_LENGTH = 20;
const EMPHASISED_LINE = /^(\*\*|[*`])(.+)\1 {0,9}$/;
/** Each of the patterns above needs one of these characters, and so does a non-breaking space. Few lines have any. */
// oxlint-disable-next-line no-control-regex -- colour codes and window titles begin with the escape character
const MARKUP_CHARACTER = /[\x1b\ufeff\u200b\r\0\u00a0>`~{*]/;
/** Prompts vary endlessly, so this matches any usual last character of one, if a known program follows: `$ oc get`. */
const PROMPT_END =
  /(?:^\s*|[$#%>❯»λ✗+] *|^\s*➜ .*? )(?:(?:sudo|[A-Z_]+=\S+) )*(?:\.[/\\])?(?=(?:oc|kubectl|omc|omg)(?:\.exe)? )|[$#%>❯] (?=(?:[jy]q|date|watch|cat|curl|z?grep|while|for|\.\/\S+)\b)/;
const MAX_PROMPT_LENGTH = 160;
const MAX_COMMAND_LINE_LENGTH = 2000;
const TRAILING_COMMA = /,$/;
const NOT_SPACE = /\S/;
const TAB_WIDTH = 8;
/** Matches what people write for omitted lines, such as `...` or `<snip>`. */
export const ELISION_MARK = String.raw`[[(<]?(?:\.{3,9}|…|snip)[\])>]?`;
export const ELISION = new RegExp(String.raw`^\s*${ELISION_MARK}\s*$`);
/** No line that has columns is longer than this. */
export const MAX_ROW_LENGTH = 20_000;
/** What to tell the user when a paste is too damaged to read. */
export const ATTACH_JSON = 'Attach the output of: oc get … -o json';

/** Removes colour, quoting, code fences and emphasis, and turns non-breaking spaces into plain ones. */
export function stripMarkup(text: string): string {
  if (!MARKUP_CHARACTER.test(text)) return text;
  const visible = text.replace(TERMINAL_CODES, '').replaceAll('\u00a0', ' ');
  const unquoted = visible.replace(MAIL_QUOTING, '').replace(FENCE_START, '');
  const closingFence = FENCE_END.exec(unquoted.slice(-MAX_FENCE_LENGTH))?.[0];
  const unfenced = closingFence ? unquoted.slice(0, -closingFence.length) : unquoted;
  return EMPHASISED_LINE.exec(unfenced)?.[2] ?? unfenced;
}

/** Ansible prints a command's output as a list of JSON strings, one for each line. */
export function unquoteListedLine(text: string): string {
  const trimmed = text.trim();
  const value = trimmed.startsWith('"') ? tryParseJson(trimmed.replace(TRAILING_COMMA, '')) : undefined;
  return typeof value === 'string' ? value.toWellFormed() : text;
}

/** Returns the column of the first character that is no space, or -1 for a blank line. */
export const findIndent = (text: string): number => text.search(NOT_SPACE);

export function expandTabs(text: string): string {
  if (text.length > MAX_ROW_LENGTH) return text;
  let addedColumns = 0;
  return text.replaceAll('\t', (_tab, index: number) => {
    const width = TAB_WIDTH - ((index + addedColumns) % TAB_WIDTH);
    addedColumns += width - 1;
    return ' '.repeat(width);
  });
}

/** Returns the command on a line that begins with a shell prompt. */
export function findCommand(text: string): string | undefined {
  const prompt = PROMPT_END.exec(text.slice(0, MAX_PROMPT_LENGTH));
  return prompt ? text.slice(prompt.index + prompt[0].length, MAX_COMMAND_LINE_LENGTH) : undefined;
}
