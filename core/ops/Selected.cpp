#include "core/ops/Selected.h"

#include "core/edit/nodes/Transforming.h"
#include "core/eval/Looping.h"
#include "core/eval/rig/Character.h"
#include "core/eval/surface/PosedGrid.h"

#include <ranges>

namespace keyarc {

const NodePose* pointOwner(const SceneEditor& editor)
{
    const Node* node = editor.document().find(editor.selection().active());
    const bool edited = node
        && ((hasPoints(node->type) && node->values.flag(Property::EditsPoints)) || hasControlGrid(node->type)
            || editor.selection().shape >= 0)
        && editor.document().isEditable(node->id);
    return edited && isInvertible(withDepth(editor.pose().of(node->id).world).linear()) ? &editor.pose().of(node->id)
                                                                                        : nullptr;
}

const NodePose* editedPath(const SceneEditor& editor)
{
    const NodePose* owner = pointOwner(editor);
    return owner && hasPoints(owner->node->type) && isInvertible(owner->world.linear()) ? owner : nullptr;
}

NodeId latticeOf(const EditorState& state)
{
    const Node* active = state.document.find(state.selection.active());
    if (active && active->type == NodeType::Lattice) {
        return active->id;
    }
    return active && !active->lattices.empty() ? active->lattices.back() : noNode;
}

double unitsPerArtPixel(const SceneEditor& editor)
{
    const Document& document = editor.document();
    const NodePose* camera = editor.pose().camera();
    const bool films = document.isFlat() && !document.isInPixels() && camera
        && camera->values.choice<Projection>(Property::Projection) == Projection::Orthographic;
    return films ? camera->node->values.number(Property::Height) / document.scene.number(Property::PictureHeight)
                 : pixelUnit / document.unit();
}

std::vector<NodeId> squashable(const SceneEditor& editor)
{
    std::vector<NodeId> nodes = transformable(editor.document(), editor.selection().nodes);
    std::erase_if(nodes, [&](NodeId id) {
        const Node& node = editor.document().node(id);
        return !infoOf(Property::Squash).applies(node.type, node.values);
    });
    return nodes;
}

std::optional<KeyShape> selectedShape(const SceneEditor& editor)
{
    const KeySelection& selection = editor.selection().keys;
    if (selection.isEmpty()) {
        return {};
    }
    const KeyList keys = playedCurve(editor.clip(), selection.firstKey()).keys;
    return keys.shape(keys.countUpTo(selection.first().front()) - 1);
}

double nearestUnkeyedFrame(const SceneEditor& editor)
{
    return std::ranges::min(editor.clip().unkeyed | std::views::keys, {},
                            [&](double frame) { return std::abs(frame - editor.frame()); });
}

std::vector<NodeId> selectedCharacter(const EditorState& state)
{
    std::vector<NodeId> nodes = characterOf(state.document, *state.document.clips[state.clip], state.selection.nodes);
    if (nodes.empty()) {
        throw Error("Select any part of a character first");
    }
    return nodes;
}

std::vector<Limb> selectedLimbs(const EditorState& state)
{
    return limbsAt(state.document, *state.document.clips[state.clip], state.selection.nodes);
}

std::vector<NodeId> selectedTips(const EditorState& state)
{
    const Document& document = state.document;
    const Clip& clip = *document.clips[state.clip];
    // As limbsAt() would find them, node by node.
    QHash<NodeId, NodeId> byEnd;
    QHash<NodeId, NodeId> byJoint;
    for (const std::vector<Limb> limbs = limbsOf(document, clip); const Limb& limb : limbs | std::views::reverse) {
        std::ranges::for_each(std::array{limb.tip, limb.target, limb.pole}, [&](NodeId id) { byEnd[id] = limb.tip; });
        std::ranges::for_each(limb.joints, [&](NodeId id) { byJoint[id] = limb.tip; });
    }
    std::vector<NodeId> feet;
    QSet<NodeId> found;
    for (const NodeId id : state.selection.nodes) {
        const NodeId held =
            document.node(id).type == NodeType::Joint ? linkOf(document, clip, id, Property::PositionSource) : noNode;
        const NodeId foot = byEnd.value(id, held != noNode && byEnd.value(held) == held ? held : byJoint.value(id, id));
        if (!found.contains(foot)) {
            found.insert(feet.emplace_back(foot));
        }
    }
    return feet;
}

void requireLimbEnds(const Document& document, std::span<const NodeId> nodes)
{
    if (topmost(document, nodes).size() < nodes.size()) {
        throw Error("Select only the ends of limbs, such as a foot or a hand");
    }
}

} // namespace keyarc
