// The first look at the training pictures: which can be used, and what their classes are.
import { MachiningError } from '../../errors';
import { openPicture, type Pixels, type Size } from '../../pictures/picture';
import type { LabelledPicture } from '../../pictures/picture-set';
import { thinClasses } from '../../statistics';
import { hash } from 'node:crypto';
import { listNames } from '../../words';
import { areaOf, framedPixels, frameFor, gridOf, maskOf, type Frame } from './frame';
import type { PartClass } from './method';
import { coarsen, type Planes } from './planes';
import { flawOf, screeningLimits, type Quality } from './quality';
import type { InspectSettings } from './settings';
import { glanceAt } from './view';

export interface Surveyed extends Size {
  name: string;
  label: string;
  quality: Quality;
  coarse: Planes;
  pixels(): Promise<Pixels>;
}

export interface LeftOut {
  name: string;
  reason: string;
  cause?: string;
}

const DEFAULT_PASS_CLASS = 'good';
/** Pixels are kept between passes up to this many bytes, and decoded again beyond it. */
const KEPT_BYTES = 150e6;
/** Training keeps a vector for each cell of each picture. */
const MOST_CELLS = 2.6e6;
const MOST_PICTURES = 2500;

export const sameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

export const unlabelledClass = ({ passClasses }: InspectSettings): string => passClasses[0] ?? DEFAULT_PASS_CLASS;

/** Does `work` on each item in turn, with the next one started already, as pictures decode on another thread. */
export async function* overlapped<Item, Result>(items: Item[], work: (item: Item) => Promise<Result>) {
  const begin = (i: number) => (i < items.length ? Promise.allSettled([work(items[i])]) : undefined);
  for (let i = 0, next = begin(0); next; i++) {
    const current = next;
    next = begin(i + 1);
    const [outcome] = await current;
    if (outcome.status === 'rejected') throw outcome.reason;
    yield outcome.value;
  }
}

export class Survey {
  readonly leftOut: LeftOut[] = [];

  constructor(private readonly settings: InspectSettings) {}

  private leave(name: string, reason: string, cause?: string): [] {
    this.leftOut.push({ name, reason, cause });
    return [];
  }

  private unreadable(name: string, error: unknown): [] {
    if (error instanceof MachiningError) return this.leave(name, 'unreadable', error.message);
    throw error;
  }

  /** Where no picture has a class, all are good ones. */
  private labelled(pictures: LabelledPicture[]) {
    const names = pictures.flatMap(({ label }) => label ?? []);
    if (names.length === 0) return pictures.map((picture) => ({ ...picture, label: unlabelledClass(this.settings) }));
    const spellings = [...new Set(names)];
    return pictures.flatMap(({ label, ...picture }) =>
      label === undefined
        ? this.leave(picture.name, 'in no class')
        : { ...picture, label: spellings.find((name) => sameName(name, label)) ?? label },
    );
  }

  private open = (picture: unknown) => openPicture(picture, this.settings.maxMegapixels);

  private needSome(pictures: unknown[]): void {
    if (pictures.length > 0) return;
    const [{ name, reason, cause = '' }] = this.leftOut.slice(-1);
    throw new MachiningError('too-little-data', `No picture can be used. ${name} is ${reason}. ${cause}`.trim());
  }

  /** Dark, overexposed and blurred pictures are found within each class, as classes may differ in just these ways. */
  private screened(pictures: Surveyed[]): Surveyed[] {
    return [...Map.groupBy(pictures, ({ label }) => label).values()].flatMap((members) => {
      const least = screeningLimits(members.map(({ quality }) => quality));
      return members.flatMap((picture) => {
        const flaw = flawOf(picture.quality, least);
        return flaw ? this.leave(picture.name, flaw.code.replace('-', ' ')) : picture;
      });
    });
  }

  async read(
    given: LabelledPicture[],
    progress: (done: number) => void,
  ): Promise<{ frame: Frame; pictures: Surveyed[] }> {
    const sized: (LabelledPicture & Size & { label: string })[] = [];
    for (const entry of this.labelled(given)) {
      await this.open(entry.picture).then(
        ({ width, height }) => sized.push({ ...entry, width, height }),
        (error: unknown) => this.unreadable(entry.name, error),
      );
      progress((0.1 * sized.length) / given.length);
    }
    this.needSome(sized);
    const frame = frameFor(sized, this.settings);
    const mask = maskOf(frame);
    const classes = [...Map.groupBy(sized, ({ label }) => label).values()];
    const chosen = new Set(thinClasses(classes, Math.min(MOST_PICTURES, MOST_CELLS / areaOf(gridOf(frame)))));
    for (const entry of sized) if (!chosen.has(entry)) this.leave(entry.name, 'more than memory allows');

    const decode = async ({ picture }: LabelledPicture) => framedPixels(await this.open(picture), frame);
    const attempts = overlapped(
      classes.flat().filter((entry) => chosen.has(entry)),
      (entry) =>
        decode(entry).then(
          (pixels) => [{ entry, pixels }],
          (error: unknown) => this.unreadable(entry.name, error),
        ),
    );
    const pictures: Surveyed[] = [];
    const seen = new Map<string, LabelledPicture>();
    for await (const attempt of attempts) {
      for (const { entry, pixels } of attempt) {
        const checksum = hash('sha256', pixels.data);
        const twin = seen.get(checksum);
        if (twin && twin.label !== entry.label) {
          throw new MachiningError(
            'bad-picture',
            `${twin.name} and ${entry.name} are the same picture, in two classes. Remove one.`,
          );
        }
        if (twin) {
          this.leave(entry.name, 'a copy of another');
          continue;
        }
        seen.set(checksum, entry);
        const { quality, thumbnail } = glanceAt(pixels, mask);
        const kept = pictures.length * pixels.data.length < KEPT_BYTES ? pixels : undefined;
        pictures.push({ ...entry, quality, coarse: coarsen(thumbnail), pixels: keeper(kept, () => decode(entry)) });
      }
      progress(0.1 + (0.9 * pictures.length) / chosen.size);
    }
    this.needSome(pictures);
    return { frame, pictures: this.screened(pictures) };
  }
}

/** A function of its own, since a closure made beside the pixels would hold them whether they are kept or not. */
const keeper = (kept: Pixels | undefined, decode: () => Promise<Pixels>) => async () => kept ?? decode();

export function classesOf(pictures: Surveyed[], { passClasses }: InspectSettings): PartClass[] {
  const names = [...new Set(pictures.map(({ label }) => label))];
  const missing = passClasses.filter((wanted) => !names.some((name) => sameName(name, wanted)));
  const passing = passClasses.length > 0 ? passClasses : [DEFAULT_PASS_CLASS];
  const classes = names.map((name) => ({ name, passes: passing.some((wanted) => sameName(name, wanted)) }));
  if (missing.length === 0 && (classes.length > 1 || classes[0].passes)) return classes;
  throw new MachiningError(
    'bad-setting',
    `There are no pictures of the class ${listNames(missing.length > 0 ? missing : passing)}, only of ${listNames(names)}. Set passClasses to the classes that pass.`,
  );
}
