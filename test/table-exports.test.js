// Small, invented files in the layouts that plants export.
const assert = require('node:assert/strict');
const fc = require('fast-check');
const writeWorkbook = require('write-excel-file/node');
const { timesOf } = require('../dist/lib/table/times');
const { profileColumns } = require('../dist/lib/workbench/profile-table');
const { read, rowsOf } = require('./support/tables');

const lines = (...all) => `${all.join('\r\n')}\r\n`;
const times = async (source, config = {}) => [...timesOf(await read(source), 'time', config.dateOrder)];
const at = (...parts) => new Date(...parts).getTime();
const workbook = (sheets) =>
  writeWorkbook(
    Object.entries(sheets).map(([sheet, data]) => ({ sheet, data, dateFormat: 'dd/mm/yyyy hh:mm' })),
  ).toBuffer();

describe('an export', () => {
  it('of a lab, with rows of names, symbols and units', async () => {
    const file = lines('Bar;Feed;Finish;Finish', ';f;Ra;Rz', ';mm;µm;µm', 'B-1;0.1;0.4;2.2', 'B-2;0.2;0.9;4.1');
    assert.deepEqual((await rowsOf(file))[0], { Bar: 'B-1', Feed: 0.1, 'Finish Ra': 0.4, 'Finish Rz': 2.2 });
  });

  it('of a logger, in UTF-16, with statistics above its header', async () => {
    const file = lines(
      '\uFEFFsep=,',
      'COOLANT MONITOR',
      '',
      'SAVED:,1/5/2026 9:00:00 AM',
      ',AVERAGE:,8.9,21.2',
      ',PROBE:,P17A,T03C',
      'Day (MM/DD/YYYY),time,pH,Temp °C',
      '1/4/2026,13:05:00,8.8,21.0',
      '1/4/2026,13:06:00,NA,21.4',
      '1/4/2026,13:07:00,9.0,21.2',
    );
    const bytes = Buffer.from(file, 'utf16le');
    assert.deepEqual(
      (await rowsOf(bytes)).map(({ pH }) => pH),
      [8.8, null, 9],
    );
    assert.equal((await times(bytes))[1], at(2026, 0, 4, 13, 6));
  });

  it('that was saved twice, with stray commas, and a number for a gap', async () => {
    const readings = ['2,5', '-200', '3', '2,75'].map(
      (value, i) => `1${i}/02/2026;0${i}.30.00;${value};;${','.repeat(i % 2)}`,
    );
    const file = lines('Date;time;Mist;;,,,', ...readings, ';;;;,,,');
    assert.deepEqual(profileColumns(await read(file))[2].suspects, ['-200']);
    assert.deepEqual(
      (await rowsOf(file, { missingValues: '-200' })).map(({ Mist }) => Mist),
      [2.5, null, 3, 2.75],
    );
    assert.equal((await times(file))[3], at(2026, 1, 13, 3, 30));
  });

  it('in GBK, with clock times among its numbers', async () => {
    const file = Buffer.concat([
      Buffer.from('cec2b6c8', 'hex'),
      Buffer.from(',start,soak\n80,7:30:00,8:00-9:00\n,9:00:00,9:30-10:00\n'),
    ]);
    await assert.rejects(read(file), /set encoding/);
    assert.deepEqual((await rowsOf(file, { encoding: 'gbk' }))[1], {
      温度: null,
      start: '9:00:00',
      soak: '9:30-10:00',
    });
  });

  it('of an HMI, with a row for each tag and time', async () => {
    const file = lines(
      '"VarName";"TimeString";"VarValue";"Validity";"Time_ms"',
      '"spindle";"12/01/2026 08:00:00";21,5;1;46034333333,3',
      '"bed";"12/01/2026 08:00:00";20;1;46034333333,3',
      '"$RT_OFF$";"12/01/2026 16:00:00";0;2;46034666666,7',
      '"spindle";"13/01/2026 08:00:00";0;0;46035333333,3',
      '"bed";"13/01/2026 08:00:00";19,5;1;46035333333,3',
    );
    assert.deepEqual(await rowsOf(file), [
      { TimeString: new Date(2026, 0, 12, 8).toISOString(), spindle: 21.5, bed: 20 },
      { TimeString: new Date(2026, 0, 13, 8).toISOString(), spindle: null, bed: 19.5 },
    ]);
  });

  it('of a historian, tag after tag, with OPC qualities', async () => {
    const file = lines('Tag,Time,Value,Quality', 'a,2,5,192', 'a,2,6,192', 'a,3,0,0', 'b,1,7,192', 'b,3,8,216');
    const cells = (await rowsOf(file)).map(Object.values);
    assert.deepEqual(cells, [
      [1, null, 7],
      [2, 5, null],
      [2, 6, null],
      [3, null, 8],
    ]);
    assert.deepEqual((await read('time,name,value,temp\n1,a,2,3\n')).names, ['time', 'name', 'value', 'temp']);
  });

  it('of a scope, with a column of times for each rate', async () => {
    const file = lines(
      'Name\trun 7',
      'Start\t1\tMonday',
      '',
      'Name\tforce\tName\tspeed\tload',
      'Data-Type\tREAL32\tData-Type\tINT16\tINT16',
      'SampleTime[ms]\t0,5\tSampleTime[ms]\t1\t1',
      '',
      '0\t1,5\t0\t10\t3',
      '0,5\t2,5\t1\t11\t4',
      '1\t3,5\t2\t12\t5',
      '1,5\t4,5\t3\t13\t6',
      '2\t5,5',
    );
    assert.deepEqual((await rowsOf(file)).slice(1, 5), [
      { time: 0.5, force: 2.5, speed: null, load: null },
      { time: 1, force: 3.5, speed: 11, load: 4 },
      { time: 1.5, force: 4.5, speed: null, load: null },
      { time: 2, force: 5.5, speed: 12, load: 5 },
    ]);
  });

  it('as a workbook, with a title, dates and a sheet of notes', async () => {
    const data = [
      ['Lathe 4'],
      [],
      ['time', 'size', 'tool'],
      [new Date(Date.UTC(2026, 2, 4, 8, 15)), 1.234, '007'],
      [new Date(Date.UTC(2026, 2, 5)), '2,5', null],
    ];
    const bytes = await workbook({ Notes: [['Ask the setter']], Log: data });
    assert.deepEqual(
      (await rowsOf(bytes)).map(({ size, tool }) => [size, tool]),
      [
        [1.234, '007'],
        [2.5, null],
      ],
    );
    assert.deepEqual(await times(bytes), [at(2026, 2, 4, 8, 15), at(2026, 2, 5)]);
    const two = await workbook({ March: data, April: data.slice(0, 4) });
    await assert.rejects(read(two), /Set sheet.*'March', 'April'/);
    assert.equal((await read(two, { sheet: 'april' })).rowCount, 1);
  });
});

describe('a date', () => {
  const SPELLINGS = [
    '2026-03-14 13:05:00',
    '2026/3/14 13:05',
    '2026年3月14日 下午1:05:00',
    '14.03.2026 13:05',
    '14.03.26 13:05',
    '14/03/2026 13:05:00',
    '3/14/2026 1:05 PM',
    '14-Mar-26 13:05',
    '14 March 2026 13:05',
    'Mar 14, 2026, 1:05:00 pm',
    'Saturday, March 14, 2026 1:05 PM',
  ];
  for (const text of SPELLINGS) {
    it(`may be ${text}`, async () => assert.deepEqual(await times(`time;a\n${text};1\n`), [at(2026, 2, 14, 13, 5)]));
  }

  it('keeps its zone, and its fraction of a second', async () => {
    const found = await times('time\n2026-03-04T08:15:00.25Z\n2026-03-04 13:45:00+05:30\n2026-03-04 03:15:00-0500\n');
    assert.deepEqual(
      found.map((time) => time - Date.UTC(2026, 2, 4, 8, 15)),
      [250, 0, 0],
    );
  });

  it('is never guessed', async () => {
    const file = 'time,a\n03/04/2026,1\n04/04/2026,2\n';
    await assert.rejects(times(file), /'03\/04\/2026' could have the day or the month first. Set dateOrder/);
    assert.equal((await times(file, { dateOrder: 'day-first' }))[0], at(2026, 3, 3));
    assert.equal((await times(file, { dateOrder: 'month-first' }))[0], at(2026, 2, 4));
    await assert.rejects(times('time,a\n26/03/04,1\n'), /Set dateOrder/);
    await assert.rejects(times('time,a\n13/04/2026,1\n04/13/2026,1\n'), /row 2.*the others are day-first/);
    await assert.rejects(times('time,a\n2026-02-30,1\n'), /'2026-02-30'/);
  });

  it('may be a time of day alone, over midnight', async () => {
    const [before, after] = await times('time,a\n23:59:00,1\n0:01:00,2\n');
    assert.equal(after - before, 120_000);
  });
});

describe('any table', () => {
  const word = fc.stringMatching(/^[g-k][a-z µ度,;"\n]{0,6}[x-z]$/);
  const number = fc.integer({ min: -999_999, max: 999_999 }).map((hundredths) => hundredths / 100);
  const tables = fc.array(fc.boolean(), { minLength: 1, maxLength: 5 }).chain((isText) =>
    fc.array(fc.tuple(number, ...isText.map((text) => fc.option(text ? word : number, { freq: 10 }))), {
      minLength: 4,
      maxLength: 12,
    }),
  );
  const styles = fc.record({
    delimiter: fc.constantFrom(',', ';', '\t'),
    end: fc.constantFrom('\n', '\r\n', '\r'),
    mark: fc.constantFrom('.', ','),
    gap: fc.constantFrom('', 'NA', '#N/A', 'nan'),
    title: fc.constantFrom('', 'Shift report\n\n'),
    encoding: fc.constantFrom('utf8', 'utf16le'),
    hasUnits: fc.boolean(),
  });

  it('is read back as it was written', () =>
    fc.assert(
      fc.asyncProperty(tables, styles, async (rows, { delimiter, end, mark, gap, title, encoding, hasUnits }) => {
        const names = rows[0].map((_, i) => `column ${i}`);
        const spelt = (cell) => (typeof cell === 'number' ? String(cell).replace('.', mark) : (cell ?? gap));
        const quoted = (text) =>
          /[,;"\n]/.test(text) && (text.includes(delimiter) || /[a-z]/.test(text))
            ? `"${text.replaceAll('"', '""')}"`
            : text;
        const units = hasUnits ? [names.map((_, i) => (i === 0 ? 'mm' : ''))] : [];
        const body = [names, ...units, ...rows].map((cells) => cells.map(spelt).map(quoted).join(delimiter)).join(end);
        const found = await rowsOf(Buffer.from(`\uFEFF${title}${body}`, encoding));
        assert.deepEqual(Object.keys(found[0]), names);
        assert.deepEqual(found.map(Object.values), rows);
      }),
      { seed: 1, numRuns: 500 },
    ));

  it('and any bytes, give a table or an error with a code', () =>
    fc.assert(
      fc.asyncProperty(
        fc.oneof(fc.uint8Array(), fc.stringMatching(/^[a-c0-9,;.:/"\n\t -]{0,80}$/, { size: 'max' })),
        (source) =>
          read(source).then(
            (table) => assert.ok(table.names.every((name) => table.column(name).length === table.rowCount)),
            (error) => assert.match(String(error.code), /^(bad-table|too-little-data)$/, error.stack),
          ),
      ),
      { seed: 1, numRuns: 1000 },
    ));
});
