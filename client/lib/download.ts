/** The browser does not say when it has read the blob, so its URL is kept for this long. */
const BLOB_LIFETIME_MS = 60_000;

/** Makes the browser save the content as a file. */
export function downloadFile(fileName: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), BLOB_LIFETIME_MS);
}
