import type { ButtonProps } from '@mantine/core';
import { ActionButton } from './ActionButton';

async function copyToClipboard(text: Promise<string>): Promise<void> {
  try {
    // Safari allows the write only during the click, so the text is handed over as a promise.
    const toBlob = (content: string) => new Blob([content], { type: 'text/plain' });
    await navigator.clipboard.write([new ClipboardItem({ 'text/plain': text.then(toBlob) })]);
  } catch {
    // Browsers have no clipboard API on plain HTTP, and may refuse it elsewhere.
    const textarea = Object.assign(document.createElement('textarea'), { value: await text });
    document.body.append(textarea);
    textarea.select();
    const copied = document.execCommand('copy');
    textarea.remove();
    if (!copied) throw new Error('The browser did not allow copying.');
  }
}

type Props = ButtonProps & { getText: () => string | Promise<string>; successLabel?: string };

/** A button that copies text to the clipboard. */
export const CopyButton = ({ getText, ...rest }: Props) => (
  <ActionButton successLabel="Copied" action={() => copyToClipboard(Promise.resolve(getText()))} {...rest} />
);
