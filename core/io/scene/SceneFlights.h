#pragma once

#include "core/io/scene/SceneParts.h"

namespace keyarc::json {

/// The member "flights" of a clip's object.
void writeFlights(const Document& document, const Clip& clip, Json& object);
void readFlights(const Reading& reading, Clip& clip, const Field& object);

} // namespace keyarc::json
