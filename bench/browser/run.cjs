// Times page.mjs in Chromium, and prints a table.
//   node run.cjs FOLDER_OF_THE_PROGRAM
const {buildSync} = require('esbuild');
const {browse} = require('../../tests/browser/chromium.cjs');

(async () => {
  const bundle = buildSync({entryPoints: [`${__dirname}/page.mjs`], bundle: true, write: false, format: 'iife',
                            nodePaths: process.env.NODE_PATH.split(':'), loader: {'.vert': 'text', '.frag': 'text'}});
  const files = {'/page.js': bundle.outputFiles[0].text, '/page.html': '<!doctype html><body><script src="page.js"></script>'};
  const site = await browse(process.argv[2], (path) => files[path]);
  try {
    const page = await site.open('page.html');
    await page.waitForFunction('"measure" in window');
    const rows = await page.evaluate(async () => measure(await (await import('./tenon_page_bench.js')).default()));
    for (const [name, time] of rows) console.log(`${name}\t${time.toFixed(2)} ms\t${(time / rows[0][1]).toFixed(1)} times tenon's`);
  } finally {
    await site.close();
  }
})();
