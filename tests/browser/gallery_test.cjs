// Holds each example's canvas against the picture that it draws natively, beside $TENON.
//   node gallery_test.cjs GALLERY API...
const assert = require('node:assert/strict');
const {execFileSync} = require('node:child_process');
const {mkdtempSync, readFileSync, rmSync} = require('node:fs');
const {tmpdir} = require('node:os');
const {dirname, join} = require('node:path');
const {after, describe, before, test} = require('node:test');
const {gzipSync} = require('node:zlib');
const {PNG} = require('pngjs');
const {browse} = require('./chromium.cjs');

const [gallery, ...apis] = process.argv.slice(2);
const square = {width: 256, height: 256};

function nativePicture(name, ...given) {
  const folder = mkdtempSync(join(tmpdir(), 'tenon-'));
  execFileSync(join(dirname(process.env.TENON), `example_${name}`), given, {cwd: folder, env: {...process.env, XDG_RUNTIME_DIR: folder}});
  const picture = PNG.sync.read(readFileSync(join(folder, `${name}.png`)));
  rmSync(folder, {recursive: true});
  return picture;
}

async function awaitFrames(page) {
  await page.waitForFunction('window.framesDrawn > 0');
  await page.waitForFunction((before) => window.framesDrawn > before + 1, await page.evaluate('framesDrawn'));
}

/** Drivers place their samples apart, so a pixel may be any mix of those around it in the right picture. */
function isAlike(seen, right, x, y) {
  const clamp = (value, size) => Math.min(Math.max(value, 0), size - 1);
  const around = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx) => clamp(y + dy, right.height) * right.width + clamp(x + dx, right.width)));
  return [0, 1, 2].every((channel) => {
    const values = around.map((at) => right.data[at * 4 + channel]);
    const value = seen.data[(y * seen.width + x) * 4 + channel];
    return value >= Math.min(...values) - 3 && value <= Math.max(...values) + 3;
  });
}

async function assertShows(page, right, allowed = 0.001) {
  await awaitFrames(page);
  const seen = PNG.sync.read(await page.screenshot({style: 'output { display: none; }'}));
  assert.deepEqual([seen.width, seen.height], [right.width, right.height]);
  let unlike = 0;
  for (let y = 0; y < seen.height; ++y) {
    for (let x = 0; x < seen.width; ++x) unlike += !isAlike(seen, right, x, y);
  }
  const share = unlike / (seen.width * seen.height);
  assert.ok(share <= allowed, `${(100 * share).toFixed(2)}% of the pixels differ`);
assert.deepEqual(page.complaints, []);
}

for (const api of apis) {
  describe(api, () => {
    let site;
    before(async () => site = await browse(gallery));
    after(() => site.close());
    const open = async (context, name, options = {viewport: square}) => {
      const page = await site.open(`example.html?name=${name}&paused&${api}`, options);
      context.after(() => page.close());
      return page;
    };

    for (const name of ['triangle', 'cubes', 'quads', 'cloud', 'gltf', ...(api === 'webgpu' ? ['particles'] : [])]) {
      test(`${name} is as it is natively`, async (context) => {
        const page = await open(context, name);
        await assertShows(page, nativePicture(name), name === 'particles' ? 0.005 : undefined);
        assert.equal(await page.textContent('output'), api === 'webgpu' ? 'WebGPU' : 'WebGL 2');
      });
    }

    test('so is the viewer', async (context) => {
      const page = await open(context, 'viewer', {viewport: {width: 480, height: 270}});
      await assertShows(page, nativePicture('viewer', '--bare', '--size', '480', '270'), 0.005);
    });

    test('the canvas follows its size, through none at all', async (context) => {
      const page = await open(context, 'triangle', {viewport: {width: 100, height: 180}});
      await awaitFrames(page);
      await page.evaluate(async () => {
        document.querySelector('canvas').style.display = 'none';
        for (let frame = 0; frame < 3; ++frame) await new Promise(requestAnimationFrame);
        document.querySelector('canvas').style.display = '';
      });
      await page.setViewportSize(square);
      await assertShows(page, nativePicture('triangle'));
    });

    test('a dense screen gets all its pixels', async (context) => {
      const page = await open(context, 'triangle', {viewport: {width: 128, height: 128}, deviceScaleFactor: 2});
      await assertShows(page, nativePicture('triangle'));
    });

    test('drawing goes on after the device is lost, each time', async (context) => {
      const page = await open(context, 'cubes');
      await page.addInitScript(() => {
        const request = globalThis.GPUAdapter?.prototype.requestDevice;
        if (request) GPUAdapter.prototype.requestDevice = async function(wanted) { return window.device = await request.call(this, wanted); };
      });
      await page.reload();
      for (let round = 0; round < 2; ++round) {
        await awaitFrames(page);
        if (api === 'webgpu') {
          await page.evaluate('window.lost = device; device.destroy()');
          await page.waitForFunction('device !== lost');
        } else {
          await page.evaluate(`window.loser = document.querySelector('canvas').getContext('webgl2').getExtension('WEBGL_lose_context');
                               loser.loseContext()`);
          await page.getByText('[device-lost]').waitFor();
          await page.evaluate('loser.restoreContext()');
        }
        await assertShows(page, nativePicture('cubes'));
      }
    });

    test('the index starts every example', async () => {
      const page = await site.open(`index.html?paused&${api}`, {viewport: {width: 400, height: 1400}});
      await page.waitForFunction('frames.length >= 6 && Array.from(frames).every((frame) => frame.framesDrawn > 0)');
      assert.deepEqual(page.complaints, []);
      await page.close();
    });
  });
}

test("the manual's page draws its red triangle", async (context) => {
  const site = await browse(join(gallery, '..', 'manual'));
  context.after(() => site.close());
  const page = await site.open('index.html', {viewport: square});
  await page.waitForFunction('document.querySelector("canvas")?.width === 128');
  const {data} = PNG.sync.read(await page.locator('canvas').screenshot());
  const middle = (64 * 128 + 64) * 4;
  assert.ok(data[middle] > 180 && data[middle + 1] === 0 && data[0] === 0);
  assert.deepEqual(page.complaints, []);
});

// That is with one backend.
if (apis.length === 1) test('the cubes are under 400 KB of gzipped wasm', () => {
  assert.ok(gzipSync(readFileSync(join(gallery, 'cubes.wasm'))).length < 400_000);
});
