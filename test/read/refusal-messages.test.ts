// What is kept of the server's message for a refused write.
import { expect, it } from 'vitest';
import { ReadContext } from '../../server/read/read-context';
import { readText } from '../../server/read/text/split-text';
import { APP, ann, every, lines, stamp } from '../support/fixtures';
import { auditWithStatus, forbidden } from '../support/refusals';

async function read(text) {
  const facts = [];
  const context = new ReadContext('audit.log', { write() {}, fields() {}, fact: (fact) => facts.push(fact) });
  await readText([Buffer.from(text)], context, {});
  const messages = facts.filter(({ kind }) => kind === 'refusal').map(({ message }) => message);
  return { messages, ...context.finish() };
}

const keep = async (object, message) =>
  (await read(auditWithStatus({ time: 0, object, code: 422, status: { message } }))).messages;

const REST = '(The rest is not kept, since it may quote a secret.)';
const NOTHING = '(The message is not kept, since it may quote a secret.)';
const SECRET = 'secrets/ns/a';
const DENIED = 'admission webhook "check.example.com" denied the request:';

it.each([
  [APP, 'Deployment.apps "token-refresher" is invalid: spec.replicas: Invalid value: -1: must be positive'],
  [APP, `${DENIED} the label team is required`],
  [
    SECRET,
    'secrets "a" is forbidden: User "ann" cannot patch resource "secrets" in API group "" in the namespace "ns"',
  ],
  [
    SECRET,
    'Internal error occurred: failed calling webhook "secrets.example.com": failed to call webhook: Post "https://a.b.svc:443/?timeout=10s": EOF',
  ],
])('keeps whole on %s: %s', async (object, message) => {
  expect(await keep(object, message)).toEqual([message]);
});

it.each([
  [SECRET, 'Secret "a" is invalid: data[hunter2]: Invalid value: "hunter2"', `Secret "a" is invalid: ${REST}`],
  [SECRET, `${DENIED} hunter2 is too short`, `${DENIED} ${REST}`],
  [SECRET, 'illegal base64 data in hunter2', NOTHING],
  [
    SECRET,
    'Internal error occurred: failed calling webhook "a": failed to call webhook: an error on the server ("hunter2")',
    `Internal error occurred: failed calling webhook "a": ${REST}`,
  ],
  ['oauthclients.oauth.openshift.io/-/a', 'hunter2 is too short', NOTHING],
  [
    'routes.route.openshift.io/ns/a',
    'Route "a" is invalid: spec.tls.key: Invalid value: "hunter2"',
    `Route "a" is invalid: spec.tls.key: ${REST}`,
  ],
  [
    'pods/ns/a',
    'Pod "a" is invalid: spec.containers[0].env[1].value: Invalid value: "hunter2"',
    `Pod "a" is invalid: spec.containers[0].env[1].value: ${REST}`,
  ],
  [
    'pods/ns/a',
    'Pod "a" is invalid: spec: Forbidden: no\n@@ -1 +1 @@\n+ "hunter2"',
    'Pod "a" is invalid: spec: Forbidden: no (hidden)',
  ],
  [
    'jobs.batch/ns/a',
    'Job.batch "a" is invalid: spec.template: Invalid value: Template{Env:{Value:"hunter2"}}: field is immutable',
    'Job.batch "a" is invalid: spec.template: Invalid value: Template(hidden): field is immutable',
  ],
  [APP, 'cannot decode, error found in #10 byte of ...|"hunter2"|...', 'cannot decode, (hidden)'],
  [APP, `${DENIED} "hunter2" is a weak password`, `${DENIED} ${REST}`],
  [APP, `${DENIED} the header Bearer hunter2 is not allowed`, `${DENIED} ${REST}`],
  [APP, `${DENIED} cannot reach https://ann:hunter2@db`, `${DENIED} ${REST}`],
])('hides a secret on %s: %s', async (object, message, kept) => {
  expect(await keep(object, message)).toEqual([kept]);
});

it('keeps a message once an hour, at most three of them, and 1,000 characters of each', async () => {
  const same = every(60, 120).map((time) => ({ time, code: 403, status: forbidden(ann.user) }));
  expect((await read(auditWithStatus(same))).messages).toHaveLength(2);
  const varied = every(1, 50).map((time) => ({ time, code: 500, status: { message: `${time} ${'x'.repeat(5000)}` } }));
  expect((await read(auditWithStatus(varied))).messages.map(({ length }) => length)).toEqual([1000, 1000, 1000]);
});

it('says so when an input has more messages than are kept', async () => {
  const requests = every(1, 10_001).map((time) => ({
    time,
    object: `pods/ns/${time}`,
    code: 403,
    status: { message: 'no' },
  }));
  const { messages, assumptions } = await read(auditWithStatus(requests));
  expect(messages).toHaveLength(10_000);
  expect(assumptions).toEqual([expect.stringContaining('their messages were not kept')]);
});

it("reads GKE's entries, and a Status that is logged only as the response", async () => {
  const gke = {
    insertId: 'a',
    timestamp: stamp(0),
    protoPayload: {
      serviceName: 'k8s.io',
      methodName: 'io.k8s.core.v1.pods.update',
      resourceName: 'core/v1/namespaces/ns/pods/a',
      authenticationInfo: { principalEmail: 'ann' },
      status: { code: 7, message: 'from GKE' },
    },
  };
  const event = JSON.parse(auditWithStatus({ time: 0, code: 422 }));
  const withBody = { ...event, responseObject: { kind: 'Status', message: 'from the body' } };
  expect((await read(lines(gke, withBody))).messages).toEqual(['from GKE', 'from the body']);
});
