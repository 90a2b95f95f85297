import { PNG } from 'pngjs';

interface Bitmap {
  width: number;
  height: number;
  /** RGBA. */
  data: Buffer;
}

/** Decoding takes about 12 bytes a pixel, which counts towards the container's memory limit. */
const MAX_PIXELS = 40_000_000;
const START_PIXELS = 1920 * 1080;

/** The distance between the levels that a colour may take, which leaves 16 or 6. Fewer compress better. */
const STEPS = { fine: 17, coarse: 51 };

/** About how much wider a picture of the same bytes is with the coarse step. */
const COARSE_GAIN = 1.5;

/** Below this scale text is hard to read, which costs more than banding in a photo does. */
const LEGIBLE_SCALE = 0.67;

/** No alpha, and deflate's plain strategy over unfiltered rows, which suits few colours. */
const ENCODING = { colorType: 2, filterType: 0, deflateStrategy: 0, deflateLevel: 5 } as const;

/** A data URI of at most `maxBytes`, as large in pixels as fits. It stays a PNG, since Pandora mails no other picture. */
export function shrinkPng(png: Buffer, maxBytes: number): string {
  if (png.readUInt32BE(16) * png.readUInt32BE(20) > MAX_PIXELS) throw new Error('The image is too large to decode.');
  const image = PNG.sync.read(png);
  let scale = Math.min(1, Math.sqrt(START_PIXELS / (image.width * image.height)));
  let step = STEPS.fine;
  for (let round = 0; round < 12; round++) {
    const uri = `data:image/png;base64,${posterized(scaled(image, scale), step).toString('base64')}`;
    if (uri.length <= maxBytes) return uri;
    const next = scale * 0.95 * Math.sqrt(maxBytes / uri.length);
    if (next < LEGIBLE_SCALE && step === STEPS.fine)
      [step, scale] = [STEPS.coarse, Math.min(scale, next * COARSE_GAIN)];
    else scale = next;
  }
  throw new Error('The image does not fit.');
}

function posterized({ width, height, data }: Bitmap, step: number): Buffer {
  const png = new PNG({ width, height });
  const levels = Uint8Array.from({ length: 256 }, (_, value) => Math.round(value / step) * step);
  for (let at = 0; at < data.length; at++) png.data[at] = levels[data[at] ?? 0] ?? 0;
  return PNG.sync.write(png, { ...ENCODING });
}

/** Each new pixel is the mean of those that it covers, which keeps small text legible. */
function scaled(image: Bitmap, scale: number): Bitmap {
  if (scale === 1) return image;
  const width = Math.max(1, Math.floor(image.width * scale));
  const height = Math.max(1, Math.floor(image.height * scale));
  const sums = new Uint32Array(width * height * 4);
  const counts = new Uint32Array(width * height);
  for (let y = 0; y < image.height; y++) {
    const row = Math.floor((y * height) / image.height) * width;
    for (let x = 0; x < image.width; x++) {
      const to = row + Math.floor((x * width) / image.width);
      const from = (y * image.width + x) * 4;
      counts[to] = (counts[to] ?? 0) + 1;
      for (let channel = 0; channel < 4; channel++) {
        sums[to * 4 + channel] = (sums[to * 4 + channel] ?? 0) + (image.data[from + channel] ?? 0);
      }
    }
  }
  return { width, height, data: Buffer.from(sums.map((sum, index) => sum / (counts[index >> 2] ?? 1))) };
}
