import { el, href, useApi, useLayoutEffect, useRef, useState } from './core.js';
import { icon, typeIcon } from './parts.js';

function suggestions(text, { tables = [], columns = [] } = {}) {
  return [
    ...(/^-?\d{6,19}$/.test(text) ? [[icon('audit'), text, 'snapshot', href('snapshot', { id: text })]] : []),
    ...tables.map(({ name, type, dropped }) => [typeIcon(type), name, dropped ? 'dropped' : '', href('table', { name })]),
    ...columns.map(({ table, column }) => [icon('lineage'), column, `column of ${table}`, href('lineage', { table, column })]),
    [icon('search'), `All tables with “${text}”`, '', href('tables', { q: text })],
  ];
}

export function Search() {
  const [typed, setTyped] = useState('');
  const [active, setActive] = useState(0);
  const input = useRef();
  const text = typed.trim();
  const { data, stale } = useApi(text && 'search', { q: text });
  const items = text ? suggestions(text, data) : [];
  const close = () => {
    setTyped('');
    input.current.blur();
  };
  useLayoutEffect(() => {
    addEventListener('hashchange', close);
    addEventListener('keydown', (event) => {
      if (event.key === '/' && !event.target.matches('input')) {
        event.preventDefault();
        input.current.focus();
      }
    });
  }, []);
  const onKeyDown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: items.length - 1 }[event.key];
    if (step && items.length) {
      event.preventDefault();
      setActive((active + step) % items.length);
    } else if (event.key === 'Enter' && items.length) {
      location.hash = (stale ? items.at(-1) : (items[active] ?? items[0]))[3];
      close();
    } else if (event.key === 'Escape') {
      close();
    }
  };
  const onInput = (event) => {
    setTyped(event.target.value);
    setActive(0);
  };
  const label = 'Search tables, columns and snapshot ids';
  return el(
    'div.search',
    icon('search'),
    el('input', { ref: input, value: typed, placeholder: label, 'aria-label': label, onInput, onKeyDown }),
    el('kbd', '/'),
    items.length > 0 &&
      el(
        'div.suggestions',
        { onMouseDown: (event) => event.preventDefault() },
        items.map(([picture, name, note, target], i) =>
          el('a', { href: target, class: i === active && 'active' }, picture, el('span', name), el('small', note)),
        ),
      ),
  );
}
