// Usage: node players.mjs KEYARC FILE…
// Plays each file's FBX in Blender and three.js, and its glTF in Godot, beside `keyarc sample`.
// A job lists takes as {name, seconds}. A player answers, for each second of each take, with the nodes' `places` by
// name and the `box` around the deformed meshes, in metres with Y up.
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { AnimationMixer, Box3, LoadingManager, LoopOnce, Texture, Vector3 } from 'three';
import { FBXLoader } from 'three/addons/loaders/FBXLoader.js';
import { convert, files, folder, losesShapes, report, run } from './tools.mjs';

const tolerance = 1e-3; // Of the scene's size.
const looks = 12;
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
// Each program drops or replaces some punctuation in names, and Godot drops leading zeros.
const plain = (name) => name.replace(/[^\p{L}\p{N}]|(?<!\d)0+(?=\d)/gu, '').toLowerCase();

function inBlender(file, takes, project) {
  const [model, job] = ['model.fbx', 'job.json'].map((name) => join(project, name));
  convert(file, model);
  writeFileSync(job, JSON.stringify(takes));
  // Blender takes its Python from PATH, and needs Debian's.
  execFileSync('blender', ['-b', '--factory-startup', '--python-exit-code', '1', '-P', beside('blender_plays.py'), '--', model, job],
    { encoding: 'utf8', stdio: 'pipe', env: { ...process.env, PATH: '/usr/bin' } });
  return JSON.parse(readFileSync(job));
}

/// Godot 3.2's server can hang as it quits, so it is stopped once it has done its work.
async function runGodot(project, words, isDone) {
  const godot = spawn('godot3-server', ['--path', project, ...words], { stdio: 'ignore' });
  for (let wait = 0; wait < 1200 && !isDone(); ++wait) {
    await setTimeout(100);
  }
  godot.kill('SIGKILL');
}

async function inGodot(file, takes, project, fps) {
  const [model, job, answer, cache] = ['model.glb', 'job.json', 'answer.json', '.import'].map((name) => join(project, name));
  convert(file, model);
  writeFileSync(job, JSON.stringify(takes));
  // By default Godot 3 resamples at 15 frames a second, drops keys that are within 5 cm, and packs vertices in 16 bits.
  const settings = { 'animation/fps': fps, 'animation/optimizer/enabled': false, 'meshes/compress': false };
  writeFileSync(join(project, 'project.godot'), `[importer_defaults]\nscene=${JSON.stringify(settings)}\n`);
  await runGodot(project, ['--editor'], () => existsSync(cache) && readdirSync(cache).some((name) => name.endsWith('.md5')));
  await runGodot(project, ['--script', beside('godot_plays.gd')], () => existsSync(answer));
  return JSON.parse(readFileSync(answer));
}

function inThree(file, takes, project) {
  convert(file, join(project, 'model.fbx'));
  // Node has no window and cannot decode pictures, and motion needs neither.
  console.warn = () => {};
  globalThis.window = { URL, innerWidth: 16, innerHeight: 9 };
  const manager = new LoadingManager().addHandler(/./, { path: '', setPath() {}, load: () => new Texture() });
  const scene = new FBXLoader(manager).parse(new Uint8Array(readFileSync(join(project, 'model.fbx'))).buffer, '');
  const metres = scene.userData.unitScaleFactor / 100;
  const listed = (point) => point.multiplyScalar(metres).toArray();
  return takes.map(({ name, seconds }) => {
    const mixer = new AnimationMixer(scene);
    const clip = scene.animations.find((animation) => animation.name === name);
    const played = seconds.map((second) => {
      clip && Object.assign(mixer.clipAction(clip), { loop: LoopOnce, clampWhenFinished: true }).reset().play();
      mixer.setTime(second);
      scene.updateMatrixWorld(true);
      const places = {};
      // three.js adds its own default to the place of a sun.
      scene.traverse((node) => node.isDirectionalLight || (places[node.name] = listed(node.getWorldPosition(new Vector3()))));
      const box = new Box3().setFromObject(scene, true);
      return { places, box: box.isEmpty() ? null : [listed(box.min), listed(box.max)] };
    });
    mixer.stopAllAction();
    return played;
  });
}

/// The worst distance of a node or of a corner of the box, over the scene's size, and the share of nodes found.
function compare(played, wanted, metres) {
  const [gaps, sizes, found] = [[0], [1e-3], []];
  const add = (got, want) => gaps.push(Math.hypot(...want.map((number, axis) => number * metres - got?.[axis])));
  wanted.flat().forEach(({ nodes, bounds }, look) => {
    const { places, box } = played.flat()[look];
    const byName = new Map(Object.entries(places).map(([name, place]) => [plain(name), place]));
    for (const [name, matrix] of Object.entries(nodes)) {
      found.push(byName.has(plain(name)));
      found.at(-1) && add(byName.get(plain(name)), matrix.slice(12, 15));
      sizes.push(Math.hypot(...matrix.slice(12, 15)));
    }
    if (bounds) {
      [bounds.min, bounds.max].forEach((corner, at) => add(box?.[at], corner));
      sizes.push(new Vector3(...bounds.min).distanceTo(new Vector3(...bounds.max)));
    }
  });
  const most = (numbers) => numbers.reduce((a, b) => Math.max(a, b));
  return { error: most(gaps) / metres / most(sizes), share: found.filter(Boolean).length / found.length };
}

for (const file of files) {
  const { clips, fps, unit } = JSON.parse(run('info', file, '--json'));
  const frames = clips.map(({ start, end }) => [
    ...new Set(Array.from({ length: looks }, (_, look) => Math.floor(((end - start) * look) / (looks - 1)))),
  ]);
  const takes = clips.map(({ name }, at) => ({ name, seconds: frames[at].map((frame) => frame / fps) }));
  const bounds = losesShapes(convert(file, join(folder, 'any.glb'))) ? [] : ['--bounds'];
  const wanted = clips.map(({ start }, at) =>
    run('sample', file, `--frames=${frames[at].map((frame) => start + frame)}`, '--clip', `${at}`, ...bounds)
      .trim().split('\n').map((line) => JSON.parse(line)));
  for (const [label, play] of [['FBX in Blender', inBlender], ['FBX in three.js', inThree], ['glTF in Godot', inGodot]]) {
    const { error, share } = compare(await play(file, takes, mkdtempSync(join(folder, 'player-')), fps), wanted, unit);
    report(error <= tolerance && share >= 0.5, basename(file),
      `${label} is off by ${error.toExponential(1)} of its size, with ${Math.round(100 * share)}% of its nodes`);
  }
}
