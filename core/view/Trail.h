#pragma once

#include "core/eval/Evaluator.h"

namespace keyarc {

/// InPlace is the world without a cycle's travel.
enum class TrailSpace { World, Parent, Camera, InPlace };

/// From the space in which a node's trail is kept, to the world. The camera's includes its zoom.
[[nodiscard]] Affine trailToWorld(const Pose& pose, NodeId node, TrailSpace space);

/// The least of a document that traces the node, as its only clip.
[[nodiscard]] Document trailExcerpt(const Document& document, int clip, NodeId node, TrailSpace space);

/// The channels on a layer that shape the node's arc: its progress on a path; its IK target's position, if that is
/// keyed and poses it at `frame`; its own, if that moves; or else the rotations above it, up to where the chain
/// branches. In its parent's space, nothing above it counts.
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
    /// Of the same node, after an edit.
    Tracer(Document part, const Tracer& earlier);

    [[nodiscard]] const Evaluator& evaluator() const { return m_evaluator; }
    /// In the trail's space.
    [[nodiscard]] Vec3 pointAt(double frame, const AddressValues* changes = nullptr) const;
    [[nodiscard]] std::vector<Vec3> pointsAt(std::span<const double> frames) const;
    /// A handle's tip lies `reach` frames of the velocity at the drivers' key from it.
    [[nodiscard]] Vec3 pointOf(const TrailGrip& grip, std::span<const ChannelId> drivers, double reach) const;

private:
    [[nodiscard]] Vec3 pointIn(const Pose& pose) const;

    Evaluator m_evaluator;
    NodeId m_node;
    TrailSpace m_space;
};

/// A third of the way to the drivers' next key on the handle's side, in their own frames; zero if there is none.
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

/// The frames outside which two excerpts surely move alike.
[[nodiscard]] FrameRange changedFrames(const Document& before, const Document& after);

/// `range` is in the frames of the clip. Dots outside `changed` are taken from `old`, where it has them.
[[nodiscard]] Trail traceTrail(const Tracer& tracer, NodeId node, std::vector<ChannelId> drivers, FrameRange range,
                               const Trail& old = {}, FrameRange changed = {});
/// The tips of the key's handles.
[[nodiscard]] std::vector<Trail::Mark> handlesOf(const Tracer& tracer, const Trail& trail, double frame);

} // namespace keyarc
