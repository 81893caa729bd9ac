// Says how an alert is posted at a given time, and when it need not be posted any more.
import { clamp, omitBy } from 'es-toolkit';
import { trackedIncidentPath } from '../../../shared/domain/tracked-incident';
import { HOUR, MINUTE, SECOND, toRfc3339 } from '../../../shared/lib/time';
import type { PostableAlert } from './alertmanager-client';
import type { Alert } from './incident-alerts';

/** Alertmanager resolves a firing alert that is not sent again for this long. A shorter outage of Flapscope resolves none. */
const VALIDITY = 6 * HOUR;
/** Alertmanager asks its clients to repeat a resolution for this long, in case it restarts before it has notified. */
const RESOLUTION_REPEAT_TIME = 5 * MINUTE;
/** An alert that is late fires for as long as its incident lasted. The most is more than the default `group_interval`. */
const LATE_FIRING = { min: 10 * SECOND, max: 6 * MINUTE };

const isFiring = ({ endsAt, mustFire, firesUntil = 0 }: Alert, now: number): boolean =>
  endsAt === null || mustFire || now < firesUntil;

export function toPostableAlert(alert: Alert, origin: string, now: number): PostableAlert {
  const { labels, summary, description } = alert;
  const link = origin + trackedIncidentPath(labels.cluster, labels.incident);
  // The cluster's clock may be ahead, and Alertmanager refuses an end that lies before the start.
  const startsAt = Math.min(alert.startsAt, now);
  const endsAt = isFiring(alert, now) ? now + VALIDITY : clamp(alert.endsAt ?? now, startsAt, now);
  return {
    labels: omitBy(labels, (value) => value === undefined) as PostableAlert['labels'],
    annotations: { summary, description, link },
    startsAt: toRfc3339(startsAt),
    endsAt: toRfc3339(endsAt),
    generatorURL: link,
  };
}

/** Returns the alert as it is once an Alertmanager has taken what was posted at `now`, or null if that was its last post. */
export function markTaken(alert: Alert, isTakenByAll: boolean, now: number): Alert | null {
  const { startsAt, endsAt, mustFire, resolvedAt = now } = alert;
  if (mustFire && endsAt !== null)
    return { ...alert, mustFire: false, firesUntil: now + clamp(endsAt - startsAt, LATE_FIRING.min, LATE_FIRING.max) };
  if (isFiring(alert, now)) return { ...alert, mustFire: false };
  // A replica that cannot be reached may still have the alert as firing, until that expires.
  return now - resolvedAt > (isTakenByAll ? RESOLUTION_REPEAT_TIME : VALIDITY) ? null : { ...alert, resolvedAt };
}
