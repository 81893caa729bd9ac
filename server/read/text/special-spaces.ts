// The non-breaking and zero-width spaces that mail, chat and web pages put into pasted text.

const SPECIAL_SPACE = /[\u00a0\ufeff\u200b]/;
const ZERO_WIDTH_SPACES = /[\ufeff\u200b]/g;

export const hasSpecialSpaces = (text: string): boolean => SPECIAL_SPACE.test(text);

export const replaceSpecialSpaces = (text: string): string =>
  text.replace(ZERO_WIDTH_SPACES, '').replaceAll('\u00a0', ' ');
