import type { SourceLocation } from '../../shared/domain/facts';

const MAX_PATH_CHARS = 42;

/** A long path keeps its end, which is the most specific part: the file's name, and as many whole folders as fit. */
function shortenPath(path: string): string {
  if (path.length <= MAX_PATH_CHARS) return path;
  const firstFitting = path.indexOf('/', path.length - MAX_PATH_CHARS);
  const cut = firstFitting < 0 ? path.lastIndexOf('/') : firstFitting;
  return cut > 0 ? `…${path.slice(cut)}` : path;
}

/** The input file and line that a record came from. */
export const SourceRef = ({ source: { path, line } }: { source: SourceLocation }) => (
  <code className="source" title={`${path}:${line}`}>
    {shortenPath(path)}:{line}
  </code>
);
