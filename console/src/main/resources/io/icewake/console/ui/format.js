const UNITS = [
  ['day', 86400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
];

export const number = (value) => value?.toLocaleString('en') ?? '–';

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

export function span(seconds) {
  const [unit, size] = UNITS.find(([, length]) => seconds >= length) ?? UNITS.at(-1);
  return count(Math.floor(seconds / size), unit);
}

export function ago(time) {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  return seconds < 60 ? 'just now' : `${span(seconds)} ago`;
}

export const timestamp = (time) => time.slice(0, 19).replace('T', ' ');

export function duration(millis) {
  if (millis == null) return '';
  if (millis < 1000) return `${millis} ms`;
  return millis < 120000 ? `${(millis / 1000).toFixed(1)} s` : span(millis / 1000);
}

export function bytes(size) {
  if (size == null) return '–';
  const unit = Math.floor(Math.log2(Math.max(size, 1)) / 10);
  return unit ? `${(size / 1024 ** unit).toFixed(1)} ${' KMGTPE'[unit]}iB` : `${size} B`;
}

export const words = (symbol) => symbol?.toLowerCase().replaceAll('_', ' ') ?? '';

/** A name as its namespace or folder, and its last part. */
export function split(name) {
  const at = name.includes(':') ? name.replace(/\/$/, '').lastIndexOf('/') : name.lastIndexOf('.');
  return [name.slice(0, at + 1), name.slice(at + 1)];
}
