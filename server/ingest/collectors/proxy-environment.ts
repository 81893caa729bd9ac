// Chooses a server's proxy from HTTPS_PROXY, HTTP_PROXY and NO_PROXY by Go's rules, so that a cluster is reached the
// way that `oc` reaches it. Node's libraries differ: they know no CIDR ranges, which clusters' NO_PROXY is full of.
import { BlockList, isIP } from 'node:net';
import { UserError } from '../../../shared/lib/errors';

const LOOPBACK_RANGES = ['127.0.0.0/8', '::1/128'];
const CIDR_RANGE = /^([^/]{1,45})\/(\d{1,3})$/;
/** An IPv6 address has a port only if it is in brackets. */
const HOST_AND_PORT = /^(\[.{1,45}\]|[^:]{1,255}):(\d{1,5})$/;
const ADDRESS_BITS = { ipv4: 32, ipv6: 128 };
const PROXY_PROTOCOL = /^(?:https?|socks[45]?[ah]?):\/\//;

const removeBrackets = (host: string): string => host.replace(/^\[|\]$/g, '');
const findFamily = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

function isInRange(address: string, network: string, prefixLength?: number): boolean {
  const family = findFamily(network);
  const bits = prefixLength ?? ADDRESS_BITS[family];
  if (!isIP(address) || !isIP(network) || bits > ADDRESS_BITS[family]) return false;
  const range = new BlockList();
  range.addSubnet(network, bits, family);
  return range.check(address, findFamily(address));
}

/** `example.com` matches that name and those under it. `.example.com` and `*.example.com` match only the latter. */
function matchesEntry(host: string, port: string, entry: string): boolean {
  if (entry === '*') return true;
  const [, network, prefixLength] = CIDR_RANGE.exec(entry) ?? [];
  if (network) return isInRange(host, network, Number(prefixLength));
  const [, entryHost = entry, entryPort = port] = HOST_AND_PORT.exec(entry) ?? [];
  if (entryPort !== port) return false;
  if (isIP(host)) return isInRange(host, removeBrackets(entryHost));
  const domain = entryHost.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

/** Returns the proxy's URL, or undefined if the server is to be reached directly. */
export function findProxyInEnvironment(server: URL, environment = process.env): string | undefined {
  const read = (name: string): string => environment[name] || environment[name.toLowerCase()] || '';
  const isSecure = server.protocol === 'https:';
  const proxy = read(isSecure ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  const [host, port] = [removeBrackets(server.hostname), server.port || (isSecure ? '443' : '80')];
  const exceptions = [...LOOPBACK_RANGES, ...read('NO_PROXY').toLowerCase().split(',')].map((entry) => entry.trim());
  if (!proxy || host === 'localhost' || exceptions.some((entry) => entry && matchesEntry(host, port, entry)))
    return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

/** Returns the URL as a proxy agent needs it. `source` says where the user gave it. */
export function checkProxyUrl(proxy?: string, source = 'The proxy in HTTPS_PROXY or HTTP_PROXY'): string | undefined {
  // The URL may hold a password, so it is not quoted.
  if (proxy && !(PROXY_PROTOCOL.test(proxy) && URL.canParse(proxy)))
    throw new UserError(`${source} is not an http://, https:// or socks5:// URL.`);
  // Go lets a SOCKS proxy resolve the server's name. The agent does so only with this scheme.
  return proxy?.replace(/^socks5:/, 'socks5h:');
}
