#include "core/eval/secondary/SecondaryMotion.h"

#include "core/eval/Excerpt.h"
#include "core/eval/PoseLayout.h"
#include "core/eval/secondary/Squash.h"
#include "core/eval/secondary/Sway.h"

namespace keyarc {
namespace {

bool squashesAlongMotion(const NodePose& node)
{
    return node.values.choice<SquashAxis>(Property::SquashAxis) == SquashAxis::Travel;
}

} // namespace

SecondaryMotion::SecondaryMotion(const Document& document, int clip, const PoseLayout& layout, Secondary secondary)
    : m_secondary(secondary)
{
    if (secondary != Secondary::On) {
        return;
    }
    const Clip& played = *document.clips[clip];
    for (const int index : layout.special) {
        const NodePose& node = layout.fixed.nodes[index];
        const NodeId id = node.node->id;
        if (hasControlGrid(node.node->type)
            && (node.values.flag(Property::Spring) || played.animates({id, Property::Spring}))) {
            m_springs[index] = std::make_shared<Spring>(document, clip, node);
        }
        if (squashesAlongMotion(node) || played.animates({id, Property::SquashAxis})) {
            m_excerpts[index] =
                std::make_shared<Evaluator>(excerpt(document, clip, {id}, Secondary::Flights), 0, Secondary::Flights);
        }
    }
}

bool SecondaryMotion::mayMove(const NodePose& fixed)
{
    return hasControlGrid(fixed.node->type) || fixed.values.number(Property::Squash) != 1 || squashesAlongMotion(fixed);
}

void SecondaryMotion::apply(Pose& pose, int index) const
{
    NodePose& node = pose.nodes[index];
    if (node.values.number(Property::Squash) != 1) {
        const bool follows = squashesAlongMotion(node) && m_excerpts.contains(index);
        const auto placeAt = [&](double frame) {
            return m_excerpts.at(index)->evaluate(frame).of(node.node->id).origin();
        };
        squash(pose, node, follows ? directionOfMotion(placeAt, pose.frame) : std::nullopt);
    }
    if (m_secondary == Secondary::On && hasControlGrid(node.node->type)
        && (m_springs.contains(index) || isWaving(node.values))) {
        const Spring* spring = m_springs.contains(index) ? m_springs.at(index).get() : nullptr;
        node.sway = std::make_shared<Eigen::Matrix3Xd>(swayOf(node, pose.frame, spring));
    }
}

} // namespace keyarc
