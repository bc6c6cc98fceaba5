import { useEffect, useState } from 'preact/hooks';

const POLL_MS = 1000;

interface Fetched<T> {
  readonly value?: T | undefined;
  readonly error?: string;
}

/** Asks again and again while the page is in view, and at once when `key` changes. A failure keeps the last value. */
export function usePolled<T>(ask: () => Promise<T>, key: unknown = null, everyMs = POLL_MS): Fetched<T> {
  const [fetched, setFetched] = useState<Fetched<T>>({});
  useEffect(() => {
    let timer: number | undefined;
    let isWanted = true;
    const poll = async (): Promise<void> => {
      try {
        const value = document.hidden && timer ? undefined : await ask();
        if (isWanted && value) setFetched({ value });
      } catch (thrown) {
        if (isWanted) setFetched(({ value }) => ({ value, error: (thrown as Error).message }));
      }
      if (isWanted) timer = window.setTimeout(poll, everyMs);
    };
    void poll();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key]);
  return fetched;
}

/** The outcome of what the user last asked for. */
export function useAction<T>(): Fetched<T> & { isBusy: boolean; start: (action: () => Promise<T>) => void } {
  const [state, setState] = useState<Fetched<T> & { isBusy: boolean }>({ isBusy: false });
  const start = (action: () => Promise<T>): void => {
    setState({ isBusy: true });
    action().then(
      (value) => setState({ isBusy: false, value }),
      ({ message }: Error) => setState({ isBusy: false, error: message }),
    );
  };
  return { ...state, start };
}

/** What `read` gives, anew after each event. */
export function useEvent<T>(target: EventTarget, event: string, read: () => T): T {
  const [value, setValue] = useState(read);
  useEffect(() => {
    const update = (): void => setValue(read());
    target.addEventListener(event, update);
    update();
    return () => target.removeEventListener(event, update);
  }, []);
  return value;
}
