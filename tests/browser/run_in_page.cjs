// Runs a GoogleTest program in a page, and bakes the shaders that it posts with $TENON.
//   node run_in_page.cjs PROGRAM.js [ARGUMENT...]
const {spawnSync} = require('node:child_process');
const {mkdtempSync, readFileSync, rmSync, writeFileSync} = require('node:fs');
const {tmpdir} = require('node:os');
const {basename, dirname, join} = require('node:path');
const {browse} = require('./chromium.cjs');

// These need what WebGL 2 lacks, and are left to WebGPU.
const beyondWebGl = [
  'Drawing.ABaseVertexMayBeNegative', 'Drawing.Indirect*', 'Passes.EachAttachmentHasItsOwnBlendingAndMask', 'Textures.SoAreViews*',
  // Storage buffers and compute.
  'Frames.SoDoesStorage', 'Frames.OnlyWhatChanged*', 'Frames.*AllNew*', 'Frames.OneThatIsSetAgain*', 'Order.Each*', 'Order.AD*',
  'Order.Two*', 'Order.What*',
  // GLSL ES 3.10.
  'Merges.EveryFormOf*', 'Passes.PushConstants*',
];
// The first never returns to the browser. The second wants a fault in a shader's body to be told at once.
const beyondPages = ['Order.AReadThatDoesNotWaitKeepsItsMoment/*', 'Frames.ReloadKeepsWhatFits/webgpu'];

const [program, ...given] = process.argv.slice(2);
const filter = `--gtest_filter=-${[...beyondWebGl.map((name) => `${name}/*gl*`), ...beyondPages].join(':')}`;
const html = `<!doctype html><link rel="icon" href="data:,"><canvas id="view" width="4" height="2"></canvas>
  <script>var Module = {arguments: ${JSON.stringify([filter, ...given])}, onExit: (code) => window.status_ = {code},
                        onAbort: () => window.status_ = {code: 1}};
          onerror = onunhandledrejection = Module.onAbort;</script>
  <script src="${basename(program)}"></script>`;
const folder = mkdtempSync(join(tmpdir(), 'tenon-'));

function bake(stage, source) {
  writeFileSync(join(folder, 'a.glsl'), source);
  const done = spawnSync(process.env.TENON, ['gen', 'a.glsl', '--stage', stage, '--embed', '-o', 'a.hpp'], {cwd: folder});
  if (done.status !== 0) return `refused: ${done.stderr}`;
  return readFileSync(join(folder, 'a.hpp'), 'utf8').split('baked[]')[1].match(/0x\w+/g).join(' ');
}

(async () => {
  const site = await browse(dirname(program), (path, body) => {
    return path.startsWith('/bake/') ? bake(basename(path), body) : {'/test.html': html}[path];
  });
  const page = await site.open('test.html', {}, console.log);
  const {code} = await (await page.waitForFunction('window.status_', null, {polling: 200, timeout: 1_200_000})).jsonValue();
  for (const complaint of page.complaints) console.log(`the browser complained: ${complaint}`);
  process.exitCode = code || Math.min(page.complaints.length, 1);
  await site.close();
  rmSync(folder, {recursive: true});
})();
