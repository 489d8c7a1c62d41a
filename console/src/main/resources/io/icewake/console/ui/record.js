// The drawer with one whole record.
import { useApi } from './api.js';
import { el, useLayoutEffect, useRef } from './core.js';
import { count, duration, number, timestamp, words } from './format.js';
import { answered, badge, facts, isAltered, snapshotLink, tableLink, userLink } from './parts.js';
import { href, open } from './route.js';

/** @type {(name: string, snapshots: string[], detail: Child) => Child} */
const dataset = (name, snapshots, detail) => el('li', tableLink(name), el('small', snapshots.map((id) => [snapshotLink(id), ' ']), el('div', detail)));

/** @param {ReadEntry} entry */
const read = ({ name, snapshotIds = [], columns = [] }) => dataset(name, snapshotIds, columns.join(', '));

/** @type {(entry: WriteEntry, operation?: string) => Child} */
function write({ name, commits = [] }, operation) {
  const [added, removed, marked] = /** @type {const} */ (['addedRows', 'removedRows', 'addedDeletes']).map((field) => d3.sum(commits, (commit) => commit[field]));
  // These statements copy the other rows of each file that they touch.
  const rewrites = added > 0 && removed > 0 && ['DELETE', 'UPDATE', 'MERGE', 'CALL'].includes(operation ?? '');
  const net = added === removed ? 'as many rows' : `${count(Math.abs(added - removed), 'row')} ${added > removed ? 'more' : 'fewer'}`;
  const change = rewrites ? `files of ${count(removed, 'row')} rewritten with ${net}` : `${count(added, 'row')} added, ${number(removed)} removed`;
  return dataset(name, commits.map((commit) => commit.snapshotId), commits.length > 0 && [change, marked !== 0 && `, ${number(Math.abs(marked))} ${marked > 0 ? 'marked as deleted' : 'of the old rows deleted before'}`]);
}

/** @param {StoredRecord} record */
const writesTitle = ({ status, writes }) => (status === 'SUCCEEDED' || writes?.some((one) => one.commits?.length) ? 'Writes' : status === 'UNKNOWN' ? 'May have written' : 'Meant to write');

/** @type {(title: string, body: Child) => Child} */
const section = (title, body) => body && [el('h3', title), body];

/** @param {Child[] | undefined} all */
const items = (all = []) => all.length > 0 && el('ul', all);

/** @type {(record: StoredRecord, id: string) => Child} */
const view = (record, id) => [
  [id, record.id].some(isAltered) && el('p.notice.bad', 'This record does not match its hash, or the one that follows it. ', el('a', { href: href('trail') }, 'See the findings')),
  facts([
    ['Outcome', [badge(record.status), ' ', words(record.operation)]],
    ['Started (UTC)', timestamp(record.startTime)],
    ['Took', duration(record.durationMillis)],
    ['User', userLink(record.user)],
    ['Engine', record.engine],
    ['Application', record.application?.name ?? record.application?.id],
    ['Called from', record.callSite],
    ...Object.entries(record.tags ?? {}),
  ]),
  section('Error', record.error && el('pre.error', record.error.message ?? record.error.exception)),
  section('Not worked out', items(record.incomplete?.map(({ reason }) => el('li', reason)))),
  section(writesTitle(record), items(record.writes?.map((one) => write(one, record.operation)))),
  section(record.status === 'SUCCEEDED' ? 'Reads' : record.status === 'DENIED' ? 'Meant to read' : 'Read, or meant to', items(record.reads?.map(read))),
  section('Statement', record.sql && el('pre.sql', record.sql)),
  section('The whole record', el('pre.json', JSON.stringify(record, null, 2))),
];

/** @param {{id: string, closeHref: string}} props */
export function RecordDrawer({ id, closeHref }) {
  const drawer = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    /** @param {KeyboardEvent} event */
    const close = (event) => {
      if (event.key === 'Escape' && !event.defaultPrevented) open(closeHref);
    };
    addEventListener('keydown', close);
    return () => removeEventListener('keydown', close);
  }, [closeHref]);
  useLayoutEffect(() => {
    drawer.current?.focus();
    return () => {
      const back = document.querySelector(`[data-id="${CSS.escape(id)}"] a`) ?? document.querySelector('main');
      if (back instanceof HTMLElement) back.focus();
    };
  }, [id]);
  return el(
    'aside.drawer',
    { ref: drawer, tabIndex: -1, 'aria-label': 'Record' },
    el('header', el('h2', 'Record'), el('a.button', { href: closeHref, title: 'Escape' }, 'Close')),
    answered(useApi('record', { id }), (record) => view(record, id)),
  );
}
