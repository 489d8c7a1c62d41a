import { href, useApi } from './core.js';
import { number, timestamp } from './format.js';
import { answered, card, empty, entries, grid, heading, snapshotLink, stats, tableLink } from './parts.js';

const BUILT = [
  ['Time (UTC)', (row) => timestamp(row.time), 'tight'],
  ['Table', (row) => tableLink(row.table), 'tight'],
  ['Snapshot', (row) => snapshotLink(row.snapshotId)],
  ['User', (row) => row.user, 'tight'],
  ['From table', (row) => tableLink(row.fromTable), 'fill'],
  ['From snapshot', (row) => snapshotLink(row.fromSnapshotId)],
];

export function SnapshotView({ parameters: { id } }) {
  const view = ({ story, built }) => [
    heading(`Snapshot ${story.snapshotId}`, ['of ', tableLink(story.table)]),
    stats([
      ['Made by', story.madeBy?.user ?? '–'],
      ['Statements that read it', number(story.reads)],
      ['Writes built on it', number(built)],
      ['Tables that still hold its rows', number(story.stillIn.length)],
    ]),
    card('Made by', story.madeBy ? entries([story.madeBy]) : empty('No record accounts for its making.')),
    card(
      'Made from',
      grid([['Table', (row) => tableLink(row.table), 'fill'], ['Snapshot', (row) => snapshotLink(row.snapshotId)]], story.madeFrom, 'No table.'),
    ),
    card(
      'Built on it: what to redo after a bad load, in this order',
      grid(BUILT, story.builtOn, 'Nothing was built on it.'),
      built > story.builtOn.length && `The first ${story.builtOn.length}; icewake snapshot lists all`,
    ),
    card('Read by', story.reads ? entries(story.readBy) : empty('No statement read it.')),
  ];
  return answered(useApi('snapshot', { id }), view, (nearest) => href('snapshot', { id: nearest }));
}
