/** Where a container finds the volume that was prepared for its image. A run may only read it. */
export const CACHE_VOLUME = '/pandora/cache';

/** The folders in it. Each appears whole, or not at all. */
export const IMAGE_CACHE = {
  /** For NODE_COMPILE_CACHE. */
  bytecode: `${CACHE_VOLUME}/bytecode`,
  /** Fontconfig's index of the image's fonts. */
  fonts: `${CACHE_VOLUME}/fonts`,
} as const;

export const PREPARE_PROGRAM = 'prepare.cjs';
