const BYPRODUCT =
  /^(?:\.git|node_modules|\.?venv|__pycache__|\.(?:pytest|mypy|ruff)_cache|\.DS_Store|Thumbs\.db|desktop\.ini|\..+\.sw[op])$/i;

/** Whether this name is a by-product of using or editing a skill, such as a cache, and so not part of it. */
export function isByproduct(name: string): boolean {
  return BYPRODUCT.test(name);
}
