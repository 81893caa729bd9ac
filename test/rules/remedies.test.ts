// Tests the remedies of a fight, and how saved copies of the object prove a fight in a log without bodies.
import { range } from 'es-toolkit';
import { dump, load } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { auditLog, serviceAccount } from '../../server/demo/simulation';
import { renderJunitReport } from '../../server/export/junit-report';
import { mask } from '../../server/export/mask';
import { createPainter } from '../../server/export/terminal-text';
import { renderTextReport } from '../../server/export/text-report';
import { renderMarkdownReport } from '../../shared/format/markdown';
import { HOUR, MILLISECOND, MINUTE, SECOND, parseTime, toRfc3339 } from '../../shared/lib/time';
import { reportOn } from '../support/judge';

const START = parseTime('2026-03-02T10:00:00Z');
const WEB = 'deployments.apps/shop/web';
const ARGO = serviceAccount('openshift-gitops', 'openshift-gitops-argocd-application-controller', 'argocd-controller');
const KUSTOMIZE = serviceAccount('flux-system', 'kustomize-controller');
const HELM = serviceAccount('flux-system', 'helm-controller');
const AUTOSCALER = serviceAccount('kube-system', 'horizontal-pod-autoscaler', 'kube-controller-manager');
const CVO = serviceAccount('openshift-cluster-version', 'default', 'cluster-version-operator');
const OLM = serviceAccount('openshift-operator-lifecycle-manager', 'olm-operator-serviceaccount', 'olm');
const TUNER = serviceAccount('shop', 'tuner');

/** `bodies` are the object after the initiator's write and after the reverter's. */
const listRequests = (writers, { object = WEB, bodies = [], from = START, rounds = 8, verb = 'update' } = {}) =>
  range(rounds).flatMap((round) =>
    writers.map((by, index) => {
      const at = from + round * MINUTE + 300 * MILLISECOND + index * 25 * MILLISECOND;
      return { at, by, object, verb, body: bodies[index] };
    }),
  );

const listFights = ({ findings }) => findings.filter(({ kind }) => kind === 'write-fight');

async function findRemedies(writers, options?) {
  const [{ remedies }] = listFights(await reportOn(auditLog(listRequests(writers, options))));
  return remedies.map((remedy) => ({ ...remedy, yaml: remedy.snippet && load(remedy.snippet) }));
}

const annotate = (key) => ['a', 'b'].map((value) => ({ metadata: { annotations: { [key]: value } } }));
const withContainer = (container) => ({
  spec: { template: { spec: { containers: [{ name: 'app', ...container }] } } },
});
const IMAGES = [withContainer({ image: 'web:2' }), withContainer({ image: 'web:1' })];
const TARGET = { group: 'apps', kind: 'Deployment', name: 'web', namespace: 'shop' };
const APP = '.spec.template.spec.containers[]? | select(.name == "app")';

describe('remedies', () => {
  it.each([
    ['status', []],
    ['scale', [{ yaml: { spec: { ignoreDifferences: [{ jsonPointers: ['/spec/replicas'] }] } } }]],
  ])('follow from the subresource %s where there are no bodies', async (subresource, remedies) => {
    const requests = listRequests([TUNER, ARGO]).map((request) => ({ ...request, subresource }));
    const [fight] = listFights(await reportOn(auditLog(requests)));
    expect(fight.remedies.map(({ snippet }) => ({ yaml: load(snippet) }))).toMatchObject(remedies);
  });

  it.each([
    ['a key with dots', annotate('example.com/a.b~c'), { jsonPointers: ['/metadata/annotations/example.com~1a.b~0c'] }],
    ['a field of an item', IMAGES, { jqPathExpressions: [`${APP} | .image`] }],
    [
      'a key with dots in an item',
      ['1', '2'].map((count) => withContainer({ resources: { limits: { 'nvidia.com/gpu': count } } })),
      { jqPathExpressions: [`${APP} | .resources.limits."nvidia.com/gpu"`] },
    ],
    [
      'an item that comes and goes',
      [withContainer({ env: [{ name: 'a.b', value: '1' }] }), withContainer({})],
      { jqPathExpressions: [`${APP} | .env[]? | select(.name == "a.b")`] },
    ],
    [
      'an item without a name',
      ['a', 'b'].map((key) => ({ spec: { template: { spec: { tolerations: [{ key }] } } } })),
      { managedFieldsManagers: ['tuner'] },
    ],
    ['a fight without bodies', [], { managedFieldsManagers: ['tuner'] }],
  ])('tells Argo CD to ignore %s', async (_, bodies, fields) => {
    const syncPolicy = { syncOptions: ['RespectIgnoreDifferences=true'] };
    const [{ yaml }] = await findRemedies([TUNER, ARGO], { bodies });
    expect(yaml).toEqual({ spec: { ignoreDifferences: [{ ...TARGET, ...fields }], syncPolicy } });
  });

  it("guesses neither a custom resource's kind nor an ambiguous path", async () => {
    const object = 'kafkatopics.kafka.strimzi.io/shop/123';
    const bodies = [1, 2].map((value) => ({ spec: { config: { 'retention.ms': value } } }));
    const [{ yaml }] = await findRemedies([TUNER, ARGO], { object, bodies });
    expect(yaml.spec.ignoreDifferences).toEqual([
      { group: 'kafka.strimzi.io', kind: '*', name: '123', namespace: 'shop', managedFieldsManagers: ['tuner'] },
    ]);
    // A writer that removes the field is not its manager.
    const [removed] = await findRemedies([TUNER, ARGO], { object, bodies: [{ spec: {} }, bodies[0]] });
    expect(removed).toMatchObject({ writer: 'Argo CD', yaml: undefined });
  });

  it("has a rule for each of Flux's controllers, and none by position", async () => {
    const [object, bodies] = ['configmaps/shop/a+b', ['1', '2'].map((value) => ({ data: { 'app.yaml': value } }))];
    const ignore = [{ paths: ['/data/app.yaml'], target: { kind: 'ConfigMap', name: 'a\\+b', namespace: 'shop' } }];
    const listYaml = async (options) => (await findRemedies([HELM, KUSTOMIZE], options)).map(({ yaml }) => yaml);
    expect(await listYaml({ object, bodies })).toEqual([
      { spec: { ignore } },
      { spec: { driftDetection: { ignore } } },
    ]);
    expect(await listYaml({ bodies: IMAGES })).toEqual([
      { metadata: { annotations: { 'kustomize.toolkit.fluxcd.io/ssa': 'IfNotPresent' } } },
      { spec: { driftDetection: { ignore: [{ paths: [''], target: TARGET }] } } },
    ]);
  });

  it('knows the field of an autoscaler without bodies', async () => {
    const [autoscaler, argo] = await findRemedies([AUTOSCALER, ARGO]);
    expect(load(autoscaler.yaml.patches[0].patch)).toEqual([{ op: 'remove', path: '/spec/replicas' }]);
    expect(argo.yaml.spec.ignoreDifferences).toEqual([{ ...TARGET, jsonPointers: ['/spec/replicas'] }]);
  });

  it('names the side to change where the manifest is fixed', async () => {
    expect(await findRemedies([TUNER, CVO])).toMatchObject([{ advice: expect.stringContaining('tuner is the side') }]);
    expect(await findRemedies([AUTOSCALER, OLM])).toMatchObject([{ writer: 'OLM' }]);
  });

  it('has none for unknown writers, and no snippet for Argo CD against itself', async () => {
    expect(await findRemedies([TUNER, serviceAccount('shop', 'other')])).toEqual([]);
    expect(await findRemedies([ARGO, serviceAccount('argocd', 'argocd-application-controller')])).toMatchObject([
      { advice: expect.stringContaining('twice'), yaml: undefined },
    ]);
  });

  it('is in every document, and is masked', async () => {
    const options = { object: 'services/shop/db.acme.com', bodies: annotate('acme.com/zone') };
    const report = await reportOn(auditLog(listRequests([KUSTOMIZE, ARGO], options)));
    const render = (shown) => [
      renderTextReport(shown, createPainter(false)),
      renderMarkdownReport(shown),
      renderJunitReport(shown, () => true),
    ];
    for (const document of render(report)) expect(document).toContain('- /metadata/annotations/acme.com~1zone\n');
    for (const document of render(mask(report))) {
      expect(document).toContain('https://argo-cd.readthedocs.io/');
      expect(document).toMatch(/- \/metadata\/annotations\/host-\d~1zone\n/);
      expect(document).not.toContain('acme');
    }
  });
});

describe('a saved watch beside a log without bodies', () => {
  const object = 'configmaps/shop/settings';
  const options = { object, verb: 'patch', rounds: 40 };
  const log = auditLog(listRequests([TUNER, ARGO], options));

  /** What `oc get -w --show-managed-fields` prints. If `isRemoved`, the reverter removes the field and owns nothing. */
  function saveWatch(
    from,
    { writers = [TUNER, ARGO], isRemoved = false, requests = listRequests(writers, { from, rounds: 5 }) } = {},
  ) {
    const copies = requests.map(({ at, by }, index) => {
      const isAbsent = isRemoved && index % 2 === 1;
      const own = (manager, time, key) => ({
        manager,
        operation: 'Update',
        time: toRfc3339(time - (time % SECOND)),
        fieldsV1: { 'f:data': { [`f:${key}`]: {} } },
      });
      const managedFields = [own('installer', START - HOUR, 'kept'), ...(isAbsent ? [] : [own(by.agent, at, 'mode')])];
      const metadata = { name: 'settings', namespace: 'shop', resourceVersion: String(100 + index), managedFields };
      const data = { kept: 'yes', mode: isAbsent ? undefined : ['fast', 'safe'][index % 2] };
      return dump({ apiVersion: 'v1', kind: 'ConfigMap', metadata, data }, { skipInvalid: true });
    });
    return copies.join('---\n');
  }

  it.each([
    ['during the log', saveWatch(START + 30 * MINUTE), 'safe', 40],
    ['after the log', saveWatch(START + 2 * HOUR), 'safe', 45],
    ['of a field that is removed', saveWatch(START + 30 * MINUTE, { isRemoved: true }), '(absent)', 40],
  ])('proves the same finding from copies %s', async (_, watch, reverted, rounds) => {
    const [likely] = listFights(await reportOn({ log }));
    const { findings } = await reportOn({ log, watch });
    const flips = [{ field: 'data.mode', values: ['fast', reverted] }];
    expect(likely.confidence).toBe('likely');
    expect(findings).toMatchObject([{ id: likely.id, actors: likely.actors, confidence: 'proven', flips }]);
    // The first copy has nothing before it, so its round may not show.
    expect([rounds - 1, rounds]).toContain(findings[0].count);
    expect(findings[0].summary).toContain('answers within 25 ms');
    expect(findings[0].evidence.map(({ path }) => path)).toContain('watch');
  });

  it('names the field but proves nothing if no source shows who removed it', async () => {
    const { findings } = await reportOn({ log, watch: saveWatch(START + 2 * HOUR, { isRemoved: true }) });
    expect(findings).toMatchObject([
      { confidence: 'likely', flips: [{ field: 'data.mode', values: ['fast', '(absent)'] }] },
    ]);
  });

  it('proves nothing with the copies of other writers', async () => {
    const watch = saveWatch(START + 2 * HOUR, { writers: [TUNER, HELM] });
    const fights = listFights(await reportOn({ log, watch }));
    expect(fights.map(({ confidence, actors }) => [confidence, actors])).toEqual([
      ['likely', [TUNER.user, ARGO.user]],
      ['proven', expect.arrayContaining(['tuner', 'helm-controller'])],
    ]);
  });

  it('proves a fight that the timing of the log does not show', async () => {
    const minutes = [0, 3, 4, 9, 11, 12, 19, 24, 26, 33];
    const requests = listRequests([TUNER, ARGO], { ...options, rounds: 5 }).map((request, index) => ({
      ...request,
      at: START + minutes[index] * MINUTE,
    }));
    expect(listFights(await reportOn(auditLog(requests)))).toEqual([]);
    const fights = listFights(await reportOn({ log: auditLog(requests), watch: saveWatch(START, { requests }) }));
    expect(fights).toMatchObject([{ confidence: 'proven', actors: expect.arrayContaining([TUNER.user, ARGO.user]) }]);
  });
});
