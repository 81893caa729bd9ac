// A placeholder is a kind and a number, such as `host-1`. It is no hash, because trying likely names would reverse one.

export type PlaceholderKind =
  'host' | 'ip' | 'mac' | 'user' | 'account' | 'arn' | 'cluster' | 'uid' | 'finding' | 'incident';

/** Something to replace. All that have the same `kind` and `original` get the same placeholder. */
export type PrivateName = { kind: PlaceholderKind; original: string };

export type GetPlaceholder = (name: PrivateName) => string;

/** Numbers the placeholders of each kind in the order in which they are first asked for. */
export function createPlaceholders(): GetPlaceholder {
  const numbersByKind = new Map<PlaceholderKind, Map<string, number>>();
  return ({ kind, original }) => {
    const numbers = numbersByKind.get(kind) ?? new Map<string, number>();
    const number = numbers.get(original) ?? numbers.size + 1;
    numbersByKind.set(kind, numbers.set(original, number));
    return `${kind}-${number}`;
  };
}
