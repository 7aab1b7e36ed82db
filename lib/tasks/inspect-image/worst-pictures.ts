// Small heat maps of the pictures that came nearest to a wrong verdict, kept with the model for its report.
import { openPicture, pictureUrl } from '../../pictures/picture';
import type { LabelledPicture } from '../../pictures/picture-set';
import type { Figures } from './figures';
import type { InspectionModel } from './model';
import type { InspectSettings } from './settings';

const [SHOWN, SIDE] = [3, 320];

export async function drawWorst(
  model: InspectionModel,
  worst: Figures['worst'],
  given: LabelledPicture[],
  settings: InspectSettings,
) {
  const inspect = model.newRun({ ...settings, heatMap: 'always' });
  const drawn = [];
  for (const side of ['good', 'bad'] as const) {
    for (const { name, score } of worst[side].slice(0, SHOWN)) {
      const { details } = await inspect(given.find((each) => each.name === name)?.picture);
      drawn.push({
        side,
        name,
        score,
        picture: await pictureUrl(await openPicture(details.heatMap, settings.maxMegapixels), SIDE),
      });
    }
  }
  return drawn;
}
