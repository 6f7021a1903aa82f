#pragma once

namespace keyarc {

class KeyEditors;

/// The commands on keys that are not operations: selecting, the modes of keying, and moving keys with the mouse.
void addKeyCommands(KeyEditors& keys);

} // namespace keyarc
