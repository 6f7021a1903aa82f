#pragma once

#include "core/io/gltf/write/AnimationWriter.h"

namespace keyarc::gltf {

/// These take a node of the source document, and return its index in the file's cameras or lights. Identical ones that
/// are not animated are written once.
int addCamera(const Node& node, const Document& document, Output& output, AnimationWriter& animations);
/// Unless the file `hides` nodes, a hidden light is written with zero intensity.
int addLight(const Node& node, const Document& document, bool hides, Output& output, AnimationWriter& animations);

} // namespace keyarc::gltf
