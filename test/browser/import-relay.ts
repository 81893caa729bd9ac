// A proxy between the browser and a test's server, which holds each import until the test says what happens to it.
import { once } from 'node:events';
import { createServer, request as sendRequest } from 'node:http';
import { buffer, text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export async function startImportRelay(serverUrl) {
  const forward = ({ url, method, headers }) => sendRequest(relay.serverUrl + url, { method, headers, agent: false });

  async function holdImport(request, response) {
    const body = await buffer(request);
    /** Passes the import to the server, and keeps the server's answer from the browser. */
    const deliver = async () => {
      const [answer] = await once(forward(request).end(body), 'response');
      return { status: answer.statusCode, text: await text(answer) };
    };
    const finish = async () => {
      const answer = await deliver();
      response.writeHead(answer.status).end(answer.text);
    };
    // Chromium would send the request again if its connection closed before any of the response had come.
    const cut = () => response.write('\n', () => response.destroy());
    proxy.emit('import', { deliver, finish, cut });
  }

  const proxy = createServer((request, response) => {
    if (request.method === 'POST' && request.url.includes('/imports')) return void holdImport(request, response);
    request
      .pipe(forward(request))
      .on('response', (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)))
      .on('error', () => response.destroy());
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  const relay = {
    serverUrl,
    url: `http://127.0.0.1:${proxy.address().port}`,
    /** Runs an action that starts an import, and resolves to that import once the browser has sent all of it. */
    hold: async (action) => (await Promise.all([once(proxy, 'import'), action()]))[0][0],
  };
  return relay;
}
