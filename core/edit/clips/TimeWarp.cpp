#include "core/edit/clips/TimeWarp.h"

#include "core/base/Error.h"
#include "core/edit/clips/Masks.h"

namespace keyarc {

void addTimeWarp(Document& document, int clip, std::span<const NodeId> nodes)
{
    Clip& edited = document.clips[clip].edit();
    const KeyShape straight{.tangent = Tangent::CatmullRom};
    const double end = std::max(edited.end, edited.start + 1);
    const std::array keys{Key{edited.start, scalarValue(edited.start), straight}, Key{end, scalarValue(end), straight}};
    edited.channels.add({timeWarpAddress},
                        {{KeyList(CurveKind::Scalar, keys), Extrapolation::Linear, Extrapolation::Linear}});
    edited.warped.clear();
    if (!nodes.empty()) {
        const BodyMask branches = maskOfBranches(document, edited, nodes, 0);
        std::ranges::copy(branches.weights | std::views::keys, std::inserter(edited.warped, edited.warped.end()));
        edited.warped.insert(nodes.begin(), nodes.end());
    }
}

void removeTimeWarp(Document& document, int clip)
{
    Clip& edited = document.clips[clip].edit();
    edited.channels.erase({timeWarpAddress});
    edited.warped.clear();
}

void requireUnwarped(const Clip& clip, NodeId node)
{
    if (clip.isWarped({node})) {
        throw Error(QString("“%1” has a time warp. Remove it, or bake the clip first").arg(clip.name));
    }
}

} // namespace keyarc
