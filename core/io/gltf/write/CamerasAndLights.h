#pragma once

#include "core/io/gltf/write/AnimationWriter.h"

namespace keyarc::gltf {

/// These take a node of the source's document, and return an index into the list. Those that are alike and never
/// change are written once.
int addCamera(const Node& node, const Document& document, Output& output, AnimationWriter& animations);
/// Unless the file `hides` nodes, its intensity is nothing while it is not visible.
int addLight(const Node& node, const Document& document, bool hides, Output& output, AnimationWriter& animations);

} // namespace keyarc::gltf
