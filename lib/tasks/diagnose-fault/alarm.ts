// "k of the last n windows": keeps the outputs from flickering.
import type { Prediction } from '../../results';
import type { DiagnoseSettings } from './settings';

/** Only doubts about the machine are put to the vote. Doubts about the input or the model hold every window. */
const VOTED = ['fault', 'unsure', 'unfamiliar'];

export class Alarm {
  /** The newest comes first. */
  private recent: Prediction[] = [];

  constructor(private readonly rule: DiagnoseSettings['alarm']) {}

  clear(): void {
    this.recent = [];
  }

  /** The answer to send, which is that of the newest window on the side that wins. */
  vote(own: Prediction): Prediction {
    const { count, windows } = this.rule;
    if (windows === 1 || own.reasons.some(({ code }) => !VOTED.includes(code))) return own;
    this.recent = [own, ...this.recent].slice(0, windows);
    const flagged = this.recent.filter(({ reasons }) => reasons.length > 0);
    const healthy = this.recent.find(({ reasons }) => reasons.length === 0);
    const isRaised = flagged.length >= count;
    const alarm = { raised: isRaised, flagged: flagged.length, of: this.recent.length, latest: own.value };
    const { value, reasons, details } = isRaised ? flagged[0] : (healthy ?? own);
    const message = `An alarm takes ${count} flagged windows, but none has been healthy since the start or the last gap.`;
    return {
      value,
      reasons: isRaised || healthy ? reasons : [{ code: 'unconfirmed', message }],
      details: { ...details, alarm },
    };
  }
}
