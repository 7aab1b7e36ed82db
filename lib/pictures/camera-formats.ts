// BMP and PGM, which industrial cameras write and sharp cannot read.
import { readFileSync } from 'node:fs';
import type * as Magick from '@imagemagick/magick-wasm' with { 'resolution-mode': 'import' };
import type { RawPixels } from './picture-input';

let loading: Promise<typeof Magick> | undefined;

async function load(): Promise<typeof Magick> {
  const magick = require('@imagemagick/magick-wasm') as typeof Magick;
  await magick.initializeImageMagick(readFileSync(require.resolve('@imagemagick/magick-wasm/magick.wasm')));
  return magick;
}

export function cameraFormatOf(bytes: Buffer): 'BMP' | 'PNM' | undefined {
  const start = bytes.toString('latin1', 0, 3);
  return start.startsWith('BM') ? 'BMP' : /^P[1-6]\s/.test(start) ? 'PNM' : undefined;
}

export async function decodeCameraFormat(
  bytes: Buffer,
  format: 'BMP' | 'PNM',
  checkSize: (size: { width: number; height: number }) => void,
): Promise<RawPixels> {
  const { ImageMagick, MagickImageInfo, MagickReadSettings } = await (loading ??= load());
  const settings = new MagickReadSettings({ format });
  checkSize(MagickImageInfo.create(bytes, settings));
  return ImageMagick.read(bytes, settings, (image) => {
    const { width, height, hasAlpha } = image;
    const data = image.getPixels((pixels) => pixels.toByteArray(0, 0, width, height, hasAlpha ? 'RGBA' : 'RGB'));
    if (!data) throw new Error('it has no pixels');
    return { data, width, height, channels: hasAlpha ? 4 : 3 };
  });
}
