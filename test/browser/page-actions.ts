// What a user does on many pages, for the tests that drive Chromium.
import { readClipboard } from '../support/browser';

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });

export async function openDialog(page, name) {
  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name }).click();
  return page.getByRole('dialog');
}

export const openTimePicker = (page) => page.getByRole('button', { name: /^Time:/ }).click();

export async function chooseTime(page, choice) {
  await openTimePicker(page);
  await button(page, choice).click();
}

/** Clicks a button that copies, and returns what it copied. */
export async function copyWith(scope, name) {
  const page = button(scope, name).page();
  await page.evaluate(() => navigator.clipboard.writeText(''));
  await button(scope, name).first().click();
  let text = '';
  while (!text) text = await readClipboard(page);
  return text;
}

/**
 * The worst double click: its second half is slow, and lands on the button that confirms. Returns the requests to
 * delete that the page has sent by the time it has answered.
 */
export async function doubleClickOnto(page, opener, confirmLabel) {
  const deletions = [];
  page.on('request', (request) => request.method() === 'DELETE' && deletions.push(request.url()));
  await opener.dblclick();
  const confirm = page.getByRole('button', { name: confirmLabel, disabled: false });
  await confirm.hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  // Requests are reported in order, so any deletion comes before this one.
  await page.evaluate(() => fetch('/healthz'));
  return [...deletions];
}
