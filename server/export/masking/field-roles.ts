// Says what each string of a report or an API response is, so that masking changes data and never structure.

/**
 * - `fixed`: an enumerated value, or another text that cannot hold a name. It is never changed.
 * - `term`: a word of Kubernetes or OpenShift that comes from the data, such as an operator's name or a verb.
 * - `user`, `manager`: a user name, and a program's name.
 * - `actor`: a user name if there is such a user. `writer`: a manager's name if there is such a manager.
 * - `object`, `resource`: an object's key, and its first part.
 * - `cluster`, `finding`, `incident`: an ID.
 * - `text`: anything else.
 */
export type Role =
  | 'fixed'
  | 'term'
  | 'user'
  | 'manager'
  | 'actor'
  | 'writer'
  | 'object'
  | 'resource'
  | 'cluster'
  | 'finding'
  | 'incident'
  | 'text';

/** A field is `PROPERTY`, `PARENT.PROPERTY` or `PARENT.*`. The most exact one decides. */
export type FieldRoles = ReadonlyMap<string, Role>;

const FIELDS: Record<Role, string[]> = {
  fixed: [
    'kind',
    'severity',
    'confidence',
    'level',
    'status',
    'state',
    'basis',
    'signal',
    'timeBasis',
    'health',
    'topic',
    'format',
    'apiServers',
    'inapplicableFilters',
    'explanation',
    'documentation',
    'auditId',
  ],
  term: ['operator', 'operators.name', 'all.name', 'type', 'phase', 'verb', 'verbs.name', 'subresource', 'operation'],
  user: ['user', 'author', 'authors', 'users.name', 'resources.busiest'],
  manager: ['manager'],
  actor: ['actors'],
  writer: ['series.name', 'managers.name', 'partners', 'facts.value'],
  object: ['object', 'objects', 'owners'],
  resource: ['resources', 'resources.name', 'users.busiest', 'busiestResource'],
  cluster: ['labels.cluster-id'],
  finding: ['findings', 'findings.id'],
  incident: ['incidents.id'],
  // A label may have any name, also that of a fixed field.
  text: ['labels.*'],
};

export const FIELD_ROLES: FieldRoles = new Map(
  (Object.keys(FIELDS) as Role[]).flatMap((role) => FIELDS[role].map((field) => [field, role] as const)),
);

/** A property's name is structure, except for a finding's ID and for a name with a slash, such as `nodes/NAME`. */
function findRoleOfName(name: string, parent: string): Role | undefined {
  if (parent === 'nextSteps') return 'finding';
  return name.includes('/') ? 'text' : undefined;
}

/** Copies a JSON value with each string replaced. An item of a list has the role of the list. */
export function mapStrings<T>(root: T, replace: (text: string, role: Role) => string, roles = FIELD_ROLES): T {
  function visit(value: unknown, parent: string, key: string): unknown {
    if (typeof value === 'string')
      return replace(value, roles.get(`${parent}.${key}`) ?? roles.get(`${parent}.*`) ?? roles.get(key) ?? 'text');
    if (Array.isArray(value)) return value.map((item) => visit(item, parent, key));
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value).map(([name, item]) => {
      const role = findRoleOfName(name, key);
      return [role ? replace(name, role) : name, visit(item, key, name)];
    });
    return Object.fromEntries(entries);
  }
  return visit(root, '', '') as T;
}
