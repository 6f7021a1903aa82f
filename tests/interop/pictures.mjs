// Usage: node pictures.mjs KEYARC FILE…
// Renders each glTF in Keyarc and in Blender's Cycles, under the same two suns, and compares the pictures.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Box3, Matrix4, Quaternion, Vector3 } from 'three';
import { convert, files, folder, report, run } from './tools.mjs';

// Levels of sRGB, out of 255, over the pixels that the model covers in either picture.
const tolerance = { mean: 8, most: 30 };
const most = 0.95;
const side = 192;

/// The orientation of something that looks at the origin from this direction.
const facing = (...from) =>
  new Quaternion().setFromRotationMatrix(new Matrix4().lookAt(new Vector3(...from), new Vector3(), new Vector3(0, 1, 0)));

/// A camera and lights for the file's first frame, as nodes of a Keyarc scene.
function rigFor(file) {
  const { bounds } = JSON.parse(run('sample', file, '--frames=0', '--bounds'));
  const box = new Box3(new Vector3(...bounds.min), new Vector3(...bounds.max));
  const size = box.min.distanceTo(box.max);
  const eye = new Vector3(0.45, 0.3, 1).setLength(2 * size);
  const turned = (...from) => ({ rotationMode: 'quaternion', orientation: facing(...from).toArray() });
  const position = box.getCenter(new Vector3()).add(eye).toArray();
  const lens = { projection: 'orthographic', height: 0.9 * size, near: size, far: 3 * size };
  return [
    { id: 'rig camera', type: 'camera', position, ...lens, ...turned(...eye) },
    { id: 'rig key', type: 'light', intensity: 0.8, ...turned(-0.3, 0.7, 0.8) },
    { id: 'rig fill', type: 'light', intensity: 0.3, ...turned(1, 0.1, 0.5) },
  ];
}

function inKeyarc(file, rig, picture) {
  const path = join(folder, 'staged.keyarc');
  convert(file, path);
  const scene = JSON.parse(readFileSync(path, 'utf8'));
  const nodes = [...scene.nodes.filter(({ type }) => type !== 'light'), ...rig];
  writeFileSync(path, JSON.stringify({ ...scene, nodes, camera: rig[0].id, ambient: 0 }));
  run('render', path, picture, '--frames=0', '--size', `${side}x${side}`, '--transparent');
}

function inBlender(file, rig, picture) {
  const script = fileURLToPath(new URL('cycles.py', import.meta.url));
  const job = JSON.stringify({ file, rig, picture, side });
  execFileSync('blender', ['-b', '--factory-startup', '--python-exit-code', '1', '-P', script, '--', job], { stdio: 'pipe' });
}

const pixelsOf = (picture) => execFileSync('ffmpeg', ['-v', 'error', '-i', picture, '-f', 'rawvideo', '-pix_fmt', 'rgba', '-']);

/// In ascending order, the largest difference in any channel of each pixel that is covered.
function differences(ours, theirs) {
  const all = [];
  for (let at = 0; at < ours.length; at += 4) {
    const level = (pixels, channel) => (channel < 3 ? pixels[at + channel] / 255 : 1) * pixels[at + 3];
    if (ours[at + 3] > 0 || theirs[at + 3] > 0) {
      all.push(Math.max(...[0, 1, 2, 3].map((channel) => Math.abs(level(ours, channel) - level(theirs, channel)))));
    }
  }
  return all.sort((a, b) => a - b);
}

for (const file of files) {
  const rig = rigFor(file);
  const kept = process.env.KEYARC_PICTURES ?? folder;
  const [ours, theirs] = ['keyarc', 'blender'].map((name) => join(kept, `${basename(file)}.${name}.png`));
  inKeyarc(file, rig, ours);
  inBlender(file, rig, theirs);
  const all = differences(pixelsOf(ours), pixelsOf(theirs));
  const mean = all.reduce((sum, difference) => sum + difference, 0) / all.length;
  const high = all[Math.floor(most * all.length)];
  const text = `Blender differs by ${mean.toFixed(1)} levels on average, and by ${Math.round(high)} or less in ${100 * most}% of ${all.length} pixels`;
  report(mean <= tolerance.mean && high <= tolerance.most, basename(file), text);
}
