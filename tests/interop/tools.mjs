// Runs Keyarc, whose path is the script's first argument, and Khronos's validator.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import validator from 'gltf-validator';

export const [keyarc, ...files] = process.argv.slice(2);
export const run = (...words) => execFileSync(keyarc, words, { maxBuffer: 1 << 30, stdio: 'pipe' }).toString();

export const folder = mkdtempSync(join(tmpdir(), 'keyarc-interop-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

/// Returns the report. Status 3 only says that it misses Keyarc's tolerance, which is tighter than the one here.
export function convert(...words) {
  const { status, stdout, stderr } = spawnSync(keyarc, ['convert', ...words], { encoding: 'utf8' });
  if (status !== 0 && status !== 3) {
    throw new Error(stderr);
  }
  return stdout;
}

/// Whether an export's report says that its meshes cannot be the scene's shapes.
export const losesShapes = (said) => /first triangles|Mattes and clips/.test(said);

async function errorsIn(path) {
  const externalResourceFunction = async (uri) => new Uint8Array(readFileSync(join(dirname(path), decodeURIComponent(uri))));
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(path)), {
    maxIssues: 0,
    externalResourceFunction,
  });
  return issues.messages.filter((issue) => issue.severity === 0);
}

/// The validator's errors in an export, but for the kinds that its source has too.
export async function newErrors(source, path) {
  const known = new Set(/\.(gltf|glb|vrm)$/i.test(source) ? (await errorsIn(source)).map(({ code }) => code) : []);
  return (await errorsIn(path)).filter(({ code }) => !known.has(code)).map((issue) => `${issue.pointer}: ${issue.message}`);
}

export function report(passes, name, text, details = []) {
  console.log(`${passes ? 'ok  ' : 'FAIL'} ${name.padEnd(36)} ${text}`);
  details.slice(0, 5).forEach((detail) => console.log(`       ${detail}`));
  process.exitCode ||= passes ? 0 : 1;
}
