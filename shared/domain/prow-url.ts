// Recognises the URL of a Prow job's run. The URL only names a bucket and a path; its own host is never contacted.
import { attempt } from 'es-toolkit';
import { truncate } from '../format/values';
import { UserError } from '../lib/errors';
import { MAX_NAME_LENGTH, toClusterName } from './cluster';

export interface ProwUrl {
  bucket: string;
  /** The run's folder in the bucket, such as `logs/JOB/BUILD`. It identifies the run, whatever the bucket is called. */
  folder: string;
  job: string;
  build: string;
  /** The file or folder of the run that the URL points to. It is empty for the whole run. */
  pathInRun: string;
}

const URL_SCHEME = /^(?:https?|gs):\/\//i;
/** A shell gives none of these characters a meaning, so a match can be put into a command as it is. */
const URL_IN_TEXT = /\b(?:https?|gs):\/\/[\w.%:/@+=-]{1,2000}/gi;
/** A URL that is copied from a sentence may bring this along. */
const TRAILING_PUNCTUATION = /[.,:;)>]{1,3}$/;
const BUCKET_AND_PATH = String.raw`(?<bucket>[a-z\d][\w.-]{1,221})/(?<path>.*)`;
const URL_FORMS = [
  `gs://${BUCKET_AND_PATH}`,
  String.raw`https?://storage\.(?:googleapis|cloud\.google)\.com/${BUCKET_AND_PATH}`,
  String.raw`https?://console\.cloud\.google\.com/storage/browser/(?:_details/)?${BUCKET_AND_PATH}`,
  // Prow's page of a run has `/view`, and gcsweb does not. Both have had several hosts.
  `https?://[^/]+(?:/view)?/gc?s/${BUCKET_AND_PATH}`,
].map((form) => new RegExp(`^${form}$`, 'i'));
/** Prow leaves the repository out for its default one, and has `batch` for several pull requests that are tested together. */
const JOBS_FOLDER = String.raw`logs|pr-logs/pull/(?:batch|(?:[\w.-]{1,200}/)?\d{1,10})`;
const PATH_IN_BUCKET = new RegExp(
  String.raw`^(?<folder>(?:${JOBS_FOLDER})/(?<job>[\w.-]{1,200})/(?<build>\d{1,30}))(?:/(?<pathInRun>.*))?$`,
);
const MAX_QUOTED_LENGTH = 300;

export const isUrl = (text: string): boolean => URL_SCHEME.test(text);

function matchProwUrl(text: string): ProwUrl | undefined {
  const [url = ''] = text.trim().replace(TRAILING_PUNCTUATION, '').split(/[?#]/, 1);
  const { bucket, path = '' } = URL_FORMS.map((form) => form.exec(url)).find(Boolean)?.groups ?? {};
  // A gs:// URL has the object's name as it is.
  const [, decodedPath] = attempt(() => (/^gs:/i.test(url) ? path : decodeURIComponent(path)));
  const segments = (decodedPath ?? path).split('/').filter(Boolean);
  const { folder, job, build, pathInRun = '' } = PATH_IN_BUCKET.exec(segments.join('/'))?.groups ?? {};
  return bucket && folder && job && build ? { bucket, folder, job, build, pathInRun } : undefined;
}

export function parseProwUrl(text: string): ProwUrl {
  const url = matchProwUrl(text);
  if (url) return url;
  const example = 'https://prow.ci.openshift.org/view/gs/BUCKET/logs/JOB/BUILD';
  throw new UserError(
    `${truncate(text, MAX_QUOTED_LENGTH)}: not the URL of one run of a Prow job, such as ${example}. Download anything else yourself, and give its path.`,
  );
}

/** Returns the URLs of runs in a text, in a form that is safe in a shell command. */
export const findProwUrls = (text: string): string[] =>
  (text.match(URL_IN_TEXT) ?? []).filter(matchProwUrl).map((url) => url.replace(TRAILING_PUNCTUATION, ''));

/** Returns `[PREFIX-]JOB-BUILD`. A long name is cut before the build, which tells a job's runs apart. */
export function nameClusterOfRun({ job, build }: ProwUrl, prefix?: string): string {
  const ending = `-${build}`;
  return toClusterName(prefix ? `${prefix}-${job}` : job).slice(0, MAX_NAME_LENGTH - ending.length) + ending;
}
