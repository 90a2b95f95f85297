/**
 * Needs each call of Playwright's API to reach its driver through `_connection.sendMessageToServer`. By then Playwright
 * has noted the caller's line, which a wrapper around the API itself would replace with its own.
 */
import type { Frame, Page } from '@playwright/test';
import { runningPlaywright } from './running-test.ts';

export interface Call {
  /** The page, frame, route or other object that is called. */
  target: object;
  /** Set for a call on a page, or on one of its frames or locators. */
  page?: Page;
  /** These two are in the terms of Playwright's protocol, which mostly follows its API. */
  method: string;
  params: Record<string, unknown>;
  /** Made by Playwright or by us, and so no step of the test. */
  internal: boolean;
}

/** Returns what the caller gets, which as a rule is `proceed()`. */
export type Interceptor = (call: Call, proceed: () => Promise<unknown>) => Promise<unknown>;

/** `about` is an object since Playwright 1.53. Before, it was the call's name, which an internal call lacked. */
type Send = (
  target: { _type?: string },
  method: string,
  params: Call['params'] | undefined,
  about?: { internal?: boolean } | string,
) => Promise<unknown>;

interface Connection {
  sendMessageToServer?: Send;
}

const interceptors: Interceptor[] = [];
let hooked: boolean | undefined;

/** Passes every call that this process makes from now on through `interceptor`. Returns whether the hook took hold. */
export function onCall(interceptor: Interceptor): boolean {
  hooked ??= hook();
  interceptors.unshift(interceptor);
  return hooked;
}

function hook(): boolean {
  const connection = runningPlaywright<{ _connection?: Connection }>('playwright-core')?._connection;
  // A worker that is kept between runs watches these calls too, and takes this hook off after each run.
  const send = connection?.sendMessageToServer;
  if (typeof send !== 'function' || !connection) return false;
  connection.sendMessageToServer = (...args) => {
    const [target, method, params = {}, about] = args;
    const internal = typeof about === 'object' ? about.internal === true : about === undefined;
    const call = { target, page: pageOf(target), method, params, internal };
    const from = (index: number): Promise<unknown> =>
      interceptors[index]?.(call, () => from(index + 1)) ?? send.apply(connection, args);
    return from(0);
  };
  return true;
}

function pageOf(target: { _type?: string }): Page | undefined {
  if (target._type === 'Frame') return (target as Frame).page();
  return target._type === 'Page' ? (target as Page) : undefined;
}
