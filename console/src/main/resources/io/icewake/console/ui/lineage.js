import { el, go, h, href, useApi } from './core.js';
import { count } from './format.js';
import { Graph } from './graph.js';
import { answered, empty, heading } from './parts.js';

const DEPTHS = [1, 2, 3, 5, 10];
const WIDTH = 8;

/** The graph of an answer, with links that lead to the lineage view. */
export function graphOf(data, parameters = {}, wheel = false) {
  if (!data.graph.nodes.length) return empty('No table has been recorded yet.');
  const here = (changes) => href('lineage', { ...parameters, ...changes });
  const wider = (table) => (table === data.focus ? Number(parameters.width ?? WIDTH) * 2 : null);
  return h(Graph, {
    data,
    wheel,
    chosen: parameters.column && { table: parameters.of ?? data.focus, column: parameters.column },
    columnHref: (of, column) => here({ of: column && of, column, columns: 1 }),
    tableHref: (table) => here({ table, width: wider(table), of: null, column: null }),
  });
}

export function LineageView({ parameters }) {
  const { table, depth = 3, width = WIDTH, fold, asOf } = parameters;
  const columns = parameters.columns || parameters.column ? 1 : null;
  const answer = useApi('lineage', { table, depth, width, columns, fold, asOf });
  const change = (changes) => go('lineage', { ...parameters, ...changes });
  const toggle = (label, name, on, others) =>
    el(
      'label.toggle',
      el('input', { type: 'checkbox', name, checked: Boolean(on), onChange: () => change({ [name]: on ? null : 1, ...others }) }),
      label,
    );
  const { focus, graph } = answer.data ?? {};
  const hint = columns ? 'Click a column to light up its path.' : 'Click a table to centre on it.';
  return el(
    'div.full',
    heading(
      focus ?? 'Lineage',
      graph && `${count(graph.nodes.length, 'table')} shown. ${hint}`,
      toggle('Columns', 'columns', columns, { column: null, of: null }),
      toggle('Fold dated tables', 'fold', fold),
      focus &&
        el(
          'select',
          { 'aria-label': 'Depth', value: depth, onChange: (event) => change({ depth: event.target.value }) },
          DEPTHS.map((steps) => el('option', { value: steps }, count(steps, 'step'))),
        ),
      el('label.toggle', 'As of', el('input', { type: 'date', value: asOf ?? '', onChange: (event) => change({ asOf: event.target.value }) })),
      focus && !fold && el('a.button', { href: href('table', { name: focus }) }, 'Details'),
    ),
    el(
      'div.card.canvas',
      answered(answer, (data) => graphOf(data, parameters, true), (name) => href('lineage', { table: name })),
    ),
  );
}
