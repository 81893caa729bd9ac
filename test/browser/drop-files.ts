/** Drops files, given as text by name, on the page's drop zone. */
export async function dropFiles(page, files) {
  const dataTransfer = await page.evaluateHandle((entries) => {
    const transfer = new DataTransfer();
    for (const [name, text] of entries) transfer.items.add(new File([text], name));
    return transfer;
  }, Object.entries(files));
  await page.locator('[data-drop-zone]').dispatchEvent('drop', { dataTransfer });
}
