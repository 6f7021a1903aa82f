// Usage: node interop.mjs KEYARC FILE…
// Exports each file with linear keys and with splines, and validates both.
// Then it plays every clip of each in three.js, beside `keyarc sample`.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { AnimationMixer, Box3, LoopOnce, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { convert, files, folder, losesShapes, newErrors, report, run } from './tools.mjs';

const tolerance = 1e-3; // Of the scene's size.
const looks = 41;

function load(path) {
  // Node cannot decode pictures, and motion needs none.
  const loader = new GLTFLoader().register(() => ({ name: 'no_textures', loadTexture: async () => null }));
  return loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, '');
}

function clipsOf(file) {
  const info = run('info', file);
  const [top, bottom = 1] = info.match(/^Rate +(\S+)/m)[1].split('/');
  return [...info.matchAll(/^Clip \d+ .*: frames (\S+) to (\S+),/gm)].map(([, start, end]) => ({
    start: Number(start),
    end: Number(end),
    fps: top / bottom,
  }));
}

/// The worst distance of a node's origin, the end of an axis or a corner of the meshes' box, over the scene's size.
async function errorOfClip(file, path, index, { start, end, fps }, withMeshes) {
  const gltf = await load(path);
  const nodes = await gltf.parser.getDependencies('node');
  const byName = new Map(nodes.map((node, at) => [gltf.parser.json.nodes[at].name, node]));
  const mixer = new AnimationMixer(gltf.scene);
  if (gltf.animations[index]) {
    Object.assign(mixer.clipAction(gltf.animations[index]), { loop: LoopOnce, clampWhenFinished: true }).play();
  }
  const frames = Array.from({ length: looks }, (_, look) => start + ((end - start) * (look + 0.37)) / looks);
  const samples = run('sample', file, `--frames=${frames}`, '--clip', `${index}`, '--bounds').trim().split('\n');
  // A glTF is in metres, and the samples are in the scene's unit.
  const { unit } = JSON.parse(run('info', file, '--json'));
  // References are never exported.
  const own = file.endsWith('.keyarc') ? JSON.parse(readFileSync(file, 'utf8')).nodes : [];
  const references = own.filter(({ type }) => type === 'reference').map(({ id, name = id }) => name);
  let size = 1e-3;
  let worst = 0;
  for (const { frame, nodes: matrices, bounds } of samples.map((line) => JSON.parse(line))) {
    mixer.setTime((frame - start) / fps);
    gltf.scene.updateMatrixWorld(true);
    for (const [name, matrix] of Object.entries(matrices).filter(([name]) => !references.includes(name))) {
      const played = byName.get(name).matrixWorld.elements.map((number, at) =>
        at >= 12 && at < 15 ? number / unit : number,
      );
      size = Math.max(size, ...matrix.map(Math.abs).slice(0, 15));
      worst = Math.max(worst, ...matrix.map((number, at) => Math.abs(number - played[at])));
    }
    if (bounds && withMeshes) {
      const box = new Box3().setFromObject(gltf.scene, true);
      [box.min, box.max].forEach((corner) => corner.divideScalar(unit));
      const [min, max] = [new Vector3(...bounds.min), new Vector3(...bounds.max)];
      size = Math.max(size, min.distanceTo(max));
      worst = Math.max(worst, box.min.distanceTo(min), box.max.distanceTo(max));
    }
  }
  return worst / size;
}

for (const file of files) {
  const [text, cubic, binary] = ['cubic.gltf', 'cubic.glb', 'linear.glb'].map((name) => join(folder, name));
  convert(file, text, '--splines');
  convert(file, cubic, '--splines');
  const said = convert(file, binary);
  const errors = [...(await newErrors(file, text)), ...(await newErrors(file, binary))];
  // three.js reads four joints for a vertex, and the report says where a mesh is not carried exactly.
  const withMeshes = !readFileSync(binary).includes('JOINTS_1') && !losesShapes(said);
  let worst = 0;
  for (const [index, clip] of clipsOf(file).entries()) {
    for (const path of [binary, cubic]) {
      worst = Math.max(worst, await errorOfClip(file, path, index, clip, withMeshes));
    }
  }
  const passes = errors.length === 0 && worst <= tolerance;
  const off = `three.js is off by ${worst.toExponential(1)} of its size${withMeshes ? '' : ', meshes aside'}`;
  report(passes, basename(file), `${errors.length} errors; ${off}`, errors);
}
