import { apiUrl, el, h, href, useApi } from './core.js';
import { bytes, span, words } from './format.js';
import { answered, card, grid, heading, numeric, tableLink, userLink, when } from './parts.js';
import { READ_COUNTS } from './tables.js';

const [FEW, MANY] = [5, 500];
const table = (title, field, kind = 'tight') => [title, (row) => tableLink(row[field]), kind];
const time = (title, field) => [title, (row) => when(row[field]), 'tight'];
const TABLE = table('Table', 'table');
const WIDE_TABLE = table('Table', 'table', 'fill');
const USER = ['User', (row) => userLink(row.user, row.table), 'tight'];

const SECTIONS = {
  'broken-columns': [
    TABLE,
    ['Column', (row) => el('code', row.column)],
    ['Change', (row) => words(row.change), 'tight'],
    time('When', 'time'),
    ['Used by', (row) => [tableLink(row.usedBy), ' ', el('code', row.usedByColumn)], 'fill'],
  ],
  stale: [TABLE, time('Last write', 'lastWrite'), table('Source', 'source', 'fill'), numeric('Behind by', 'secondsBehind', span)],
  denials: [USER, WIDE_TABLE, numeric('Denials', 'denials'), time('Last', 'last')],
  'small-files': [WIDE_TABLE, USER, numeric('Commits', 'commits'), numeric('Files', 'files'), numeric('Average size', 'averageBytes', bytes)],
  'never-read': [WIDE_TABLE, numeric('Writes', 'writes'), time('Last write', 'lastWrite')],
  'unused-columns': [
    TABLE,
    ['Columns', (row) => el('code', { title: row.columns.join(', ') }, row.columns.join(', ')), 'fill'],
    ['Unused', (row) => `${row.unused} of ${row.total}`, 'number'],
  ],
  reads: [WIDE_TABLE, ...READ_COUNTS],
  partitions: [TABLE, ['Partition', (row) => el('code', row.partition), 'fill'], ...READ_COUNTS],
};

function Section({ section, limit }) {
  return answered(useApi('report', { section, limit }), ({ title, rows, more }) =>
    card(
      title,
      grid(SECTIONS[section], rows, 'None found.'),
      el(
        'div.actions',
        more && (limit === FEW ? el('a', { href: href('governance', { section }) }, 'Show more') : `The first ${limit}`),
        rows.length > 0 && el('a', { href: apiUrl('report', { section, format: 'csv', limit: 100000 }) }, 'CSV'),
      ),
    ),
  );
}

export function GovernanceView({ parameters: { section } }) {
  const one = Object.hasOwn(SECTIONS, section);
  return [
    heading('Governance', 'What the records suggest looking into, the worst first', one && el('a.button', { href: href('governance') }, 'All findings')),
    (one ? [section] : Object.keys(SECTIONS)).map((name) => h(Section, { key: name, section: name, limit: one ? MANY : FEW })),
  ];
}
