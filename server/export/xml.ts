// Writes XML, SVG and HTML elements.
import { replaceControlCharacters } from '../../shared/format/control-characters';

export type XmlAttributes = Record<string, string | number | undefined>;

/** Makes text safe inside an element or a quoted attribute. Controls, and what XML cannot hold, are replaced. */
export const escapeXml = (text: string): string =>
  replaceControlCharacters(text)
    .toWellFormed()
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[\r\ufffe\uffff]/g, '\ufffd');

/** `children` are not escaped, so they must come from this function or from `escapeXml`. */
export function xmlElement(name: string, attributes: XmlAttributes, ...children: string[]): string {
  const definedAttributes = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const tag = name + definedAttributes.map(([key, value]) => ` ${key}="${escapeXml(String(value))}"`).join('');
  return children.length > 0 ? `<${tag}>${children.join('')}</${name}>` : `<${tag}/>`;
}
