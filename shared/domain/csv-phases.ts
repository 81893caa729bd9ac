/** The phases of a CSV, in the order in which OLM installs one again that has failed. */
export const CSV_PHASES = ['Failed', 'Pending', 'InstallReady', 'Installing', 'Succeeded', 'Replacing', 'Deleting'];
