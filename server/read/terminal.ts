// What terminals, mail and chat put around the data.

// oxlint-disable-next-line no-control-regex -- colour codes and window titles begin with the escape character
const ESCAPES = /\x1b(?:\[[\d;:?]{0,40}[A-Za-z]|\][^\x07\x1b]{0,300}\x07|\(B)|[\ufeff\u200b\r\0]/g;
const QUOTING = /^(?:> ?){1,9}/;
const FENCE = /^\s{0,9}(?:(?:```|~~~)(?:[a-z]{0,12}\s*$)?|\{(?:code|noformat)(?::\w{1,12})?\}|<pre>(?:<code>)?)/;
const FENCE_END = /(?:```|\{code\}|\{noformat\}|(?:<\/code>)?<\/pre>)$/;
const EMPHASIS = /^(\*\*|[*`])(.+)\1 {0,9}$/;

/** Takes off colour, quoting, code fences, bold and hard spaces. */
export function undress(text: string): string {
  const plain = text.replace(ESCAPES, '').replaceAll('\u00a0', ' ').replace(QUOTING, '').replace(FENCE, '');
  const unfenced = plain.slice(0, plain.length - (FENCE_END.exec(plain.slice(-20))?.[0].length ?? 0));
  return EMPHASIS.exec(unfenced)?.[2] ?? unfenced;
}

export function expandTabs(text: string): string {
  // No line that has columns is this long.
  if (text.length > 20_000) return text;
  let added = 0;
  return text.replaceAll('\t', (_tab, index: number) => {
    const width = 8 - ((index + added) % 8);
    added += width - 1;
    return ' '.repeat(width);
  });
}

// Prompts differ without end, so a command is known by its program, after anything that a prompt ends with.
const COMMAND =
  /(?:^\s*|[$#%>❯»λ✗+] *|^\s*➜ .*? )(?:(?:sudo|[A-Z_]+=\S+) )*(?:\.[/\\])?(?=(?:oc|kubectl|omc|omg)(?:\.exe)? )|[$#%>❯] (?=(?:[jy]q|date|watch|cat|curl|z?grep|while|for|\.\/\S+)\b)/;

/** The command on a line that begins with a shell prompt. */
export function commandIn(text: string): string | undefined {
  const prompt = COMMAND.exec(text.slice(0, 160));
  return prompt ? text.slice(prompt.index + prompt[0].length, 2000) : undefined;
}
