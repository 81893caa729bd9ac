// Apart from the schema of the search, because every command loads the store's queries and need not load Zod.

/** The kinds of fact that have messages. */
export const MESSAGE_KINDS = ['status', 'snapshot', 'note', 'quote', 'refusal', 'context', 'excerpt'] as const;
export type MessageKind = (typeof MESSAGE_KINDS)[number];
