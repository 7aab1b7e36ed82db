import sharp, { type FailOnOptions, type Sharp } from 'sharp';
import { MachiningError, messageOf } from '../errors';
import { cameraFormatOf, decodeCameraFormat } from './camera-formats';
import { pictureData, type PictureData, type RawPixels } from './picture-input';

export interface Size {
  width: number;
  height: number;
}

/** Red, green and blue bytes, row by row. */
export interface Pixels extends Size {
  data: Uint8Array;
}

/** An upright picture whose header has been read. Damage further on shows when its pixels are asked for. */
export interface Picture extends Size {
  pixels(size: Size): Promise<Pixels>;
  /** The file as it came, or a PNG of raw pixels. */
  toFile(): Promise<{ bytes: Buffer; extension: string }>;
}

/** sharp also renders drawings, which an error page can contain. */
const PHOTO_FORMATS = ['jpeg', 'png', 'tiff', 'webp', 'gif', 'heif'];

// No picture comes twice, so a cache would only hold memory.
sharp.cache(false);

function unreadable(data: PictureData, error: unknown): MachiningError {
  if (error instanceof MachiningError) return error;
  const start = Buffer.isBuffer(data) ? data.toString('utf8', 0, 60).trim() : '';
  const message = /^[<{]/.test(start)
    ? `The picture is a page of text, such as a camera's error or login page: '${start.replace(/\s+/g, ' ')}'.`
    : `The picture is damaged, cut short, or not JPEG, PNG, TIFF, WebP, BMP or PGM (${messageOf(error).split('\n')[0]}).`;
  return new MachiningError('bad-picture', message);
}

const fromRaw = ({ data, ...raw }: RawPixels): Sharp => sharp(data, { raw, limitInputPixels: false });

async function open(data: PictureData, checkSize: (size: Size) => void) {
  if (!Buffer.isBuffer(data)) return { size: data, image: () => fromRaw(data), extension: 'png' };
  const cameraFormat = cameraFormatOf(data);
  if (cameraFormat) {
    const raw = await decodeCameraFormat(data, cameraFormat, checkSize);
    return { size: raw, image: () => fromRaw(raw), extension: cameraFormat.toLowerCase() };
  }
  // Made afresh for each use, since a clone would copy the file.
  const image = (failOn: FailOnOptions = 'warning') =>
    sharp(data, { failOn, autoOrient: true, limitInputPixels: false });
  const { format, compression, autoOrient: size } = await image().metadata();
  if (!PHOTO_FORMATS.includes(format)) throw new Error(`it is ${format}`);
  return { size, image, extension: format === 'jpeg' ? 'jpg' : compression === 'av1' ? 'avif' : format };
}

export async function openPicture(given: unknown, maxMegapixels: number): Promise<Picture> {
  const data = await pictureData(given);
  const refuse = (error: unknown) => Promise.reject(unreadable(data, error));
  const checkSize = ({ width, height }: Size) => {
    if (width * height <= maxMegapixels * 1e6) return;
    const message = `The picture has ${width} × ${height} pixels, which is more than maxMegapixels (${maxMegapixels}).`;
    throw new MachiningError('too-large', message);
  };
  const { size, image, extension } = await open(data, checkSize).catch(refuse);
  checkSize(size);
  return {
    width: size.width,
    height: size.height,
    async pixels({ width, height }) {
      const decode = (failOn?: FailOnOptions) =>
        image(failOn)
          .flatten({ background: 'white' })
          .resize(width, height, { fit: 'fill' })
          .toColourspace('srgb')
          .raw()
          .toBuffer();
      // Webcams pad their frames, which is harmless. Any other warning means that pixels are missing.
      const despitePadding = (error: unknown) =>
        messageOf(error).includes('extraneous bytes') ? decode('error') : refuse(error);
      return { width, height, data: await decode().catch(despitePadding).catch(refuse) };
    },
    toFile: async () => ({ bytes: Buffer.isBuffer(data) ? data : await image().png().toBuffer(), extension }),
  };
}

export const toJpeg = (pixels: Pixels): Promise<Buffer> =>
  fromRaw({ ...pixels, channels: 3 })
    .jpeg()
    .toBuffer();

/** A JPEG of at most `side` pixels each way, as a page can show it. */
export async function pictureUrl(picture: Picture, side: number): Promise<string> {
  const zoom = Math.min(1, side / Math.max(picture.width, picture.height));
  const pixels = await picture.pixels({
    width: Math.ceil(zoom * picture.width),
    height: Math.ceil(zoom * picture.height),
  });
  return `data:image/jpeg;base64,${(await toJpeg(pixels)).toString('base64')}`;
}
