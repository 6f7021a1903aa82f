#pragma once

#include "widgets/panels/Inspector.h"
#include "widgets/window/files/PictureFiles.h"

namespace keyarc {

/// A new material goes on the part that the inspector shows.
void addMaterialCommands(Commands& commands, Editor& editor, const Inspector& inspector, PictureFiles& pictures);

} // namespace keyarc
