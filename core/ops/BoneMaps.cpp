#include "core/ops/BoneMaps.h"

#include "core/base/Error.h"
#include "core/base/Names.h"
#include "core/eval/rig/Character.h"
#include "core/io/Files.h"
#include "core/ops/Host.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QUrl>

namespace keyarc {
namespace {

QString presetPath(const QString& name)
{
    return userFolder("bone maps").filePath(QUrl::toPercentEncoding(name, " ", ".") + ".json");
}

NodeId jointCalled(const Document& document, const QString& name)
{
    if (const Node* exact = document.findByName(name)) {
        return exact->id;
    }
    QStringList names;
    for (const Shared<Node>& node : document.nodes) {
        if (node->name.section(':', -1) == name.section(':', -1)) {
            return node->id;
        }
        names << node->name;
    }
    throw Error(QString("No node is named “%1”").arg(name) + suggestion(name, names));
}

} // namespace

std::optional<Humanoid> selectedHumanoid(const EditorState& state, std::span<const Humanoid> all)
{
    const Document& document = state.document;
    const Clip& clip = *document.clips[state.clip];
    if (const NodeId active = state.selection.active(); active != noNode && all.size() > 1) {
        const NodeId root = characterRoot(document, clip, active);
        const auto own = std::ranges::find_if(all, [&](const Humanoid& map) {
            return document.isWithin(map.hips(), root) || document.isWithin(active, skeletonTop(document, map));
        });
        if (own != all.end()) {
            return *own;
        }
    }
    return all.empty() ? std::nullopt : std::optional(all.front());
}

Humanoid requireHumanoid(const EditorState& state)
{
    if (const auto map = selectedHumanoid(state, humanoidsOf(state.document))) {
        return *map;
    }
    throw Error("The scene has no skeleton with two arms that stands on two legs. Map its bones in the Humanoid panel");
}

Humanoid requireSkeleton(const EditorState& state)
{
    const Document& document = state.document;
    const Clip& clip = *document.clips[state.clip];
    const std::vector<NodeId> nodes = characterOf(document, clip, state.selection.nodes);
    const auto joint = std::ranges::find(nodes, NodeType::Joint, [&](NodeId id) { return document.node(id).type; });
    const NodeId top = joint == nodes.end() ? noNode : characterRoot(document, clip, *joint);
    if (const auto map = selectedHumanoid(state, humanoidsOf(document));
        map && (top == noNode || document.isWithin(map->hips(), top))) {
        return *map;
    }
    if (top == noNode) {
        throw Error("Select a joint of a skeleton first");
    }
    Humanoid map;
    map[HumanBone::Hips] = hubOf(document, clip, top);
    map[HumanBone::Root] = top == map.hips() ? noNode : top;
    return map;
}

QStringList entriesOf(const Document& document, const Humanoid& map)
{
    QStringList entries;
    std::ranges::transform(map.mapped(), std::back_inserter(entries),
                           [&](NodeId id) { return nameOf(map.boneOf(id)) + '=' + document.node(id).name; });
    return entries;
}

Humanoid withEntries(const Document& document, Humanoid map, const QStringList& entries)
{
    for (const QString& entry : entries) {
        const QString name = entry.section('=', 0, 0).trimmed();
        const auto bone = humanBoneNames().indexOf(name);
        if (bone <= 0 || !entry.contains('=')) {
            throw Error(QString("“%1” is not BONE=NODE, with a bone such as leftHand").arg(entry)
                        + suggestion(name, humanBoneNames()));
        }
        const QString joint = entry.section('=', 1);
        const NodeId id = joint.isEmpty() ? noNode : jointCalled(document, joint);
        std::ranges::replace(map.nodes, id, noNode);
        map.nodes[bone] = id;
    }
    return map;
}

QStringList boneMapPresets()
{
    QStringList names;
    for (const QFileInfo& file : userFolder("bone maps").entryInfoList({"*.json"}, QDir::Files, QDir::Name)) {
        names << QUrl::fromPercentEncoding(file.completeBaseName().toUtf8());
    }
    return names;
}

QStringList readBoneMapPreset(const QString& name)
{
    if (const QStringList names = boneMapPresets(); !names.contains(name)) {
        throw Error(QString("There is no bone map called “%1”").arg(name) + suggestion(name, names));
    }
    QJsonParseError error;
    const QJsonObject bones = QJsonDocument::fromJson(readBytes(presetPath(name)), &error).object();
    if (error.error != QJsonParseError::NoError) {
        throw Error(
            QString("%1 is not JSON: %2 at byte %3").arg(presetPath(name), error.errorString()).arg(error.offset));
    }
    if (bones.isEmpty()) {
        throw Error(presetPath(name) + " is not a JSON object of bones and their nodes");
    }
    QStringList entries;
    for (const QString& bone : bones.keys()) {
        entries << bone + '=' + bones[bone].toString();
    }
    return entries;
}

QString saveBoneMapPreset(const QString& wanted, const QStringList& entries)
{
    const QStringList taken = boneMapPresets();
    QString name = uniqueName(wanted, {taken.begin(), taken.end()});
    QJsonObject bones;
    std::ranges::for_each(entries,
                          [&](const QString& entry) { bones[entry.section('=', 0, 0)] = entry.section('=', 1); });
    userFolder("bone maps").mkpath(".");
    writeBytes(presetPath(name), QJsonDocument(bones).toJson());
    return name;
}

} // namespace keyarc
