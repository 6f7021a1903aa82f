#pragma once

#include "core/edit/rig/Binding.h"
#include "core/view/Trail.h"
#include "core/view/ghosts/Ghosts.h"
#include "core/view/picking/Gizmo.h"
#include "widgets/render/Picture.h"
#include "widgets/viewport/tools/ViewportTool.h"

namespace keyarc {

/// Gimbal is for rotating: each ring then changes one Euler angle. Anything else takes it as World.
enum class Axes { World, Local, Gimbal };

struct BrushOptions {
    BrushMode mode = BrushMode::Add;
    double radius = 30; ///< Pixels.
    double strength = 0.5;
};

struct BlurOptions {
    bool shown = false;
    Blur blur{BlurMethod::Exact};
    std::optional<BlurMethod> wipe;   ///< The method on the right of a wipe.
    std::optional<BufferPart> buffer; ///< Shown wherever the method is Velocity.
    bool measured = false;            ///< The selection's true paths are drawn against the method's.
    bool warns = true;                ///< Of spins that strobe.

    /// From the left of the view to its right.
    [[nodiscard]] std::vector<Blur> sides() const
    {
        std::vector all{shown ? blur : Blur()};
        if (shown && wipe) {
            all.emplace_back(blur).method = *wipe;
        }
        return all;
    }

    bool operator==(const BlurOptions&) const = default;
};

inline const QStringList blurMethodLabels{"Sharp", "Exact", "Matrix", "Decomposed", "Velocity"};

/// What both views share. None of it is part of the document.
struct ViewOptions {
    const ViewportTool* tool = &moveTool; ///< Never null.
    Axes axes = Axes::World;
    bool together = false; ///< A rotation swings the selection round the active node.
    bool snap = false;
    bool grid = true;
    bool markers = true;
    bool ghosts = false;
    GhostScope ghostScope = GhostScope::Everything;
    BlurOptions blur;
    BrushOptions brush;
    double softRadius = 0.3;         ///< Of the falloff while a shape key is edited, in world space.
    NodeType drawn = NodeType::Path; ///< What the Draw tool starts.
    bool trails = false;             ///< Of the selection.
    TrailSpace trailSpace = TrailSpace::World;
    bool softKeys = true; ///< Dragging one of a trail's dense keys takes its neighbours along.
    bool routeFrames = false;
};

} // namespace keyarc
