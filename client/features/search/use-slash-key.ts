import { useWindowEvent } from '@mantine/hooks';

const TAKES_TEXT = 'input:not([type=checkbox], [type=radio], [type=file]), textarea, select';

const isTypingIn = (target: EventTarget | null): boolean =>
  target instanceof HTMLElement && (target.isContentEditable || target.matches(TAKES_TEXT));

/** Calls `onPress` for the key `/`, unless it is typed into a field, is part of a shortcut, or a dialog is open. */
export function useSlashKey(onPress: () => void): void {
  useWindowEvent('keydown', (event) => {
    // Some layouts need Shift or AltGr for a slash, and Windows reports AltGr as Ctrl with Alt.
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState('AltGraph');
    if (event.key !== '/' || isShortcut || isTypingIn(event.target) || document.querySelector('[aria-modal=true]'))
      return;
    event.preventDefault();
    onPress();
  });
}
