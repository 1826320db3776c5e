const MOST = 200;

/** A set of strings that this browser keeps. The oldest make room. */
export function keptSet(key) {
  const read = () => JSON.parse(localStorage.getItem(key) ?? "[]");
  const has = (value) => read().includes(value);
  return {
    has,
    add: (value) => has(value) || localStorage.setItem(key, JSON.stringify([...read(), value].slice(-MOST))),
  };
}
