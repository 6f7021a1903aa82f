#include "core/ops/Descriptions.h"

#include "core/humanoid/Humanoid.h"
#include "core/ops/Addresses.h"

#include <QJsonDocument>
#include <QRegularExpression>

namespace keyarc {
namespace {

QJsonValue defaultAsJson(const Parameter& parameter)
{
    if (parameter.value.metaType() != QMetaType::fromType<QList<double>>()) {
        return QJsonValue::fromVariant(parameter.value);
    }
    QJsonArray numbers;
    std::ranges::for_each(parameter.value.value<QList<double>>(), [&](double number) { numbers.append(number); });
    return numbers;
}

QJsonArray describeHumanoids(const Document& document)
{
    QJsonArray all;
    for (const Humanoid& humanoid : humanoidsOf(document)) {
        QJsonObject bones;
        for (const NodeId id : humanoid.mapped()) {
            if (const HumanBone bone = humanoid.boneOf(id); bone < HumanBone::Root) {
                bones[nameOf(bone)] = document.node(id).name;
            }
        }
        if (humanoid.isComplete()) {
            all.append(bones);
        }
    }
    return all;
}

} // namespace

QJsonArray describeOperations(std::span<const Operation> chosen)
{
    QJsonArray all;
    for (const Operation& operation : chosen) {
        QJsonArray parameters;
        for (const Parameter& parameter : operation.parameters) {
            QJsonObject entry{{"name", parameter.name},
                              {"label", parameter.label},
                              {"type", parameter.typeName()},
                              {"default", defaultAsJson(parameter)}};
            if (!parameter.choices.isEmpty()) {
                entry["choices"] = QJsonArray::fromStringList(parameter.choices);
            }
            for (const auto& [name, bound] :
                 {std::pair("minimum", parameter.format.minimum), std::pair("maximum", parameter.format.maximum)}) {
                if (std::isfinite(bound)) {
                    entry[name] = bound;
                }
            }
            parameters.append(entry);
        }
        all.append(QJsonObject{{"id", operation.id},
                               {"label", operation.title()},
                               {"summary", operation.summary},
                               {"menu", operation.menu},
                               {"parameters", parameters}});
    }
    return all;
}

QString parameterHelp(const Parameter& parameter)
{
    QStringList notes{parameter.choices.isEmpty() ? parameter.typeName() : parameter.choices.join(" / ")};
    if (const QString unit = parameter.format.unit.trimmed(); !unit.isEmpty()) {
        notes << unit;
    }
    if (parameter.value.isValid()) {
        notes << "default "
                + QString(QJsonDocument(QJsonArray{defaultAsJson(parameter)}).toJson(QJsonDocument::Compact))
                      .remove(QRegularExpression(R"([\[\]"])"));
    }
    return QString("%1 (%2)").arg(parameter.label, notes.join(", "));
}

QString operationHelp(const Operation& operation)
{
    QString help = operation.id + ": " + operation.summary + '.';
    for (const Parameter& parameter : operation.parameters) {
        help += "\n    " + parameter.name + ": " + parameterHelp(parameter);
    }
    return help;
}

QJsonObject describeScene(const Document& document)
{
    QJsonArray clips;
    for (const Shared<Clip>& clip : document.clips) {
        QJsonArray layers;
        std::ranges::for_each(clip->layers, [&](const Layer& layer) { layers.append(layer.name); });
        QJsonArray tracks;
        for (const StripTrack& track : clip->tracks) {
            QJsonArray strips;
            for (const Strip& strip : track.strips) {
                strips.append(QJsonObject{{"clip", strip.clip}, {"start", strip.start}, {"end", strip.end()}});
            }
            tracks.append(strips);
        }
        clips.append(QJsonObject{{"name", clip->name},
                                 {"start", clip->start},
                                 {"end", clip->end},
                                 {"cyclic", clip->cycle.has_value()},
                                 {"additive", clip->additive},
                                 {"folder", clip->folder},
                                 {"layers", layers},
                                 {"tracks", tracks}});
    }
    QJsonArray nodes;
    for (const Shared<Node>& node : document.nodes) {
        const Node* parent = document.find(node->parent);
        nodes.append(QJsonObject{{"name", node->name},
                                 {"type", infoOf(node->type).name},
                                 {"parent", parent ? QJsonValue(parent->name) : QJsonValue()}});
    }
    QJsonArray materials;
    std::ranges::for_each(document.materials, [&](const Shared<Material>& material) {
        materials.append(materialName(document, material->id));
    });
    return {{"fps", document.fps}, {"unit", document.unit()}, {"clips", clips},
            {"nodes", nodes},      {"materials", materials},  {"humanoids", describeHumanoids(document)}};
}

} // namespace keyarc
