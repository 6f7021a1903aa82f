#pragma once

#include "core/io/scene/SceneParts.h"

namespace keyarc::json {

/// The member "strokes" of a clip's object.
void writeDrawings(const Clip& clip, Json& object);
void readDrawings(Clip& clip, const Field& object);

} // namespace keyarc::json
