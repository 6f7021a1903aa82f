#include "widgets/panels/FlatRows.h"

#include "core/scene/Art.h"

namespace keyarc {
namespace {

bool isOneOf(Property property, std::initializer_list<Property> all)
{
    return std::ranges::find(all, property) != all.end();
}

/// Whether a number differs from `usual` now, or on some frame of the clip.
bool isInUse(const SceneEditor& editor, const RowSubject& row, int index, double usual)
{
    return std::ranges::any_of(row.owners, [&](int owner) {
        const Address address{owner, row.property, index};
        const Channel* channel = editor.clip().channel({address});
        return std::abs(editor.pose().valuesOf(address).numbers(row.property)[index] - usual) > 1e-9
            || (channel && !channel->curve.keys.isLevel());
    });
}

/// The axes of a vector that mean something in the plane.
QList<int> axesInPlane(const SceneEditor& editor, const RowSubject& row)
{
    using enum Property;
    const PropertyInfo& info = infoOf(row.property);
    const bool turns = isOneOf(info.id, {Rotation, PreRotation, PostRotation, RotationOffset, ControlTurn});
    if (isOneOf(info.id, {LimitMin, LimitMax, Stiffness})) {
        return {2};
    }
    if (info.id == Size) {
        return infoOf(editor.document().node(row.owners.back()).type).flat ? QList{0, 1} : row.axes;
    }
    if (!turns && !info.length && !isOneOf(info.id, {Scale, Wind, IkOffset, IkBend, Offsets, WaveHeight})) {
        return row.axes;
    }
    QList<int> axes;
    for (int axis = 0; axis < 3; ++axis) {
        const int index = info.isList() ? 3 * row.element + axis : axis;
        if (turns == (axis == 2) || isInUse(editor, row, index, info.defaults[info.isList() ? 0 : axis])) {
            axes << axis;
        }
    }
    return axes;
}

/// Whether the row is only of use in three dimensions, and still has its default.
bool isIdleInPlane(const SceneEditor& editor, const RowSubject& row)
{
    using enum Property;
    if (isOneOf(row.property, {Ambient, SkyColor, GroundColor, FloorShadow, ExposureStops, ToneMap})) {
        return std::ranges::none_of(editor.document().nodes, [](const Shared<Node>& node) {
            return node->geometry() && !infoOf(node->type).flat;
        });
    }
    return isOneOf(row.property, {RotationMode, AngleOrder})
        && !isInUse(editor, row, 0, infoOf(row.property).defaults[0]);
}

} // namespace

Topic topicOfRow(const SceneEditor& editor, const RowSubject& row)
{
    return row.property == Property::Color && infoOf(editor.document().node(row.owners.back()).type).figure
        ? Topic::Fill
        : infoOf(row.property).topic;
}

void arrangeArtRows(const SceneEditor& editor, std::vector<RowSubject>& rows, const std::array<int, 2>& stops)
{
    const Node* active = editor.document().find(editor.selection().active());
    if (!active || !(infoOf(active->type).flat || infoOf(active->type).groups)) {
        return;
    }
    const PropertyValues& values = editor.pose().of(active->id).values;
    std::erase_if(rows, [&](const RowSubject& row) {
        for (int which = 0; which < 2; ++which) {
            const BrushProperties& brush = shapeBrushes[which];
            if (std::ranges::count(brush.stops, row.property) > 0) {
                return row.element != std::min(stops[which], values.length(brush.stops[0]) - 1);
            }
            if (row.property == brush.color && infoOf(active->type).figure) {
                return values.flag(brush.gradient) || (which == 0 && !values.flag(Property::Filled));
            }
        }
        return false;
    });
    std::ranges::stable_sort(rows, {}, [&](const RowSubject& row) {
        constexpr std::array order{Topic::Shape,   Topic::Fill,       Topic::Stroke,     Topic::Path,
                                   Topic::Outline, Topic::Appearance, Topic::Compositing};
        const Topic topic = topicOfRow(editor, row);
        const auto* found = std::ranges::find(order, topic);
        const auto rank = infoOf(topic).leads && found == order.end() ? -1 : found - order.begin();
        return std::pair(rank, topic == Topic::Fill && row.property != Property::Filled);
    });
}

void flattenRows(const SceneEditor& editor, std::vector<RowSubject>& rows, bool depth)
{
    if (!editor.isFlat()) {
        return;
    }
    std::erase_if(rows, [&](const RowSubject& row) { return !depth && isIdleInPlane(editor, row); });
    for (RowSubject& row : rows) {
        const PropertyInfo& info = infoOf(row.property);
        row.inPixels = info.length && info.unit.isEmpty() && editor.document().isInPixels();
        if (!depth && (info.type == ValueType::Vector || info.type == ValueType::Vectors)) {
            row.axes = axesInPlane(editor, row);
        }
    }
}

} // namespace keyarc
