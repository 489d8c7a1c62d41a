// What several views are made of.
import { el, go, href } from './core.js';
import { ago, duration, number, split, timestamp, words } from './format.js';

const ICONS = {
  overview: 'M3 3h7v9H3zM14 3h7v5h-7zM14 12h7v9h-7zM3 16h7v5H3z',
  lineage: 'M2 4h6v5H2zM2 15h6v5H2zM16 9.500h6v5h-6zM8 6.500c5 0 3 5.500 8 5.500M8 17.500c5 0 3-5.500 8-5.500',
  tables: 'M3 4h18v16H3zM3 10h18M9 10v10',
  audit: 'M8 6h13M8 12h13M8 18h13M3 6h1M3 12h1M3 18h1',
  governance: 'M12 3l8 3v6c0 4.500-3.500 8-8 9-4.500-1-8-4.500-8-9V6zM9 12l2 2 4-4',
  search: 'M4 11a7 7 0 1 0 14 0 7 7 0 1 0-14 0M16 16l5 5',
  view: 'M2 12c5-9 15-9 20 0-5 9-15 9-20 0M9 12a3 3 0 1 0 6 0 3 3 0 1 0-6 0',
  path: 'M3 5h6l2 3h10v11H3z',
};

export const icon = (name) =>
  el('svg.icon', { viewBox: '0 0 24 24', 'aria-hidden': true }, el('path', { d: ICONS[name] }));

export const typeIcon = (type) =>
  icon({ ICEBERG: 'tables', TABLE: 'tables', VIEW: 'view' }[type] ?? 'path');

export const badge = (symbol) => symbol && el('span.badge', { class: symbol.toLowerCase() }, words(symbol));

export const when = (time) => (time ? el('time', { title: time }, ago(time)) : '–');

export function tableLink(name) {
  if (name == null) return '–';
  const [namespace, last] = split(name);
  return el('a.name', { href: href('table', { name }), title: name }, el('span.faint', namespace), last);
}

export const snapshotLink = (id) => (id ? el('a.mono', { href: href('snapshot', { id }) }, id) : '–');

export const userLink = (user, table) => (user ? el('a', { href: href('audit', { user, table }) }, user) : '–');

export const empty = (text) => el('p.empty', text);

export const heading = (title, subtitle, ...actions) =>
  el('header.heading', el('div', el('h1', title), el('p', subtitle)), el('div.actions', actions));

export const card = (title, body, action) =>
  el('section.card', el('header', el('h2', title), action), body);

export const stats = (items) =>
  el('div.stats', items.map(([label, value]) => el('div.stat', el('span', label), el('strong', value))));

export const facts = (items) =>
  el('dl', items.filter(([, value]) => value).map(([label, value]) => [el('dt', label), el('dd', value)]));

/** A column of numbers, for grid. */
export const numeric = (title, field, show = number) => [title, (row) => show(row[field]), 'number'];

/** Each column is [title, row => cell, class]. */
export function grid(columns, rows, none = 'Nothing yet.', rowProps = () => ({})) {
  if (!rows.length) return empty(none);
  const cells = (row) => columns.map(([, cell, kind]) => el('td', { class: kind }, cell(row)));
  return el(
    'div.scroll',
    el(
      'table',
      el('thead', el('tr', columns.map(([title, , kind]) => el('th', { class: kind }, title)))),
      el('tbody', rows.map((row) => el('tr', rowProps(row), cells(row)))),
    ),
  );
}

/** The view of an answer, or why there is none. */
export function answered({ data, error }, view, linkTo = (name) => href('table', { name })) {
  if (!error) return data ? view(data) : el('p.empty.loading', 'Loading…');
  const [message] = error.message.split('; nearest: ');
  return el(
    'div.problem',
    { role: 'alert' },
    el('p', message),
    error.nearest?.length > 0 &&
      el('p', 'Did you mean ', error.nearest.map((name) => el('a.chip', { href: linkTo(name) }, name))),
  );
}

/** Audit entries; a click opens the whole record beside the log that `parameters` select. */
export function entries(rows, parameters = {}) {
  const open = (row) => ({ ...parameters, id: row.id });
  const touched = (row) => {
    const names = [...new Set([...row.writes, ...row.reads])];
    return [names[0] && tableLink(names[0]), names.length > 1 && el('span.faint', ` +${names.length - 1}`)];
  };
  return grid(
    [
      ['Time (UTC)', (row) => el('a.plain', { href: href('audit', open(row)) }, timestamp(row.time)), 'tight'],
      ['User', (row) => row.user, 'tight'],
      ['Operation', (row) => words(row.operation), 'tight'],
      ['Status', (row) => badge(row.status)],
      ['Tables', touched, 'tight'],
      ['Statement', (row) => el('code', row.sql), 'fill'],
      numeric('Took', 'durationMillis', duration),
    ],
    rows,
    'No statement matches.',
    (row) => ({
      key: row.id,
      class: row.id === parameters.id ? 'clickable chosen' : 'clickable',
      onClick: (event) => event.target.closest('a') || go('audit', open(row)),
    }),
  );
}

/** Stacked bars by day. Each series is the name of a field, which is also its colour's class. */
export function chart(days, series) {
  const [width, height, left, bottom] = [560, 170, 44, 22];
  const layers = d3.stack().keys(series)(days);
  const x = d3.scaleBand(days.map((day) => day.day), [left, width]).padding(0.25);
  const y = d3.scaleLinear([0, d3.max(layers.at(-1), (bar) => bar[1]) || 1], [height - bottom, 8]).nice(3);
  const level = (tick) => [
    el('line', { x1: left, x2: width, y1: y(tick), y2: y(tick) }),
    el('text', { x: left - 8, y: y(tick) + 4, 'text-anchor': 'end' }, d3.format('~s')(tick)),
  ];
  const bar = (key, { 0: low, 1: high, data }) =>
    el(
      `rect.${key}`,
      { x: x(data.day), y: y(high), width: x.bandwidth(), height: y(low) - y(high), rx: 1.5 },
      el('title', `${data.day}: ${number(data[key])} ${key}`),
    );
  const date = ({ day }) =>
    el('text', { x: x(day) + x.bandwidth(), y: height - 4, 'text-anchor': 'end' }, d3.utcFormat('%b %-d')(new Date(day)));
  return el(
    'div.chart',
    el(
      'svg',
      { viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': `${series.join(' and ')} by day` },
      y.ticks(3).filter(Number.isInteger).map(level),
      layers.map((layer) => layer.map((part) => bar(layer.key, part))),
      days.filter((_, i) => (days.length - 1 - i) % 7 === 0).map(date),
    ),
    el('div.legend', series.map((key) => el('span', el(`i.${key}`), key))),
  );
}
