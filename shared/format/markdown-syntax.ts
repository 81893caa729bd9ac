// Puts text from the input into Markdown so that it stays text.
import { replaceControlCharacters } from './control-characters';

const toOneLine = (text: string): string => replaceControlCharacters(text.replace(/\s+/g, ' '));

/** Escapes text so that it cannot become markup, HTML, an automatic link or a mention. */
export const escapeMarkdown = (text: string): string =>
  toOneLine(text)
    .replace(/[\\`*_[\]|~#!$]|:(?=\/\/)|(?<=www)\./g, '\\$&')
    .replace(/[&<>]/g, (character) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[character] ?? '')
    .replaceAll('@', '@\u200b');

/** Formats inline code, between more backticks than it has in a row itself. */
export function formatCode(text: string): string {
  const fence = '`'.repeat(1 + Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)));
  return fence.length > 1 ? `${fence} ${toOneLine(text)} ${fence}` : `\`${toOneLine(text)}\``;
}

/** YAML indents each line of a value, or quotes it, so no name in it can end the fence. */
export const formatYamlBlock = (yaml: string): string => `\`\`\`yaml\n${replaceControlCharacters(yaml)}\n\`\`\``;

const percentEncode = (character: string): string => `%${character.charCodeAt(0).toString(16).padStart(2, '0')}`;

export const formatLink = (label: string, url: string): string =>
  `[${label}](${toOneLine(url).replace(/[()<> \\]/g, percentEncode)})`;
