#pragma once

#include "core/edit/Binding.h"
#include "core/motion/Ghosts.h"
#include "core/view/Gizmo.h"
#include "core/view/Trail.h"

namespace keyarc {

enum class Tool { Select, Move, Rotate, Scale, Pivot, Draw, Joints, Pull, Weights };

/// Gimbal is for rotating: each ring then changes one Euler angle. Anything else takes it as World.
enum class Axes { World, Local, Gimbal };

struct BrushOptions {
    BrushMode mode = BrushMode::Add;
    double radius = 30; ///< Pixels.
    double strength = 0.5;
};

/// What both views share. None of it is part of the document.
struct ViewOptions {
    Tool tool = Tool::Move;
    Axes axes = Axes::World;
    bool together = false; ///< A rotation swings the selection round the active node.
    bool snap = false;
    bool grid = true;
    bool markers = true;
    GhostSettings ghosts;
    BrushOptions brush;
    double softRadius = 0.3;         ///< Of the falloff while a shape key is edited, in world space.
    NodeType drawn = NodeType::Path; ///< What the Draw tool starts.
    bool trails = false;             ///< Of the selection.
    TrailSpace trailSpace = TrailSpace::World;
    bool softKeys = true; ///< Dragging one of a trail's dense keys takes its neighbours along.
    bool routeFrames = false;
};

} // namespace keyarc
