// Elements, routes and requests. Preact makes every string a text node, so no name becomes markup.
export const { h, render } = window.preact;
export const { useEffect, useLayoutEffect, useMemo, useRef, useState } = window.preactHooks;

const token = new URLSearchParams(location.search).get('token') ?? '';
const POLL_MILLIS = 1500;

/** el('div.card.wide', props, ...children); the props may be left out. */
export function el(selector, ...rest) {
  const [tag, ...classes] = selector.split('.');
  const hasProps = rest[0]?.constructor === Object;
  const props = hasProps ? rest.shift() : {};
  const names = [...classes, props.class].filter(Boolean).join(' ');
  return h(tag, { ...props, class: names || undefined }, ...rest);
}

function query(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== '');
  return new URLSearchParams(given).toString();
}

export function href(view, parameters = {}) {
  const text = query(parameters);
  return `#/${view}${text && `?${text}`}`;
}

export function go(view, parameters) {
  location.hash = href(view, parameters);
}

export function useRoute() {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => addEventListener('hashchange', () => setHash(location.hash)), []);
  const [view, text] = hash.slice(2).split('?');
  return { view, parameters: Object.fromEntries(new URLSearchParams(text)) };
}

export function apiUrl(name, parameters = {}) {
  return `/api/${name}?${query({ ...parameters, token })}`;
}

async function request(url) {
  const response = await fetch(url);
  const body = await response.json();
  return response.ok ? { data: body } : { error: body };
}

let status = {};
const watchers = new Set();

async function poll() {
  const answer = await request(apiUrl('status')).catch(() => ({}));
  const next = answer.data ?? { ...status, offline: true };
  if (JSON.stringify(next) !== JSON.stringify(status)) {
    status = next;
    watchers.forEach((watcher) => watcher(status));
  }
  setTimeout(poll, POLL_MILLIS);
}
export const ready = poll();

export function useStatus() {
  const [current, setCurrent] = useState(status);
  useLayoutEffect(() => {
    watchers.add(setCurrent);
    return () => watchers.delete(setCurrent);
  }, []);
  return current;
}

/** The answer to a request, asked for again whenever the index has grown. */
export function useApi(name, parameters) {
  const url = name && apiUrl(name, parameters);
  const { statements } = useStatus();
  const [answer, setAnswer] = useState({});
  const asking = useRef({});
  useEffect(() => {
    // A slow question is not asked twice at once, however fast records arrive.
    if (asking.current.url === url) {
      asking.current.again = true;
      return;
    }
    const mine = (asking.current = { url, again: Boolean(url) });
    (async () => {
      while (mine.again && asking.current === mine) {
        mine.again = false;
        const got = await request(url).catch(() => ({ error: { message: 'Icewake is not running.' } }));
        if (asking.current === mine) setAnswer({ ...got, url });
      }
      mine.url = undefined;
    })();
  }, [url, statements]);
  return { ...answer, stale: answer.url !== url };
}
