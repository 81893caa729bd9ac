// A finding is not proven if it rests on an object whose fields were recovered from YAML without line breaks.
import type { DraftFinding, Rule, RuleContext } from '../rule';
import { addCaveat } from './labelled-facts';

export function limitIfRecovered({ snapshots }: RuleContext, rule: Rule, draft: DraftFinding): DraftFinding {
  // One line may hold log lines and writes about the object too, and those are whole.
  if (rule.signal === 'writes' || rule.signal === 'notes') return draft;
  const recovered = snapshots.get(draft.object)?.filter(({ isRecovered }) => isRecovered) ?? [];
  const isCited = recovered.some(({ path, line }) =>
    draft.evidence.some((record) => record.path === path && record.line === line),
  );
  if (!isCited) return draft;
  const confidence = draft.confidence === 'suspected' ? 'suspected' : 'likely';
  const source = { label: 'Read from', value: 'YAML without line breaks' };
  return addCaveat({ ...draft, confidence }, 'This was read from YAML that has lost its line breaks.', source);
}
