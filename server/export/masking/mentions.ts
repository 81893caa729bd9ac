// The places in which a text or a path itself says that a word is the name of a node, a host, a person or an account.

export type MentionKind = 'node' | 'host' | 'user' | 'account';

/** The first group of `pattern` is the name. */
export type Mention = { kind: MentionKind; pattern: RegExp };

const HOST = String.raw`([a-z\d][a-z\d.-]{0,252})`;
/** After a word such as "node", only a digit or a dot tells a name from the rest of the sentence. */
const UNUSUAL_HOST = String.raw`(?=[a-z][a-z-]{0,60}(?:\d|\.[a-z\d]))${HOST}`;
const USER = String.raw`([\p{L}\d][\p{L}\d_.@+-]{0,200})`;
/** Each time that a message is quoted in another, its quotes get more backslashes. */
const QUOTE = String.raw`\\{0,7}"`;
/** What lies between a resource and the name of its object, in `users/NAME` and in the object's key. */
const BEFORE_NAME = String.raw`(?:\.[a-z\d.]{1,60})?(?:/-)?/`;
/** What lies between a field and its value, in `node=NAME` and `"node":"NAME"`. */
const BEFORE_VALUE = String.raw`(?:=(?:${QUOTE})?|(?:${QUOTE})?[:=] ?${QUOTE})`;
const STATIC_POD = String.raw`(?:etcd|kube-apiserver|kube-controller-manager|openshift-kube-scheduler)(?:-guard)?`;
const INSTALLER_POD = String.raw`(?:installer|revision-pruner)-\d{1,4}(?:-retry-\d{1,4})?`;
/** The pods of the control plane are named after their nodes. */
const POD_OF_NODE = `(?:${STATIC_POD}|${INSTALLER_POD})-(?!operator|quorum|guard|retry)${HOST}`;

/** The time with which the journal and syslog begin a line. */
const JOURNAL_TIME = String.raw`[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d(?:\.\d{1,9})?`;

const SOURCES: Record<MentionKind, string[]> = {
  node: [
    String.raw`system:(?:node|ovn-node|multus):${HOST}`,
    String.raw`\b(?:[nN]odes?/(?:-/)?|[nN]odes? ${QUOTE}|reboot of node )${HOST}`,
    String.raw`\b(?:[nN]ode(?:_?[nN]ame)?|[hH]ostname)${BEFORE_VALUE}${HOST}`,
    String.raw`\b(?:[nN]ode|[mM]achine|BareMetalHost):? (?:${QUOTE})?${UNUSUAL_HOST}`,
    String.raw`\b(?:baremetalhost|machine)s?${BEFORE_NAME}(?:openshift-machine-api/)?${UNUSUAL_HOST}`,
    String.raw`\b[pP]ods?[/ ](?:${QUOTE})?(?:openshift-[a-z-]{1,60}/)?${POD_OF_NODE}`,
    // stern begins each line of a log with the pod and its container.
    String.raw`^(?:openshift-[a-z-]{1,60} )?${POD_OF_NODE} (?:etcd|kube-|cluster-policy-controller|installer|pruner|guard)`,
    // The certificates of etcd are named after their nodes.
    String.raw`\betcd-(?:peer|serving-metrics|serving)-(?!metrics|(?:client-)?ca\b)${UNUSUAL_HOST}`,
    // The messages of the etcd operator, the scheduler and a leader election.
    String.raw`(?<=(?:members are available|is unhealthy|has not started), )${HOST} (?:is unhealthy|has not started)`,
    String.raw`\bSuccessfully assigned \S{1,320} to ${HOST}`,
    // A must-gather names each log of an API server after its node.
    String.raw`\b(?:audit_logs|static-pods)/[a-z-]{1,40}/${HOST}-(?:audit|termination)[.-]`,
    String.raw`(?:^|/)${UNUSUAL_HOST}-(?:audit|termination)(?:-[\dT.-]{1,40})?\.log`,
  ],
  host: [
    String.raw`\b(?:[hH]ost|lookup|dial tcp|connect(?:ing|ion)? to|valid for) ${UNUSUAL_HOST}`,
    String.raw`(?<![\w-])[a-z][a-z\d]{1,7}://(?:[^\s/@]{1,200}@)?(?=[a-z])${HOST}(?![^\s/@]{0,200}@)`,
    // The labels of a metric, which Prometheus and Thanos also quote in their warnings.
    String.raw`(?<=[{,] ?)(?:instance|cluster)=${QUOTE}(?=[a-z])${HOST}`,
    // The journal names the host in each line.
    String.raw`\b${JOURNAL_TIME} (?=[a-z])${HOST} [\w.-]{1,100}\[\d{1,10}\]:`,
    // `oc login` names a context after the API server, with dashes for its dots.
    String.raw`\b(api-[a-z\d-]{1,200})[:-]6443\b`,
  ],
  user: [
    String.raw`\b[uU]sers?(?:\.user\.openshift\.io)? ${QUOTE}([^"\\]{1,200})`,
    String.raw`\b[uU]ser(?:_?[nN]ame)?${BEFORE_VALUE}(?!system:)${USER}`,
    // An archive has these paths without their first slash.
    String.raw`(?<![\w.-])(?:home|Users)/${USER}`,
    String.raw`\\Users\\{1,2}${USER}`,
    String.raw`\\Users\\{1,2}([\p{L} .-]{1,60})\\`,
    String.raw`\b(?:users|oauthclientauthorizations)${BEFORE_NAME}(?!system:)${USER}`,
    String.raw`\b(?:identities|useridentitymappings)${BEFORE_NAME}[\w.-]{1,100}:${USER}`,
    String.raw`\barn:aws[a-z-]{0,10}:(?:iam|sts)::\d{12}:(?:user|assumed-role|federated-user)/(?:[\w+=,.@-]{1,128}/){0,8}${USER}`,
  ],
  account: [
    String.raw`\barn:aws[a-z-]{0,10}:[a-z\d-]{1,40}:[a-z\d-]{0,40}:(\d{12}):`,
    String.raw`/resource[gG]roups/([\w.-]{1,90})`,
    String.raw`\bprojects/([a-z][a-z\d-]{5,29})/(?:zones|regions|global|locations|serviceAccounts)/`,
  ],
};

export const MENTIONS: readonly Mention[] = (Object.keys(SOURCES) as MentionKind[]).flatMap((kind) =>
  SOURCES[kind].map((source) => ({ kind, pattern: new RegExp(source, 'dgu') })),
);

/** Captures the host that a manager adds to its own name, as in `deploy@NAME`. */
export const MANAGER_HOST = new RegExp(String.raw`@(?!v?\d)${HOST}$`);

/** Matches what may be a writer in a sentence of a finding. It is too weak to learn a name from. */
export const POSSIBLE_WRITER = new RegExp(String.raw`\bby ${USER}`, 'dgu');

/** What a mention captures beyond the name: the end of a sentence, of the file `NAME.yaml`, or of an Event's name. */
export const AFTER_NAME = /(?:\.(?:ya?ml|json|log|crt|key|[\da-f]{16}))?[.-]{0,252}$/;
