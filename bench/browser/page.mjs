// 10,000 triangles, each with a matrix and a colour that change in every frame, drawn by tenon and by its peers.
import {Engine} from '@babylonjs/core/Engines/engine.js';
import {Camera} from '@babylonjs/core/Cameras/camera.js';
import {ShaderMaterial} from '@babylonjs/core/Materials/shaderMaterial.js';
import {Color4} from '@babylonjs/core/Maths/math.color.js';
import {Matrix, Vector3} from '@babylonjs/core/Maths/math.vector.js';
import {Mesh} from '@babylonjs/core/Meshes/mesh.js';
import {Scene, ScenePerformancePriority} from '@babylonjs/core/scene.js';
import {Buffer, luma} from '@luma.gl/core';
import {Model} from '@luma.gl/engine';
import {webgl2Adapter} from '@luma.gl/webgl';
import fs from '../object.frag';
import vs from '../object.vert';

const count = 10_000;
const floats = 20;
const side = 200;

function addCanvas(id) {
  const canvas = Object.assign(document.createElement('canvas'), {id, width: side, height: side});
  canvas.getContext('webgl2', {antialias: false, preserveDrawingBuffer: true});
  return document.body.appendChild(canvas);
}

/** One `Model` and one buffer, with a range for each object. */
async function lumaModel(canvas, grids) {
  const device = await luma.createDevice({adapters: [webgl2Adapter], debug: false, webgl: {antialias: false},
                                          createCanvasContext: {canvas, autoResize: false}});
  const stride = Math.max(256, device.limits.minUniformBufferOffsetAlignment);
  const staged = new Float32Array(count * stride / 4);
  const buffer = device.createBuffer({usage: Buffer.UNIFORM | Buffer.COPY_DST, byteLength: staged.byteLength});
  const ranges = Array.from({length: count}, (_, i) => ({Object: {buffer, offset: i * stride, size: floats * 4}}));
  const model = new Model(device, {vs, fs, vertexCount: 3, bufferLayout: [{name: 'position', format: 'float32x2'}],
                                   attributes: {position: device.createBuffer(new Float32Array([0, 0, 1, 0, 0, 1]))}});
  return (number) => {
    grids[number % 2].forEach((object, i) => staged.set(object, i * stride / 4));
    buffer.write(staged);
    const pass = device.beginRenderPass({clearColor: [0, 0, 0, 1]});
    for (const range of ranges) {
      model.setBindings(range);
      model.draw(pass);
    }
    pass.end();
    device.submit();
  };
}

/** Meshes that share their geometry and their material, with no culling, picking or sorting. */
async function babylonMeshes(canvas, grids) {
  const engine = new Engine(canvas, false);
  const scene = new Scene(engine);
  scene.performancePriority = ScenePerformancePriority.Aggressive;
  scene.autoClear = true;
  scene.clearColor = new Color4(0, 0, 0, 1);
  new Camera('camera', Vector3.Zero(), scene);
  const material = new ShaderMaterial('object', scene, {
    vertexSource: 'attribute vec3 position; uniform mat4 world; void main() { gl_Position = world * vec4(position, 1.0); }',
    fragmentSource: 'uniform vec4 color; void main() { gl_FragColor = color; }',
  }, {attributes: ['position'], uniforms: ['world', 'color']});
  material.backFaceCulling = false;
  const first = new Mesh('0', scene);
  first.setVerticesData('position', [0, 0, 0, 1, 0, 0, 0, 1, 0]);
  first.setIndices([0, 1, 2]);
  first.material = material;
  const meshes = Array.from({length: count}, (_, i) => i === 0 ? first : first.clone(`${i}`));
  const values = grids.map((grid) => grid.map((object) => ({matrix: Matrix.FromArray(object), color: Color4.FromArray(object, 16)})));
  material.onBindObservable.add((mesh) => material.getEffect().setDirectColor4('color', mesh.metadata));
  await scene.whenReadyAsync();
  return (number) => {
    values[number % 2].forEach(({matrix, color}, i) => meshes[i].freezeWorldMatrix(matrix).metadata = color);
    scene.render();
  };
}

/** Gives each contender's name, its `draw(number)`, and `picture()`, which waits for the GPU. */
window.makeContenders = async (tenon) => {
const grids = [0, 1].map((number) => {
    const start = tenon._objects_of_frame(number) / 4;
    return Array.from({length: count}, (_, i) => tenon.HEAPF32.slice(start + i * floats, start + (i + 1) * floats));
  });
  const [own, forLuma, forBabylon] = ['tenon', 'luma', 'babylon'].map(addCanvas);
  const pictureOf = (canvas) => () => {
    const gl = canvas.getContext('webgl2');
    const pixels = new Uint8Array(side * side * 4);
    gl.readPixels(0, 0, side, side, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels.join();
  };
  return {
    'tenon': {draw: (number) => tenon._draw_frame(number, false), picture: pictureOf(own)},
    'tenon, by name': {draw: (number) => tenon._draw_frame(number, true), picture: pictureOf(own)},
    'luma.gl': {draw: await lumaModel(forLuma, grids), picture: pictureOf(forLuma)},
    'Babylon.js': {draw: await babylonMeshes(forBabylon, grids), picture: pictureOf(forBabylon)},
  };
};
