import { expect, it } from 'vitest';
import { formatLink } from '../../shared/format/markdown-syntax';

it('encodes what would end a link early, or keep it from ending', () => {
  expect(formatLink('known', 'https://bugs.example.com/(a) b\\')).toBe(
    '[known](https://bugs.example.com/%28a%29%20b%5c)',
  );
});
