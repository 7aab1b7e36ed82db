const assert = require('node:assert/strict');
const fc = require('fast-check');
const { readTable } = require('../dist/lib/table/read-table');
const { toRecord } = require('../dist/lib/table/record');
const { optionsOf, read, rowsOf } = require('./support/tables');

describe('table reader', () => {
  it('reads every plain number exactly as JavaScript does, and keeps codes and slips as text', async () => {
    const numbers = await fc.sample(fc.stringMatching(/^-?(0|[1-9]\d{0,11})(\.\d{1,14})?$/), {
      seed: 1,
      numRuns: 5000,
    });
    const others = ['007', '1.2.3', '1-2', '--1', '4x'];
    const table = await read(['x', ...numbers, ...others].join('\n'), { decimal: 'point' });
    const cells = Array.from({ length: table.rowCount }, (_, row) => table.column('x').cell(row));
    assert.deepEqual(cells, [...numbers.map(Number), ...others]);
  });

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
    'UTF-16 with its mark': [Buffer.from(`\uFEFF${clean}`, 'utf16le')],
    'mixed line ends': ['temp °C,tool,size\r20.5,T1,-0.25\r\n1021,007,\n'],
    'a title and a block of facts': [`Lathe 4\nExported by,the HMI\n\n${clean}`],
    'a padded title, and group headings': [`Lathe 4,,\nInputs,,Results\n${clean}`],
    'a row of units': [clean.replace('\n', '\n°C,,mm\n')],
    'a row of dashes': [clean.replace('\n', '\n-,-,-\n')],
    'a total and a remark below': [`${clean}Total,,-0.25\n\nEnd of report\n`],
    'a repeated header': [clean.replace('1021', 'temp °C,tool,size\n1021')],
    'an unnamed column of row numbers': [',temp °C,tool,size\n0,20.5,T1,-0.25\n1,1021,007,\n'],
    'other spaces and case in its names': [
      clean.replace('temp °C,tool', ' TEMP\u00a0 °c,Tool'),
      { inputs: ['temp °C', 'tool'] },
    ],
    'typeset numbers': ['temp °C,tool,size\n２０．５,T1,−0.25\n1021,="007",#DIV/0!\n'],
    'a trailing minus': ['temp °C;tool;size\n20,5;T1;0,25-\n1021;007;–\n'],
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
    'an open quote': ['a,b\n1,"2\n', /line 2 does not end. A quote/],
    'no header': ['20.5,3\n21,4\n', /Line 1 holds values/],
    'an old workbook': [Buffer.from('d0cf11e0a1b11ae1', 'hex'), /Save it as .xlsx/],
    'a workbook that was cut short': [Buffer.from('PK\x03\x04abc'), /no whole .xlsx/],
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

  it('keeps a first row with a stray word, a class called Total, and a finish of none', async () => {
    assert.equal((await read('a,b\nERR,2\n3,4\n5,6\n')).rowCount, 3);
    assert.equal((await read('kind,b\nTotal,1\nPartial,2\nTotal,3\n')).rowCount, 3);
    const table = await read('finish,size\nnone,None\nground,2\n');
    assert.deepEqual(
      [table.column('finish').asCategories(), [...table.column('size').asNumbers()]],
      [
        ['none', 'ground'],
        [NaN, 2],
      ],
    );
  });

  it('takes one column for one, whatever its cells hold', async () => {
    assert.deepEqual(await rowsOf('size\n1,5\n2,25\n'), [{ size: 1.5 }, { size: 2.25 }]);
    const table = await readTable('basket\nsaw,mill\nsaw,turn\n', { ...optionsOf(), verbatim: ['basket'] });
    assert.deepEqual(table.column('basket').asCategories(), ['saw,mill', 'saw,turn']);
  });

  it('takes no first basket or route for a row of units', async () => {
    const long = Array.from({ length: 30 }, (_, i) => 10 * i).join(' ');
    assert.equal((await read(`type,route\nshaft,${long}\npin,10 20\ncap,10 30\nnut,20\n`)).rowCount, 4);
    assert.equal((await readTable('basket\nsaw\n1 2\n3\n4\n', { ...optionsOf(), verbatim: ['basket'] })).rowCount, 4);
  });

  it('never takes a feed fz for a force Fz', async () => {
    assert.deepEqual((await read('fz,SPEED\n1,2\n', { inputs: ['Fz', 'fz', 'speed'] })).names, ['fz', 'speed']);
    assert.deepEqual(toRecord({ fz: 1, ' Speed': 2 }, ['Fz', 'fz', 'speed']), { fz: 1, speed: 2 });
  });

  it('refuses too many columns, and a row without end', async () => {
    await assert.rejects(read(`${'a,'.repeat(5001)}\n`), { code: 'too-large', message: /over 5,000 columns/ });
    await assert.rejects(read(`a,b\n1,"${'x'.repeat(3e6)}`), /line 2 does not end/);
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
