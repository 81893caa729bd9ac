/** A 53-bit FNV-style hash in two lanes. It tells records apart; it is no defence against a forger. */
export function hash(text: string): number {
  let low = 0x811c9dc5 | 0;
  let high = 0x9e3779b9 | 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul((high << 5) | (high >>> 27), 0x85ebca6b) ^ code;
  }
  low = Math.imul(low ^ (low >>> 15) ^ high, 0xc2b2ae35);
  high = Math.imul(high ^ (high >>> 13) ^ (low >>> 7), 0x27d4eb2f);
  return (high >>> 11) * 2 ** 32 + ((low ^ (low >>> 16)) >>> 0);
}

const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyz';

/** The hash's last digits in base 36. `toString(36)` takes ten times as long, and a body has hundreds of fields. */
export function shortHash(text: string, length: number): string {
  let digits = '';
  for (let rest = hash(text); digits.length < length;) {
    const next = Math.floor(rest / 36);
    digits = DIGITS.charAt((rest - next * 36) | 0) + digits;
    rest = next;
  }
  return digits;
}
