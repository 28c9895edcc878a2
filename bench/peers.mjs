// Times one JavaScript peer and prints the nanoseconds for one call.
//   node peers.mjs PEERS_FOLDER TASK SHADER...
import {readFileSync} from 'node:fs';
import {dirname, relative} from 'node:path';
import {pathToFileURL} from 'node:url';

const [folder, task, ...files] = process.argv.slice(2);
const texts = files.map(file => readFileSync(file, 'utf8'));
const load = path => import(pathToFileURL(`${folder}/node_modules/${path}`));
globalThis.GPUShaderStage = {VERTEX: 1, FRAGMENT: 2, COMPUTE: 4};

// The least of two seconds' worth of short runs, so the compiler has warmed up.
async function time(calls, call) {
  let least = Infinity;
  for (const end = performance.now() + 2000; performance.now() < end;) {
    const start = performance.now();
    let last;
    for (let i = 0; i < calls; i++) last = call(i);
    if (last instanceof Promise) await last;
    least = Math.min(least, (performance.now() - start) * 1e6 / calls);
  }
  console.log(least);
}

const tasks = {
  async babylon() {
    const {NullEngine} = await load('@babylonjs/core/Engines/nullEngine.js');
    const {UniformBuffer} = await load('@babylonjs/core/Materials/uniformBuffer.js');
    const {Logger} = await load('@babylonjs/core/Misc/logger.js');
    Logger.LogLevels = Logger.ErrorLogLevel;
    const engine = new NullEngine();
    Object.defineProperty(engine, 'supportsUniformBuffers', {get: () => true});
    const block = new UniformBuffer(engine);
    const sizes = {
      worldViewProjection: 16, world: 16, cameraPosition: 3, uTime: 1, uBoxMin: 3, uCloudDensity: 1, uBoxMax: 3,
      uSunDirection: 3, uCloudColor: 3,
    };
    for (const [name, size] of Object.entries(sizes)) block.addUniform(name, size);
    block.create();
    const matrix = Float32Array.from({length: 16}, (_, i) => i);
    time(5000, i => {
      block.updateUniform('worldViewProjection', matrix, 16);
      block.updateUniform('world', matrix, 16);
      block.updateFloat3('cameraPosition', i, 2, 3);
      block.updateFloat('uTime', i);
      block.updateFloat3('uBoxMin', i, 2, 3);
      block.updateFloat('uCloudDensity', 1);
      block.updateFloat3('uBoxMax', i, 2, 3);
      block.updateFloat3('uSunDirection', i, 2, 3);
      block.updateFloat3('uCloudColor', i, 2, 3);
    });
  },

  async 'webgpu-utils'() {
    const utils = await load('webgpu-utils/dist/2.x/webgpu-utils.module.js');
    const particles = Array.from({length: 10000}, (_, i) =>
      ({position: [i, 1, 2], mass: 1, velocity: [1, 2, 3], color: [1, 1, 1, 1], basis: Array(12).fill(1)}));
    const {storages} = utils.makeShaderDataDefinitions(texts[0]);
    const view = utils.makeStructuredView(storages.particles, new ArrayBuffer(96 * particles.length));
    time(1, () => view.set(particles));
  },

  async wgsl_reflect() {
    const {WgslReflect} = await load('wgsl_reflect/wgsl_reflect.module.js');
    time(1, () => texts.forEach(text => new WgslReflect(text)));
  },

  // The first file is the main module, and its folder is the package.
  async wesl() {
    const {link} = await load('wesl/dist/index.js');
    const names = files.map(file => `./${relative(dirname(files[0]), file)}`);
    const read = () => Object.fromEntries(names.map((name, i) => [name, readFileSync(files[i], 'utf8')]));
    time(1, () => link({weslSrc: read(), rootModuleName: 'main', conditions: {FOG: true, SOFT: true}}));
  },

  // Prints a line for each shader: its number of entry points, or -1 if wgsl_reflect refuses it.
  async 'entry-points'() {
    const {WgslReflect} = await load('wgsl_reflect/wgsl_reflect.module.js');
    console.log = console.warn = console.error = () => {};
    for (const text of texts) {
      let count;
      try {
        count = Object.values(new WgslReflect(text).entry).flat().length;
      } catch {
        count = -1;
      }
      process.stdout.write(`${count}\n`);
    }
  },
};
await tasks[task]();
