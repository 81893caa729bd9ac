// Finds the words of a search in texts. Case does not matter, and no character has a special meaning.
import { escapeRegExp, uniq } from 'es-toolkit';

/** How many characters an extract shows before its match, if the text goes on for long enough after it. */
const EXTRACT_LEAD = 40;
const EXTRACT_LENGTH = 150;

export interface TextPart {
  text: string;
  isMatch: boolean;
}

export class TextSearch {
  /** Without repeats. */
  readonly words: string[];
  private readonly wordPatterns: RegExp[];
  private readonly anyWord: RegExp;
  /** All the words in their order, with nothing but separators between them. */
  private readonly phrase: RegExp;

  constructor(query: string, separator = /\s+/) {
    const typed = query.split(separator).filter(Boolean);
    this.words = uniq(typed);
    // `(?!)` matches nothing, so an empty search finds nothing.
    const compile = (source: string): RegExp => new RegExp(`(${source || '(?!)'})`, 'iu');
    const longestFirst = this.words.toSorted((a, b) => b.length - a.length).map(escapeRegExp);
    this.wordPatterns = longestFirst.map(compile);
    this.anyWord = compile(longestFirst.join('|'));
    this.phrase = compile(typed.map(escapeRegExp).join(separator.source));
  }

  /** Whether each word is in at least one of the texts. */
  matchesAll(...texts: string[]): boolean {
    return this.words.length > 0 && this.wordPatterns.every((word) => texts.some((text) => word.test(text)));
  }

  matchesAny(text: string): boolean {
    return this.anyWord.test(text);
  }

  matchesPhrase(text: string): boolean {
    return this.phrase.test(text);
  }

  /** Lower is better: the name is one of the words, begins with one, contains one, or none of these. */
  rankName(name: string): number {
    const match = this.anyWord.exec(name);
    const tests = [match?.[0] === name, match?.index === 0, match !== null, true];
    return tests.indexOf(true);
  }

  /** Divides a text into what matches and what lies between. If it has the whole phrase, only that is a match. */
  split(text: string): TextPart[] {
    const parts = text.split(this.choosePattern(text));
    return parts.flatMap((part, index) => (part ? { text: part, isMatch: index % 2 === 1 } : []));
  }

  /** The part of a long text around its first match, as one line. `…` stands for what is left out. */
  extract(text: string): string {
    const line = text.replace(/\s+/g, ' ').trim();
    const { index = 0, 0: match = '' } = this.choosePattern(line).exec(line) ?? {};
    const earliest = Math.max(0, Math.min(index - EXTRACT_LEAD, line.length - EXTRACT_LENGTH));
    const nextWord = line.indexOf(' ', earliest) + 1;
    const from = earliest > 0 && nextWord > 0 && nextWord <= index ? nextWord : earliest;
    const to = Math.max(from + EXTRACT_LENGTH, index + match.length);
    return `${from > 0 ? '…' : ''}${line.slice(from, to)}${to < line.length ? '…' : ''}`;
  }

  private choosePattern(text: string): RegExp {
    return this.matchesPhrase(text) ? this.phrase : this.anyWord;
  }
}

/** In the name of an object a slash separates words too, so that `pod/web-0` finds `pods/shop/web-0`. */
export const createObjectSearch = (query: string): TextSearch => new TextSearch(query, /[\s/]+/);

/** What separates the words of a phrase. Text that is copied from a web page may have no-break spaces. */
const PHRASE_SEPARATOR = /[ \u00a0\n\r\t]+/;

export const splitPhrase = (phrase: string): string[] => phrase.split(PHRASE_SEPARATOR).filter(Boolean);
