#pragma once

namespace keyarc {

class KeyEditors;

/// Keying the selected nodes: set key, auto-key, carrying, copying and tweening poses.
void addPoseCommands(KeyEditors& keys);
/// Keying and selecting a whole character, and pasting its pose mirrored.
void addCharacterCommands(KeyEditors& keys);
/// Selecting, inserting, deleting, copying and pasting keys.
void addSelectionCommands(KeyEditors& keys);
/// Moving, scaling, reversing and snapping keys.
void addTimingCommands(KeyEditors& keys);
/// Interpolation, easing, tangents and handles.
void addShapeCommands(KeyEditors& keys);
/// Smooth, bake, reduce and the Euler filter.
void addToolCommands(KeyEditors& keys);
/// Extrapolation, offsets, noise, frozen copies, mute and lock.
void addChannelCommands(KeyEditors& keys);

} // namespace keyarc
