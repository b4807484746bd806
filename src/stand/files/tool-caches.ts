const CACHE_NAMES = new Set([
  ...['__pycache__', '.pytest_cache', '.mypy_cache', '.ruff_cache', '.hypothesis', '.tox', '.coverage'],
  ...['.phpunit.cache', '.phpunit.result.cache', '.php-cs-fixer.cache', '.php_cs.cache', '.phpcs-cache'],
  ...['.eslintcache', '.stylelintcache', '.nyc_output', '.parcel-cache', '.turbo', '.vite', '.sass-cache'],
  ...['.gradle', '.DS_Store'],
]);
const CACHE_EXTENSION = /\.(py[co]|tsbuildinfo)$/;

/** Whether an interpreter, test runner or linter writes this path as a side effect of running. */
export function isToolCache(name: string): boolean {
  return CACHE_EXTENSION.test(name) || name.split('/').some((segment) => CACHE_NAMES.has(segment));
}
