import { beforeAll, expect, it } from 'vitest';
import { renderComparisonMarkdown, renderComparisonText } from '../../server/export/comparison-report';
import { renderJunitReport } from '../../server/export/junit-report';
import { mapStrings } from '../../server/export/masking/field-roles';
import { SvgCanvas } from '../../server/export/pictures/svg-canvas';
import { createPainter, formatJson } from '../../server/export/terminal-text';
import { renderTextReport } from '../../server/export/text-report';
import { compareReports } from '../../server/queries/compare';
import { markBidiControls, restoreBidiControls } from '../../shared/format/control-characters';
import { toCsv } from '../../shared/format/csv';
import { renderMarkdownReport } from '../../shared/format/markdown';
import { reportOn } from '../support/judge';
import { auditOf, blipsOf } from '../support/stories';

const CONTROLS =
  '\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\u2028\u2029\0\x1b\x7f\x85\x9b'.split('');
/** Hebrew, Persian with its zero-width non-joiner, and an emoji with a joiner. */
const OTHER_SCRIPTS = 'שלוםمی\u200cخواهم👩\u200d💻';

let report;
beforeAll(async () => {
  report = await reportOn({ 'a.log': blipsOf(), 'b.log': auditOf({ fight: true }) });
  const [finding] = report.findings;
  finding.known = { bug: 'https://bugs.example.com/1', expires: null };
  finding.remedies = [{ writer: 'a', advice: 'b', snippet: 'c: d', documentation: 'https://example.com' }];
});

/** Appends to every text of the report that can come from the input. */
function appendEverywhere(suffix) {
  const changed = mapStrings(report, (text, role) => (role === 'fixed' || /^\d{4}-/.test(text) ? text : text + suffix));
  return { ...changed, verdict: { ...changed.verdict, blindSpots: report.verdict.blindSpots } };
}

function drawPicture(text) {
  const canvas = new SvgCanvas('light');
  canvas.drawParagraph(text);
  return canvas.toSvg(text);
}

const RENDERERS = Object.entries({
  text: (shown) => renderTextReport(shown, createPainter(false)),
  Markdown: (shown) => renderMarkdownReport(shown),
  JUnit: (shown) => renderJunitReport(shown, () => true),
  JSON: formatJson,
  CSV: (shown) => toCsv([[shown.verdict.headline]]),
  'a picture': (shown) => drawPicture(shown.verdict.headline),
  'a comparison': (shown) => renderComparisonText(compareReports(shown, shown), createPainter(false)),
  'a comparison in Markdown': (shown) => renderComparisonMarkdown(compareReports(shown, shown)),
});

it.each(RENDERERS)('lets no bidirectional or other control character into %s', (_, render) => {
  const document = render(appendEverywhere(CONTROLS.join('')));
  expect(CONTROLS.filter((character) => document.includes(character))).toEqual([]);
});

it.each(RENDERERS)('keeps right-to-left letters and joiners in %s', (_, render) => {
  expect(render(appendEverywhere(OTHER_SCRIPTS))).toContain(OTHER_SCRIPTS);
});

it('loses nothing in JSON', () => {
  expect(JSON.parse(formatJson(CONTROLS))).toEqual(CONTROLS);
});

it('marks them for the pages, and restores nothing else', () => {
  const text = `a\u202eb ⟨U+0022⟩ ${OTHER_SCRIPTS}`;
  expect(markBidiControls(text)).toBe(`a⟨U+202E⟩b ⟨U+0022⟩ ${OTHER_SCRIPTS}`);
  expect(restoreBidiControls(markBidiControls(text))).toBe(text);
});
