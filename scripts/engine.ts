import { once } from 'node:events';
import { CONTRACT_IMAGE, FULL_IMAGE } from './environment/images.ts';
import { startMainEngine } from './environment/test-engine.ts';

const engine = await startMainEngine();
console.log(`Images: ${FULL_IMAGE} and ${CONTRACT_IMAGE}\nexport DOCKER_HOST=${engine.host}`);

await Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
await engine.release();
