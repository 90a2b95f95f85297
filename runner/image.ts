/** The image that a task runs on unless it names another. */
export const DEFAULT_IMAGE = 'pandorafms/pandora_playwright:noble';

/** The whole contract with an image: Node on `PATH`, and `@playwright/test` with its browsers in this folder. */
export const IMAGE_MODULES = '/pandora/node_modules';
