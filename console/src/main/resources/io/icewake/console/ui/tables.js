import { el, href, useApi } from './core.js';
import { bytes, count, number, timestamp, words } from './format.js';
import { graphOf } from './lineage.js';
import { answered, badge, card, chart, empty, facts, grid, heading, numeric } from './parts.js';
import { snapshotLink, stats, tableLink, userLink, when } from './parts.js';

const PAGE = 100;

export function TablesView({ parameters: { q, skip = 0 } }) {
  const start = Number(skip);
  const page = (text, to) => el('a.button', { href: href('tables', { q, skip: to || null }) }, text);
  return answered(useApi('tables', { q, skip, limit: PAGE }), ({ total, tables }) => [
    heading(
      'Tables',
      `${count(total, 'table')}${q ? ` with “${q}” in the name` : ''}, the busiest first`,
      start > 0 && page('Previous', Math.max(0, start - PAGE)),
      start + PAGE < total && page('Next', start + PAGE),
    ),
    el(
      'div.card',
      grid(
        [
          ['Table', (row) => [tableLink(row.name), ' ', row.dropped && badge('DROPPED')], 'fill'],
          ['Type', (row) => badge(row.type)],
          numeric('Reads', 'reads'),
          numeric('Writes', 'writes'),
          ['Last read', (row) => when(row.lastRead), 'tight'],
          ['Last write', (row) => when(row.lastWrite), 'tight'],
        ],
        tables,
        'No table matches.',
      ),
    ),
  ]);
}

function schema(table, columns = []) {
  const lineage = (column) => href('lineage', { table, column: column.name });
  return grid(
    [
      ['Column', (column) => el('a', { href: lineage(column), title: 'Show its lineage' }, column.name), 'tight'],
      ['Type', (column) => el('code', column.type, column.required && ' not null'), 'type'],
      ['Comment', (column) => el('span', { title: column.comment }, column.comment), 'fill'],
      ['', (column) => el('a.faint', { href: href('audit', { table, column: column.name }) }, 'Uses')],
    ],
    columns,
    'No record has its schema.',
  );
}

function timeline(changes) {
  if (!changes.length) return empty('No change of metadata has been recorded.');
  const item = ({ time, user, change, subject, before, after }) =>
    el(
      'li',
      el('div', el('strong', words(change)), ' ', subject && el('code', subject)),
      (before || after) && el('div.values', [before, after].filter(Boolean).join(' → ')),
      el('small', timestamp(time), user && ` · ${user}`),
    );
  return el('ol.timeline', changes.map(item));
}

function about({ uuid, location, otherNames, state, refs }) {
  return facts([
    ['Location', location && el('code', location)],
    ['UUID', uuid && el('code', uuid)],
    ['Also named', otherNames.join(', ')],
    ['Format version', state.formatVersion],
    ['Partitioned by', state.partitionSpec?.join(', ')],
    ['Sorted by', state.sortOrder?.join(', ')],
    ...refs.map((ref) => [`${ref.kind === 'tag' ? 'Tag' : 'Branch'} ${ref.name}`, snapshotLink(ref.snapshotId)]),
    ...Object.entries(state.properties ?? {}),
  ]);
}

const people = (users, table, none) =>
  grid(
    [['User', (row) => userLink(row.user, table), 'fill'], numeric('Statements', 'statements'), ['Last', (row) => when(row.last), 'tight']],
    users,
    none,
  );

const snapshots = (commits) =>
  grid(
    [
      ['Time (UTC)', (row) => timestamp(row.time), 'tight'],
      ['Snapshot', (row) => snapshotLink(row.snapshotId)],
      ['Branch', (row) => row.ref ?? 'staged'],
      ['Operation', (row) => row.operation],
      ['User', (row) => row.user, 'fill'],
      numeric('Rows added', 'addedRows'),
      numeric('Rows removed', 'removedRows'),
    ],
    commits,
    'No snapshot has been recorded.',
  );

export const READ_COUNTS = [numeric('Today', 'today'), numeric('7 days', 'last7Days'), numeric('30 days', 'last30Days')];

export function TableView({ parameters }) {
  const lineage = useApi('lineage', { table: parameters.name, depth: 1, width: 4 });
  return answered(useApi('table', { name: parameters.name }), ({ profile, partitions }) => {
    const { table, state } = profile;
    const { name } = table;
    return [
      heading(
        name,
        [badge(table.type), ' ', table.dropped && badge('DROPPED')],
        el('a.button', { href: href('audit', { table: name }) }, 'Audit log'),
        el('a.button.primary', { href: href('lineage', { table: name }) }, 'Lineage'),
      ),
      stats([
        ['Rows', number(state.totalRows)],
        [state.totalFiles == null ? 'Size' : `Size, in ${count(state.totalFiles, 'file')}`, bytes(state.totalBytes)],
        ['Last write', when(table.lastWrite)],
        ['Last read', when(table.lastRead)],
      ]),
      el(
        'div.pair',
        el(
          'div.stack',
          card('Schema', schema(name, profile.schemas[0]?.columns)),
          card('About', about(profile)),
          card('Writers', people(profile.writers, name, 'No write has been recorded.')),
          card('Readers', people(profile.readers, name, 'No read has been recorded.')),
        ),
        el(
          'div.stack',
          card('Access per day', chart(profile.days, ['reads', 'writes'])),
          card('Changes', timeline(profile.changes)),
          partitions.length > 0 &&
            card('Reads per partition', grid([['Partition', (row) => el('code', row.partition), 'fill'], ...READ_COUNTS], partitions)),
        ),
      ),
      lineage.data?.graph.edges.length > 0 && card('Neighbours', el('div.preview', graphOf(lineage.data))),
      card('Latest snapshots', snapshots(profile.commits)),
    ];
  });
}
