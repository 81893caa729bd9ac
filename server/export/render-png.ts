// Converts an SVG picture to PNG.
import { createRequire } from 'node:module';

/** Twice the SVG's size keeps text sharp on high-density screens. */
const PNG_SCALE = 2;

export async function renderPng(svg: string): Promise<Buffer> {
  const { renderAsync } = await import('@resvg/resvg-js');
  const { resolve } = createRequire(import.meta.url);
  // The fonts come with the package, because resvg silently leaves out all text if it finds none.
  const fontFiles = ['DejaVuSans', 'DejaVuSans-Bold'].map((name) => resolve(`dejavu-fonts-ttf/ttf/${name}.ttf`));
  const font = { fontFiles, loadSystemFonts: false, defaultFontFamily: 'DejaVu Sans' };
  const image = await renderAsync(svg, { font, fitTo: { mode: 'zoom', value: PNG_SCALE } });
  return image.asPng();
}
