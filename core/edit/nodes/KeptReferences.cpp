#include "core/edit/nodes/KeptReferences.h"

#include <ranges>

namespace keyarc {
namespace {

/// Nodes, materials and clips whose references do not change stay shared.
void changeReferences(Document& document, const std::function<void(Reference&)>& change)
{
    const auto changed = [&](Passthrough passthrough) {
        for (Fragment& fragment : passthrough | std::views::values) {
            std::ranges::for_each(fragment.references, change);
        }
        return passthrough;
    };
    const auto changeIn = [&](auto& owner) {
        if (Passthrough after = changed(owner->passthrough); after != owner->passthrough) {
            owner.edit().passthrough = std::move(after);
        }
    };
    std::ranges::for_each(document.nodes, changeIn);
    std::ranges::for_each(document.materials, changeIn);
    std::ranges::for_each(document.clips, changeIn);
    document.passthrough = changed(document.passthrough);
}

} // namespace

void forgetReferences(Document& document, const QSet<int>& removed)
{
    changeReferences(document, [&](Reference& reference) {
        if (reference.id && removed.contains(*reference.id)) {
            reference.id = 0;
        }
    });
}

void forgetShapeKey(Document& document, NodeId node, int shape)
{
    changeReferences(document, [&](Reference& reference) {
        if (reference.id != node || !reference.shapeKey) {
            return;
        }
        if (*reference.shapeKey == shape) {
            reference.id = 0;
        } else if (*reference.shapeKey > shape) {
            --*reference.shapeKey;
        }
    });
}

} // namespace keyarc
