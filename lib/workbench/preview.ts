import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { filesByClass } from '../class-folders';
import { MachiningError } from '../errors';
import { openPicture, pictureUrl } from '../pictures/picture';
import { picturesInFolder } from '../pictures/picture-set';
import type { NodeSpec } from '../service/protocol';
import { SettingsReader } from '../settings';
import { readTable } from '../table/read-table';
import type { CommonSettings } from '../tasks/common-settings';
import { findTask } from '../tasks/registry';
import type { Preview, TablePreview } from './answers';
import { guessColumns } from './guess-columns';
import { profileColumns } from './profile-table';

const READING = ['encoding', 'missingValues', 'decimal', 'dateOrder', 'sheet', 'categories'];
const [MOST_CLASSES, PICTURE_SIDE, MOST_MEGAPIXELS] = [100, 560, 250];

/** Only the settings for reading count, so that a half-filled form can still show its table. */
async function previewTable({ task, config }: NodeSpec, filename: string, rowCount: number): Promise<TablePreview> {
  const reading = new SettingsReader(Object.fromEntries(READING.map((name) => [name, config[name]])));
  const settings = findTask(task).readSettings(reading);
  const table = await readTable({ filename }, (settings as CommonSettings).table);
  const columns = profileColumns(table);
  const rows = Array.from({ length: Math.min(rowCount, table.rowCount) }, (_, row) => table.row(row));
  return { rowCount: table.rowCount, columns, rows, guesses: guessColumns(task, table, columns, settings) };
}

async function previewPictures(folder: string): Promise<Preview['classes']> {
  const classes = [];
  for (const [label, own] of [...Map.groupBy(picturesInFolder(folder), (each) => each.label ?? '')].slice(
    0,
    MOST_CLASSES,
  )) {
    // Training names the pictures that are damaged.
    const picture = await openPicture(own[0].picture, MOST_MEGAPIXELS)
      .then((opened) => pictureUrl(opened, PICTURE_SIDE))
      .catch(() => undefined);
    classes.push({ label, count: own.length, picture });
  }
  return classes;
}

/** A table, a folder of recordings, or a folder of pictures. It has the table's first `rowCount` rows. */
export async function preview(spec: NodeSpec, path: string, rowCount: number): Promise<Preview> {
  const name = basename(path);
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found?.isFile() && !found?.isDirectory())
    throw new MachiningError('bad-table', `There is no file or folder at ${path}.`);
  if (spec.takes === 'pictures') return { name, classes: await previewPictures(path) };
  if (found.isFile()) return { name, table: await previewTable(spec, path, rowCount) };
  const files = spec.takes === 'signals' ? filesByClass(path) : [];
  if (files.length === 0) throw new MachiningError('bad-table', `${path} is a folder. Name a table.`);
  const classes = Array.from(
    Map.groupBy(files, ({ label }) => label ?? ''),
    ([label, own]) => ({ label, count: own.length }),
  );
  return { name, classes, table: await previewTable(spec, files[0].filename, rowCount) };
}
