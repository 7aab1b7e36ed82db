// A simulated lathe that grows as it warms. Its numbers are invented, and describe no real machine.
const { seededRandom } = require('../dist/lib/random');

const SHIFT_MINUTES = 480;
const DAY_MINUTES = 1440;
const SPEEDS = [1500, 2500, 3500, 4500];
const JOB_MINUTES = 60;
const WARM_UP_MINUTES = 40;

class Lathe {
  /** In µm on the diameter, added by the control. */
  offset = 0;
  day = -1;
  /** A worn bearing makes the spindle grow more for each degree than any log has shown. */
  worn = false;
  /** In µm on the diameter. No temperature shows it. */
  toolWear = 0;

  constructor(seed) {
    this.random = seededRandom(seed);
    this.startShift();
  }

  noise(size) {
    return size * (this.random() + this.random() + this.random() - 1.5) * 2;
  }

  startShift() {
    this.day++;
    this.elapsed = 0;
    this.room = this.spindle = this.bed = 18 + 6 * this.random();
    this.rpm = SPEEDS[2];
  }

  /** Minutes since the first shift began, nights included. */
  get minute() {
    return this.day * DAY_MINUTES + this.elapsed;
  }

  /** The size error that no offset has corrected, in µm. */
  get drift() {
    return (this.worn ? 4.3 : 3.1) * (this.spindle - this.room) - 1.4 * (this.bed - this.room) + this.toolWear;
  }

  /** It makes no parts while it warms up. */
  get isProducing() {
    return this.elapsed >= WARM_UP_MINUTES;
  }

  get sizeError() {
    return this.drift + this.offset;
  }

  runOneMinute() {
    if (++this.elapsed === SHIFT_MINUTES) return this.startShift();
    if (this.elapsed % JOB_MINUTES === 0) this.rpm = SPEEDS[Math.floor(this.random() * SPEEDS.length)];
    this.room += 0.004;
    this.spindle += (this.room + this.rpm / 250 - this.spindle) / 45;
    this.bed += (this.room + 0.4 * (this.spindle - this.room) - this.bed) / 120;
  }

  /** What its sensors and the gauge show, to a tenth. */
  read() {
    const shown = (value, noise) => Math.round(10 * (value + this.noise(noise))) / 10;
    const [spindle, bed, room] = [this.spindle, this.bed, this.room].map((value) => shown(value, 0.08));
    return { minute: this.minute, spindle, bed, room, size: shown(this.sizeError, 0.7) };
  }
}

/** A log of uncompensated shifts. Now and then a chip under the gauge spoils a reading, and the part's score. */
function simulatedLog({ shifts, seed, everyMinutes = 2, spoiled = 0.05 }) {
  const lathe = new Lathe(seed);
  const rows = [];
  for (; lathe.day < shifts; lathe.runOneMinute()) {
    if (lathe.elapsed % everyMinutes !== 0) continue;
    const row = { shift: lathe.day + 1, ...lathe.read(), score: 92 + Math.floor(8 * lathe.random()) };
    if (lathe.random() < spoiled) {
      row.size = Math.round(row.size + 15 + 25 * lathe.random());
      row.score -= 20;
    }
    rows.push(row);
  }
  return rows;
}

const toCsv = (rows) =>
  [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.join(',')}\n`).join('');

module.exports = { Lathe, simulatedLog, toCsv };
