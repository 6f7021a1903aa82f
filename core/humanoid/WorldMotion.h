#pragma once

#include "core/base/Progress.h"
#include "core/eval/secondary/SecondaryMotion.h"
#include "core/humanoid/Humanoid.h"

#include <set>

namespace keyarc {

/// A rotation and then a translation.
struct Rigid {
    Quat turn = Quat::Identity();
    Vec3 place = Vec3::Zero();

    [[nodiscard]] Vec3 operator*(const Vec3& point) const { return place + turn * point; }
    [[nodiscard]] Rigid operator*(const Rigid& inner) const { return {turn * inner.turn, *this * inner.place}; }
    [[nodiscard]] Rigid inverse() const { return {turn.conjugate(), -(turn.conjugate() * place)}; }
};

/// The transform without its scale, shear or mirror.
[[nodiscard]] Rigid rigidOf(const Affine& transform);
[[nodiscard]] Affine affineOf(const Rigid& rigid);
/// The turn about Y that takes +Z toward the direction, in degrees.
[[nodiscard]] double headingOf(const Vec3& direction);
[[nodiscard]] Vec3 onFloor(const Vec3& point);

using RigidTrack = std::vector<Rigid>;

/// A node of a character, and the one that it moves with. That is its parent, except where a bone hangs from something
/// else, as a foot may from the root.
struct CarriedNode {
    NodeId id = noNode;
    NodeId carrier = noNode;
};

/// The joints of the character's skeleton, its IK controls in the clip, and the nodes above them. Each comes after its
/// carrier.
[[nodiscard]] std::vector<CarriedNode> nodesOfCharacter(const Document& document, const Clip& clip,
                                                        const Humanoid& map);

/// A character's nodes in the world, at evenly spaced frames.
struct WorldMotion {
    double start = 0; ///< The frame of the first sample.
    double step = 1;  ///< Frames between samples.
    double rate = 30; ///< Samples in a second.
    std::vector<CarriedNode> nodes;
    std::map<NodeId, RigidTrack> tracks;

    [[nodiscard]] int size() const { return static_cast<int>(tracks.begin()->second.size()); }
    [[nodiscard]] double frame(int sample) const { return start + step * sample; }
    [[nodiscard]] const RigidTrack& operator[](NodeId id) const { return tracks.at(id); }
    [[nodiscard]] RigidTrack& operator[](NodeId id) { return tracks.at(id); }

    /// Relative to the carrier, which may be noNode for the world.
    [[nodiscard]] RigidTrack relativeTo(NodeId carrier, NodeId id) const;
    /// Gives these nodes new tracks. Those that they carry keep their motion relative to them.
    void replace(std::map<NodeId, RigidTrack> changed);
    /// Moves every node.
    void transform(const Rigid& change);
    [[nodiscard]] WorldMotion part(int first, int last) const;
};

/// Samples the clip over its range: about every frame or, with a rate, that many times a second. Twists and curls are
/// left out, since they are added to whatever is keyed. Throws Error past limits::capturedFrames.
[[nodiscard]] WorldMotion sampleMotion(const Document& document, int clip, const Humanoid& map,
                                       std::optional<double> rate = {}, Secondary physics = Secondary::Off);

/// Half-way between the thighs or, without them, the hips.
[[nodiscard]] Vec3 seatOf(const WorldMotion& motion, const Humanoid& map, int sample);

} // namespace keyarc
