/** An inclusive range of HTTP status codes. */
type CodeRange = { min: number; max: number };

/**
 * Describes the objects whose writes a rule needs to scan, so that the store can skip all others in SQL. An object is a
 * candidate if at least `minWrites` of its writes meet all the conditions that are given. Heartbeats never count.
 */
export interface CandidateFilter {
  minWrites: number;
  verbs?: string[];
  /** The empty string stands for the object itself. */
  subresources?: string[];
  codes?: CodeRange | CodeRange[];
  /** The objects of these resources, such as `jobs.batch`, never pass. */
  exceptResources?: string[];
  /** The writes that name no object may pass too. Those to one resource in one namespace count as one object. */
  includesUnnamed?: true;
  /** Only writes whose body is in the log count. */
  withBody?: true;
  /** The writes must come from more than one user or manager. */
  severalWriters?: true;
  /** The first and the last of the writes must lie at least this far apart. */
  minDuration?: number;
  /** At least this many of the writes must carry a resourceVersion that an earlier one of them carried. */
  minRepeatedVersions?: number;
  /**
   * Some accepted write to the object, whether it counts or not, must repeat a resourceVersion or a body, or be a patch
   * whose result is not in the log. Otherwise each write gave the object a state that it had not had.
   */
  mayRepeatState?: true;
}
