#include "widgets/panels/RowSubjects.h"

#include "core/edit/art/Groups.h"
#include "core/edit/nodes/Nodes.h"
#include "core/edit/rig/Feet.h"
#include "core/edit/rig/RestPose.h"

namespace keyarc {
namespace {

/// Whether to hide a foot roll, toe or heel row. A chain's tip gets them only if it is rolled, planted or on the
/// ground.
bool lacksRow(const SceneEditor& editor, NodeId tip, Property property)
{
    const bool ofFoot = property == Property::IkRoll || property == Property::IkPivot || property == Property::IkToe
        || property == Property::IkHeel;
    return ofFoot && !editor.pose().of(tip).values.flag(Property::IkRoll)
        && !editor.clip().animates({tip, Property::IkRoll})
        && std::ranges::count(editor.clip().plants, tip, &Plant::node) == 0
        && !standsOnGround(editor.document(), editor.clip(), tip);
}

} // namespace

std::vector<RowSubject> propertySubjects(const SceneEditor& editor)
{
    const Pose& pose = editor.pose();
    const Selection& selection = editor.selection();
    // An IK target or pole shows the settings of the chain that it controls.
    NodeId tip = noNode;
    for (const NodePose& node : pose.nodes) {
        for (const Property link : {Property::IkTarget, Property::IkPole}) {
            tip = node.reach() && node.values.choice<NodeId>(link) == selection.active() ? node.node->id : tip;
        }
    }
    std::vector<RowSubject> all;
    for (const PropertyInfo& info : properties()) {
        if (info.heading().isEmpty() || info.owner != (selection.nodes.empty() ? Owner::Scene : Owner::Node)) {
            continue;
        }
        if (info.owner == Owner::Scene) {
            if (!info.applies || info.applies(NodeType::Empty, pose.scene)) {
                all.push_back({info.id, -1, {0}, info.label});
            }
            continue;
        }
        if (editor.isResting() && !info.transform) {
            continue;
        }
        std::vector<int> owners;
        std::ranges::copy_if(selection.nodes, std::back_inserter(owners), [&](NodeId id) {
            const NodePose& node = pose.of(id);
            const bool sameList = !info.isList() || id == selection.active()
                || (info.id == Property::Weights && node.node->mesh == pose.of(selection.active()).node->mesh);
            const bool bent = info.id == Property::Detail && !node.node->mesh && node.node->geometry()
                && !node.node->lattices.empty();
            if ((info.topic == Topic::Route && !node.pathState) || (info.topic == Topic::Squash && node.node->skin)
                || (info.topic == Topic::Skin && !node.node->skin)
                || (!infoOf(node.node->type).spatial && info.topic != Topic::Reference
                    && info.topic != Topic::Appearance)) {
                return false;
            }
            const bool retimed = info.id == Property::Progress && editor.clip().animates({id, info.id});
            const bool held = (info.id == Property::ParentSource || info.id == Property::ParentWeight)
                && hasParentConstraint(editor.document(), editor.clip(), node.node->id);
            return sameList && (retimed || held || bent || !info.applies || info.applies(node.node->type, node.values));
        });
        if (info.topic == Topic::Ik && owners.empty() && tip != noNode && !lacksRow(editor, tip, info.id)) {
            all.push_back({info.id, -1, {tip}, info.label});
        }
        if (owners.empty() || owners.back() != selection.active() || lacksRow(editor, owners.back(), info.id)) {
            continue;
        }
        if (info.perPoint) {
            for (const int point : selection.points | std::views::take(info.topic == Topic::Path ? 6 : 1)) {
                const QString label = info.topic != Topic::Path && selection.points.size() > 1
                    ? QString("%1 ×%2").arg(info.label).arg(selection.points.size())
                    : editor.document().elementLabel({owners.back(), info.id, point * info.elementWidth()});
                all.push_back({info.id, point, {owners.back()}, label});
            }
            continue;
        }
        if (info.id == Property::Custom) {
            for (int element = 0; const CustomProperty& custom : editor.document().node(owners.back()).custom) {
                all.push_back({info.id, element, owners, custom.name, false, custom});
                element += custom.width();
            }
            continue;
        }
        for (int element = 0; info.colors && element < pose.of(owners.back()).values.length(info.id); ++element) {
            all.push_back({info.id, element, owners, info.label});
        }
        if (!info.isList()) {
            all.push_back({info.id, -1, owners, info.label});
        }
        if (info.type != ValueType::List) {
            continue;
        }
        for (const Address& address : editor.document().addressesOf(owners.back(), info.id)) {
            all.push_back({info.id, address.index, owners, editor.document().labelOf(address)});
        }
    }
    // Topics that place or shape the node go first, with its transform.
    std::ranges::stable_partition(
        all, [](const RowSubject& subject) { return infoOf(infoOf(subject.property).topic).leads; });
    // A drawing shows its slot's rows, since a click in the view selects the drawing.
    if (const NodeId slot = slotAround(editor.document(), selection.active());
        slot != noNode && slot != selection.active() && !editor.isResting()) {
        all.push_back({Property::SlotDrawing, -1, {slot}, infoOf(Property::SlotDrawing).label});
    }
    return all;
}

} // namespace keyarc
