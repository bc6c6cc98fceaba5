import { request, type RequestOptions } from 'node:http';
import { text } from 'node:stream/consumers';
import type { SessionCalls } from '../../console/api.js';

/** Fails with the status and the server's words. Not `fetch`, which can set neither Host nor its own address. */
export function post(port: number, name: string, argument?: unknown, options: RequestOptions = {}): Promise<unknown> {
  const headers = Object.assign({ 'content-type': 'application/json' }, options.headers);
  return new Promise((resolve, reject) => {
    request(
      { host: '127.0.0.1', port, method: 'POST', path: `/api/${name}`, ...options, headers },
      async (response) => {
        const body = await text(response);
        if (response.statusCode === 200) resolve(JSON.parse(body).value);
        else reject(new Error(`${response.statusCode} ${body}`));
      },
    )
      .on('error', reject)
      .end(JSON.stringify({ argument }));
  });
}

export async function logIn(
  port: number,
  user: string,
  password: string,
  { endpoint = 'online', localAddress = '127.0.0.1' } = {},
): Promise<SessionCalls> {
  const token = (await post(port, 'logIn', { user, password, endpoint }, { localAddress })) as string;
  const headers = { authorization: `Bearer ${token}` };
  return new Proxy({} as SessionCalls, {
    get: (_, name: string) => (name === 'then' ? undefined : (given: unknown) => post(port, name, given, { headers })),
  });
}
