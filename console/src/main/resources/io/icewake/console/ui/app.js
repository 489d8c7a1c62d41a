import { AuditView } from './audit.js';
import { el, h, href, ready, render, useEffect, useRoute, useStatus } from './core.js';
import { count } from './format.js';
import { GovernanceView } from './governance.js';
import { LineageView } from './lineage.js';
import { Overview } from './overview.js';
import { icon } from './parts.js';
import { Search } from './search.js';
import { SnapshotView } from './snapshot.js';
import { TablesView, TableView } from './tables.js';

/** By route: the title, the view, and the menu item that it belongs under. */
const VIEWS = new Map([
  ['overview', ['Overview', Overview]],
  ['lineage', ['Lineage', LineageView]],
  ['tables', ['Tables', TablesView]],
  ['audit', ['Audit log', AuditView]],
  ['governance', ['Governance', GovernanceView]],
  ['table', ['Table', TableView, 'tables']],
  ['snapshot', ['Snapshot', SnapshotView, 'tables']],
]);

function App() {
  const route = useRoute();
  const { statements = 0, damaged, problem, offline } = useStatus();
  const view = VIEWS.has(route.view) ? route.view : 'overview';
  const [title, View, parent = view] = VIEWS.get(view);
  const subject = route.parameters.name;
  useEffect(() => {
    document.title = `${subject ?? title} · Icewake`;
  }, [title, subject]);
  const item = ([name, [label]]) =>
    el('a', { href: href(name), 'aria-current': name === parent ? 'page' : null }, icon(name), el('span', label));
  return [
    el(
      'nav',
      el('a.brand', { href: href('overview') }, el('img', { src: '/assets/logo.svg', alt: '' }), el('span', 'Icewake')),
      [...VIEWS].filter(([, [, , under]]) => !under).map(item),
    ),
    el(
      'div.page',
      el(
        'div.bar',
        h(Search),
        el('span.live', { class: (offline || problem) && 'off' }, offline ? 'Not connected' : `Live · ${count(statements, 'statement')}`),
      ),
      el(
        'main',
        { key: `${view} ${subject}` },
        problem && el('p.notice', `New records cannot be read: ${problem}`),
        damaged?.count > 0 && el('p.notice', `${count(damaged.count, 'damaged line')} skipped. The first: ${damaged.first[0]}`),
        h(View, { parameters: route.parameters }),
      ),
    ),
  ];
}

ready.then(() => render(h(App), document.body));
