#pragma once

#include "core/ops/SceneEditor.h"
#include "core/view/Camera.h"
#include "widgets/viewport/ViewOptions.h"

namespace keyarc {

/// The motion trails that both views show. Each is traced on demand, and again only when its inputs change.
class Trails {
public:
    struct Shown {
        Tracer tracer;
        TrailSpace space;
        FrameRange range;
        Trail trail;
        std::vector<Trail::Mark> handles; ///< Of the selected keys.
        std::vector<double> selected;     ///< The frames of those keys, ascending.
    };
    struct Hit {
        NodeId node;
        TrailGrip grip;

        bool operator==(const Hit&) const = default;
    };

    Trails(const SceneEditor& editor, const ViewOptions& options);

    /// The reference lasts until the next call.
    [[nodiscard]] const std::vector<Shown>& shown() const;
    /// Empty if the grip is not shown.
    [[nodiscard]] std::optional<Vec2> pixelOf(const Hit& hit, const Camera& camera) const;
    /// Keys take priority over handles, and handles over frame dots. Of overlapping dots, the one nearest the playhead
    /// wins. The trail of `eye`, the camera that is looked through, is ignored.
    [[nodiscard]] std::optional<Hit> hitAt(const Camera& camera, const Vec2& pixel, NodeId eye) const;
    /// The keys of every driving channel at the trails' selected marks, including any that soloing has deselected.
    [[nodiscard]] KeySelection selectedKeys() const;
    /// Names the trails' space, unless it is world space, and says why a trail in that space may look wrong.
    [[nodiscard]] QString caption() const;

private:
    [[nodiscard]] std::vector<NodeId> tracedNodes() const;
    void findHandles(Shown& shown) const;

    const SceneEditor& m_editor;
    const ViewOptions& m_options;
    mutable std::vector<Shown> m_shown;
};

} // namespace keyarc
