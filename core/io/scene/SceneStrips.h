#pragma once

#include "core/io/scene/SceneParts.h"

namespace keyarc::json {

/// A clip's layers, tracks and folder, whether it is additive, and the nodes that its time warp retimes.
void writeArrangement(const Document& document, const Clip& clip, Json& object);
void readArrangement(const Reading& reading, Clip& clip, const Field& field);

} // namespace keyarc::json
