// Estimates the width of a label, since a picture is drawn without a browser that could measure it.
import { sumBy } from 'es-toolkit';

/** The widths of kinds of character, as multiples of that of an ordinary small letter. */
const PROPORTIONS = [
  { characters: /[ijlI .,:;'·|!]/, proportion: 0.48 },
  { characters: /[frt1\-()/]/, proportion: 0.68 },
  { characters: /[mwMW…→]/, proportion: 1.45 },
  { characters: /[A-Z\d]/, proportion: 1.12 },
];

const findProportion = (character: string): number =>
  PROPORTIONS.find(({ characters }) => characters.test(character))?.proportion ?? 1;

/** `letterWidth` is that of an ordinary small letter, such as `n`. */
export const estimateTextWidth = (text: string, letterWidth: number): number =>
  sumBy(text.split(''), findProportion) * letterWidth;

/** Cuts the text so that it fits, with an ellipsis if anything is left out. */
export function fitText(text: string, maxWidth: number, letterWidth: number): string {
  let width = estimateTextWidth('…', letterWidth);
  const cut = text.split('').findIndex((character) => (width += findProportion(character) * letterWidth) > maxWidth);
  return cut < 0 || estimateTextWidth(text, letterWidth) <= maxWidth ? text : `${text.slice(0, cut).toWellFormed()}…`;
}
