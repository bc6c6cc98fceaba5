import type { PublicCalls, SessionCalls } from '../api.js';

/** Not a cookie, which would also go to every other port of this host. */
const TOKEN = 'myriad-token';

/** Emits `change` at each login and logout. A `reason` says why the server ended the session. */
export const login = Object.assign(new EventTarget(), {
  reason: '',
  token: (): string | null => sessionStorage.getItem(TOKEN),
  set(token: string | null, reason = ''): void {
    if (token === null) sessionStorage.removeItem(TOKEN);
    else sessionStorage.setItem(TOKEN, token);
    login.reason = reason;
    login.dispatchEvent(new Event('change'));
  },
});

async function call(name: string, argument: unknown): Promise<unknown> {
  const token = login.token();
  const response = await fetch(`api/${name}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
    body: JSON.stringify({ argument }),
  }).catch(() => Promise.reject(new Error('Myriad cannot be reached')));
  if (response.ok) return ((await response.json()) as { value: unknown }).value;
  const message = await response.text();
  if (response.status === 401 && token && token === login.token()) login.set(null, message);
  throw new Error(message);
}

export const server = new Proxy({} as PublicCalls & SessionCalls, {
  get: (_, name: string) => (argument: unknown) => call(name, argument),
});
