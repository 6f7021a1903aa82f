#pragma once

#include "core/eval/Evaluator.h"

namespace keyarc {

/// InPlace is world space without a cycle's root motion.
enum class TrailSpace { World, Parent, Camera, InPlace };

/// From the space in which a node's trail is stored to world space. Camera space includes the camera's zoom.
[[nodiscard]] Affine trailToWorld(const Pose& pose, NodeId node, TrailSpace space);

/// An excerpt of the document with one clip, and only the traced node and what it depends on. Trails are evaluated and
/// dragged on this, and the result is grafted back into the scene.
[[nodiscard]] Document trailExcerpt(const Document& document, int clip, NodeId node, TrailSpace space,
                                    Secondary physics = Secondary::On);

/// The channels on a layer that shape the node's trail. They are the first of these that applies: its progress on a
/// path; its IK target's position, if that is keyed and IK is on at `frame`; its own position, if that moves; its
/// ancestors' rotations, up to where the chain branches. In parent space, ancestors are ignored.
[[nodiscard]] std::vector<ChannelId> driversOf(const Document& document, int clip, int layer, NodeId node,
                                               TrailSpace space, double frame = 0);

/// Something on a trail that can be dragged.
struct TrailGrip {
    double frame = 0;
    bool isKey = false;
    std::optional<Side> handle; ///< Of the key on that frame.

    bool operator==(const TrailGrip&) const = default;
};

/// Follows one node's traced point through time.
class Tracer {
public:
    /// `part` is a trailExcerpt().
    Tracer(Document part, NodeId node, TrailSpace space);
    /// A tracer of the same node and space as `earlier`, after an edit.
    Tracer(Document part, const Tracer& earlier);

    [[nodiscard]] const Evaluator& evaluator() const { return m_evaluator; }
    /// In the trail's space.
    [[nodiscard]] Vec3 pointAt(double frame, const AddressValues* changes = nullptr) const;
    [[nodiscard]] std::vector<Vec3> pointsAt(std::span<const double> frames) const;
    /// The grip's position in the trail's space. A handle's tip is its key's position plus `reach` frames of the
    /// velocity there.
    [[nodiscard]] Vec3 pointOf(const TrailGrip& grip, std::span<const ChannelId> drivers, double reach) const;

private:
    [[nodiscard]] Vec3 pointIn(const Pose& pose) const;

    Evaluator m_evaluator;
    NodeId m_node;
    TrailSpace m_space;
};

/// A trail handle's signed length in the drivers' own frames: a third of the way to their next key on the handle's
/// side, or zero if there is none.
[[nodiscard]] double handleReach(const Clip& clip, std::span<const ChannelId> drivers, const TrailGrip& grip);

struct Trail {
    struct Mark {
        TrailGrip grip;
        Vec3 point;
    };

    NodeId node = noNode;
    std::vector<ChannelId> drivers;
    std::vector<Mark> dots; ///< On every whole frame and every key, ascending.
};

/// The frames that a trail shows. On a long clip they are those round the playhead, and they move in jumps, so that
/// the trail is seldom traced again.
[[nodiscard]] FrameRange trailRange(const Clip& clip, double frame);

/// `range` is in the frames of the clip. Dots outside `changed` are taken from `old`, where it has them.
[[nodiscard]] Trail traceTrail(const Tracer& tracer, NodeId node, std::vector<ChannelId> drivers, FrameRange range,
                               const Trail& old = {}, FrameRange changed = {});
/// The tips of the key's handles.
[[nodiscard]] std::vector<Trail::Mark> handlesOf(const Tracer& tracer, const Trail& trail, double frame);

} // namespace keyarc
