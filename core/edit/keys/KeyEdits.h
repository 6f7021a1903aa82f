#pragma once

#include "core/curve/Retiming.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/keys/Keying.h"

#include <functional>

/// Edits of selected keys in one clip. Keys of locked and hidden things are left alone.
namespace keyarc {

/// Gives the key that should stand in place of key `index` of the played `curve`.
using KeyChange = std::function<Key(const ChannelId& id, const Curve& curve, int index)>;
using TimeMaps = std::function<TimeMap(int owner)>;

enum class Originals { Remove, Keep };

/// Replaces each selected key, and updates the selection. Returns the frames where one key landed on another, which it
/// replaces.
KeySelection changeKeys(Document& document, int clip, KeySelection& selection, const KeyChange& change,
                        Originals originals = Originals::Remove);
/// changeKeys() that moves keys in time, after `reshape` if it is given.
KeySelection retimeKeys(Document& document, int clip, KeySelection& selection, const TimeMap& map,
                        const KeyChange& reshape = {}, Originals originals = Originals::Remove);
/// retimeKeys() with a map for each node or other owner of channels.
KeySelection retimeEach(Document& document, int clip, KeySelection& selection, const TimeMaps& mapOf,
                        const KeyChange& reshape = {}, Originals originals = Originals::Remove);
/// Plays the selection backwards, within its own range.
void reverseKeys(Document& document, int clip, KeySelection& selection);
void deleteKeys(Document& document, int clip, const KeySelection& selection);

/// Adds a key to each channel without changing its motion, and returns the keys.
KeySelection insertKeys(Document& document, int clip, std::span<const ChannelId> channels, double frame);

} // namespace keyarc
