/** The HTML that embeds an address in another site's page. */
export const formatIframe = (address: string, title: string, heightPx: number): string =>
  `<iframe src="${address.replaceAll('&', '&amp;')}" title="${title}" width="600" height="${heightPx}" style="border:0"></iframe>`;
