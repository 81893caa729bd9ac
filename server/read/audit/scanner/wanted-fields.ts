// The fields of an audit event, or of a list of events, that the scanner locates.
import { LEADER_ANNOTATION } from '../audit-event';
import { Slot } from './layout';

/** For each object, the slot that each of its wanted keys fills. */
export const WANTED_FIELDS = new Map<Slot, Record<string, Slot>>([
  [
    Slot.Event,
    {
      kind: Slot.Kind,
      apiVersion: Slot.ApiVersion,
      items: Slot.Items,
      auditID: Slot.AuditId,
      stage: Slot.Stage,
      requestURI: Slot.RequestUri,
      verb: Slot.Verb,
      user: Slot.User,
      impersonatedUser: Slot.ImpersonatedUser,
      userAgent: Slot.UserAgent,
      objectRef: Slot.ObjectRef,
      responseStatus: Slot.ResponseStatus,
      requestObject: Slot.RequestObject,
      responseObject: Slot.ResponseObject,
      requestReceivedTimestamp: Slot.ReceivedTimestamp,
      stageTimestamp: Slot.StageTimestamp,
    },
  ],
  [Slot.User, { username: Slot.Username }],
  [
    Slot.ObjectRef,
    {
      resource: Slot.Resource,
      namespace: Slot.Namespace,
      name: Slot.Name,
      apiGroup: Slot.ApiGroup,
      resourceVersion: Slot.ResourceVersion,
      subresource: Slot.Subresource,
    },
  ],
  [Slot.ResponseStatus, { code: Slot.Code }],
  [Slot.RequestObject, { dryRun: Slot.RequestDryRun, metadata: Slot.RequestMetadata }],
  [Slot.RequestMetadata, { annotations: Slot.RequestAnnotations }],
  [Slot.RequestAnnotations, { [LEADER_ANNOTATION]: Slot.RequestLeader }],
  [Slot.ResponseObject, { kind: Slot.ResponseKind }],
]);
