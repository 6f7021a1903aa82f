#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/fbx/Conventions.h"
#include "core/io/fbx/Reading.h"

#include <ranges>

namespace keyarc::fbx {
namespace {

constexpr std::array<Text, 4> pivotProperties{"RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot"};

/// MotionBuilder and old exporters write their own viewports as cameras.
bool isViewport(const Object& model)
{
    return model.subtype == "CameraSwitcher" || (model.subtype == "Camera" && model.name.starts_with("Producer "));
}

NodeType typeOf(const File& file, const Object& model)
{
    const Object* attribute = file.attributeOf(model);
    if (attribute && ((*attribute->record)["Vertices"].exists() || (*attribute->record)["PointsIndex"].exists())) {
        return NodeType::Mesh;
    }
    const Text subtype = attribute && !attribute->subtype.empty() ? attribute->subtype : model.subtype;
    if (attribute && (subtype == "Camera" || subtype == "Light")) {
        return subtype == "Camera" ? NodeType::Camera : NodeType::Light;
    }
    return subtype.starts_with("Limb") || subtype == "Root" || model.subtype.starts_with("Limb") ? NodeType::Joint
                                                                                                 : NodeType::Empty;
}

const Object* parentOf(const Object& model)
{
    const auto found = std::ranges::find_if(model.destinations, [](const Connection& to) {
        return to.property.empty() && to.object->kind == "Model" && !isViewport(*to.object);
    });
    return found == model.destinations.end() ? nullptr : found->object;
}

/// The models, each before its children.
std::vector<const Object*> modelsOf(const File& file)
{
    std::map<const Object*, std::vector<const Object*>> children;
    std::size_t count = 0;
    for (const Object& object : file.objects | std::views::reverse) {
        if (object.kind == "Model" && !isViewport(object)) {
            children[parentOf(object)].push_back(&object);
            ++count;
        }
    }
    if (count > limits::nodes) {
        throw Error(QString("it has more nodes than the limit of %1").arg(limits::nodes));
    }
    std::vector<const Object*> models;
    for (std::vector<const Object*> waiting = children[nullptr]; !waiting.empty();) {
        models.push_back(waiting.back());
        waiting.pop_back();
        std::ranges::copy(children[models.back()], std::back_inserter(waiting));
    }
    if (models.size() < count) {
        failAsDamaged("a node is its own ancestor");
    }
    return models;
}

/// Makes a model's node. In FBX, a model's transform is
/// T · rotation offset · rotation pivot · pre · R · post⁻¹ · rotation pivot⁻¹ · scaling offset · scaling pivot · S ·
/// scaling pivot⁻¹. The node's origin is put on the pivot, so that T, R and S keep their own values and keys.
class ModelReader {
public:
    ModelReader(FbxReading& reading, const Object& model)
        : m_reading(reading)
        , m_model(model)
        , m_type(typeOf(reading.file, model))
        , m_above(parentOf(model) ? reading.placed.at(parentOf(model)) : Placed())
    {
    }

    /// An ancestor of joints keeps its origin if it can, since an engine matches the joints' places within it.
    Placed read(bool holdsJoints)
    {
        const auto changes = [&](Text property) { return m_reading.changes(m_model, property); };
        const Vec3 scale = m_model.vector("Lcl Scaling", 1);
        const Vec3 scalingPivot = m_model.vector("ScalingPivot");
        const Vec3 gap = m_model.vector("ScalingOffset") + scalingPivot - m_model.vector("RotationPivot");
        const bool split = gap.norm() > 1e-7 * scalingPivot.norm();
        const bool pivoted = split || !scalingPivot.isZero(0);
        const bool still = !changes("Lcl Rotation") && !changes("Lcl Scaling");
        const bool equipment = infoOf(m_type).equipment;
        const bool folds = still && (holdsJoints || equipment || (split && scale.prod() == 0));
        if (std::ranges::any_of(pivotProperties, changes)
            || (!folds && ((pivoted && equipment) || (split && (changes("Lcl Scaling") || scale.prod() == 0))))) {
            return readWithPivotNode();
        }
        Vec3 offset = m_model.vector("RotationOffset") + m_model.vector("RotationPivot");
        Vec3 origin = Vec3::Zero();
        if (folds) {
            offset += turnOf("PreRotation") * fromEuler(m_model.vector("Lcl Rotation"), rotationOrderOf(m_model))
                * turnOf("PostRotation").conjugate() * (gap - scale.cwiseProduct(scalingPivot));
        } else {
            origin = split ? Vec3(scalingPivot - gap.cwiseQuotient(scale)) : scalingPivot;
        }
        const NodeId node = addNode(nameOf(), m_type, m_above.node);
        const Affine rest = m_above.space * Eigen::Translation3d(offset);
        valuesOf(node).setRest(rest.isApprox(Affine::Identity(), 1e-12) ? Affine::Identity() : rest);
        readRotation(node, aimTurn(m_type));
        for (int axis = 0; axis < 3; ++axis) {
            m_reading.bind({node, Property::Position, axis}, {inputOf(m_model, "Lcl Translation", axis)});
        }
        readScale(node);
        return {node, Affine(aimTurn(m_type).transpose()).translate(-origin)};
    }

private:
    /// Where one origin cannot serve, a parent takes the translation and the rotation.
    Placed readWithPivotNode()
    {
        const NodeId pivot = addNode(nameOf() + " pivot", NodeType::Empty, m_above.node);
        const NodeId node = addNode(nameOf(), m_type, pivot);
        valuesOf(pivot).setRest(m_above.space);
        readRotation(pivot, Mat3::Identity());
        setTurn(node, Property::PostRotation, Quat(aimTurn(m_type)));
        for (int axis = 0; axis < 3; ++axis) {
            const auto input = [&](Text property) {
                return inputOf(m_model, property, axis, property == "Lcl Scaling" ? 1 : 0);
            };
            m_reading.bind({pivot, Property::Position, axis},
                           {input("Lcl Translation"), input("RotationOffset"), input("RotationPivot")},
                           [](auto in) { return in[0] + in[1] + in[2]; });
            m_reading.bind(
                {node, Property::Position, axis},
                {input("ScalingOffset"), input("RotationPivot"), input("ScalingPivot"), input("Lcl Scaling")},
                [](auto in) { return in[0] - in[1] + in[2] * (1 - in[3]); });
        }
        readScale(node);
        m_reading.remarks["a parent was added to hold the pivot of %1"] << nameOf();
        return {node, Affine(aimTurn(m_type).transpose())};
    }

    void readRotation(NodeId node, const Mat3& aim)
    {
        PropertyValues& values = valuesOf(node);
        values.setNumber(Property::RotationMode, static_cast<int>(rotationOrderOf(m_model)));
        if (hasRotationSpace(m_model) && !m_model.vector("PreRotation").isZero(1e-12)) {
            values.setVector(Property::PreRotation, m_model.vector("PreRotation"));
        }
        setTurn(node, Property::PostRotation, turnOf("PostRotation").conjugate() * Quat(aim));
        if (const InheritScale inherits = inheritTypes[m_model.choice("InheritType", inheritTypes.size(), 1)];
            inherits != InheritScale::Full) {
            values.setNumber(Property::InheritScale, static_cast<int>(inherits));
        }
        for (int axis = 0; axis < 3; ++axis) {
            m_reading.bind({node, Property::Rotation, axis}, {inputOf(m_model, "Lcl Rotation", axis)});
        }
    }

    void readScale(NodeId node)
    {
        for (int axis = 0; axis < 3; ++axis) {
            int own = 0;
            aimTurn(m_type).col(axis).cwiseAbs().maxCoeff(&own);
            m_reading.bind({node, Property::Scale, axis}, {inputOf(m_model, "Lcl Scaling", own, 1)});
        }
    }

    void setTurn(NodeId node, Property property, const Quat& turn)
    {
        if (turn.vec().norm() > 1e-7) {
            valuesOf(node).setVector(property, (toEuler(turn, EulerOrder::Xyz) * 1e9).array().round() / 1e9 + 0.0);
        }
    }

    NodeId addNode(const QString& name, NodeType type, NodeId parent)
    {
        Document& document = m_reading.document;
        return document.nodes.emplace_back(Node{document.nextId(), {}, name, type, parent, PropertyValues(type)})->id;
    }

    [[nodiscard]] Quat turnOf(Text property) const
    {
        return hasRotationSpace(m_model) ? fromEuler(m_model.vector(property), EulerOrder::Xyz) : Quat::Identity();
    }

    [[nodiscard]] QString nameOf() const { return m_model.name.empty() ? "Node" : m_reading.text(m_model.name); }
    [[nodiscard]] PropertyValues& valuesOf(NodeId node) const { return m_reading.document.editNode(node).values; }

    FbxReading& m_reading;
    const Object& m_model;
    NodeType m_type;
    Placed m_above;
};

std::optional<CustomType> customTypeOf(const ObjectProperty& property)
{
    const QByteArray type = QByteArrayView(property.type).toByteArray().toLower();
    if (property.width == 0) {
        return type == "kstring" || type == "charptr" || !property.text.empty() ? std::optional(CustomType::Text)
                                                                                : std::nullopt;
    }
    if (property.width > 1) {
        return type.startsWith("color") ? CustomType::Color : CustomType::Vector;
    }
    const bool whole =
        type.startsWith("int") || type.endsWith("short") || type.endsWith("byte") || type.endsWith("long");
    return type == "bool" ? CustomType::Flag
        : type == "enum"  ? CustomType::Choice
        : whole           ? CustomType::Integer
                          : CustomType::Number;
}

} // namespace

void readCustomProperties(FbxReading& reading, const Object& model, NodeId node)
{
    std::vector<CustomProperty> all;
    std::vector<FbxInput> inputs;
    QSet<QString> names;
    for (const ObjectProperty& property : model.properties) {
        // Maya adds currentUVSet to every mesh, and hides others that are for its own use.
        if (property.flags.find('U') == Text::npos || property.flags.find('H') != Text::npos
            || property.name == "currentUVSet") {
            continue;
        }
        const QString name = reading.text(property.name);
        const auto type = customTypeOf(property);
        if (property.name.starts_with(eventsPrefix) && property.text.starts_with('[')) {
            reading.events[property.name.substr(eventsPrefix.size())] = property.text;
        } else if (!type || all.size() == limits::customProperties) {
            reading.leftOut["the custom properties %1 are not read"] << name;
        } else if (!names.contains(name)) {
            names << name;
            all.push_back(
                {name, *type,
                 type == CustomType::Text || type == CustomType::Choice ? reading.text(property.text) : QString()});
            for (int component = 0; component < all.back().width(); ++component) {
                inputs.push_back(inputOf(model, property.name, component));
            }
        }
    }
    if (!all.empty()) {
        reading.document.editNode(node).custom = std::move(all);
        reading.document.editNode(node).values.resize(Property::Custom, int(inputs.size()));
    }
    for (int index = 0; index < std::ssize(inputs); ++index) {
        reading.bind({node, Property::Custom, index}, {inputs[index]});
    }
}

void readNodes(FbxReading& reading)
{
    reading.models = modelsOf(reading.file);
    std::set<const Object*> holdJoints;
    for (const Object* model : reading.models | std::views::reverse) {
        if (holdJoints.contains(model) || typeOf(reading.file, *model) == NodeType::Joint) {
            holdJoints.insert({model, parentOf(*model)});
        }
    }
    for (const Object* model : reading.models) {
        const NodeId node =
            (reading.placed[model] = ModelReader(reading, *model).read(holdJoints.contains(model))).node;
        reading.bind({node, Property::Visible}, {inputOf(*model, "Visibility", 0, 1)},
                     [](auto in) { return in[0] > 0 ? 1 : 0; });
        readCustomProperties(reading, *model, node);
        if (model->subtype.find("Nurb") != Text::npos || model->subtype == "Patch") {
            reading.leftOut["the NURBS shapes of %1 are not read; only their places are"] << reading.text(model->name);
        }
    }
}

} // namespace keyarc::fbx
