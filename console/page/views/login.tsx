import type { Credentials, Welcome } from '../../api.js';
import { useAction } from '../hooks.js';
import { login, server } from '../server.js';
import { Notice } from '../widgets.js';

export function LoginView({ welcome: { isStandalone, endpoints } }: { welcome: Welcome }) {
  const { isBusy, error, start } = useAction<void>();
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const field = (name: keyof Credentials): string => form.get(name) as string;
    const credentials = { user: field('user'), password: field('password'), endpoint: field('endpoint') };
    start(async () => login.set(await server.logIn(credentials)));
  };
  return (
    <form class="card login" onSubmit={submit}>
      <h1 class="brand">
        <img src="icon.svg" alt="" /> Myriad
      </h1>
      <p class="muted">{isStandalone ? 'Log in as root.' : 'Log in with your database account.'}</p>
      <label>
        User
        <input name="user" autocomplete="username" defaultValue={isStandalone ? 'root' : ''} required autofocus />
      </label>
      <label>
        Password
        <input name="password" type="password" autocomplete="current-password" />
      </label>
      <label>
        Endpoint
        <select name="endpoint">
          {endpoints.map((name) => (
            <option>{name}</option>
          ))}
        </select>
      </label>
      <Notice text={error ?? (!isBusy && login.reason)} />
      <button class="primary" disabled={isBusy}>
        Log in
      </button>
    </form>
  );
}
