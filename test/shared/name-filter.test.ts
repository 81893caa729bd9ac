import fc from 'fast-check';
import { expect, it } from 'vitest';
import { formatExactTerm, matchesNameFilter, parseNameFilter, splitFilterTerms } from '../../shared/lib/name-filter';

const NAMES = ['oc', 'OC', 'argocd', 'kube-dns', 'kube-proxy', 'my tool, v2', 'a*', 'ab', '!x', '-', '', 'job=a'];
const select = (text) => NAMES.filter((name) => matchesNameFilter(parseNameFilter(text), name));

it.each([
  ['oc', ['oc', 'OC', 'argocd']],
  ['kube-* !dns', ['kube-proxy']],
  ['KUBE,-proxy', ['kube-dns']],
  ['job=a', ['job=a']],
  ['=', ['job=a']],
  ['=oc', ['oc']],
  ['=oc, =ab kube-d*', ['oc', 'kube-dns', 'ab']],
  ['oc !=oc -=OC', ['argocd']],
  ['="my tool, v2"', ['my tool, v2']],
  ['=a*', ['a*']],
  ['=!x =- =""', ['!x', '-', '']],
  ['="my tool', ['my tool, v2']],
])('the filter %j selects %j', (text, expected) => expect(select(text)).toEqual(expected));

it('reads any exact terms back as they were written', () => {
  const name = fc.string({ unit: fc.constantFrom('a', 'B', ' ', ',', '"', '\\', '=', '!', '-', '*', '\n') });
  fc.assert(
    fc.property(fc.array(fc.record({ name, isExcluded: fc.boolean() })), (exact) => {
      const terms = exact.map((term) => formatExactTerm(term.name, term.isExcluded));
      expect(splitFilterTerms([...terms, 'kube-*'].join(' '))).toEqual({ exact, patterns: ['kube-*'] });
    }),
  );
});
