import { defineConfig, type Plugin } from 'vitest/config';
import { CONTAINER_CODE_MODULE, containerCodeModule } from './scripts/build/container-code.ts';

const containerCode: Plugin = {
  name: CONTAINER_CODE_MODULE,
  resolveId: (id) => (id === CONTAINER_CODE_MODULE ? `\0${id}` : undefined),
  load: (id) => (id === `\0${CONTAINER_CODE_MODULE}` ? containerCodeModule() : undefined),
};

export default defineConfig({
  test: {
    projects: [
      {
        plugins: [containerCode],
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/e2e/**'],
          maxWorkers: '100%',
          testTimeout: 60_000,
        },
      },
      {
        plugins: [containerCode],
        test: {
          name: 'e2e',
          include: ['test/e2e/**/*.test.ts'],
          globalSetup: 'test/support/global-setup.ts',
          maxWorkers: 2,
          sequence: { groupOrder: 1 },
          testTimeout: 180_000,
          hookTimeout: 180_000,
        },
      },
    ],
  },
});
