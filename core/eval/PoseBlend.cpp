#include "core/eval/PoseBlend.h"

namespace keyarc {
namespace {

void blendValues(PropertyValues& values, const PropertyValues& target, Owner owner, double share)
{
    for (const PropertyInfo& info : properties()) {
        if (info.owner != owner || !info.keyable || info.type == ValueType::Node
            || info.type == ValueType::Quaternion) {
            continue;
        }
        const std::span<const double> to = target.numbers(info.id);
        for (int index = 0; index < std::ssize(to); ++index) {
            if (const double from = values.numbers(info.id)[index]; from != to[index]) {
                values.set(info.id, index,
                           scalarValue(std::lerp(from, to[index], info.isDiscrete() ? std::round(share) : share)));
            }
        }
    }
}

} // namespace

void blendPose(Pose& pose, const Pose& other, double weight, std::span<const double> mask)
{
    pose.layout.reset(); // Nodes that never move in its own clip may move now.
    for (std::size_t index = 0; index < pose.nodes.size(); ++index) {
        const double share = mask.empty() ? weight : weight * mask[index];
        PropertyValues& values = pose.nodes[index].values;
        if (const PropertyValues& target = other.nodes[index].values; share != 0 && values != target) {
            const Quat rotation = values.rotation().slerp(share, target.rotation());
            blendValues(values, target, Owner::Node, share);
            values.setNumber(Property::RotationMode, quaternionMode);
            values.set(Property::Orientation, 0, rotation.coeffs());
        }
    }
    if (mask.empty()) {
        blendValues(pose.scene, other.scene, Owner::Scene, weight);
        for (std::size_t index = 0; index < pose.materials.size(); ++index) {
            blendValues(pose.materials[index], other.materials[index], Owner::Material, weight);
        }
    }
}

} // namespace keyarc
