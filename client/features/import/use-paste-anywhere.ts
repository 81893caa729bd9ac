import { useWindowEvent } from '@mantine/hooks';
import { selectDroppedFiles, type Selection } from './selected-files';

type Handlers = { isEnabled: boolean; onFiles: (selection: Selection) => void; onText: (text: string) => void };

/** Takes pasted files, and text that is pasted outside of any field. */
export function usePasteAnywhere({ isEnabled, onFiles, onText }: Handlers): void {
  useWindowEvent('paste', (event) => {
    const { clipboardData, target } = event;
    if (!isEnabled || !clipboardData) return;
    const text = clipboardData.getData('text/plain');
    const isInField = target instanceof Element && target.matches('input, textarea');
    // Some programs put a picture of the copied text beside it, so text comes first.
    if (text.trim()) {
      if (isInField) return;
      event.preventDefault();
      onText(text);
    } else if (clipboardData.files.length > 0) onFiles(selectDroppedFiles(clipboardData));
  });
}
