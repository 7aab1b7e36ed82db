import type { Prediction } from '../../results';
import { Alarm } from './alarm';
import type { Series } from './channels';
import type { Stamps } from './pace';
import type { DiagnoseSettings } from './settings';
import type { DiagnoseState } from './state';
import { Stream } from './stream';

/** Takes one machine's messages in turn, and gives an answer for each window that a message completes. */
export class Watch {
  readonly stream: Stream;
  private readonly alarm: Alarm;

  constructor(
    state: DiagnoseState,
    settings: DiagnoseSettings,
    private readonly judge: (series: Series[], start: number) => Promise<Prediction>,
  ) {
    this.stream = new Stream(state, settings);
    this.alarm = new Alarm(settings.alarm);
  }

  async take(payload: unknown, stamps: Stamps, reset = false): Promise<Prediction[]> {
    const answers: Prediction[] = [];
    for (const { series, isFirst } of this.stream.take(payload, stamps, reset)) {
      if (isFirst) this.alarm.clear();
      answers.push(this.alarm.vote(await this.judge(series, 0)));
    }
    return answers;
  }
}
