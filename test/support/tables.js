const { SettingsReader } = require('../../dist/lib/settings');
const { readTable } = require('../../dist/lib/table/read-table');
const { readTableOptions } = require('../../dist/lib/table/table-options');

const optionsOf = (config = {}) => readTableOptions(new SettingsReader(config));

const read = (source, config) => readTable(source, optionsOf(config));

async function rowsOf(source, config) {
  const table = await read(source, config);
  return Array.from({ length: table.rowCount }, (_, row) => table.row(row));
}

module.exports = { optionsOf, read, rowsOf };
