import { isIP } from 'node:net';
import type { RequestHandler } from 'express';
import { Refusal } from './refusal.js';

const HEADERS = {
  'Content-Security-Policy':
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};

/**
 * Keeps other sites from using a visitor's browser to reach the console. A site can point a name of its own at this
 * machine, and so become the same origin, which it cannot do with an address or with `localhost`.
 */
export function guard(hostNames: readonly string[]): RequestHandler {
  const known = new Set(['localhost', ...hostNames.map((name) => name.toLowerCase())]);
  return (request, response, next) => {
    response.set(HEADERS);
    const { host = '', origin } = request.headers;
    const name = URL.parse(`http://${host}`)?.hostname ?? '';
    if (!known.has(name) && !isIP(name.replace(/^\[|\]$/g, ''))) {
      throw new Refusal(403, `The console does not answer to the name '${name}': add it to --console-hosts`);
    }
    if (origin !== undefined && URL.parse(origin)?.host !== host.toLowerCase()) {
      throw new Refusal(403, 'The console takes no requests from other origins');
    }
    next();
  };
}
