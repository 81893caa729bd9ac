// The patterns by which masking recognises addresses and host names from their form alone, each with an example.

/** A word that was cut short, and so may be half a name or address: `db.acme.c…`. */
export const TRUNCATED_WORD = /(?<![\p{L}\w.:@-])[\p{L}\w.:@-]{1,400}…/gu;

/** An escape in a quoted message, which runs into the word after it: `\n`, or the `\u003c` that Go writes for `<`. */
export const BACKSLASH_ESCAPE = /\\(?:[nrt]|u00[0-7][\da-fA-F])/g;

export const ARN = /\barn:aws[a-z-]{0,10}:[\w+=.@:/*-]{0,2000}[\w*]/g; // arn:aws:iam::123456789012:user/jo
export const URL_CREDENTIALS = /(?<=:\/\/)[^\s/@"]{1,200}(?=@)/g; // the `jo:secret` of http://jo:secret@proxy
/** Matches `jo@acme.com`, also with the `%40` of a URL, but not the systemd unit `getty@tty1.service`. */
export const EMAIL_ADDRESS =
  /(?<![\p{L}\w.+-])[\p{L}\w.+-]{1,200}(?:@|%40)(?:[\w-]{1,63}\.){1,10}(?!service\b)[a-z]{2,24}(?![a-z\d])/giu;
export const UUID = /(?<![\da-f])[\da-f]{8}(?:[-_][\da-f]{4}){3}[-_][\da-f]{12}(?![\da-f])/gi; // 3f2c8a1e-5b7d-4c09-9e6f-1a2b3c4d5e6f
/** Matches `00:00:5e:00:53:af` and `00-00-5E-00-53-AF`, but no part of a longer fingerprint, and no date and time. */
export const MAC_ADDRESS =
  /(?<![\da-f]|\b[\da-f]{1,4}:)(?!(?:\d\d-){5}\d\d)[\da-f]{2}([:-])(?:[\da-f]{2}\1){4}[\da-f]{2}(?![\da-z]|\1[\da-f]{2}\b)/gi;
/** Matches `172.30.61.14`, also after an escape such as `%20`. */
export const IPV4_ADDRESS = /(?:(?<![\d.%]|%\d)|(?<=%[\da-f]{2}|[a-z]\.))\d{1,3}(?:\.\d{1,3}){3}(?!\d)/gi;
/** A sequence of characters that may be or hold an IPv6 address: `endpoint:fd00:aa::9:2379`, `::ffff:10.0.0.1`. */
export const IPV6_CANDIDATE = /\w[\w.:-]{0,400}|::[\da-f:.]{1,45}/gi;
/** Punctuation of the sentence after an address: the colon of `fd00::1:`, but not those of `fd00::`. */
export const TRAILING_PUNCTUATION = /(?<!:):$|\.{1,400}$/;
/** Captures a leading word, what may be an IPv6 address, and a port without brackets: `endpoint:fd00:aa::9:2379`. */
export const WORD_IPV6_PORT = /^([\w-]{0,60}[g-z_-][\w-]{0,60}:)?([\da-f:]{4,45}?)(:\d{1,5})?$/i;
/** A name that a cloud or the installer gives to a machine: `ip-10-0-1-2`, `ci-ln-abc12-master-0`, `worker-a-x7k2p`. */
export const MACHINE_NAME =
  /ip(?:-\d{1,3}){4}|(?:[a-z\d]{1,30}-){0,8}(?:master|worker|infra|bootstrap)-(?:[a-z\d]{1,20}-){0,5}(?:\d{1,3}|[bcdfghj-np-tv-z\d]{5})(?![a-z\d])/g;
/** Captures the infrastructure name, with which the installer begins the name of every machine: `prod-x7k2p`. */
export const INFRASTRUCTURE_NAME = /^([a-z][a-z\d-]{1,30}-[a-z\d]{5})-(?:master|worker|infra|bootstrap)\b/;

/**
 * Words with dots between them, which may be a host, an API group, a file, a version or the path of a field. They begin
 * after an escape such as `~1` or `%2F`, and not within it.
 */
export const DOTTED_NAME =
  /(?:(?<![\w-]|~(?=[01])|%(?=[\da-f]{2}))|(?<=~[01]|%[\da-f]{2}))[\w-]{1,253}(?:\.[\w-]{1,253}){1,30}/gi;
/** The end of a domain name: `.com`, `.internal`, or any two letters but those of a version (`-rc`). */
export const TOP_LEVEL_DOMAIN =
  /\.(?:com|net|org|io|dev|cloud|edu|gov|mil|int|info|biz|app|tech|xyz|local|localdomain|internal|lan|lab|home|corp|intra|intranet|priv|private|test|example|invalid|arpa|bank|systems|online|site|network|services|solutions|group|global|company|cluster|prod|(?!rc|ec)[a-z]{2})$/;
/** A site may choose any ending, so three labels in lower case count as a host unless one is a version or a number. */
export const PRIVATE_DOMAIN = /^(?:(?!v\d|\d)[a-z\d-]{1,253}\.){2,30}(?!v\d)[a-z][a-z\d-]{1,23}$/;
/** What a file, an Event or a Secret adds to the name it is named after: `.log.gz`, `.17c3f0a9b2d4e681`, `-tls`. */
export const SUFFIX_AFTER_DOMAIN =
  /(?:(?<=\.(?:com|net|org|io|internal|local))[-_][\w.-]{0,100}|\.[\da-f]{16})?(?:\.(?:ya?ml|jsonl?|log|txt|out|xml|csv|html|md|conf|cfg|toml|crt|key|pem|kubeconfig|sock|service|tar|t?gz|xz|zip|go|js|ts|py|sh|so|db|tmp)){0,4}$/;
/** The path to a label or an annotation, whose own name may begin with a domain: `metadata.labels.`. */
export const BEFORE_LABEL = /^(?:\w{1,60}\.){0,8}(?:labels|annotations|matchLabels|nodeSelector)\./;
/** The path of a field, a label of OLM, a logger or a sysctl, but not the host `status.acme.com`. */
export const FIELD_PATH =
  /^(?:spec|status|metadata|data|olm|deprecated|controller-runtime|controllers|net|kernel|vm|fs)\.(?!.{0,500}\.(?:com|net|org|internal|local)$)/;
/** A Service's name inside the cluster, which says no more than the Service's key: `NAME.NAMESPACE.svc`. */
export const SERVICE_NAME = /\.svc(?:\.cluster\.local)?$|^[^.]{1,63}\.(?:default|(?:openshift|kube)-[a-z-]{1,53})$/;
/** The version in `v1.config.openshift.io` and `dnses.v1.config.openshift.io`. */
export const API_VERSION_LABEL = /(?<=^|\.)v\d{1,2}(?:(?:alpha|beta)\d{1,2})?\./;
/** Captures a cluster's own domain, which is its name and its base domain, in `api.NAME.BASE` and `*.apps.NAME.BASE`. */
export const CLUSTER_DOMAIN = /(?:^|\.)(?:api|api-int|apps)\.((?:[a-z][a-z\d-]{0,62}\.){2,10}[a-z][a-z\d-]{1,23})$/;
/** Captures the label that an organisation has registered: the `acme` of `acme.com` and of `acme.co.uk`. */
export const ORGANISATION_LABEL =
  /(?:^|\.)([a-z\d-]{1,63}?)\.(?:(?:com?|org|net|ac|edu|gov)\.[a-z]{2}|[a-z\d-]{2,24})$/;
