const TEST_CASE = /<testcase name="([^"]*)"[^>]*>(?:<(failure|skipped) message="([^"]*)")?/g;

/** The results of a rule's test, or of its test for one operator: `passed`, `failed` or `skipped: MESSAGE`. */
export function listJunitResults(xml, kind, operator = '') {
  const wanted = operator
    ? `[flapscope] clusteroperator/${operator} has no ${kind} finding: operator conditions ${operator}`
    : `[flapscope] no ${kind} finding`;
  return [...xml.matchAll(TEST_CASE)]
    .filter(([, name]) => name === wanted)
    .map(([, , child, message]) => ({ failure: 'failed', skipped: `skipped: ${message}` })[child] ?? 'passed');
}
