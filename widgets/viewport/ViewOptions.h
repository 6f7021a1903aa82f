#pragma once

#include "core/edit/rig/Binding.h"
#include "core/view/Trail.h"
#include "core/view/ghosts/Ghosts.h"
#include "core/view/picking/Gizmo.h"
#include "widgets/render/Picture.h"
#include "widgets/viewport/tools/ViewportTool.h"

namespace keyarc {

/// Gimbal is for rotating, where each ring then changes one Euler angle. Other tools treat it as World.
enum class Axes { World, Local, Gimbal };

struct BrushOptions {
    BrushMode mode = BrushMode::Add;
    double radius = 30; ///< Pixels.
    double strength = 0.5;
};

struct RecordOptions {
    double speed = 50;    ///< Per cent of real time.
    double smoothing = 2; ///< Per cent of the path's size.
};

struct InkOptions {
    Vec3 color = Stroke().color;
    double width = Stroke().width;
    StrokeSpan span = StrokeSpan::Frame;
    double skins = 2; ///< Drawings on each side.
    bool erases = false;
};

struct BlurOptions {
    bool shown = false;
    Blur blur{BlurMethod::Exact};
    std::optional<BlurMethod> wipe;   ///< The method on the right of a wipe.
    std::optional<BufferPart> buffer; ///< Shown wherever the method is Velocity.
    bool measured = false;            ///< Draws the selection's true paths beside those that the method assumes.
    bool warns = true;                ///< Warns of spins that strobe.

    /// The blur on each side of the wipe, from left to right.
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

/// Options shared by both views. They are not part of the document.
struct ViewOptions {
    const ViewportTool* tool = &moveTool; ///< Never null.
    Axes axes = Axes::World;
    bool together = false;     ///< Rotating turns the whole selection about the active node.
    std::optional<Vec3> pivot; ///< A temporary one, in world space, about which rotating turns the selection.
    bool snap = false;
    bool grid = true;
    bool markers = true;
    bool ghosts = false;
    GhostScope ghostScope = GhostScope::Everything;
    BlurOptions blur;
    BrushOptions brush;
    double softRadius = 0.3;         ///< The soft selection radius for shape keys, in world space.
    NodeType drawn = NodeType::Path; ///< The type of node that the Draw tool creates.
    bool trails = false;             ///< Shows the selection's motion trails.
    TrailSpace trailSpace = TrailSpace::World;
    bool softKeys = true; ///< On a densely keyed trail, dragging a key also moves its neighbours, with a falloff.
    bool routeFrames = false;
    bool keyedGhost = true; ///< A selected body that is in flight also shows where its keys put it.
    RecordOptions record;
    bool drawings = true;
    InkOptions ink;
};

} // namespace keyarc
