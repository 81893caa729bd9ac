/** The `format` of the one `InputSummary` that counts all files in which there was nothing to read. */
export const PASSED_OVER_FORMAT = 'passed over';
