// Finds where a JSON string or object ends within one line, without parsing it.

const BACKSLASH = 92;

/** Returns the index of the quote that closes the string opened at `start`, or -1. */
export function findStringEnd(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(end - backslashes - 1) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return -1;
}

/** Returns the index after the object that begins at `start`, or undefined if it does not end in the text. */
export function findObjectEnd(text: string, start: number): number | undefined {
  let depth = 0;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (character === '"') index = findStringEnd(text, index);
    else if (character === '{') depth += 1;
    else if (character === '}' && --depth === 0) return index + 1;
    if (index < 0) break;
  }
  return undefined;
}
