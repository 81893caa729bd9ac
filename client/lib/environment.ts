// Where the app is running: from a server, inside another site's iframe, or from an exported HTML file.
import type { OfflineData } from '../../shared/api/routes';
import { parseServerJson } from './server-text';

const offlineJson = document.getElementById('flapscope-data')?.textContent;

/** The API responses inside an exported file, or null when the page came from a server. */
export const offlineData = offlineJson ? (parseServerJson(offlineJson) as OfflineData) : null;
export const isEmbedded = !offlineData && location.pathname.startsWith('/embed/');
