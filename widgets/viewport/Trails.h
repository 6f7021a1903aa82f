#pragma once

#include "core/ops/SceneEditor.h"
#include "core/view/Camera.h"
#include "widgets/viewport/ViewOptions.h"

namespace keyarc {

/// The trails that both views show. Each is traced when it is asked for, and again only if what it depends on changes.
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
    /// Keys win over handles, and those over dots. Among dots that overlap, the nearest the playhead wins.
    /// The trail of `eye`, the camera that is looked through, is passed over.
    [[nodiscard]] std::optional<Hit> hitAt(const Camera& camera, const Vec2& pixel, NodeId eye) const;
    /// The keys of every channel under the trails' selected marks, though a solo may have deselected some.
    [[nodiscard]] KeySelection selectedKeys() const;
    /// Names any space but the world's, and says why a trail in it may look wrong.
    [[nodiscard]] QString caption() const;

private:
    [[nodiscard]] std::vector<NodeId> tracedNodes() const;
    [[nodiscard]] FrameRange range() const;
    void findHandles(Shown& shown) const;

    const SceneEditor& m_editor;
    const ViewOptions& m_options;
    mutable std::vector<Shown> m_shown;
};

} // namespace keyarc
