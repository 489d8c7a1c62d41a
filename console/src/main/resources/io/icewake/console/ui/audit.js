import { apiUrl, el, go, h, href, useApi } from './core.js';
import { duration, number, timestamp, words } from './format.js';
import { answered, badge, entries, facts, heading, snapshotLink, tableLink, userLink } from './parts.js';

function dataset(name, snapshots, detail) {
  return el('li', tableLink(name), el('small', snapshots.map((id) => [snapshotLink(id), ' ']), detail));
}

const read = ({ name, snapshotIds = [], columns = [] }) => dataset(name, snapshotIds, columns.join(', '));

function write({ name, commits = [] }) {
  const rows = (field) => number(commits.reduce((sum, commit) => sum + (commit[field] ?? 0), 0));
  const detail = commits.length > 0 && `+${rows('addedRows')} −${rows('removedRows')} rows`;
  return dataset(name, commits.map((commit) => commit.snapshotId), detail);
}

const section = (title, body) => body && [el('h3', title), body];
const list = (items, item) => items?.length > 0 && el('ul', items.map(item));

function Record({ id, closeHref }) {
  const view = (record) => [
    facts([
      ['Outcome', [badge(record.status), ' ', words(record.operation)]],
      ['Started (UTC)', timestamp(record.startTime)],
      ['Took', duration(record.durationMillis)],
      ['User', userLink(record.user)],
      ['Application', record.application?.name ?? record.application?.id],
      ['Called from', record.callSite],
      ...Object.entries(record.tags ?? {}),
    ]),
    section('Statement', record.sql && el('pre.sql', record.sql)),
    section('Error', record.error && el('pre.error', record.error.message ?? record.error.exception)),
    section('Writes', list(record.writes, write)),
    section('Reads', list(record.reads, read)),
    section('Not worked out', list(record.incomplete, ({ reason }) => el('li', reason))),
    section('The whole record', el('pre.json', JSON.stringify(record, null, 2))),
  ];
  return el(
    'aside.drawer',
    { 'aria-label': 'Record' },
    el('header', el('h2', 'Record'), el('a.button', { href: closeHref }, 'Close')),
    answered(useApi('record', { id }), view),
  );
}

function Filters({ filters }) {
  const symbols = useApi('symbols').data ?? { operations: [], statuses: [] };
  const submit = (event) => {
    event.preventDefault();
    go('audit', Object.fromEntries(new FormData(event.currentTarget)));
  };
  const input = (name, placeholder) =>
    el('input', { name, placeholder, 'aria-label': placeholder, defaultValue: filters[name] ?? '' });
  const select = (name, label, values) =>
    el(
      'select',
      { name, 'aria-label': label },
      el('option', { value: '' }, label),
      values.map((value) => el('option', { value, selected: value === filters[name] }, words(value))),
    );
  return el(
    'form.filters',
    { key: JSON.stringify(filters), onSubmit: submit, onChange: (event) => event.target.matches('select') && submit(event) },
    input('user', 'User'),
    input('table', 'Table'),
    input('column', 'Column'),
    select('operation', 'Operation', symbols.operations),
    select('status', 'Status', symbols.statuses),
    input('tag', 'Tag key=value'),
    input('since', 'Since, as 7d'),
    input('until', 'Until, as 2027-01-31'),
    el('button.button.primary', 'Filter'),
  );
}

export function AuditView({ parameters }) {
  const { id, page, ...filters } = parameters;
  const answer = useApi('audit', { ...filters, page });
  const next = answer.data?.next;
  const corrected = (name) => href('audit', { ...filters, [answer.error.what]: name });
  return [
    heading(
      'Audit log',
      'Every statement, the newest first',
      page && el('a.button', { href: href('audit', filters) }, 'Newest'),
      next && el('a.button', { href: href('audit', { ...filters, page: next }) }, 'Older'),
      el('a.button', { href: apiUrl('audit', { ...filters, format: 'csv', limit: 10000 }), title: 'The newest 10,000' }, 'Export CSV'),
    ),
    h(Filters, { filters }),
    el('div.card', answered(answer, (data) => entries(data.entries, parameters), corrected)),
    id && h(Record, { id, closeHref: href('audit', { ...filters, page }) }),
  ];
}
