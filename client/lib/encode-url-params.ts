import type { PageParams } from './url-state';

/** Encodes a query string, or nothing. Colons and tildes are left as they are, so that times are readable in a chat. */
export function encodeUrlParams(params: PageParams): string {
  const pairs = Object.entries(params).filter(([, value]) => value);
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}`.replaceAll('%3A', ':').replaceAll('%7E', '~') : '';
}
