import type { ButtonProps } from '@mantine/core';
import { ActionButton } from './ActionButton';
import type { Action, Choice } from './ActionMenu';

async function copyToClipboard(text: Promise<string>): Promise<void> {
  try {
    // Safari allows the write only during the click, so the text is handed over as a promise.
    const toBlob = (content: string) => new Blob([content], { type: 'text/plain' });
    await navigator.clipboard.write([new ClipboardItem({ 'text/plain': text.then(toBlob) })]);
  } catch {
    // Browsers have no clipboard API on plain HTTP, and may refuse it elsewhere.
    const textarea = Object.assign(document.createElement('textarea'), { value: await text });
    const focused = document.activeElement;
    document.body.append(textarea);
    textarea.select();
    const copied = document.execCommand('copy');
    textarea.remove();
    if (focused instanceof HTMLElement) focused.focus();
    if (!copied) throw new Error('The browser did not allow copying.');
  }
}

export type Copyable = { getText: () => string | Promise<string>; successLabel?: string };
export type CopyChoice = Choice & Copyable;
type Props = Omit<ButtonProps, 'disabled'> & Copyable & { menu?: { label: string; choices: CopyChoice[] } };

const toAction = ({ getText, successLabel = 'Copied' }: Copyable): Action => ({
  action: () => copyToClipboard(Promise.resolve(getText())),
  successLabel,
});

/** A button that copies text to the clipboard. `menu` offers other texts to copy. */
export const CopyButton = ({ getText, successLabel, menu, ...rest }: Props) => (
  <ActionButton
    {...rest}
    {...toAction({ getText, successLabel })}
    menu={menu && { ...menu, choices: menu.choices.map((choice) => ({ ...choice, ...toAction(choice) })) }}
  />
);
