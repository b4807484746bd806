// Exits with status 2 on an unsupported Node. It runs before any other code, so it uses no recent syntax.
const MIN_MAJOR_VERSION = 26;

if (parseInt(process.versions.node, 10) < MIN_MAJOR_VERSION) {
  const { BXSHEF_LANG, LC_ALL, LC_MESSAGES, LANG } = process.env;
  // The message catalogs are part of the build, which this Node cannot make or load.
  console.error(
    /^ru/i.test(BXSHEF_LANG || LC_ALL || LC_MESSAGES || LANG || '')
      ? `bxshef: нужен Node ${MIN_MAJOR_VERSION} или новее, а запущен ${process.version}. Установите его с https://nodejs.org.`
      : `bxshef: requires Node ${MIN_MAJOR_VERSION} or later, but this is ${process.version}. Install it from https://nodejs.org.`,
  );
  process.exit(2);
}
