// The `known-issues` command, which prints the known issues of a store or a server as a file for `--known-issues`.
import { text } from 'node:stream/consumers';
import { formatKnownIssuesFile } from '../../shared/format/known-issues-yaml';
import { listStoredIssues } from '../store/known-issue-rows';
import { withExistingStore } from './backup-commands';
import { callServer } from './server-client';
import type { StoreOptions } from './store-or-server';
import { print } from './terminal-output';

export type KnownIssuesOptions = StoreOptions & { output?: string };

export async function runKnownIssues(options: KnownIssuesOptions): Promise<void> {
  await withExistingStore(
    options,
    async (store) => print(formatKnownIssuesFile(await listStoredIssues(store)), options.output),
    async (url) => print(await text(await callServer(url, 'knownIssuesFile', {})), options.output),
  );
}
