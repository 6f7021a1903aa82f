#include "core/io/art/PlainArt.h"

#include "core/eval/Track.h"
#include "core/eval/art/FigureMesh.h"
#include "core/io/art/ArtParts.h"

namespace keyarc {
namespace {

void showWhileChosen(const Document& document, Clip& clip, const Node& drawing)
{
    const Address choice{drawing.parent, Property::SlotDrawing};
    const Address visible{drawing.id, Property::Visible};
    const Stack chosen(document, clip, choice);
    const Stack own(document, clip, visible);
    std::set<double> frames{clip.start};
    for (const Stack* stack : {&chosen, &own}) {
        for (const Track& track : stack->tracks()) {
            std::ranges::copy(track.curve.keys.frames(), std::inserter(frames, frames.end()));
        }
    }
    std::vector<Key> keys;
    for (const double frame : frames) {
        const bool shown = chosen.at(frame).x() == drawing.id && own.at(frame).x() != 0;
        keys.push_back({frame, scalarValue(shown ? 1 : 0), {Interpolation::Step}});
    }
    clip.channels[{visible}] = {{KeyList(CurveKind::Scalar, keys)}};
}

void noteLooks(const Document& document, const Node& node, ArtWarnings& losses)
{
    const auto isUsed = [&](Property property) {
        return node.values.number(property) != infoOf(property).defaults[0]
            || std::ranges::any_of(document.clips,
                                   [&](const auto& clip) { return clip->animates({node.id, property}); });
    };
    const auto note = [&](const QString& what, std::initializer_list<Property> properties) {
        std::ranges::any_of(properties, isUsed) ? losses.add(what, node.name) : void();
    };
    note("Mattes and clips", {Property::MatteSource});
    note("Blend modes", {Property::Compositing});
    if (infoOf(node.type).groups) {
        note("Fading as one picture", {Property::Opacity});
    } else if (infoOf(node.type).figure) {
        note("Gradients, which become one colour", {Property::FillGradient, Property::StrokeGradient});
        note("The opacity of a fill or a stroke alone", {Property::FillOpacity, Property::StrokeOpacity});
        using enum Property;
        for (const Property property :
             {TrimStart, TrimEnd, TrimOffset, Dash, DashGap, DashOffset, Sides, Tracking, Leading}) {
            if (std::ranges::any_of(document.clips,
                                    [&](const auto& clip) { return clip->animates({node.id, property}); })) {
                losses.add("Keyed trims, dashes, corners and text spacing, since meshes keep their first triangles",
                           node.name);
                break;
            }
        }
        isTessellated(node, node.values) || node.mesh
            ? void()
            : note("Strokes and round corners that grow from nothing", {Property::StrokeWidth, Property::CornerRadius});
    }
}

} // namespace

Document withPlainArt(Document document, QStringList& lost)
{
    const Document source = document;
    ArtWarnings losses;
    for (const Shared<Node>& node : source.nodes) {
        if (!infoOf(node->type).flat && !infoOf(node->type).groups && node->parent == noNode) {
            continue;
        }
        infoOf(node->type).flat || infoOf(node->type).groups ? noteLooks(source, *node, losses) : void();
        const auto matte = node->values.choice<NodeId>(Property::MatteSource);
        if (source.find(matte) && node->values.choice<MatteKind>(Property::MatteKind) != MatteKind::Clip) {
            document.editNode(matte).values.setNumber(Property::Visible, 0);
        }
        if (const Node* slot = source.find(node->parent); slot && slot->type == NodeType::Slot) {
            document.editNode(slot->id).type = NodeType::Group;
            std::ranges::for_each(document.clips,
                                  [&](Shared<Clip>& clip) { showWhileChosen(source, clip.edit(), *node); });
            slot->values.choice<NodeId>(Property::SlotDrawing) == node->id
                ? void()
                : document.editNode(node->id).values.setNumber(Property::Visible, 0);
        }
    }
    lost << losses.lines();
    return document;
}

} // namespace keyarc
