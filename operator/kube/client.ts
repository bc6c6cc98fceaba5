/**
 * Requests to the API server, with client-node's credentials but as plain JSON on kept connections. Its generated
 * methods drop a NetworkPolicy's `from`, which would admit everyone, have no timeout, and shake hands for each call.
 */
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { Agent, request, type RequestOptions } from 'node:https';
import { text } from 'node:stream/consumers';
import { type KubeConfig, type KubernetesListObject, PatchStrategy } from '@kubernetes/client-node';
import { type Address, type Kind, KINDS, type Objects, pathOf } from './kinds.js';

const TIMEOUT_MS = 30_000;
const FIELD_MANAGER = 'myriad-operator';
const NOT_FOUND = 404;
export const CONFLICT = 409;
export const INVALID = 422;

class ApiError extends Error {
  constructor(
    readonly code: number,
    body: string,
  ) {
    super(body.startsWith('{') ? (JSON.parse(body) as { message: string }).message : `HTTP ${code}`);
  }
}

export function hasStatus(thrown: unknown, code: number): boolean {
  return thrown instanceof ApiError && thrown.code === code;
}

/** For `catch`: makes some kinds of refusal into no result. */
export function ignoring(...codes: number[]): (thrown: unknown) => undefined {
  return (thrown) => {
    if (!codes.some((code) => hasStatus(thrown, code))) throw thrown;
  };
}

const ignoreNotFound = ignoring(NOT_FOUND);

export class KubeClient {
  /** @param signal Ends its requests, and refuses new ones. */
  constructor(
    readonly config: KubeConfig,
    private readonly signal?: AbortSignal,
    private readonly agent = new Agent({ keepAlive: true, timeout: TIMEOUT_MS }),
  ) {}

  until(signal: AbortSignal): KubeClient {
    return new KubeClient(this.config, signal, this.agent);
  }

  get<K extends Kind>(address: Address<K>): Promise<Objects[K] | undefined> {
    return this.send<Objects[K]>('GET', pathOf(address)).catch(ignoreNotFound);
  }

  list<K extends Kind>(address: Address<K>, labelSelector = ''): Promise<KubernetesListObject<Objects[K]>> {
    return this.send('GET', `${pathOf(address)}?${new URLSearchParams({ labelSelector })}`);
  }

  create<K extends Kind>(address: Address<K>, body: object): Promise<Objects[K]> {
    return this.send('POST', pathOf({ ...address, name: undefined }), body);
  }

  /** Server-side apply, which takes back any field that someone else has changed. */
  apply<K extends Kind>(address: Address<K>, body: object, subresource: '' | '/status' = ''): Promise<Objects[K]> {
    const path = `${pathOf(address)}${subresource}?fieldManager=${FIELD_MANAGER}&force=true`;
    const type = { apiVersion: KINDS[address.kind].apiVersion, kind: address.kind };
    return this.send('PATCH', path, { ...body, ...type }, PatchStrategy.ServerSideApply);
  }

  /** Undefined if there is no such object. */
  merge<K extends Kind>(address: Address<K>, patch: object): Promise<Objects[K] | undefined> {
    return this.send<Objects[K]>('PATCH', pathOf(address), patch, PatchStrategy.MergePatch).catch(ignoreNotFound);
  }

  async delete(address: Address, uid?: string): Promise<void> {
    const options = { propagationPolicy: 'Background', preconditions: { uid } };
    await this.send('DELETE', pathOf(address), options).catch(ignoreNotFound);
  }

  private async send<T>(method: string, path: string, body?: object, type = 'application/json'): Promise<T> {
    const { server, proxyUrl } = this.config.getCurrentCluster()!;
    const payload = body ? JSON.stringify(body) : '';
    const headers = { 'content-type': type, 'content-length': Buffer.byteLength(payload) };
    const options: RequestOptions = { method, headers, signal: this.signal, timeout: TIMEOUT_MS };
    await this.config.applyToHTTPSOptions(options);
    this.signal?.throwIfAborted();
    const sent = request(server + path, proxyUrl ? options : { ...options, agent: this.agent });
    sent.on('timeout', () => sent.destroy(new Error('the API server did not answer in time')));
    // Once the response has begun, a failure shows in reading it.
    sent.on('error', () => undefined);
    const [response] = (await once(sent.end(payload), 'response')) as [IncomingMessage];
    const answer = await text(response);
    if (response.statusCode! >= 300) throw new ApiError(response.statusCode!, answer);
    return JSON.parse(answer) as T;
  }
}
