#include "core/eval/rig/RestView.h"

#include "core/eval/Evaluator.h"

namespace keyarc {

namespace {

Document withRestClip(Document document)
{
    std::vector links{Property::IkTarget};
    for (const PropertyInfo& info : properties()) {
        if (info.topic == Topic::Constraints && info.namesNode()) {
            links.push_back(info.id);
        }
    }
    Clip rest{.sprung = false};
    for (const Shared<Node>& node : document.nodes) {
        for (const Property link : links) {
            if (node->values.flag(link)) {
                rest.fixed[{node->id, link}] = scalarValue(noNode);
            }
        }
    }
    document.clips.emplace_back(std::move(rest));
    return document;
}

} // namespace

PropertyValues unfoldedRest(const Node& node)
{
    PropertyValues values = node.values;
    const Affine local = values.local();
    const Quat turn = properTurn(local.linear());
    if (const Mat3 stretch = turn.conjugate() * local.linear();
        node.type == NodeType::Joint && stretch.isDiagonal(1e-5)) {
        const EulerOrder order = values.angleOrder();
        values.setRest(Affine::Identity());
        if (values.isOriented()) {
            values.setVector(Property::PreRotation, Vec3::Zero());
            values.setVector(Property::PostRotation, Vec3::Zero());
        }
        values.setNumber(Property::RotationMode, static_cast<int>(order));
        values.setVector(Property::Position, local.translation());
        values.setVector(Property::Rotation, toEuler(turn, order));
        values.setVector(Property::Scale, stretch.diagonal());
    }
    return values;
}

Pose restPose(const Document& document)
{
    return Evaluator(withRestClip(document), static_cast<int>(document.clips.size())).evaluate(0);
}

Affine restWorld(const Document& document, NodeId node)
{
    Pose chain;
    for (const Node* at = document.find(node); at != nullptr; at = document.find(at->parent)) {
        chain.nodes.push_back({at, at->parent == noNode ? -1 : int(chain.nodes.size()) + 1, at->values});
    }
    std::for_each(chain.nodes.rbegin(), chain.nodes.rend(), [&](NodePose& link) { chain.place(link); });
    return chain.nodes.empty() ? Affine::Identity() : chain.nodes.front().world;
}

QString uprightNote(const Document& document, const Address& address)
{
    if (address.property != Property::Position) {
        return {};
    }
    const Node& node = document.node(address.owner);
    const double rise =
        (restWorld(document, node.parent) * node.values.rest()).linear().col(address.index).normalized().y();
    if (std::abs(rise) < 0.999 || (address.index == 1 && rise > 0)) {
        return {};
    }
    return rise > 0 ? "up" : "down";
}

Document restView(Document document)
{
    for (Shared<Node>& node : document.nodes) {
        if (node->type == NodeType::Joint) {
            node.edit().values = unfoldedRest(*node);
        }
    }
    return withRestClip(std::move(document));
}

} // namespace keyarc
