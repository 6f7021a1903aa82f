#pragma once

#include "core/eval/Evaluator.h"
#include "core/eval/surface/Look.h"

namespace keyarc::test {

/// How a part of a node is drawn on a frame of the first clip.
inline Look lookIn(const Document& document, const Node& node, int part = 0, double frame = 0)
{
    const Pose pose = Evaluator(document, 0).evaluate(frame);
    return lookOf(pose, pose.of(node.id), *node.geometry(), part);
}

/// The sRGB colour and alpha of the node's first part.
inline Vec4 paintIn(const Document& document, const Node& node, double frame = 0)
{
    const Look look = lookIn(document, node, 0, frame);
    return {look.color.x(), look.color.y(), look.color.z(), look.alpha * look.opacity};
}

inline std::shared_ptr<const Image> textureIn(const Document& document, const Node& node)
{
    return lookIn(document, node).map(MapSlot::BaseColor).image;
}

} // namespace keyarc::test
