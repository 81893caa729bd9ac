// Copies a fight's remedy in Chromium.
import { range } from 'es-toolkit';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { auditLog, serviceAccount } from '../../server/demo/simulation';
import { MILLISECOND, MINUTE } from '../../shared/lib/time';
import { findViolations, readClipboard, useBrowser } from '../support/browser';
import { describeWith, folder, serve } from '../support/product';
import { T0 } from '../support/stories';

const WRITERS = [
  serviceAccount('kube-system', 'horizontal-pod-autoscaler', 'kube-controller-manager'),
  serviceAccount('argocd', 'argocd-application-controller'),
];

describeWith(['chromium'], "a fight's remedies", () => {
  const openPage = useBrowser();

  it('are shown with the finding, and can be copied', async () => {
    const object = 'deployments.apps/shop/web';
    const requests = range(8).flatMap((round) =>
      WRITERS.map((by, index) => ({ at: T0 + round * MINUTE + index * 20 * MILLISECOND, by, object })),
    );
    const server = await serve([join(folder({ 'audit.log': auditLog(requests) }), 'audit.log'), '--cluster', 'shop']);
    const [{ id, remedies }] = (await server.get('/api/v1/clusters/shop/report')).findings;
    const page = await openPage(`${server.url}/clusters/shop?finding=${id}`);
    await page.locator('[data-remedy]', { hasText: 'Argo CD' }).getByRole('button', { name: 'Copy YAML' }).click();
    await expect.poll(() => readClipboard(page)).toBe(`${remedies[1].snippet}\n`);
    expect(await findViolations(page)).toEqual([]);
  });
});
