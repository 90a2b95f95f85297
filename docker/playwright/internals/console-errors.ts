/**
 * Needs `_connection.toImpl`, which gives the object behind a context when Playwright's driver runs in this process. The
 * public `console` event makes a lasting handle for each argument of each message, which a page that logs a lot turns
 * into gigabytes. A browser on another machine has only that event.
 */
import type { BrowserContext, ConsoleMessage } from '@playwright/test';

type Message = Pick<ConsoleMessage, 'type' | 'text' | 'location'> & { page(): object | null | undefined };

interface WithConnection {
  _connection?: { toImpl?(owner: object): { on(event: 'console', listener: (message: Message) => void): unknown } };
}

export interface ConsoleError {
  text: string;
  url: string;
  page?: ReturnType<BrowserContext['pages']>[number];
}

export function onConsoleError(context: BrowserContext, listener: (error: ConsoleError) => void): void {
  const toImpl = (context as WithConnection)._connection?.toImpl;
  const hear = (message: Message): void => {
    if (message.type() !== 'error') return;
    const page = context.pages().find((page) => (toImpl?.(page) ?? page) === message.page());
    listener({ text: message.text(), url: message.location().url, page });
  };
  // What a listener throws here would be thrown inside Playwright's driver.
  (toImpl?.(context) ?? context).on('console', (message: Message) => {
    try {
      hear(message);
    } catch {
      // Its page is closing.
    }
  });
}
