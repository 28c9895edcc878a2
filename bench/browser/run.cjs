// Times page.mjs in Chromium, and prints a table.
//   node run.cjs FOLDER_OF_THE_PROGRAM
const {buildSync} = require('esbuild');
const {browse} = require('../../tests/browser/chromium.cjs');

/** The CPU time of the page's thread for a frame, in milliseconds. It includes a call from here. */
async function timeFrames(page, names) {
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('Performance.enable');
  const clock = async () => (await devTools.send('Performance.getMetrics')).metrics.find(({name}) => name === 'ThreadTime').value * 1000;
  const call = async (name, method) =>
    (await devTools.send('Runtime.evaluate', {expression: `contenders[${JSON.stringify(name)}].${method}`})).result.value;
  const times = names.map(() => []);
  for (let number = 0; number < 40; ++number) {
    const pictures = new Set();
    for (const [i, name] of names.entries()) {
      const start = await clock();
      await call(name, `draw(${number})`);
      times[i].push(await clock() - start);
      pictures.add(await call(name, 'picture()'));
    }
    if (number >= 10 && (pictures.size > 1 || new Set([...pictures][0].split(',')).size < 50)) throw new Error('the pictures differ, or are blank');
  }
  return times.map((each) => each.slice(10).sort((a, b) => a - b)[15]);
}

(async () => {
  const bundle = buildSync({entryPoints: [`${__dirname}/page.mjs`], bundle: true, write: false, format: 'iife',
                            nodePaths: process.env.NODE_PATH.split(':'), loader: {'.vert': 'text', '.frag': 'text'}});
  const files = {'/page.js': bundle.outputFiles[0].text, '/page.html': '<!doctype html><body><script src="page.js"></script>'};
  const site = await browse(process.argv[2], (path) => files[path]);
  try {
    const page = await site.open('page.html');
    await page.waitForFunction('"makeContenders" in window');
    const names = await page.evaluate(async () => {
      window.contenders = await makeContenders(await (await import('./tenon_page_bench.js')).default());
      return Object.keys(contenders);
    });
    const medians = await timeFrames(page, names);
    names.forEach((name, i) => console.log(`${name}\t${medians[i].toFixed(1)} ms\t${(medians[i] / medians[0]).toFixed(1)} times tenon's`));
} finally {
    await site.close();
  }
})();
