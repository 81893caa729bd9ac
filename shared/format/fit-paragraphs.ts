// Shortens a text for a bug tracker by leaving out its least important paragraphs.
import { sortBy } from 'es-toolkit';

/**
 * Jira takes 32,767 characters in a comment, Bugzilla 65,535 and GitHub 65,536. The rest is for line breaks, which a
 * browser sends as two characters, and for a few words of the user's own.
 */
export const MAX_COMMENT_LENGTH = 30_000;
export const PARAGRAPH_BREAK = '\n\n';

export interface Paragraph {
  text: string;
  /** A shorter form, for when `text` has no room. It says itself what it lacks. */
  brief?: string;
  /** Room is given to the lowest rank first, and within a rank in the order of the text. */
  rank: number;
  /** It is left out if this paragraph, which gets room before it, is. */
  heading?: Paragraph;
}

/** Chooses the paragraphs that have room in `maxLength`, and returns the text that each of them gets. */
export function fitParagraphs(paragraphs: readonly Paragraph[], maxLength: number): Map<Paragraph, string> {
  const kept = new Map<Paragraph, string>();
  let room = maxLength;
  const hasRoom = (text?: string): boolean => text !== undefined && text.length + PARAGRAPH_BREAK.length <= room;
  for (const paragraph of sortBy(paragraphs, ['rank'])) {
    const text = [paragraph.text, paragraph.brief].find(hasRoom);
    if (text === undefined || (paragraph.heading && !kept.has(paragraph.heading))) continue;
    kept.set(paragraph, text);
    room -= text.length + PARAGRAPH_BREAK.length;
  }
  return kept;
}
