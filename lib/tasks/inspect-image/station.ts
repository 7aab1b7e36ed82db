import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../errors';
import { openPicture } from '../../pictures/picture';
import { labelOf, picturesInFolder } from '../../pictures/picture-set';
import { PictureStore } from '../../pictures/picture-store';
import { nameOfSegment } from '../../store/folders';
import { entryOf } from '../by-topic';
import {
  ATTENTION,
  GO,
  type ActiveModel,
  type Data,
  type Output,
  type Request,
  type Station,
  type StationPlace,
} from '../task';
import type { Camera, InspectionModel } from './model';
import type { InspectSettings } from './settings';
import { unlabelledClass } from './survey';

/** A request's payload, which the node puts together from the message. */
export interface PictureRequest {
  picture: unknown;
  /** Tells cameras apart. */
  topic: string;
  label?: unknown;
  heatMap?: boolean;
}

const MOST_CAMERAS = 100;

const gatheredFolder = (modelFolder: string) => join(modelFolder, 'pictures');

export function gatheredPictures(modelFolder: string): Data {
  const folder = gatheredFolder(modelFolder);
  const pictures = existsSync(folder) ? picturesInFolder(folder) : [];
  return { source: pictures.map((picture) => ({ ...picture, label: picture.label && nameOfSegment(picture.label) })) };
}

export class InspectionStation implements Station<InspectionModel> {
  private readonly cameras = new Map<string, Camera>();
  private newest: Camera = {};
  private readonly gathered: PictureStore;
  private readonly rejects: PictureStore | undefined;

  constructor(
    private readonly settings: InspectSettings,
    private readonly place: StationPlace,
  ) {
    const { rejects, learnMegabytes } = settings;
    this.gathered = new PictureStore(gatheredFolder(place.modelFolder), learnMegabytes, 'refuse');
    this.rejects =
      rejects && new PictureStore(rejects.folder ?? join(place.folder, 'rejects'), rejects.megabytes, 'delete-oldest');
  }

  /** A new topic starts from the last picture of any, so that a frozen camera shows even if every part has its own. */
  private cameraOf(topic: string): Camera {
    return (this.newest = entryOf(this.cameras, MOST_CAMERAS, topic, () => ({ ...this.newest })));
  }

  async predict({ payload, receivedAt }: Request, { model, version }: ActiveModel<InspectionModel>): Promise<Output[]> {
    const { picture: given, topic, heatMap } = payload as PictureRequest;
    const settings = heatMap ? { ...this.settings, heatMap: 'always' as const } : this.settings;
    const picture = await openPicture(given, settings.maxMegapixels);
    const { value, reasons, details } = await model.inspect(picture, settings, this.cameraOf(topic));
    if (value.verdict === 'pass') return [{ port: GO, payload: value, details: { ...details, version, reasons } }];
    // A full disk must not keep a reject from being signalled.
    const saved = await this.rejects?.add(picture, value.verdict, receivedAt).catch((error: unknown) => {
      reasons.push({ code: 'not-saved', message: `The picture could not be saved: ${messageOf(error)}` });
    });
    return [{ port: ATTENTION, payload: value, details: { ...details, version, reasons, ...(saved && { saved }) } }];
  }

  async learn({ payload }: Request): Promise<{ label: string; filename: string }> {
    const request = payload as PictureRequest;
    const label = labelOf(request.label) ?? unlabelledClass(this.settings);
    const picture = await openPicture(request.picture, this.settings.maxMegapixels);
    // A damaged picture is refused now, while the part can still be photographed again.
    await picture.pixels({ width: 64, height: 64 });
    return { label, filename: await this.gathered.add(picture, label, this.place.now()) };
  }

  reset(): void {
    this.cameras.clear();
    this.newest = {};
  }
}
