#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/viewport/Viewport.h"

namespace keyarc {

/// The shading modes of the view that `active` gives, and the scene's floor shadow.
void addShadingCommands(Commands& commands, const std::function<Viewport&()>& active);

} // namespace keyarc
