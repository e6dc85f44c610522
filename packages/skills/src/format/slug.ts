/** A name as an id: lower case, with letters and digits of any script joined by hyphens. Empty if it has none. */
export function slugOf(name: string): string {
  // Most names are ids already, and a large library has thousands.
  if (/^[a-z\d-]*$/.test(name) && !/^-|--|-$/.test(name)) return name;
  const plain = name.normalize("NFKC").toLowerCase().normalize("NFKC");
  return plain.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu)?.join("-") ?? "";
}
