// Turns what the user chose, dropped or pasted into the files to upload.
import { formatList } from '../../../shared/format/values';

/** The server passes over an unknown file without a complaint if it was only found in a folder. */
export type SelectedFile = { content: Blob; path: string; foundInFolder?: boolean };

type Listing = { signal: AbortSignal; onFileFound: () => void };

/** What the user has picked. Its name is known at once, but listing the files in a folder can take long. */
export type Selection = { name: string; listFiles: (listing: Listing) => Promise<SelectedFile[]> };

const MAX_NAMED_FILES = 2;
const joinNames = (items: { name: string }[]): string =>
  formatList(
    items.map(({ name }) => name),
    MAX_NAMED_FILES,
  );

export const selectFiles = (files: File[]): Selection => ({
  name: joinNames(files),
  listFiles: async () => files.map((file) => ({ content: file, path: file.name })),
});

/** A paste is named after the current time, such as `paste-2025-03-04-10-00-00`. */
export function selectPaste(text: string): Selection {
  const time = new Date().toISOString().slice(0, 19).replace(/[T:]/g, '-');
  return selectFiles([new File([text], `paste-${time}`)]);
}

async function listEntry(entry: FileSystemEntry, foundInFolder: boolean, listing: Listing): Promise<SelectedFile[]> {
  if (entry.isFile) {
    const content = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    listing.signal.throwIfAborted();
    listing.onFileFound();
    return [{ content, path: entry.fullPath.slice(1), foundInFolder }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const filesOfChildren: SelectedFile[][] = [];
  // Each call returns at most a hundred entries.
  for (;;) {
    const children = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    listing.signal.throwIfAborted();
    if (children.length === 0) return filesOfChildren.flat();
    for (const child of children) filesOfChildren.push(await listEntry(child, true, listing));
  }
}

/** The dropped files, and every file in the dropped folders. Call it during the event, after which they are gone. */
export function selectDroppedFiles({ items, files }: DataTransfer): Selection {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return selectFiles([...files]);
  return {
    name: joinNames(entries),
    listFiles: async (listing) => (await Promise.all(entries.map((entry) => listEntry(entry, false, listing)))).flat(),
  };
}
