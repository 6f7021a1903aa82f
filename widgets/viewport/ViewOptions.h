#pragma once

#include "core/motion/Ghosts.h"
#include "core/view/Gizmo.h"

namespace keyarc {

enum class Tool { Select, Move, Rotate, Scale, Pivot };

/// What both views share. None of it is part of the document.
struct ViewOptions {
    Tool tool = Tool::Move;
    bool localAxes = false;
    bool snap = false;
    bool grid = true;
    bool markers = true;
    GhostSettings ghosts;
};

} // namespace keyarc
