/** What a worker loads to keep a task's secrets out of its evidence. */
import type { CDPSession, Page } from '@playwright/test';
import { findSecrets, type SecretBoxes } from '../evidence/find-secrets.ts';
import { coverBoxes, pixelate } from '../evidence/paint.ts';
import { shrinkPng } from '../job/shrink-png.ts';
import { Redactor } from '../protocol/redactor/redactor.ts';

export class Concealer {
  readonly redactor: Redactor;

  constructor(secrets: readonly string[]) {
    this.redactor = new Redactor(secrets);
  }

  /** Where the page shows a secret. Undefined if it does not say so in time. */
  find(page: Page, session: CDPSession | undefined, withinMs: number): Promise<SecretBoxes | undefined> {
    return findSecrets(page, session, this.redactor, withinMs);
  }

  /** A PNG with its secrets covered. If their places are not known, no text in it can be read. */
  cover(png: Buffer, places: SecretBoxes | undefined): Buffer {
    if (!places) return pixelate(png);
    return places.boxes.length > 0 ? coverBoxes(png, places) : png;
  }

  shrink = shrinkPng;
}
