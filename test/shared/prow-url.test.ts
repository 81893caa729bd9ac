import { expect, it } from 'vitest';
import { CLUSTER_NAME_PATTERN } from '../../shared/domain/cluster';
import { findProwUrls, nameClusterOfRun, parseProwUrl } from '../../shared/domain/prow-url';

const RUN = 'logs/e2e-aws-4.19/1830001';

it.each([
  [`https://prow.example.com/view/gs/results/${RUN}`, ''],
  [`https://prow.example.com/view/gcs/results/${RUN}/`, ''],
  [`https://prow.example.com/view/gs/results/${RUN}#1:build-log.txt%3A12`, ''],
  [`https://prow.example.com/view/gs/results/${RUN}:`, ''],
  [`https://gcsweb.example.com/gcs/results/${RUN}/artifacts//e2e/`, 'artifacts/e2e'],
  [`https://storage.googleapis.com/results/${RUN}/a%20b%23.json?authuser=0`, 'a b#.json'],
  [`https://storage.cloud.google.com/results/${RUN}/100%`, '100%'],
  [`https://console.cloud.google.com/storage/browser/results/${RUN}`, ''],
  [`gs://results/${RUN}/a%20b`, 'a%20b'],
])('reads %s', (url, pathInRun) => {
  expect(parseProwUrl(url)).toEqual({
    bucket: 'results',
    folder: RUN,
    job: 'e2e-aws-4.19',
    build: '1830001',
    pathInRun,
  });
});

it.each(['org_repo/874', '874', 'batch'])('reads the run of a pull request under %s', (pull) => {
  const folder = `pr-logs/pull/${pull}/unit/131`;
  expect(parseProwUrl(`gs://results/${folder}/7/8`)).toMatchObject({ folder, job: 'unit', build: '131' });
});

it.each([
  'https://prow.example.com/job-history/gs/results/logs/unit',
  'gs://results/logs/unit/',
  'gs://results/logs/unit/latest-build.txt',
  'gs://results/pr-logs/pull/org_repo/874',
  'https://example.com/must-gather.tar',
])('refuses %s', (url) => expect(() => parseProwUrl(url)).toThrow('not the URL of one run'));

it('finds URLs in prose, without anything that a shell would act on', () => {
  const url = `https://prow.example.com/view/gs/results/${RUN}`;
  expect(findProwUrls(`See ${url}: and (${url}/$(date)), not https://example.com/.`)).toEqual([url, `${url}/`]);
});

it('keeps the build in the name of a cluster whose job has a long name', () => {
  const name = nameClusterOfRun(parseProwUrl(`gs://results/logs/${'j'.repeat(150)}/1830001`), 'ci');
  expect([name, name]).toEqual([expect.stringMatching(/^ci-j+-1830001$/), expect.stringMatching(CLUSTER_NAME_PATTERN)]);
});
