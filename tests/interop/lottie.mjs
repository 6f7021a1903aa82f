// Exports each 2D scene as Lottie, validates it against the Lottie 1.0 schema, plays it in lottie-web in Chromium, and
// compares the frames with Keyarc's. Usage: node lottie.mjs KEYARC SCENE…
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { convert, files, folder, report, run } from './tools.mjs';

const require = createRequire(import.meta.url);
const { LottieValidator } = require('@lottie-animation-community/lottie-specs');
const schema = require('@lottie-animation-community/lottie-specs/src/data/lottie.schema.json');
const validator = new LottieValidator(require('ajv/dist/2020').Ajv2020, schema);
const player = readFileSync(require.resolve('lottie-web/build/player/lottie.min.js'), 'utf8');

const frameCount = 12;
const width = 640;
const levels = 14; // Of 255: a larger difference in a channel makes a pixel wrong.
const block = 3; // Edges are smoothed differently, so only squares of wrong pixels count.

const pixelsOf = (path) =>
  execFileSync('ffmpeg', ['-v', 'error', '-i', path, '-f', 'rawvideo', '-pix_fmt', 'rgba', '-'], { maxBuffer: 1 << 30 });

/// The frames, one above another, on a transparent page.
function played(lottie, frames, height) {
  const [page, picture] = ['page.html', 'page.png'].map((name) => join(folder, name));
  writeFileSync(page, `<!doctype html><body style="margin: 0"><script>${player}</script><script>
    for (const frame of ${JSON.stringify(frames)}) {
      const container = document.body.appendChild(document.createElement('div'));
      container.style = 'width: ${width}px; height: ${height}px; overflow: hidden; isolation: isolate';
      const animationData = ${JSON.stringify(lottie).replaceAll('<', '\\u003c')};
      const animation = lottie.loadAnimation({ container, animationData, renderer: 'svg', autoplay: false });
      animation.addEventListener('DOMLoaded', () => animation.goToAndStop(frame, true));
    }</script>`);
  execFileSync('chromium', ['--headless', '--no-sandbox', '--disable-gpu', '--hide-scrollbars',
    `--user-data-dir=${join(folder, 'profile')}`, '--default-background-color=00000000', '--virtual-time-budget=5000',
    `--window-size=${width},${height * frames.length + 200}`, `--screenshot=${picture}`, `file://${page}`], { stdio: 'pipe' });
  return pixelsOf(picture);
}

/// Over grey, so that a wrong alpha shows too.
function differences(first, second, height) {
  const level = (pixels, at, channel) => 128 + ((pixels[4 * at + channel] - 128) * pixels[4 * at + 3]) / 255;
  const squares = new Uint16Array(width * height); // The side of the wrong square that ends at each pixel.
  let faults = 0;
  let sum = 0;
  for (let at = 0; at < width * height; ++at) {
    const gap = Math.max(...[0, 1, 2].map((channel) => Math.abs(level(first, at, channel) - level(second, at, channel))));
    sum += gap;
    const inner = at > width && at % width > 0;
    squares[at] = gap <= levels ? 0 : 1 + (inner ? Math.min(squares[at - 1], squares[at - width], squares[at - width - 1]) : 0);
    faults += squares[at] >= block ? 1 : 0;
  }
  return { faults, mean: sum / (width * height) };
}

for (const file of files) {
  const scene = file.endsWith('.keyarc') ? JSON.parse(readFileSync(file, 'utf8')) : { space: '2d', clips: [{}] };
  if (scene.space !== '2d') {
    continue;
  }
  const path = join(folder, 'scene.json');
  convert(file, path);
  const lottie = JSON.parse(readFileSync(path, 'utf8'));
  const errors = validator.validate(lottie).filter(({ type }) => type === 'error');
  report(errors.length === 0, basename(file), 'against the Lottie 1.0 schema', errors.map((error) => `${error.path}: ${error.message}`));

  const height = Math.round((width * lottie.h) / lottie.w);
  const frames = [...new Set(Array.from({ length: frameCount }, (_, index) => Math.floor(((index + 0.5) * lottie.op) / frameCount)))];
  const ours = frames.map((frame) => {
    const picture = join(folder, 'frame.png');
    run('render', file, picture, '--frames', `${(scene.clips[0].start ?? 0) + frame}`, '--size', `${width}x${height}`, '--transparent');
    return pixelsOf(picture);
  });
  const theirs = played(lottie, frames, height);
  const results = ours.map((pixels, index) => differences(pixels, theirs.subarray(index * pixels.length), height));
  const wrong = results.flatMap(({ faults }, index) => (faults > 4 ? [`frame ${frames[index]} is wrong in ${faults} places`] : []));
  const worst = Math.max(...results.map(({ mean }) => mean));
  report(wrong.length === 0, basename(file), `${frames.length} frames in lottie-web; mean difference at most ${worst.toFixed(2)} of 255`, wrong);
}
