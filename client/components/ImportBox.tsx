import { Button, FileButton, Progress as Bar, TextInput, Textarea } from '@mantine/core';
import { IconUpload } from '@tabler/icons-react';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useRef, useState, type DragEvent, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { toClusterName } from '../../shared/domain/cluster';
import { formatNumber } from '../../shared/format/words';
import { call } from '../lib/api';
import { dropped, pick, upload, type Picked, type Progress } from '../lib/upload';
import { clusterPath } from '../lib/view';
import { Problem } from './states';

/** A name that no cluster has or had, so that data is never added to one by accident. */
async function freeName(wanted: string): Promise<string> {
  const isTaken = (cluster: string): Promise<boolean> =>
    call('rates', { cluster, to: '1971-01-01T00:00:00Z' }).then(
      () => true,
      () => false,
    );
  let name = wanted;
  for (let number = 2; await isTaken(name); number++) name = `${wanted.slice(0, 120)}-${number}`;
  return name;
}

function Meter({ progress: { step, done, total }, onCancel }: { progress: Progress; onCancel: () => void }): ReactNode {
  const percent = total > 0 ? Math.min(100, Math.floor((100 * done) / total)) : null;
  return (
    <div className="dropzone">
      <strong className="capital">
        {step}
        {percent === null ? '…' : ` ${percent}% of ${formatNumber(Math.ceil(total / 1e6))} MB`}
      </strong>
      <Bar value={percent ?? 100} animated={percent === null} w="80%" aria-label="Import progress" />
      <Button variant="default" size="xs" onClick={onCancel} disabled={step === 'judging'}>
        Cancel
      </Button>
    </div>
  );
}

/** The drop zone and the paste box. With `into`, they add to that cluster. */
export function ImportBox({ into, onDone }: { into?: string; onDone?: () => void }): ReactNode {
  const [, navigate] = useLocation();
  const client = useQueryClient();
  const [name, setName] = useState('');
  const [text, setText] = useState('');
  const [over, setOver] = useState(false);
  const [progress, setProgress] = useState<Progress>({ step: 'uploading', done: 0, total: 0 });
  const running = useRef<AbortController>(null);
  const { mutate, isPending, error } = useMutation({
    async mutationFn(chosen: Picked[] | Promise<Picked[]>) {
      const { signal } = (running.current = new AbortController());
      setProgress({ step: 'uploading', done: 0, total: 0 });
      const files = await chosen;
      if (files.length === 0) throw new Error('There were no files in what was dropped.');
      const cluster = into ?? (name.trim() || (await freeName(toClusterName(files[0]?.path.split('/')[0] ?? ''))));
      return upload(cluster, files, setProgress, signal);
    },
    onSuccess({ cluster }) {
      void client.invalidateQueries();
      if (onDone) onDone();
      else navigate(clusterPath(cluster));
    },
  });
  const onDrag = (event: DragEvent): void => {
    event.preventDefault();
    setOver(event.type === 'dragover');
    if (event.type === 'drop') mutate(dropped(event.dataTransfer));
  };
  const paste = (): void =>
    mutate([
      {
        file: new Blob([text]),
        path: `paste-${new Date().toISOString().slice(0, 19).replace(/[T:]/g, '-')}`,
        found: false,
      },
    ]);

  return (
    <div className="stack">
      <div className="import">
        {isPending ? (
          <Meter progress={progress} onCancel={() => running.current?.abort()} />
        ) : (
          <div className="dropzone" data-over={over} onDragOver={onDrag} onDragLeave={onDrag} onDrop={onDrag}>
            <IconUpload size={28} stroke={1.5} aria-hidden />
            <strong>Drop files or folders here</strong>
            <span className="dim">A must-gather, audit logs, CI artifacts or saved objects; packed or not</span>
            <FileButton
              multiple
              onChange={(files) => files.length > 0 && mutate(pick(files))}
              inputProps={{ 'aria-label': 'Files to import' }}
            >
              {(props) => (
                <Button variant="default" size="xs" {...props}>
                  Choose files
                </Button>
              )}
            </FileButton>
          </div>
        )}
        <div className="stack">
          <Textarea
            aria-label="Paste"
            placeholder={
              'Or paste from a terminal or a bug report:\n\n$ oc get co\nNAME      VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE\nconsole   4.19.3    False       True          False      47m'
            }
            rows={7}
            wrap="off"
            spellCheck={false}
            classNames={{ input: 'paste' }}
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
          <div className="row">
            {!into && (
              <TextInput
                flex={1}
                size="xs"
                aria-label="Cluster name"
                placeholder="Cluster name (optional; an existing one is added to)"
                value={name}
                onChange={(event) => setName(event.target.value)}
              />
            )}
            <Button size="xs" disabled={!text.trim() || isPending} onClick={paste}>
              Read the paste
            </Button>
          </div>
        </div>
      </div>
      {error && <Problem>{error.message}</Problem>}
    </div>
  );
}
