// Recovers what is beyond doubt from YAML that lost its line breaks, as bug trackers leave it, and reports the rest.
import { compact, countBy } from 'es-toolkit';
import { CLUSTER_SERVICE_VERSIONS, objectKey } from '../../../shared/domain/object-keys';
import { formatCount, formatList } from '../../../shared/format/values';
import { asArray, asNumber, asObject, asString, type JsonObject } from '../../../shared/lib/json-values';
import { emitObservation, findOlmOwner } from '../kube/object-facts';
import { isOperatorOrVersion, kindToResource } from '../kube/resource-names';
import type { ReadContext, Recognized } from '../read-context';
import { recoverCsvStatus, recoverMetadata, recoverOperatorStatus } from './flattened-fields';
import { ATTACH_JSON, INLINE_FENCE } from './pasted-text';

/** Matches several keys in one line, as in `apiVersion: v1 kind: Pod`. */
export const FLATTENED =
  /\bapiVersion: \S{1,100} {1,40}(?:kind|items|fieldsType|metadata): |\bkind: [A-Z]\w{0,80} {1,40}metadata: |- lastTransitionTime: \S{1,40} {1,40}[a-z]\w{1,30}: /;
/** An owner reference has a kind too, but no metadata. The web console prints the kind before the API version. */
const OBJECT_START =
  / (?:apiVersion: (?<apiVersion>\S{1,320}) )?kind: (?<kind>[A-Z]\w{0,80}) (?:apiVersion: (?<laterApiVersion>\S{1,320}) )?(?=metadata: |\[?\.{3})/g;
/** A command in the middle of the line ends the output of the one before it. */
const NEXT_COMMAND = /[$#] (?:oc|kubectl) /;
const TRANSITION_TIME = / lastTransitionTime: /g;
const RECOVERED_FIELDS =
  "Some YAML has lost its line breaks. Only names, owners, a CSV's phases, and an operator's conditions and versions were recovered from it; specs, related objects and update histories were not. Findings from it are at most likely.";

interface RecoveredObject {
  resource: string;
  metadata: JsonObject;
  status: JsonObject;
}

/** Returns null if nothing that a rule reads is beyond doubt. Of other kinds than these three, that is only the owners. */
function recoverObject(resource: string, text: string): RecoveredObject | null {
  const metadata = recoverMetadata(text);
  if (!metadata) return null;
  if (resource === CLUSTER_SERVICE_VERSIONS || isOperatorOrVersion(resource)) {
    const status = isOperatorOrVersion(resource) ? recoverOperatorStatus(text) : recoverCsvStatus(text);
    return status && { resource, metadata, status };
  }
  const hasOwner = asArray(metadata.ownerReferences).length > 0 || findOlmOwner(asObject(metadata.labels), '');
  return hasOwner ? { resource, metadata, status: {} } : null;
}

function emitRecovered({ resource, metadata, status }: RecoveredObject, line: number, context: ReadContext): void {
  const object = objectKey(resource, asString(metadata.namespace), asString(metadata.name));
  const order = asNumber(metadata.resourceVersion) ?? 0;
  const source = { via: 'object', at: context.lastDate, order, partial: true, isRecovered: true } as const;
  emitObservation({ metadata, status }, { resource, object, ...source }, line, context);
  context.acceptRecords('YAML without line breaks');
  context.assume(RECOVERED_FIELDS);
}

const countTransitions = (status: JsonObject): number =>
  [status, ...asArray(status.conditions)].filter((entry) => asObject(entry).lastTransitionTime).length;

export function readFlattenedYaml(lineText: string, line: number, context: ReadContext): Recognized {
  if (!FLATTENED.test(lineText)) return false;
  const text = ` ${lineText} `.replaceAll(INLINE_FENCE, ' ').replaceAll(/\s+/g, ' ');
  const starts = [...text.matchAll(OBJECT_START)];
  const lostKinds: string[] = [];
  let lostTransitions = text.match(TRANSITION_TIME)?.length ?? 0;
  const recordsBefore = context.records;
  for (const [index, { 0: header, index: start, groups = {} }] of starts.entries()) {
    const { kind = '', apiVersion = groups.laterApiVersion } = groups;
    if (kind.endsWith('List')) continue;
    const [body = ''] = text.slice(start + header.length - 1, starts[index + 1]?.index).split(NEXT_COMMAND, 1);
    const recovered = recoverObject(kindToResource(kind, apiVersion), `${body.trimEnd()} `);
    if (recovered) emitRecovered(recovered, line, context);
    else lostKinds.push(kind);
    lostTransitions -= countTransitions(recovered?.status ?? {});
  }
  const lost = compact([
    ...Object.entries(countBy(lostKinds, (kind) => kind)).map(([kind, count]) => formatCount(count, `${kind} object`)),
    lostTransitions > 0 && formatCount(lostTransitions, 'condition'),
  ]);
  if (lost.length === 0 && context.records > recordsBefore) return true;
  const loss = lost.length > 0 ? `${formatList(lost)} in it could not be recovered` : 'its structure is unknown';
  return context.skip(line, `this YAML has lost its line breaks, so ${loss}. ${ATTACH_JSON}`);
}
