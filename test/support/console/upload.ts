import { readFileSync } from 'node:fs';
import { PACKAGE_NAME } from '../../../plugin/view/formats/addresses.ts';
import { DISCO } from '../../../scripts/package/disco.ts';
import { launchBrowser } from '../../../scripts/stand-in/browser.ts';
import { DISCOVERY, Session } from './session.ts';

/** Uploads the package, once before all the tests. */
export default async function upload(): Promise<void> {
  await using browser = await launchBrowser();
  const { page } = await Session.logIn(browser);
  const buffer = readFileSync(process.env.PANDORA_PACKAGE ?? DISCO);
  const answer = await page.request.post(`${DISCOVERY}&wiz=magextensions`, {
    multipart: { upload_disco: 1, file: { name: `${PACKAGE_NAME}.disco`, mimeType: 'application/zip', buffer } },
    timeout: 300_000,
  });
  if (!(await answer.text()).includes('Uploaded extension')) {
    throw new Error('The console refused the package. Check its upload limits, and that the user is an administrator.');
  }
}
