// A report's incident is named after its start, which can change. A tracked incident of a live cluster keeps one ID
// while it grows, ends and returns. These records are stored, so fields may only be added.
import type { Finding, Incident } from './report';

/** A finding that was ongoing, and that no data has shown to be over. */
export interface OpenFinding extends Pick<
  Finding,
  'id' | 'kind' | 'object' | 'subject' | 'reasons' | 'severity' | 'needs'
> {
  isKnown: boolean;
  lastSeen: number;
}

export interface TrackedIncident extends Pick<Incident, 'title' | 'start' | 'severity'> {
  id: string;
  /** The ID that it last had in a report. */
  idInReport: string;
  /** The operator that its start is or belongs to. */
  operator: string | null;
  /** The keys of its objects, with the start first. */
  objects: string[];
  /** None of its findings needs attention, because they are known issues. */
  isKnown: boolean;
  /** When it first began, and when it last did so, which is later if it has returned. */
  firstFrom: number;
  from: number;
  lastSeen: number;
  /** The end of the data that first showed it to be over. Null while it has open findings. */
  closedAt: number | null;
  /** The ID of the incident that it became a part of. */
  mergedInto?: string;
  openFindings: OpenFinding[];
}

/** What one scheduled judgement of a cluster leaves for the next. */
export interface Tracking {
  /** When the cluster was first judged. What had ended by then is never tracked. */
  since: number;
  /** The data was judged at least up to this time. */
  judgedUntil?: number;
  /** By kind and object, how far the findings reached. One that has not grown since is not new. */
  findingEnds: Record<string, number>;
  /** Those that are open or may still return, oldest first. */
  incidents: TrackedIncident[];
}

/** The page that opens a tracked incident as it is by then. */
export const trackedIncidentPath = (cluster: string, id: string): string => `/clusters/${cluster}/incidents/${id}`;
