import { defineConfig } from '@playwright/test';

/** For running a transaction by hand inside the image. It names no project, so that `--browser` can choose one. */
export default defineConfig({
  // The trace is recorded on the first retry, so there has to be one.
  retries: 1,
  reporter: [['list'], ['html', { host: '0.0.0.0', port: 9323, open: 'never' }]],
  use: {
    trace: 'on-first-retry',
    screenshot: 'only-on-failure',
    video: 'retain-on-failure',
  },
});
