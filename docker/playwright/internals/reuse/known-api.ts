/**
 * The parts of Node that a test may use in a process that will serve another run. Each keeps no state, or only what
 * `Snapshot`, `Leftovers` and the wipe of files undo. Whatever is not listed makes the next run start cold.
 */

/** Globals, and a module's own variables, that may be used in any way. */
export const KNOWN_GLOBALS: readonly string[] = words(`
  undefined NaN Infinity Object Array String Number Boolean BigInt Symbol Date RegExp Math JSON Intl Promise Proxy
  Reflect Iterator Map Set WeakMap WeakSet Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError
  URIError ArrayBuffer DataView Int8Array Int16Array Int32Array Uint8Array Uint8ClampedArray Uint16Array Uint32Array
  Float32Array Float64Array BigInt64Array BigUint64Array parseInt parseFloat isNaN isFinite escape unescape encodeURI
  encodeURIComponent decodeURI decodeURIComponent atob btoa structuredClone Buffer URL URLSearchParams TextEncoder
  TextDecoder AbortController AbortSignal Blob File FormData Headers Request Response fetch setTimeout clearTimeout
  setInterval clearInterval queueMicrotask exports __dirname __filename`);

/** Node's modules that may be used in any way. */
export const KNOWN_MODULES: readonly string[] = words(
  'assert assert/strict buffer fs fs/promises path querystring stream stream/promises string_decoder url zlib',
);

/** The globals and modules of which only these members may be used. */
export const KNOWN_MEMBERS: Readonly<Record<string, readonly string[]>> = {
  console: words('log info warn error debug dir table trace assert'),
  crypto: words(`createHash createHmac createSign createVerify createCipheriv createDecipheriv createPrivateKey
    createPublicKey sign verify hash randomBytes randomInt randomUUID getRandomValues subtle timingSafeEqual
    pbkdf2Sync scryptSync X509Certificate`),
  http: words('get request createServer Agent STATUS_CODES'),
  https: words('get request createServer Agent'),
  module: words('exports'),
  net: words('connect createConnection createServer isIP isIPv4 isIPv6'),
  os: words('EOL arch cpus availableParallelism homedir hostname platform release tmpdir type'),
  performance: words('now timeOrigin'),
  process: words('env arch argv cwd hrtime nextTick pid ppid platform version versions'),
  require: words('resolve'),
  'timers/promises': words('setTimeout'),
  tls: words('connect'),
  util: words('format inspect isDeepStrictEqual promisify stripVTControlCharacters'),
};

function words(text: string): string[] {
  return text.trim().split(/\s+/);
}
