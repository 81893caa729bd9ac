// Ways out of the page: the clipboard and downloads.

export async function copyText(text: string | Promise<string>): Promise<void> {
  if (navigator.clipboard as Clipboard | undefined) {
    // Safari allows the write only during the click, so the text goes in as a promise.
    const blob = Promise.resolve(text).then((ready) => new Blob([ready], { type: 'text/plain' }));
    const written = await navigator.clipboard.write([new ClipboardItem({ 'text/plain': blob })]).then(
      () => true,
      () => false,
    );
    if (written) return;
  }
  // Plain HTTP has no clipboard interface.
  const area = Object.assign(document.createElement('textarea'), { value: await text });
  document.body.append(area);
  area.select();
  const copied = document.execCommand('copy');
  area.remove();
  if (!copied) throw new Error('The browser did not allow copying.');
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
