// Usage: node assets.mjs KEYARC FILE…
// Converts each glTF to a .glb, in which the validator must find no kind of error that the source does not have.
import { basename, join } from 'node:path';
import { convert, files, folder, newErrors, report } from './tools.mjs';

for (const file of files) {
  const path = join(folder, 'asset.glb');
  convert(file, path);
  const errors = await newErrors(file, path);
  report(errors.length === 0, basename(file), `${errors.length} new errors`, errors);
}
