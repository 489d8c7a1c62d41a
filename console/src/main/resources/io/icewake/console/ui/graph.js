// The lineage graph: dagre places the cards, and d3 pans and zooms.
import { el, href, useLayoutEffect, useMemo, useRef, useState } from './core.js';
import { split, words } from './format.js';
import { typeIcon } from './parts.js';

const [WIDTH, HEAD, ROW, MAX_ROWS] = [220, 54, 24, 12];
const SMALLEST_READABLE_SCALE = 0.62;

const point = (table, column) => JSON.stringify([table, column]);
const sourceOf = (edge) => point(edge.source, edge.sourceColumn);
const targetOf = (edge) => point(edge.target, edge.targetColumn);

/** The edges and columns on the paths into and out of a column. */
function pathOf(start, edges) {
  const lit = new Set([start]);
  for (const [near, far] of [[sourceOf, targetOf], [targetOf, sourceOf]]) {
    const outward = d3.group(edges, near);
    const reached = new Set([start]);
    for (const column of reached) {
      for (const edge of outward.get(column) ?? []) {
        reached.add(far(edge));
        lit.add(edge).add(far(edge));
      }
    }
  }
  return lit;
}

/** A wide table shows its first columns and those on the lit path. */
function rowsOf(table, columns, lit, whole) {
  const shown = columns.filter((column, i) => whole || i < MAX_ROWS || lit?.has(point(table, column.name)));
  return { shown, hidden: columns.length - shown.length };
}

function place({ nodes, edges }, rows) {
  const layout = new dagre.graphlib.Graph();
  layout.setGraph({ rankdir: 'LR', nodesep: 18, ranksep: 84, edgesep: 8 });
  // Numbers as keys, since dagre keeps them in plain objects.
  const keys = new Map(nodes.map((node, i) => [node.table, `n${i}`]));
  for (const node of nodes) {
    const { shown, hidden } = rows.get(node.table);
    const lines = shown.length + Math.sign(hidden);
    layout.setNode(keys.get(node.table), { width: WIDTH, height: HEAD + (lines && lines * ROW + 8) });
  }
  edges.forEach((edge) => layout.setEdge(keys.get(edge.source), keys.get(edge.target), {}));
  dagre.layout(layout);
  const box = (table) => {
    const { x, y, height } = layout.node(keys.get(table));
    return { left: x - WIDTH / 2, top: y - height / 2, height };
  };
  const bends = (edge) => layout.edge(keys.get(edge.source), keys.get(edge.target))?.points.slice(1, -1) ?? [];
  return { ...layout.graph(), box, bends };
}

function curve(from, to, bends = []) {
  if (from[0] > to[0]) {
    return `M${from} C${from[0] + 70},${from[1]} ${to[0] - 70},${to[1]} ${to}`;
  }
  const between = bends.length > 1 ? bends.filter((_, i) => i % 2) : [];
  const passes = between.flatMap(({ x, y }) => [[x - WIDTH / 2, y], [x + WIDTH / 2, y]]);
  return d3.line().curve(d3.curveBumpX)([from, ...passes, to]);
}

function useZoom(layout, focus, fitKey, wheel) {
  const [frame, stage] = [useRef(), useRef()];
  const zoom = useMemo(
    () =>
      d3
        .zoom()
        .scaleExtent([0.15, 1.6])
        .filter((event) => !event.button && (wheel || event.type !== 'wheel' || event.ctrlKey))
        .on('zoom', ({ transform: { x, y, k } }) => {
          stage.current.style.transform = `translate(${x}px,${y}px) scale(${k})`;
        }),
    [],
  );
  const fit = (smallest) => {
    const { clientWidth, clientHeight } = frame.current;
    const whole = Math.min(wheel ? 1.25 : 1, (clientWidth - 56) / layout.width, (clientHeight - 40) / layout.height);
    const scale = Math.max(whole, smallest);
    const box = focus && layout.box(focus);
    const middle = (size, room, ofFocus) => (box && size * scale > room ? ofFocus : size / 2);
    const x = middle(layout.width, clientWidth, box?.left + WIDTH / 2);
    const y = middle(layout.height, clientHeight, box?.top + box?.height / 2);
    const view = d3.zoomIdentity.translate(clientWidth / 2, clientHeight / 2).scale(scale).translate(-x, -y);
    d3.select(frame.current).call(zoom.transform, view);
  };
  useLayoutEffect(() => {
    d3.select(frame.current).call(zoom).on('dblclick.zoom', null);
    fit(SMALLEST_READABLE_SCALE);
    const refit = () => fit(SMALLEST_READABLE_SCALE);
    addEventListener('resize', refit);
    return () => removeEventListener('resize', refit);
  }, [fitKey]);
  const scaleBy = (factor) => d3.select(frame.current).transition().call(zoom.scaleBy, factor);
  return { frame, stage, fit, scaleBy };
}

/** `chosen` is the column whose path is lit, and `columnHref` gives the link that chooses one. */
export function Graph({ data, chosen, columnHref, tableHref, wheel }) {
  const { graph, focus, columns, columnEdges } = data;
  const [opened, setOpened] = useState([]);
  const [hovered, setHovered] = useState();
  const start = chosen && columns && point(chosen.table, chosen.column);
  const lit = useMemo(() => start && pathOf(start, columnEdges), [start, columnEdges]);
  const rows = new Map(
    graph.nodes.map(({ table }) => {
      const all = columns && Object.hasOwn(columns, table) ? columns[table] : [];
      return [table, rowsOf(table, all, lit, opened.includes(table))];
    }),
  );
  const shape = JSON.stringify([
    [...rows].map(([table, { shown }]) => [table, shown.length]),
    graph.edges.map((edge) => [edge.source, edge.target]),
  ]);
  const layout = useMemo(() => place(graph, rows), [shape]);
  const fitKey = JSON.stringify([focus, Boolean(columns), graph.nodes.length]);
  const { frame, stage, fit, scaleBy } = useZoom(layout, focus, fitKey, wheel);

  const port = (table, column, side) => {
    const { left, top } = layout.box(table);
    const row = rows.get(table).shown.findIndex(({ name }) => name === column);
    if (column != null && row < 0) return null;
    return [left + side * WIDTH, top + (row < 0 ? HEAD / 2 : HEAD + 4 + (row + 0.5) * ROW)];
  };
  const link = (edge) => {
    const [from, to] = [port(edge.source, edge.sourceColumn, 1), port(edge.target, edge.targetColumn, 0)];
    const ofColumn = edge.sourceColumn != null;
    const indirect = ofColumn && edge.targetColumn == null;
    const on = lit ? lit.has(edge) : !ofColumn && [edge.source, edge.target].includes(hovered);
    if (!from || !to || (indirect && !on)) return null;
    const kinds = [ofColumn && 'thin', on && 'lit', (indirect || !edge.certain) && 'dashed'];
    return el(
      'path.link',
      { d: curve(from, to, ofColumn ? [] : layout.bends(edge)), class: kinds.filter(Boolean).join(' ') },
      el('title', edge.how.map(words).join(', ')),
    );
  };
  const column = (table, { name, type }) => {
    const key = point(table, name);
    const kind = key === start ? 'lit chosen' : lit?.has(key) && 'lit';
    return el(
      'a.column',
      { href: columnHref(table, key === start ? null : name), class: kind, title: `${name} ${type}` },
      el('span', name),
      el('small', type),
    );
  };
  const card = ({ table, type, dropped, more, level }) => {
    const { left, top, height } = layout.box(table);
    const { shown, hidden } = rows.get(table);
    const [namespace, name] = split(table);
    return el(
      'div.node',
      {
        key: table,
        'data-table': table,
        class: [table === focus && 'focus', dropped && 'dropped'].filter(Boolean).join(' '),
        style: { left: `${left}px`, top: `${top}px`, width: `${WIDTH}px`, height: `${height}px` },
        onMouseEnter: () => setHovered(table),
        onMouseLeave: () => setHovered(),
      },
      el(
        'a.head',
        { href: table === focus ? href('table', { name: table }) : tableHref(table), title: table },
        el('span.kind', { class: type.toLowerCase() }, typeIcon(type)),
        el('span.names', el('strong', name), el('small', namespace.slice(0, -1), dropped && ' · dropped')),
      ),
      shown.length > 0 &&
        el(
          'div.columns',
          shown.map((one) => column(table, one)),
          hidden > 0 && el('button.column', { onClick: () => setOpened([...opened, table]) }, `${hidden} more…`),
        ),
      more > 0 &&
        el('a.more', { href: tableHref(table, true), class: level < 0 && 'before', title: 'Neighbours not shown' }, `+${more}`),
    );
  };
  const control = (text, label, onClick) => el('button', { onClick, title: label, 'aria-label': label }, text);
  const arrow = (id) =>
    el('marker', { id, viewBox: '0 0 8 8', refX: 8, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: 'userSpaceOnUse' }, el('path', { d: 'M0 0L8 4L0 8z' }));

  return el(
    'div.graph',
    { ref: frame, class: lit && 'has-path' },
    el(
      'div.stage',
      { ref: stage },
      el(
        'svg',
        { width: layout.width, height: layout.height },
        el('defs', arrow('arrow'), arrow('lit-arrow')),
        [...graph.edges, ...(columnEdges ?? [])].map(link),
      ),
      graph.nodes.map(card),
    ),
    el(
      'div.controls',
      control('+', 'Zoom in', () => scaleBy(1.3)),
      control('−', 'Zoom out', () => scaleBy(1 / 1.3)),
      control('Fit', 'Fit the graph', () => fit(0)),
    ),
  );
}
