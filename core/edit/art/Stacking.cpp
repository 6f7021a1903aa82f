#include "core/edit/art/Stacking.h"

#include <QSet>

namespace keyarc {
namespace {

QSet<NodeId> shapesUnder(const Document& document, std::span<const NodeId> nodes)
{
    std::vector<NodeId> holders;
    QSet<NodeId> shapes;
    for (const NodeId id : nodes) {
        infoOf(document.node(id).type).flat ? void(shapes.insert(id)) : holders.push_back(id);
    }
    for (const NodeId id : holders.empty() ? holders : document.branches(holders)) {
        infoOf(document.node(id).type).flat ? void(shapes.insert(id)) : void();
    }
    return shapes;
}

void writeOrders(Document& document, const std::vector<NodeId>& before, const std::vector<NodeId>& shapes)
{
    for (int place = 0; const NodeId id : shapes != before ? std::span(shapes) : std::span<const NodeId>()) {
        document.node(id).values.number(Property::Order) == place
            ? void()
            : document.editNode(id).values.setNumber(Property::Order, place);
        ++place;
    }
}

} // namespace

std::vector<NodeId> stackOf(const Document& document)
{
    std::vector<std::pair<double, NodeId>> ranked;
    for (const Shared<Node>& node : document.nodes) {
        infoOf(node->type).flat ? void(ranked.emplace_back(node->values.number(Property::Order), node->id)) : void();
    }
    std::ranges::sort(ranked);
    std::vector<NodeId> shapes;
    std::ranges::copy(ranked | std::views::values, std::back_inserter(shapes));
    return shapes;
}

double orderOnTop(const Document& document)
{
    const std::vector<NodeId> shapes = stackOf(document);
    return shapes.empty() ? 0 : document.node(shapes.back()).values.number(Property::Order) + 1;
}

QHash<NodeId, int> stackPlaces(const Document& document)
{
    const std::vector<NodeId> shapes = stackOf(document);
    QHash<NodeId, int> places;
    QSet<NodeId> passed;
    for (int place = int(shapes.size()); place > 0; --place) {
        places[shapes[place - 1]] = place;
        for (NodeId above = document.node(shapes[place - 1]).parent; above != noNode && !passed.contains(above);
             above = document.node(above).parent) {
            passed.insert(above);
            infoOf(document.node(above).type).flat ? void() : void(places[above] = place);
        }
    }
    return places;
}

void restack(Document& document, std::span<const NodeId> nodes, int places)
{
    const std::vector<NodeId> before = stackOf(document);
    QSet<NodeId> moving = shapesUnder(document, nodes);
    moving.removeIf([&](NodeId id) { return !document.isEditable(id); });
    std::vector<NodeId> shapes = before;
    const auto count = std::ssize(shapes);
    if (std::abs(places) >= count) {
        std::ranges::stable_partition(shapes, [&](NodeId id) { return moving.contains(id) == (places < 0); });
        places = 0;
    }
    for (int pass = 0; pass < std::abs(places); ++pass) {
        for (int step = 1; step < count; ++step) {
            NodeId& mover = shapes[places > 0 ? count - 1 - step : step];
            NodeId& ahead = shapes[places > 0 ? count - step : step - 1];
            if (moving.contains(mover) && !moving.contains(ahead)) {
                std::swap(mover, ahead);
            }
        }
    }
    writeOrders(document, before, shapes);
}

void stackBeside(Document& document, std::span<const NodeId> nodes, NodeId target, bool above)
{
    const std::vector<NodeId> before = stackOf(document);
    const QSet<NodeId> moving = shapesUnder(document, nodes);
    const QSet<NodeId> anchors = shapesUnder(document, {&target, 1}) - moving;
    if (anchors.isEmpty()) {
        return;
    }
    std::vector<NodeId> shapes = before;
    const auto isAnchor = [&](NodeId id) { return anchors.contains(id); };
    const auto gap = above ? std::ranges::find_if(shapes | std::views::reverse, isAnchor).base()
                           : std::ranges::find_if(shapes, isAnchor);
    std::stable_partition(shapes.begin(), gap, [&](NodeId id) { return !moving.contains(id); });
    std::stable_partition(gap, shapes.end(), [&](NodeId id) { return moving.contains(id); });
    writeOrders(document, before, shapes);
}

} // namespace keyarc
