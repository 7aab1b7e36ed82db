// Shows where the suspect places are, on the picture as the camera took it.
import { toJpeg, type Picture, type Size } from '../../pictures/picture';
import { clamp } from '../../statistics';
import type { Frame } from './frame';
import type { Planes, Pose } from './planes';

/** In the picture's own pixels. */
export interface Box extends Size {
  x: number;
  y: number;
}

export interface Heat {
  /** In the standard part's place. */
  map: Planes;
  frame: Frame;
  pose: Pose;
}

const LONGEST_SIDE = 1024;
/** Places count as part of a defect down to this share of its peak. */
const BOX_LEVEL = 0.6;
const FAINTEST_SHOWN = 0.3;

const peakOf = ({ values }: Planes) => values.reduce((peak, value) => (value > peak ? value : peak), 0);

/** The hottest place, and the hot ones that are joined to it. */
function hotSpot(map: Planes): number[] {
  const { values, width } = map;
  const peak = peakOf(map);
  const spot = new Set([Math.max(0, values.indexOf(peak))]);
  for (const place of spot) {
    for (const across of [-1, 0, 1].filter((step) => Math.floor(((place % width) + step) / width) === 0)) {
      for (const down of [-width, 0, width])
        if (values[place + across + down] > BOX_LEVEL * peak) spot.add(place + across + down);
    }
  }
  return [...spot];
}

export function boxRound({ map, frame, pose }: Heat, picture: Size): Box {
  const { crop, width, height } = frame;
  const [cos, sin] = [Math.cos(pose.angle), Math.sin(pose.angle)];
  const centres = hotSpot(map).map((place) => {
    const x = ((place % map.width) + 0.5) * map.step - width / 2;
    const y = (Math.floor(place / map.width) + 0.5) * map.step - height / 2;
    return { x: cos * x - sin * y + pose.x + width / 2, y: sin * x + cos * y + pose.y + height / 2 };
  });
  const span = (places: number[], side: number, from: number, to: number, pixels: number) =>
    [Math.min(...places) - frame.cell, Math.max(...places) + frame.cell].map((place) =>
      Math.round(pixels * clamp(from + ((to - from) * place) / side, 0, 1)),
    );
  const [left, right] = span(
    centres.map(({ x }) => x),
    width,
    crop.left,
    crop.right,
    picture.width,
  );
  const [top, bottom] = span(
    centres.map(({ y }) => y),
    height,
    crop.top,
    crop.bottom,
    picture.height,
  );
  return { x: left, y: top, width: right - left, height: bottom - top };
}

function between({ values, width, height }: Planes, x: number, y: number): number {
  if (x < -0.5 || y < -0.5 || x > width - 0.5 || y > height - 0.5) return 0;
  const [column, row] = [clamp(Math.floor(x), 0, width - 2), clamp(Math.floor(y), 0, height - 2)];
  const [u, v, at] = [clamp(x - column, 0, 1), clamp(y - row, 0, 1), row * width + column];
  const upper = (1 - u) * values[at] + u * values[at + 1];
  return (1 - v) * upper + v * ((1 - u) * values[at + width] + u * values[at + width + 1]) || 0;
}

/** A JPEG, yellow to red where it is suspect. A part that passed has no box, and only a faint yellow. */
export async function drawHeatMap(picture: Picture, { map, frame, pose }: Heat, box: Box | undefined): Promise<Buffer> {
  const zoom = Math.min(1, LONGEST_SIDE / Math.max(picture.width, picture.height));
  const pixels = await picture.pixels({
    width: Math.ceil(zoom * picture.width),
    height: Math.ceil(zoom * picture.height),
  });
  const { data, width, height } = pixels;
  const { crop } = frame;
  const [cos, sin] = [Math.cos(pose.angle), Math.sin(pose.angle)];
  const fullRed = peakOf(map) * (box ? 1 : 2) || 1;
  const tint = (at: number, green: number, opacity: number) => {
    data[at] += opacity * (255 - data[at]);
    data[at + 1] += opacity * (green - data[at + 1]);
    data[at + 2] -= opacity * data[at + 2];
  };
  for (let row = 0; row < height; row++) {
    const y = (((row + 0.5) / height - crop.top) / (crop.bottom - crop.top) - 0.5) * frame.height - pose.y;
    for (let column = 0; column < width; column++) {
      const x = (((column + 0.5) / width - crop.left) / (crop.right - crop.left) - 0.5) * frame.width - pose.x;
      const [across, down] = [cos * x + sin * y + frame.width / 2, cos * y - sin * x + frame.height / 2];
      const heat = between(map, across / map.step - 0.5, down / map.step - 0.5) / fullRed;
      const shown = (heat - FAINTEST_SHOWN) / (1 - FAINTEST_SHOWN);
      if (shown > 0) tint(3 * (row * width + column), 255 * (1 - shown), 0.55 * Math.sqrt(shown));
    }
  }
  if (box) {
    const [left, top, right, bottom] = [box.x, box.y, box.x + box.width, box.y + box.height].map((edge) =>
      Math.floor(zoom * edge),
    );
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        if (Math.min(x - left, y - top, right - 1 - x, bottom - 1 - y) < 2) tint(3 * (y * width + x), 0, 1);
      }
    }
  }
  return toJpeg(pixels);
}
