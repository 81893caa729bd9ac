// Keeps characters of the input from moving the cursor, changing colours, or reordering the text around them.

/** Control characters other than tabs and line breaks, all bidirectional controls, and Unicode's own separators. */
const CONTROL_CHARACTER = /[^\P{Cc}\t\n\r]|[\p{Bidi_Control}\u2028\u2029\u206a-\u206f\ufff9-\ufffb]/gu;

/** Puts the replacement character in their place, so that the reader sees that something was there. */
export const replaceControlCharacters = (text: string): string => text.replace(CONTROL_CHARACTER, '\ufffd');

/** In JSON they can be escaped, which loses nothing. `JSON.stringify` does that only for those of ASCII. */
export const escapeControlCharacters = (json: string): string =>
  json.replace(CONTROL_CHARACTER, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
