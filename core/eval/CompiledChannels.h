#pragma once

#include "core/curve/Bundle.h"
#include "core/eval/Pose.h"
#include "core/eval/Track.h"

namespace keyarc {

/// One page of a clip's channels, compiled to write its values straight into a pose.
class CompiledChannels {
public:
    /// Without `withGrids`, the points of lattices and patches are left out.
    CompiledChannels(const Document& document, const Clip& clip, const ChannelMap::Page& page, bool withGrids);

    /// Whether a page that the two clips share would compile to the same result in both.
    [[nodiscard]] static bool carriesOver(const Document& a, const Clip& clipA, const Document& b, const Clip& clipB);

    /// Samples at the pose's times. `weights` has two for each layer: at the pose's frame, and at its warped time.
    /// Layers change `fixed` where neither a channel nor a strip lies below.
    void apply(Pose& pose, const Pose& fixed, std::span<const double> weights) const;

    /// Where one curve's numbers go.
    struct Target {
        int node; ///< An index into Pose::nodes; -1 for the scene; or, from -2 down, one into Pose::materials.
        Property property;
        int index;
        int slot; ///< An offset into PropertyValues::common(); -1 if the value must go through the setter.
        double lowest;
        double highest;

        template <class SomePose>
        [[nodiscard]] auto& valuesIn(SomePose& pose) const
        {
            if (node >= 0) {
                return pose.nodes[node].values;
            }
            return node == -1 ? pose.scene : pose.materials[-2 - node];
        }
        /// `numbers` has four for a rotation, and otherwise one. Every channel of every pose passes through it.
        [[gnu::always_inline]] void write(Pose& pose, const double* numbers, bool rotation) const
        {
            PropertyValues& values = valuesIn(pose);
            if (slot < 0) {
                values.set(property, index, rotation ? Value(Value::Map(numbers)) : scalarValue(*numbers));
            } else if (rotation) {
                Value::Map(values.common() + slot) = Value::Map(numbers);
            } else {
                values.common()[slot] = std::min(std::max(*numbers, lowest), highest);
            }
        }
    };
    [[nodiscard]] static Target targetOf(const Document& document, const Address& address);

private:
    struct Group {
        Bundle bundle;
        bool rotations;
        bool warped;
        std::vector<Target> targets;
    };
    /// A channel that cannot join a Bundle, because it has noise, is muted or is not on the base layer.
    struct Single {
        Track track;
        Target target;
        int layer;   ///< An index into the clip's layers; -1 for the base.
        bool lowest; ///< No channel or strip lies below it.
        bool warped;
        bool overrides;
        double masked; ///< The weight of its layer's mask.
    };

    std::vector<Group> m_groups;
    std::vector<Single> m_singles;
};

} // namespace keyarc
