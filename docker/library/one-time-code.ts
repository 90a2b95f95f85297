import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Secret, TOTP, URI } from 'otpauth';
import { runningTest } from '../playwright/internals/running-test.ts';
import {
  CODE_ID,
  CODE_WAIT_STEP,
  SET_UP_CODE_WAIT_STEP,
  USED_CODE_ANNOTATION,
  USED_CODES_VARIABLE,
} from '../protocol/one-time-codes.ts';

/** A code with less life than this may expire before the form is sent. */
const MIN_LIFE_MS = 2000;
const NO_LIMIT = 0;
const DAY_MS = 86_400_000;

export async function oneTimeCode(seed: string | undefined): Promise<string> {
  const totp = parse(seed);
  const periodMs = totp.period * 1000;
  const account = createHash('sha256').update(totp.secret.bytes).digest('hex').slice(0, 12);
  for (;;) {
    const timestamp = Date.now();
    const leftMs = totp.remaining({ timestamp });
    const id = `${account}-${(timestamp + leftMs) / 1000}`;
    if (leftMs >= Math.min(MIN_LIFE_MS, periodMs / 4) && claim(id)) {
      runningTest()?.info().annotations.push({ type: USED_CODE_ANNOTATION, description: id });
      return totp.generate({ timestamp });
    }
    await wait(leftMs);
  }
}

/** No error quotes the seed, nor has a cause that might. */
function parse(seed: unknown): TOTP {
  const text = typeof seed === 'string' ? seed.trim() : '';
  if (!text) throw new TypeError('oneTimeCode got no seed. Is its variable among the secrets of the task?');
  try {
    const otp = /^otpauth:/i.test(text)
      ? URI.parse(text)
      : new TOTP({ secret: Secret.fromBase32(text.replace(/[\s-]/g, '')) });
    if (otp instanceof TOTP && otp.secret.bytes.length > 0 && otp.generate()) return otp;
  } catch {
    // The error below covers this too, without quoting the seed.
  }
  throw new TypeError(
    'oneTimeCode takes a base32 seed, of letters and the digits 2 to 7, or an otpauth://totp/ address.',
  );
}

/** Whether the code was still unused. A file says so, since each retry and each parallel test is another process. */
function claim(id: string): boolean {
  if (process.env[USED_CODES_VARIABLE]?.split(',').includes(id)) return false;
  const folder = join(tmpdir(), `pandora-playwright-codes-${process.getuid?.() ?? ''}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(folder)) {
    if (Number(CODE_ID.exec(name)?.[2]) * 1000 < Date.now()) rmSync(join(folder, name), { force: true });
  }
  try {
    writeFileSync(join(folder, id), '', { flag: 'wx' });
    return true;
  } catch (thrown) {
    if ((thrown as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw thrown;
  }
}

async function wait(ms: number): Promise<void> {
  const test = runningTest();
  if (!test) return sleep(ms);
  const info = test.info();
  const { timeout } = info;
  // This sets the timeout of whatever is running, so the test's changes only if that counts towards the test.
  info.setTimeout((timeout === NO_LIMIT ? DAY_MS : timeout) + ms);
  const title = info.timeout === timeout ? SET_UP_CODE_WAIT_STEP : CODE_WAIT_STEP;
  if (timeout === NO_LIMIT) info.setTimeout(NO_LIMIT);
  await test.step(title, () => sleep(ms));
}
