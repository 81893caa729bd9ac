/** Drops files, given as text by name, on the page. It first waits for a form that takes them. */
export async function dropFiles(page, files) {
  await page.getByRole('button', { name: 'Choose files' }).last().waitFor();
  // The home page chooses its form once it knows whether there are clusters.
  await page.getByText('Loading…').first().waitFor({ state: 'detached' });
  const dataTransfer = await page.evaluateHandle((entries) => {
    const transfer = new DataTransfer();
    for (const [name, text] of entries) transfer.items.add(new File([text], name));
    return transfer;
  }, Object.entries(files));
  await page.locator('body').dispatchEvent('drop', { dataTransfer });
}

/** Drags files or folders from the disk over an element, as a mouse would. Returns a function that drops them. */
export async function dragFromDisk(locator, paths) {
  const { x, y, width, height } = await locator.boundingBox();
  const session = await locator.page().context().newCDPSession(locator.page());
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  const send = (type) => session.send('Input.dispatchDragEvent', { type, x: x + width / 2, y: y + height / 2, data });
  await send('dragEnter');
  await send('dragOver');
  return () => send('drop');
}
