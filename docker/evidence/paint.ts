import { PNG } from 'pngjs';
import type { SecretBoxes } from './find-secrets.ts';

/** In CSS pixels, for the parts of a letter that reach past its box. */
const MARGIN = 3;
const COVER = Buffer.from([0x33, 0x33, 0x33, 0xff]);

/** How many squares wide a picture becomes when it must not be read. */
const SQUARES = 40;

export function coverBoxes(png: Buffer, { boxes, viewportWidth }: SecretBoxes): Buffer {
  const image = PNG.sync.read(png);
  const scale = image.width / viewportWidth;
  for (const { x, y, width, height } of boxes) {
    const edges = [x - MARGIN, y - MARGIN, x + width + MARGIN, y + height + MARGIN];
    fill(
      image,
      edges.map((edge) => Math.round(edge * scale)),
      COVER,
    );
  }
  return encoded(image);
}

/** Leaves the page's layout and colours, and none of its text. */
export function pixelate(png: Buffer): Buffer {
  const image = PNG.sync.read(png);
  const side = Math.max(24, Math.ceil(image.width / SQUARES));
  for (let y = 0; y < image.height; y += side) {
    for (let x = 0; x < image.width; x += side) {
      const corner = (y * image.width + x) * 4;
      fill(image, [x, y, x + side, y + side], Buffer.from(image.data.subarray(corner, corner + 4)));
    }
  }
  return encoded(image);
}

function fill(
  { width, height, data }: PNG,
  [left = 0, top = 0, right = 0, bottom = 0]: number[],
  colour: Buffer,
): void {
  const [from, to] = [Math.max(0, left), Math.min(width, right)];
  for (let y = Math.max(0, top); from < to && y < Math.min(height, bottom); y++)
    data.fill(colour, (y * width + from) * 4, (y * width + to) * 4);
}

/** Trying each filter on each row, as is the default, takes several times as long. */
function encoded(image: PNG): Buffer {
  return PNG.sync.write(image, { filterType: 2, deflateLevel: 5, deflateStrategy: 0 });
}
