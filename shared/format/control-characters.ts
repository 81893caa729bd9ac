// Keeps characters of the input from moving the cursor, changing colours, or reordering the text around them.

/** Control characters other than tabs and line breaks, all bidirectional controls, and Unicode's own separators. */
const CONTROL_CHARACTER = /[^\P{Cc}\t\n\r]|[\p{Bidi_Control}\u2028\u2029\u206a-\u206f\ufff9-\ufffb]/gu;

const formatCharacterCode = (character: string): string => character.charCodeAt(0).toString(16).padStart(4, '0');

/** Puts the replacement character in their place, so that the reader sees that something was there. */
export const replaceControlCharacters = (text: string): string => text.replace(CONTROL_CHARACTER, '\ufffd');

/** In JSON they can be escaped, which loses nothing. `JSON.stringify` does that only for those of ASCII. */
export const escapeControlCharacters = (json: string): string =>
  json.replace(CONTROL_CHARACTER, (character) => `\\u${formatCharacterCode(character)}`);

const BIDI_CONTROL = /\p{Bidi_Control}/gu;
const BIDI_MARKER = /⟨U\+([\dA-F]{4})⟩/g;

/** The pages show a marker such as `⟨U+202E⟩`, because they must be able to ask for an object by a name that has one. */
export const markBidiControls = (text: string): string =>
  text.replace(BIDI_CONTROL, (character) => `⟨U+${formatCharacterCode(character).toUpperCase()}⟩`);

/** Undoes `markBidiControls`. A text that only looks like a marker, such as `⟨U+0022⟩`, stays. */
export const restoreBidiControls = (text: string): string =>
  text.replace(BIDI_MARKER, (marker, code: string) => {
    const character = String.fromCharCode(Number.parseInt(code, 16));
    return markBidiControls(character) === marker ? character : marker;
  });
