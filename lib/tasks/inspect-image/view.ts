// From a frame's pixels to what a method judges: the part in its standard place, at a standard brightness.
import type { Pixels } from '../../pictures/picture';
import type { Random } from '../../random';
import { mean } from '../../statistics';
import { align, type Alignment } from './alignment';
import { colourPlanes, greyPlane, straighten, thumbnailOf, type Planes, type Pose } from './planes';
import { qualityOf, type Quality } from './quality';

export interface Glance {
  quality: Quality;
  /** Grey, with a mean of 1. */
  thumbnail: Planes;
}

export interface View extends Glance {
  /** Red, green and blue, with a mean of 1. */
  colours: Planes;
  pose: Pose;
  /** The thumbnail in the standard place. */
  straight: Planes;
  mismatch: number;
}

/** From one side of the picture to the other, and in mean brightnesses. */
const [MOST_UNEVENNESS, MOST_STRAY_LIGHT] = [0.1, 0.05];

export function glanceAt(pixels: Pixels, mask: Uint8Array): Glance {
  const grey = greyPlane(pixels, mask);
  const thumbnail = thumbnailOf(grey);
  const quality = qualityOf(grey, thumbnail);
  for (let i = 0; i < thumbnail.values.length; i++) thumbnail.values[i] /= quality.brightness;
  return { quality, thumbnail };
}

function paintOut(colours: Planes, mask: Uint8Array): Planes {
  const { values } = colours;
  for (let i = mask.indexOf(0); i >= 0 && i < mask.length; i++) {
    if (!mask[i]) values[i] = values[i + mask.length] = values[i + 2 * mask.length] = 1;
  }
  return colours;
}

/** Regions follow a part in a fixture. They stay with the camera where the part lies anyhow. */
export function viewOf(pixels: Pixels, mask: Uint8Array, alignment: Alignment): View {
  const glance = glanceAt(pixels, mask);
  const aligned = align(glance.thumbnail, alignment);
  let colours = colourPlanes(pixels, 1 / glance.quality.brightness);
  if (alignment.placement === 'fixed') colours = straighten(colours, aligned.pose, 'mirrored');
  paintOut(colours, mask);
  if (alignment.placement === 'free') colours = straighten(colours, aligned.pose);
  return { ...glance, ...aligned, colours };
}

/** The view under slightly other light: uneven across the picture, and with some stray light. */
export function relit(view: View, random: Random): View {
  const { values: source, width, height } = view.colours;
  const [across, down, stray] = [MOST_UNEVENNESS, MOST_UNEVENNESS, MOST_STRAY_LIGHT].map(
    (most) => most * (2 * random() - 1),
  );
  const values = new Float32Array(source.length);
  for (let row = 0; row < 3 * height; row++) {
    const gain = 1 - across / 2 + down * ((row % height) / height - 0.5);
    for (let x = 0, i = row * width; x < width; x++, i++) {
      values[i] = Math.max(0, source[i] * (gain + (across * x) / width) + stray) / (1 + stray);
    }
  }
  return { ...view, colours: { ...view.colours, values } };
}

/** The squared difference from the standard part at each pixel of the thumbnail. */
export function differences({ straight }: View, standard: Planes): Planes {
  const values = new Float32Array(straight.values.length);
  for (let i = 0; i < values.length; i++) {
    const difference = straight.values[i] - standard.values[i];
    values[i] = difference * difference;
  }
  return { ...straight, values };
}

/** 1 minus the root mean square difference, which is measured in mean brightnesses. */
export const similarityOf = (view: View, standard: Planes): number =>
  Math.max(0, 1 - Math.sqrt(mean(differences(view, standard).values))) || 0;
