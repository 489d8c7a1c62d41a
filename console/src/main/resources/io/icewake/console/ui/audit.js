import { apiUrl, MOST_ROWS, request, SIGNED_OUT, useApi } from './api.js';
import { el, h, useState, valueOf } from './core.js';
import { count, number, words } from './format.js';
import { empty, grid, list } from './list.js';
import { answered, entryColumns, entryProps, heading, userColumns } from './parts.js';
import { RecordDrawer } from './record.js';
import { go, href } from './route.js';

/** @typedef {{typed: Route, type: (changes: Route) => void}} Draft */

/**
 * The filters as they stand in the form, which start again from the address whenever that changes.
 * @param {Route} filters
 * @returns {Draft}
 */
function useDraft(filters) {
  const applied = JSON.stringify(filters);
  const [draft, setDraft] = useState({ applied, typed: filters });
  if (draft.applied !== applied) setDraft({ applied, typed: filters });
  const typed = draft.applied === applied ? draft.typed : filters;
  return { typed, type: (changes) => setDraft((last) => ({ applied, typed: { ...last.typed, ...changes } })) };
}

/** @param {Draft} draft */
function Filters({ typed, type }) {
  const symbols = useApi('symbols').data ?? { operations: [], statuses: [] };
  /** @param {Route} changes */
  const apply = (changes) => go('audit', { ...typed, ...changes });
  /** @type {(name: string, label: string) => Child} */
  const input = (name, label) =>
    el('input', {
      name,
      placeholder: label,
      'aria-label': label,
      value: typed[name] ?? '',
      onInput: (/** @type {Event} */ event) => type({ [name]: valueOf(event) }),
    });
  /** @type {(name: string, label: string, values: string[]) => Child} */
  const select = (name, label, values) =>
    el(
      'select',
      { name, 'aria-label': label, value: typed[name]?.toUpperCase() ?? '', onChange: (/** @type {Event} */ event) => apply({ [name]: valueOf(event) }) },
      el('option', { value: '' }, label),
      values.map((value) => el('option', { value }, words(value))),
    );
  /** @param {Event} event */
  const onSubmit = (event) => {
    event.preventDefault();
    apply({});
  };
  return el(
    'form.filters',
    { onSubmit },
    input('user', 'User'),
    input('engine', 'Engine'),
    input('table', 'Table'),
    input('column', 'Column'),
    select('access', 'Reads or writes', ['READ', 'WRITE']),
    select('operation', 'Operation', symbols.operations),
    select('status', 'Status', symbols.statuses),
    input('tag', 'Tag key=value'),
    input('label', 'Label'),
    input('since', 'Since, as 7d'),
    input('until', 'Until, as 2027-01-31'),
    el(
      'label.toggle',
      el('input', { type: 'checkbox', name: 'settings', checked: Boolean(typed.settings), onChange: () => apply({ settings: typed.settings ? '' : '1' }) }),
      'SET and USE',
    ),
    el('button.button.primary', 'Filter'),
  );
}

/**
 * Exports what the form says, and applies that, so that the file and the page agree.
 * @param {Route} typed
 */
async function matchesAsCsv(typed) {
  go('audit', typed);
  const { data, error, offline } = /** @type {Answer<Blob> & {offline?: string}} */ (await request(apiUrl('audit', { ...typed, format: 'csv', mark: 1 })));
  // A proxy may pass on a file that was cut as if it were whole.
  if (!data || (await data.slice(-1).text()) !== '\0') throw new Error(error?.message ?? (offline === SIGNED_OUT ? offline : 'The server did not send it all.'));
  return data.slice(0, -1, data.type);
}

/** @type {(matches: Answers['matches'], filters: Route) => Child} */
function users({ users: { rows, total } }, filters) {
  const chips = () =>
    rows.map(({ user, statements }) =>
      el(user ? 'a.chip' : 'span.chip', { href: user && href('audit', { ...filters, user }) }, user ?? 'no user', ' ', el('small', number(statements))),
    );
  const few = total <= 12;
  return total > 0 && el('details.users', { open: few }, el('summary', count(total, 'user')), few ? chips() : list('Users', rows, userColumns(filters), { total }));
}

/**
 * The engine takes room only where it is not Spark alone.
 * @param {Entry[]} entries
 * @param {Route} parameters
 */
function columns(entries, parameters) {
  const all = entryColumns(parameters);
  if (parameters.engine || entries.some((row) => row.engine !== 'spark')) all.splice(2, 0, ['Engine', (row) => row.engine ?? 'unknown', 'tight']);
  return all;
}

/** @param {{parameters: Route}} props */
export function AuditView({ parameters }) {
  const { id, page, ...filters } = parameters;
  const draft = useDraft(filters);
  const answer = useApi('audit', { ...filters, page });
  const matches = useApi('matches', { ...filters, limit: MOST_ROWS });
  const { next, previous } = answer.stale ? {} : (answer.data ?? {});
  const counted = !matches.stale && !answer.error && matches.data;
  const { source, sourceColumn, ...others } = filters;
  return [
    heading(
      'Audit log',
      counted ? el('span.matches', `${count(counted.total, 'matching statement')}, the newest first`) : 'The newest first',
      [
        page && el('a.button', { href: href('audit', filters) }, 'Newest'),
        previous && el('a.button', { href: href('audit', { ...filters, page: previous }) }, 'Newer'),
        next && el('a.button', { href: href('audit', { ...filters, page: next }) }, 'Older'),
      ],
      () => matchesAsCsv(draft.typed),
    ),
    h(Filters, draft),
    source &&
      el('p', 'Only the writes from ', el('code', sourceColumn ? `${source}.${sourceColumn}` : source), '. ', el('a', { href: href('audit', others) }, 'Show all')),
    counted && users(counted, filters),
    el(
      'div.card',
      answered(
        answer,
        ({ entries }) => (entries.length ? grid(entries, columns(entries, parameters), entryProps(parameters)) : empty('No statement matches.')),
        (name, what = 'table') => href('audit', { ...filters, [what]: name }),
      ),
    ),
    id && h(RecordDrawer, { id, closeHref: href('audit', { ...filters, page }) }),
  ];
}
