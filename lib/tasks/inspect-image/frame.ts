// The part of a camera's picture that is inspected, at the size at which it is inspected.
import { MachiningError } from '../../errors';
import type { Picture, Pixels, Size } from '../../pictures/picture';
import { median } from '../../statistics';
import type { Area, InspectSettings } from './settings';

export interface Frame extends Size {
  /** The side of the squares that are judged one by one, in pixels. */
  cell: number;
  crop: Area;
  inspect: Area[];
  ignore: Area[];
}

const WHOLE: Area = { left: 0, top: 0, right: 1, bottom: 1 };
const LEAST_SIDE = 64;
const CELL_SIDES = [8, 16, 32, 64, 128];
const MOST_CELLS = 1700;

export const gridOf = ({ width, height, cell }: Frame): Size => ({ width: width / cell, height: height / cell });

export const areaOf = ({ width, height }: Size): number => width * height;

function around(areas: Area[]): Area {
  const edges = (side: keyof Area) => areas.map((area) => area[side]);
  const [left, top] = [Math.min(...edges('left')), Math.min(...edges('top'))];
  return { left, top, right: Math.max(...edges('right')), bottom: Math.max(...edges('bottom')) };
}

export function frameFor(sizes: Size[], { inspect, ignore, size }: InspectSettings): Frame {
  const crop = inspect.length > 0 ? around(inspect) : WHOLE;
  const usualWidth = median(sizes.map(({ width }) => width)) * (crop.right - crop.left);
  const usualHeight = median(sizes.map(({ height }) => height)) * (crop.bottom - crop.top);
  const scale = Math.min(1, size / Math.max(usualWidth, usualHeight));
  const sides = [usualWidth, usualHeight].map((side) => Math.max(LEAST_SIDE, side * scale));
  const cell = CELL_SIDES.find((side) => (sides[0] * sides[1]) / side ** 2 <= MOST_CELLS) ?? 128;
  const [width, height] = sides.map((side) => Math.max(2, Math.round(side / cell)) * cell);
  const frame = { width, height, cell, crop, inspect, ignore };
  if (maskOf(frame).includes(1)) return frame;
  throw new MachiningError('bad-setting', 'The regions leave nothing to inspect.');
}

/** 1 for each pixel of the frame that is inspected. */
export function maskOf({ width, height, crop, inspect, ignore }: Frame): Uint8Array {
  const mask = new Uint8Array(width * height);
  const across = (share: number) => Math.max(0, Math.round((width * (share - crop.left)) / (crop.right - crop.left)));
  const down = (share: number) => Math.max(0, Math.round((height * (share - crop.top)) / (crop.bottom - crop.top)));
  const paint = ({ left, top, right, bottom }: Area, value: number) => {
    for (let y = down(top); y < Math.min(height, down(bottom)); y++) {
      mask.subarray(y * width, (y + 1) * width).fill(value, across(left), across(right));
    }
  };
  for (const area of inspect.length > 0 ? inspect : [WHOLE]) paint(area, 1);
  for (const area of ignore) paint(area, 0);
  return mask;
}

/** The whole picture is decoded, since a file that was cut short may end beyond the crop. */
export async function framedPixels(picture: Picture, { width, height, crop }: Frame): Promise<Pixels> {
  const whole = await picture.pixels({
    width: Math.round(width / (crop.right - crop.left)),
    height: Math.round(height / (crop.bottom - crop.top)),
  });
  if (whole.width === width && whole.height === height) return whole;
  const left = Math.min(Math.round(crop.left * whole.width), whole.width - width);
  const top = Math.min(Math.round(crop.top * whole.height), whole.height - height);
  const data = new Uint8Array(3 * width * height);
  for (let y = 0; y < height; y++) {
    const start = 3 * ((top + y) * whole.width + left);
    data.set(whole.data.subarray(start, start + 3 * width), 3 * y * width);
  }
  return { data, width, height };
}
