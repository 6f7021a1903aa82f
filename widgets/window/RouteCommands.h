#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/editor/Editor.h"

namespace keyarc {

/// The Route menu: riding paths, timing along a route, facing, conversions, and the shape of a path.
void addRouteCommands(Commands& commands, Editor& editor);

} // namespace keyarc
