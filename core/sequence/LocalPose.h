#pragma once

#include "core/sequence/Cast.h"

namespace keyarc {

/// `share` may lie outside 0 to 1.
[[nodiscard]] Rigid blendedRigid(const Rigid& from, const Rigid& to, double share);
/// The degrees about Y that bring `from` nearest to `to`, from −180 to 180.
[[nodiscard]] double yawBetween(const Quat& from, const Quat& to);
/// A turn about the vertical through `centre`.
[[nodiscard]] Rigid yawAbout(const Vec3& centre, double degrees);

/// The values of a Cast at one time.
class LocalPose {
public:
    /// Starts with the sequence's fixed values. The cast must outlive it.
    explicit LocalPose(const Cast& cast);

    /// `node` is an index into Cast::nodes, here and below.
    [[nodiscard]] const LocalTransform& local(int node) const { return m_locals[node]; }
    [[nodiscard]] LocalTransform& edit(int node);
    [[nodiscard]] std::vector<Value>& numbers() { return m_numbers; }
    [[nodiscard]] Quat turn(int node) const;

    /// The node's origin and rotation in the world.
    [[nodiscard]] Rigid world(int node) const;
    void setWorld(int node, const Rigid& world);
    void setWorldTurn(int node, const Quat& turn);
    /// Moves the whole character.
    void move(const Rigid& change);

    /// Moves toward the other pose by `share`, which may lie outside 0 to 1, times the mask.
    void blend(const LocalPose& other, double share, const std::optional<BodyMask>& mask = {});
    /// Adds that much of the other pose's difference from the sequence's fixed values.
    void add(const LocalPose& other, double share, const std::optional<BodyMask>& mask);

    /// Puts the IK targets and poles where IK would give this pose.
    void matchControls();

    /// Sets `values[places[i]]` to the value of Cast::addresses()[i].
    void write(std::span<const std::size_t> places, std::span<Value> values) const;

private:
    /// The space of a node's position, in the world.
    struct Space {
        int node;
        Affine toWorld;
        Quat turn;
    };

    /// The reference is valid until the next call.
    [[nodiscard]] const Space& space(int node) const;
    /// With the node's pre-rotation and post-rotation.
    [[nodiscard]] Quat orientedTurn(int node) const;

    const Cast* m_cast;
    std::vector<LocalTransform> m_locals;
    std::vector<Value> m_numbers;
    /// The spaces that were asked for, in order of node. An edit forgets those of later nodes.
    mutable std::vector<Space> m_spaces;
};

} // namespace keyarc
