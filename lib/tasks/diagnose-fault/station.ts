import { TrainingSet } from '../../store/training-set';
import { isAbsent } from '../../values';
import { entryOf } from '../by-topic';
import { answerOf } from '../reports';
import type { ActiveModel, Output, Request, Station, StationPlace } from '../task';
import type { Input } from './channels';
import { LABEL_FIELD } from './columns';
import { Gatherer } from './gatherer';
import type { DiagnosisModel } from './model';
import type { DiagnoseSettings } from './settings';
import type { Watch } from './watch';

const MOST_MACHINES = 1000;

export class DiagnosisStation implements Station<DiagnosisModel> {
  collecting: string | undefined;
  private readonly watches = new Map<string, Watch>();
  private readonly gatherers = new Map<string, Gatherer>();
  private channels: Input[] | undefined;

  constructor(
    private readonly settings: DiagnoseSettings,
    private readonly place: StationPlace,
  ) {}

  async adopt({ model }: ActiveModel<DiagnosisModel>): Promise<void> {
    this.watches.clear();
    this.channels = model.state.inputs;
  }

  async predict(request: Request, { model, version }: ActiveModel<DiagnosisModel>): Promise<Output[]> {
    const watch = entryOf(this.watches, MOST_MACHINES, request.topic ?? '', () => model.newWatch(this.settings));
    const answers = await watch.take(request.payload, request, request.reset);
    this.collecting = watch.stream.collecting;
    return answers.map((answer) => answerOf(answer, version));
  }

  learn(request: Request): { label: unknown; samples: number } {
    const rows = entryOf(this.gatherers, MOST_MACHINES, request.topic ?? '', () => new Gatherer(this.settings)).rowsOf(
      request,
      this.channels,
    );
    return { label: new TrainingSet(this.place.modelFolder).add(rows)[LABEL_FIELD], samples: rows.length };
  }

  /** A reset is for the message's own machine, unless it has neither a topic nor samples. */
  reset({ command, topic, payload }: Request): void {
    this.collecting = undefined;
    // With samples to judge, the machine's watch restarts by itself, and still knows what its lists are.
    const restartsItself = command === 'predict' && !isAbsent(payload);
    for (const entries of restartsItself ? [this.gatherers] : [this.gatherers, this.watches]) {
      if (topic || !isAbsent(payload)) entries.delete(topic ?? '');
      else entries.clear();
    }
  }
}
