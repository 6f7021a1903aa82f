#include "core/bake/Placement.h"
#include "core/io/Events.h"
#include "core/io/fbx/Conventions.h"
#include "core/io/fbx/write/Writing.h"
#include "core/scene/Units.h"

#include <QJsonDocument>

namespace keyarc::fbx {
namespace {

Vec3 tidyAngles(const Quat& turn)
{
    return (toEuler(turn, EulerOrder::Xyz) * 1e9).array().round() / 1e9 + 0.0;
}

/// A node keeps its rotation order and its pre-rotation, so that a joint goes back with the axes and the angles that it
/// came with. Blender misreads a post-rotation, so one is written only where it lets the node keep its own keys.
void chooseAxes(const FbxWriting& writing, const Node& source, Model& model)
{
    const PropertyValues& values = source.values;
    const Affine rest = Affine(model.toFile) * values.rest();
    const auto holdsAxes = [&](const Take& take) {
        const PropertyValues& posed = take.opening().of(source.id).values;
        return posed.rest().isApprox(values.rest(), 0) && posed.preRotation().isApprox(values.preRotation(), 0)
            && posed.postRotation().isApprox(values.postRotation(), 0)
            && posed.number(Property::RotationMode) == values.number(Property::RotationMode);
    };
    const bool turned = !rest.linear().isIdentity(1e-9);
    model.order = values.usesEuler() ? values.angleOrder() : EulerOrder::Xyz;
    model.pre = turned && model.joint && rest.linear().isUnitary(1e-6)
        ? tidyAngles(properTurn(rest.linear()) * values.preRotation())
        : values.vector(Property::PreRotation);
    const ExportSwitches& switches = writing.source.options.switches;
    if (switches.splines && !switches.everyFrame && !turned && values.usesEuler()
        && writing.baked.keyedOnly.contains(source.id) && std::ranges::all_of(writing.source.takes, holdsAxes)) {
        model.offset = rest.translation();
        model.post = tidyAngles(Quat(model.aim) * values.postRotation().conjugate());
    } else if ((model.pre.array() != 0).count() > 1) {
        model.order = EulerOrder::Xyz; // Blender applies the order to the pre-rotation too.
    }
}

void writeTransform(const Node& node, const Node* source, Model& model, Element& element)
{
    if (model.order != EulerOrder::Xyz || !model.pre.isZero(0) || !model.post.isZero(0)) {
        element.addChoice("RotationOrder", std::ranges::find(rotationOrders, model.order) - rotationOrders.begin());
        element.addVector("PreRotation", model.pre);
        model.post.isZero(0) ? void() : element.addVector("PostRotation", model.post);
        element.addFlag("RotationActive", true);
    }
    const auto inherits = source ? node.values.choice<InheritScale>(Property::InheritScale) : InheritScale::Full;
    element.addChoice("InheritType", std::ranges::find(inheritTypes, inherits) - inheritTypes.begin());
    element.addInteger("DefaultAttributeIndex", 0);
    for (int part = 0; const Text name : {"Lcl Translation", "Lcl Rotation", "Lcl Scaling"}) {
        const Property property = transformParts[part++];
        const auto numbers = node.values.numbers(property);
        const Vec3 near =
            source && source->values.usesEuler() ? source->values.vector(Property::Rotation) : Vec3::Zero();
        const Vec3 value = model.valueOf(property, Numbers::Map(numbers.data(), std::ssize(numbers)), near);
        model.angles = property == Property::Orientation ? value : model.angles;
        element.addProperty(name, name, "", "A+", value.x(), value.y(), value.z());
    }
}

void writeCustomProperties(FbxWriting& writing, const Added& model, const Node& node)
{
    for (int first = 0; const CustomProperty& property : node.custom) {
        const std::string name = property.name.toStdString();
        const auto at = [id = node.id, first, width = property.width()](const Pose& pose) {
            Vec3 value = Vec3::Zero();
            std::copy_n(pose.of(id).values.numbers(Property::Custom).begin() + first, width, value.begin());
            return value;
        };
        const Vec3 value = at(writing.opening);
        const int whole = saturated<int>(std::round(value.x()));
        Element& element = model.element;
        switch (property.type) {
        case CustomType::Number: element.addProperty(name, "Number", "", "A+U", value.x()); break;
        case CustomType::Integer: element.addProperty(name, "Integer", "", "A+U", whole); break;
        case CustomType::Flag: element.addProperty(name, "Bool", "", "A+U", int(whole != 0)); break;
        case CustomType::Choice: element.addProperty(name, "Enum", "", "A+U", whole, property.text); break;
        case CustomType::Vector:
        case CustomType::Color:
            element.addProperty(name, property.type == CustomType::Color ? "Color" : "Vector", "", "A+U", value.x(),
                                value.y(), value.z());
            break;
        case CustomType::Text: element.addProperty(name, "KString", "", "U", property.text); continue;
        }
        writing.driven.push_back({{model.id, name, property.width(), property.isWhole()}, at});
        first += property.width();
    }
}

/// Engines pass on the properties of models, but not those of takes.
void writeEvents(const FbxWriting& writing, Element& model)
{
    for (const Take& take : writing.source.takes) {
        if (const QJsonArray events = eventsOf(take.clip(), writing.document.fps); !events.isEmpty()) {
            model.addProperty(std::string(eventsPrefix) + take.clip().name.toStdString(), "KString", "", "U",
                              QString::fromUtf8(QJsonDocument(events).toJson(QJsonDocument::Compact)));
        }
    }
}

void writeAttribute(FbxWriting& writing, const Node& node, const Model& model, Text subtype)
{
    const Added attribute = writing.add("NodeAttribute", node.name, "NodeAttribute", subtype);
    writing.connect(attribute.id, model.id);
    if (node.type == NodeType::Camera) {
        writeCamera(writing, attribute, node.id);
    } else if (node.type == NodeType::Light) {
        writeLight(writing, attribute, node.id);
    } else if (model.joint) {
        // Maya draws a joint at 3% of its size, which makes this a centimetre in any unit.
        attribute.element.addNumber("Size", 1 / (3 * writing.document.unit()));
    }
    attribute.element.add("TypeFlags", model.joint ? "Skeleton" : subtype);
}

void writeModel(FbxWriting& writing, const Node& node, bool first)
{
    const Node* source = writing.document.find(node.id);
    Model& model = writing.models[node.id];
    model.aim = aimTurn(node.type);
    source ? chooseAxes(writing, *source, model) : void();

    const Text subtype = node.mesh      ? "Mesh"
        : node.type == NodeType::Camera ? "Camera"
        : node.type == NodeType::Light  ? "Light"
        : model.joint                   ? "LimbNode"
                                        : "Null";
    const Added added = writing.add("Model", node.name, "Model", subtype);
    model.id = added.id;
    writing.connect(model.id, node.parent == noNode ? 0 : writing.models.at(node.parent).id);
    added.element.add("Version", 232);
    writeTransform(node, source, model, added.element);
    if (source) {
        writing.drive(added, "Visibility", "Visibility", [id = node.id](const Pose& pose) {
            const NodePose& own = pose.of(id);
            return own.values.flag(Property::Visible) && (own.parent >= 0 || own.values.flag(Property::InScene)) ? 1
                                                                                                                 : 0;
        });
        writeCustomProperties(writing, added, *source);
    }
    first ? writeEvents(writing, added.element) : void();
    added.element.add("Shading", true);
    added.element.add("Culling", "CullingOff");
    node.mesh ? void() : writeAttribute(writing, node, model, subtype);
}

/// The baked nodes at rest, placed as the file's reader places them.
Pose restOf(const FbxWriting& writing, std::span<const int> order)
{
    const Document& still = writing.baked.still;
    Pose pose;
    for (const Shared<Node>& node : still.nodes) {
        PropertyValues values;
        values.setNumber(Property::RotationMode, quaternionMode);
        for (const Property property : transformParts) {
            std::ranges::for_each(still.addressesOf(node->id, property),
                                  [&](const Address& at) { values.set(property, at.index, still.stored(at)); });
        }
        if (writing.document.find(node->id) && node->values.flag(Property::InheritScale)) {
            values.setNumber(Property::InheritScale, node->values.number(Property::InheritScale));
        }
        pose.nodes.push_back({&*node, still.indexOf(node->parent), values});
    }
    std::ranges::for_each(order, [&](int index) { pose.place(pose.nodes[index]); });
    return pose;
}

} // namespace

Vec3 Model::valueOf(Property property, const Numbers& baked, const Vec3& near) const
{
    if (property != Property::Orientation) {
        return (property == Property::Position ? toFile : Mat3(aim.cwiseAbs())) * Vec3(baked);
    }
    const Quat turn = fromEuler(pre, EulerOrder::Xyz).conjugate() * Quat(toFile) * toQuat(baked) * Quat(aim).conjugate()
        * fromEuler(post, EulerOrder::Xyz);
    return (toEuler(turn, order, near) * 1e9).array().round() / 1e9 + 0.0;
}

void writeModels(FbxWriting& writing)
{
    const Document& still = writing.baked.still;
    const std::vector<int> order = parentsFirst(still);
    const Pose rest = restOf(writing, order);
    const Affine toFile(uprightTurn(int(writing.document.scene.vector(Property::FbxAxes).y())).transpose());
    for (const int index : order) {
        writing.source.progress.report(0.8);
        const Node& node = *still.nodes[index];
        Model& model = writing.models[node.id];
        model.world = toFile * rest.nodes[index].world * Affine(aimTurn(node.type).transpose());
        model.toFile = node.parent == noNode ? toFile.linear() : aimTurn(still.node(node.parent).type);
        writeModel(writing, node, index == order.front());
    }
}

} // namespace keyarc::fbx
