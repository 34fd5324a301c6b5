// A link was made for the answer that is shown. If a newer one has been asked for, the link changes that one.

const LISTS = ["filter", "without"];

/** The link's URL, with whatever else `pending` has changed since `shown`. Both are URLSearchParams. */
export function rebased(link, shown, pending) {
  const url = new URL(link.href);
  const own = url.searchParams;
  const same = (one, other, name) => JSON.stringify(one.getAll(name)) === JSON.stringify(other.getAll(name));
  const names = new Set([...shown.keys(), ...own.keys(), ...pending.keys()]).difference(new Set(["page"]));
  const changesNothing = [...names].every((name) => same(own, shown, name)) && !own.has("page");
  if (changesNothing || !same(own, pending, "q")) return url;
  for (const name of names) {
    const [before, linked, asked] = [shown, own, pending].map((one) => new Set(one.getAll(name)));
    let values = same(own, shown, name) ? asked : linked;
    if (LISTS.includes(name)) {
      values = link.role === "switch"
        ? asked.symmetricDifference(before.symmetricDifference(linked)) // a second click undoes the first
        : asked.difference(before.difference(linked)).union(linked.difference(before));
    }
    own.delete(name);
    for (const value of values) own.append(name, value);
  }
  return url;
}
