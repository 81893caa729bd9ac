// Turns what the user chose, dropped or pasted into the files to upload.

/** The server passes over an unknown file without a complaint if it was only found in a folder. */
export type SelectedFile = { content: Blob; path: string; foundInFolder?: boolean };

export const selectFiles = (files: Iterable<File>): SelectedFile[] =>
  [...files].map((file) => ({ content: file, path: file.name }));

/** A paste is named after the current time, such as `paste-2025-03-04-10-00-00`. */
export function selectPaste(text: string): SelectedFile[] {
  const time = new Date().toISOString().slice(0, 19).replace(/[T:]/g, '-');
  return [{ content: new Blob([text]), path: `paste-${time}` }];
}

async function listFiles(entry: FileSystemEntry, foundInFolder: boolean): Promise<SelectedFile[]> {
  if (entry.isFile) {
    const content = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ content, path: entry.fullPath.slice(1), foundInFolder }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: SelectedFile[] = [];
  // Each call returns at most a hundred entries.
  for (;;) {
    const children = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (children.length === 0) return files;
    for (const child of children) files.push(...(await listFiles(child, true)));
  }
}

/** The dropped files, and every file in the dropped folders. */
export async function selectDroppedFiles({ items, files }: DataTransfer): Promise<SelectedFile[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return selectFiles(files);
  return (await Promise.all(entries.map((entry) => listFiles(entry, false)))).flat();
}
