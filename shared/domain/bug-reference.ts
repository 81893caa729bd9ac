// A known issue names its bug by a URL or by an issue key. Only a URL ever becomes a link.

/** As in `OCPBUGS-123`, `openshift/origin#123`, `BZ#123` or `1898745`. */
const ISSUE_KEY = /^(?:[a-z]\w*-|[\w.-]+\/[\w.-]+#|[a-z]*#?)\d+$/i;

export const BUG_FORMS = 'an issue key such as OCPBUGS-123, or an http or https URL';

export const isIssueKey = (bug: string): boolean => ISSUE_KEY.test(bug);

export const isBugUrl = (bug: string): boolean => /^https?:\/\//i.test(bug);
