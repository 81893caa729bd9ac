/** For XML, SVG and HTML, in text and in quoted attributes. Characters that XML cannot hold are replaced. */
export const escapeXml = (text: string): string =>
  text
    .toWellFormed()
    .replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`)
    .replace(/[^\P{Cc}\t\n]|[\ufffe\uffff]/gu, '\ufffd');

/** `children` is markup, made by this function or by `escapeXml`. */
export function xmlElement(
  name: string,
  attributes: Record<string, string | number | undefined>,
  ...children: string[]
): string {
  const pairs = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : [` ${key}="${escapeXml(String(value))}"`],
  );
  return children.length > 0
    ? `<${name}${pairs.join('')}>${children.join('')}</${name}>`
    : `<${name}${pairs.join('')}/>`;
}
