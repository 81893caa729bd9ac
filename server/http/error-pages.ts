// Draws an error for a person, as a page or as a picture. Neither needs the client's script, which may be refused too.
import { PALETTES } from '../../shared/charts/palette';
import { escapeXml, xmlElement } from '../export/xml';

export interface ErrorView {
  status: number;
  message: string;
  isEmbed: boolean;
  /** The `theme` parameter of an embed. Any value but `light` and `dark` follows the reader's system. */
  theme: unknown;
}

const PICTURE_SIZE = { width: 600, height: 170 };
const EMBED_LOGIN_ADVICE =
  'An embedded panel cannot ask for a token. Ask its author to copy it again, and to allow reading without a login.';

const colour = (name: 'page' | 'text' | 'dim' | 'link'): string =>
  `light-dark(${PALETTES.light[name]}, ${PALETTES.dark[name]})`;

const renderStyle = ({ theme }: ErrorView): string => `
  :root { color-scheme: ${theme === 'light' || theme === 'dark' ? theme : 'light dark'}; background: ${colour('page')} }
  body { display: grid; place-content: center; min-height: 100vh; margin: 0; color: ${colour('text')} }
  main { max-width: 460px; padding: 16px; font: 13px/20px system-ui, sans-serif; text-align: center }
  h1 { margin: 0; font-size: 18px; line-height: 26px }
  p { margin: 8px 0 0; overflow-wrap: anywhere }
  p + p { color: ${colour('dim')} }
  a { color: ${colour('link')} }`;

const chooseTitle = ({ isEmbed }: ErrorView): string => `Flapscope cannot show this ${isEmbed ? 'panel' : 'page'}`;

function renderContent(view: ErrorView, ...more: string[]): string {
  const paragraphs = view.isEmbed && view.status === 401 ? [view.message, EMBED_LOGIN_ADVICE] : [view.message];
  const text = paragraphs.map((paragraph) => xmlElement('p', {}, escapeXml(paragraph)));
  return xmlElement('main', {}, xmlElement('h1', {}, chooseTitle(view)), ...text, ...more);
}

export function renderErrorPage(view: ErrorView): string {
  const head = [
    xmlElement('meta', { charset: 'utf-8' }),
    xmlElement('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    xmlElement('title', {}, chooseTitle(view)),
    xmlElement('style', {}, renderStyle(view)),
  ];
  // The app refuses to load in a frame, so an embed opens it in a new tab.
  const link = xmlElement('a', { href: '/', target: view.isEmbed ? '_blank' : undefined }, 'Open Flapscope');
  const body = xmlElement('body', {}, renderContent(view, xmlElement('p', {}, link)));
  return `<!doctype html>${xmlElement('html', { lang: 'en' }, xmlElement('head', {}, ...head), body)}`;
}

/** Only browsers are sent this picture, so its text can be HTML, which wraps. */
export function renderErrorPicture(view: ErrorView): string {
  const body = xmlElement('body', { xmlns: 'http://www.w3.org/1999/xhtml' }, renderContent(view));
  return xmlElement(
    'svg',
    { xmlns: 'http://www.w3.org/2000/svg', ...PICTURE_SIZE },
    xmlElement('style', {}, renderStyle(view)),
    xmlElement('foreignObject', PICTURE_SIZE, body),
  );
}
