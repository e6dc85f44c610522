const KEY = "token";

/** Moves the launch's token out of the address, to where a reload or a second window finds it. */
export function saveTokenFromUrl(): void {
  const address = new URL(location.href);
  const given = address.searchParams.get(KEY);
  if (given) localStorage.setItem(KEY, given);
  address.searchParams.delete(KEY);
  history.replaceState(null, "", address);
  // A window left over from the last launch joins the new one.
  addEventListener("storage", ({ key }) => key === KEY && location.reload());
}

export function token(): string {
  return localStorage.getItem(KEY) ?? "";
}
