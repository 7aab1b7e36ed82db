const assert = require('node:assert/strict');
const { SettingsReader } = require('../dist/lib/settings');
const { readTable, readTableOptions } = require('../dist/lib/table/read-table');

const read = (source, config = {}) => readTable(source, readTableOptions(new SettingsReader(config)));
const rowsOf = async (source, config) => {
  const table = await read(source, config);
  return Array.from({ length: table.rowCount }, (_, row) => table.row(row));
};

describe('table reader', () => {
  const clean = 'temp °C,tool,size\n20.5,T1,-0.25\n1021,007,\n';
  const expected = [
    { 'temp °C': 20.5, tool: 'T1', size: -0.25 },
    { 'temp °C': 1021, tool: '007', size: null },
  ];
  const twins = {
    text: [clean],
    'a byte order mark': [Buffer.from(`\uFEFF${clean}`)],
    'a byte order mark in text': [`\uFEFF${clean}`],
    'Windows line ends': [clean.replaceAll('\n', '\r\n')],
    tabs: [clean.replaceAll(',', '\t')],
    'semicolons and decimal commas': ['temp °C;tool;size\n20,5;T1;-0,25\n1021;007;\n'],
    'a sep line': [`sep=;\n${clean.replaceAll(',', ';')}`],
    'quotes, spaces, and empty rows and columns': [
      '\n"temp °C", tool ,size,\n"20.5", T1 ,-.25,\n,,,\n1021,007,N/A\n\n',
    ],
    'a stated encoding': [Buffer.from(clean, 'latin1'), { encoding: 'windows-1252' }],
    'UTF-16': [Buffer.from(`\uFEFF${clean}`, 'utf16le'), { encoding: 'utf-16le' }],
    'a stated gap': [clean.replace('007,', '007,-999.0'), { missingValues: '-999' }],
    'thousands set off by a space': ['temp °C;tool;size\n20,5;T1;-0,25\n1\u202f021;007;\n'],
    'thousands, with the mark stated': ['temp °C;tool;size\n20,5;T1;-0,25\n1.021;007;\n', { decimal: 'comma' }],
  };
  for (const [name, [source, config]] of Object.entries(twins)) {
    it(`reads a table with ${name}`, async () => assert.deepEqual(await rowsOf(source, config), expected));
  }

  const faults = {
    'bytes of another encoding': [Buffer.from(clean, 'latin1'), /set encoding/],
    'UTF-16 without a mark': [Buffer.from('a,b\n1,2\n', 'utf16le'), /set encoding/],
    'a comma that may group thousands': ['a;b\n1,234;5\n', /row 1 \(line 2\), column 'a', '1,234'.*Set decimal/],
    'a point among decimal commas': ['a;b\n1.234;5,5\n', /'1.234'.*Set decimal/],
    'a row cut short': ['a,b,c\n1,2,3\n4,5', /row 2 \(line 3\) there are 2 cells/],
    'a row with a cell too many': ['a,b\n1,2\n3,4,5\n', /row 2 \(line 3\) there are 3 cells/],
    'an open quote': ['a,b\n1,"2\n', /Quote Not Closed/],
    'two columns of one name': ['a,a\n1,2\n', /Two columns are called 'a'/],
    'a row that is no object': [[{ a: 1 }, 5], /Row 2 must be an object/],
  };
  for (const [name, [source, message]] of Object.entries(faults)) {
    it(`refuses ${name}`, () => assert.rejects(read(source), { code: 'bad-table', message }));
  }

  it('names the row, column and value of a stray word', async () => {
    const table = await read('a,b\n1,2\n\n3,ERR\n4,5\n');
    assert.throws(
      () => table.column('b').asNumbers(),
      /row 2 \(line 4\), column 'b' must be a number; got the text 'ERR'/,
    );
  });

  it('does not take numbers with a unit for names', async () => {
    const table = await read('a,b\n1.5 mm,3-axis\n2 mm,4-axis\n4 mm,5-axis\n');
    assert.deepEqual([table.column('a').kind, table.column('b').kind], ['number', 'text']);
    assert.throws(() => table.column('a').asNumbers(), /'1.5 mm'. Move the unit to the header/);
  });

  it('takes no other text for a number, and no gap for 0', async () => {
    const table = await read([{ a: '0x10' }, { a: ' ' }, { a: null }, {}, { a: '1e3' }, { a: true }]);
    assert.deepEqual(table.column('a').asCategories(), ['0x10', null, null, null, '1000', '1']);
  });

  it('reads dates with the year first, and refuses others', async () => {
    const table = await read('a,b\n2026-03-04T08:15:00Z,03/04/2026\n2026/3/4 9:15:30+01:00,04/04/2026\n');
    assert.deepEqual([...table.column('a').asTimes()], [Date.UTC(2026, 2, 4, 8, 15), Date.UTC(2026, 2, 4, 8, 15, 30)]);
    assert.throws(() => table.column('b').asTimes(), /year first.*'03\/04\/2026'/);
  });

  it('keeps characters whole across chunks', async () => {
    const table = await read(Buffer.from(`材料,值\n${'不锈钢,1.5\n'.repeat(60_000)}`));
    assert.deepEqual([table.rowCount, [...new Set(table.column('材料').asCategories())]], [60_000, ['不锈钢']]);
  });

  it('treats __proto__ as a column', async () => {
    assert.deepEqual(Object.entries((await rowsOf('__proto__,b\n1,2\n'))[0]), [
      ['__proto__', 1],
      ['b', 2],
    ]);
  });
});
