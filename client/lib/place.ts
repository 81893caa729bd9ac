// Where the app is running: from a server, inside another site's frame, or from an exported file.
import type { OfflineData } from '../../shared/api/routes';

const stored = document.getElementById('flapscope-data')?.textContent;

export const offline = stored ? (JSON.parse(stored) as OfflineData) : null;

export const embedded = !offline && location.pathname.startsWith('/embed/');
