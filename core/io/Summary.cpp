#include "core/io/Summary.h"

#include "core/base/Names.h"
#include "core/base/Numbers.h"
#include "core/eval/Evaluator.h"
#include "core/eval/surface/Surface.h"
#include "core/io/Packing.h"
#include "core/scene/FrameRate.h"
#include "core/scene/Units.h"

#include <ranges>

namespace keyarc {
namespace {

QString nodesIn(const Document& document)
{
    QStringList kinds;
    for (const NodeTypeInfo& info : nodeTypes()) {
        if (const auto count =
                std::ranges::count(document.nodes, info.type, [](const auto& node) { return node->type; })) {
            kinds << QString("%1 %2").arg(count).arg(info.name);
        }
    }
    return kinds.isEmpty() ? "none" : QString("%1 (%2)").arg(document.nodes.size()).arg(kinds.join(", "));
}

QString meshesIn(const Pose& pose)
{
    std::size_t vertices = 0;
    std::size_t triangles = 0;
    std::size_t skins = 0;
    std::size_t morphs = 0;
    for (const NodePose& node : pose.nodes) {
        if (const auto mesh = shapeOf(node).mesh) {
            vertices += mesh->positions.cols();
            triangles += mesh->indices.size() / 3;
            skins += node.node->skin ? 1 : 0;
            morphs += mesh->morphs.size();
        }
    }
    return vertices == 0 ? "none"
                         : QStringList{counted(triangles, "triangle"),
                                       counted(vertices, "vertex"),
                                       counted(skins, "skin"),
                                       counted(morphs, "shape key"),
                                       counted(pose.materials.size(), "material"),
                                       counted(picturesOf(*pose.document).size(), "picture")}
                               .join(", ");
}

QString lineOf(const Clip& clip, double fps)
{
    std::size_t keys = 0;
    std::ranges::for_each(clip.channels | std::views::values,
                          [&](const Channel& channel) { keys += channel.curve.keys.size(); });
    return QString("“%1”: frames %2 to %3, %4 s, %5, %6%7")
        .arg(clip.name, formatNumber(clip.start), formatNumber(clip.end),
             formatNumber((clip.end - clip.start) / fps, 2), counted(clip.channels.size(), "channel"),
             counted(keys, "key"), clip.cycle ? ", a cycle" : "");
}

} // namespace

QString summaryOf(const Document& document)
{
    const Pose pose = Evaluator(document, 0).evaluate(document.clips.front()->start);
    Box3 box = vertexBounds(pose);
    if (box.isEmpty()) {
        std::ranges::for_each(pose.nodes, [&](const NodePose& node) { box.extend(node.origin()); });
    }
    const Vec3 size = box.isEmpty() ? Vec3::Zero() : Vec3(box.sizes());
    QStringList lines{
        "Nodes    " + nodesIn(document), "Meshes   " + meshesIn(pose),
        QString("Size     %1 × %2 × %3 %4 on the first frame")
            .arg(formatNumber(size.x()), formatNumber(size.y()), formatNumber(size.z()), unitName(document.unit())),
        "Rate     " + rateText(document.fps) + " fps"};
    for (std::size_t index = 0; index < document.clips.size(); ++index) {
        lines << QString("Clip %1 ").arg(index).leftJustified(9) + lineOf(*document.clips[index], document.fps);
    }
    return lines.join('\n') + '\n';
}

} // namespace keyarc
