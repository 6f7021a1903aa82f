#include "core/edit/Refusals.h"
#include "core/edit/curves/RotationModes.h"
#include "core/edit/deform/GridEdits.h"
#include "core/edit/rig/ConstraintEdits.h"
#include "core/edit/routes/Routes.h"
#include "core/eval/Looping.h"
#include "core/io/scene/ScenePatch.h"
#include "core/ops/Addresses.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

/// These can be set on a node that is locked or hidden.
bool isOutlinerSwitch(Property property)
{
    return property == Property::Locked || property == Property::Hidden || property == Property::Renders;
}

std::vector<Address> editableAddresses(const Call& call)
{
    const std::vector<Address> addresses = addressesCalled(call.editor, call.text("property"));
    for (const Address& address : addresses) {
        if (!isOutlinerSwitch(address.property) && !acceptsEdits(call.document, call.context, address)) {
            throw lockedOrMuted("“" + addressName(call.state, address) + "”");
        }
    }
    return addresses;
}

void requireKeyable(Property property)
{
    if (!infoOf(property).keyable) {
        throw Error(infoOf(property).name + " cannot be keyed");
    }
}

void setProperty(Call& call)
{
    const AddressValues values = valuesFrom(call.document, editableAddresses(call), call.value("value"));
    const Property property = values.begin()->first.property;
    if (!infoOf(property).isDiscrete() || property == Property::DegreeU || property == Property::DegreeV) {
        setNumbers(call.document, call.context, call.editor.pose(), values);
        return;
    }
    for (const auto& [address, value] : values) {
        if (property == Property::RotationMode) {
            setRotationMode(call.document, address.owner, static_cast<int>(value.x()));
        } else if (property == Property::ParentSource) {
            changeParent(call.document, call.context, address.owner, static_cast<NodeId>(value.x()));
        } else if (isOutlinerSwitch(property)) {
            call.document.editNode(address.owner).values.set(property, 0, value);
        } else {
            setValue(call.document, call.context, address, value);
            keepAxesApart(call.document, call.context, address);
        }
    }
}

void keyProperty(Call& call)
{
    const std::vector<Address> addresses = editableAddresses(call);
    requireKeyable(addresses.front().property);
    if (!call.has("value")) {
        setKeys(call.document, call.context, addresses);
        return;
    }
    for (const auto& [address, value] : valuesFrom(call.document, addresses, call.value("value"))) {
        setKey(call.document, call.context, address, value);
    }
}

void writeKeys(Call& call)
{
    const std::vector<ChannelId> ids = channelIdsCalled(call.editor, call.text("property"));
    const PropertyInfo& info = infoOf(ids.front().address.property);
    const QList<double> frames = call.numbers("frames");
    const QList<double> values = call.numbers("values");
    const qsizetype width = widthOf(info.curveKind());
    const qsizetype row = width * std::ssize(ids);
    requireKeyable(info.id);
    if (info.namesNode()) {
        throw Error(info.name + " takes a node's name, so key it with property.key");
    }
    if (values.size() != row * frames.size()) {
        throw BadArguments(QString("values must have %1 for each of the %2, but has %3 in all")
                               .arg(counted(row, "number"), counted(frames.size(), "frame"))
                               .arg(values.size()));
    }
    if (std::ranges::adjacent_find(frames, [](double a, double b) { return b - a <= frameTolerance; })
        != frames.end()) {
        throw BadArguments("frames must ascend");
    }
    for (qsizetype column = 0; const ChannelId& id : ids) {
        if (!acceptsEdits(call.document, {.clip = call.clip, .layer = id.layer}, id.address)) {
            throw lockedOrMuted("“" + channelName(call.state, id) + "”");
        }
        const KeyList old =
            call.currentClip().channel(id) ? playedCurve(call.currentClip(), id).keys : KeyList(info.curveKind());
        std::vector<Key> keys;
        for (const double* numbers = values.constData() + column; const double frame : frames) {
            const double* own = numbers + row * std::ssize(keys);
            Key key{frame, width == 1 ? scalarValue(*own) : Value(own)};
            if (width > 1 && key.value.isZero(0)) {
                throw Error("A quaternion cannot be zero");
            }
            if (info.isDiscrete()) {
                key = {frame, scalarValue(info.constrain(*own)), {Interpolation::Step}};
            } else if (call.has("interpolation")) {
                key.shape.interpolation = static_cast<Interpolation>(call.choice("interpolation"));
            } else if (const auto index = old.indexAt(frame)) {
                key.shape = old.shape(*index);
            }
            keys.push_back(key);
        }
        if (!keys.empty() && !call.currentClip().channel(id)) {
            keyChannel(call.document, call.clip, id, keys.front().frame, keys.front().value);
        }
        if (call.currentClip().channel(id)) {
            replaceKeys(call.document, call.clip, id,
                        call.flag("replace") ? KeyList(info.curveKind(), keys) : old.changed({}, keys));
        }
        column += width;
    }
}

/// Reading the file back numbers the nodes afresh, so the selection is found again by the ids that files use.
void patchScene(Call& call)
{
    const int layer = layerNumber(call.currentClip(), call.state.layer);
    call.document = patchedScene(call.document, call.text("patch").toUtf8());
    QHash<QString, NodeId> ids;
    std::ranges::for_each(call.document.nodes, [&](const Shared<Node>& node) { ids[node->fileId] = node->id; });
    for (NodeId& id : call.selection.nodes) {
        id = ids.value(call.editor.document().node(id).fileId, noNode);
    }
    call.selection.keys.clear();
    const Clip& clip = *call.document.clips[std::min<std::size_t>(call.clip, call.document.clips.size() - 1)];
    call.state.layer = layerNumbered(clip, std::min<int>(layer, clip.layers.size()));
}

} // namespace

void declareProperties(OperationTable& table)
{
    const Parameter property = parameter::text("property", "Such as Hips:position.x, or position for the selection");
    const Parameter value =
        parameter::other(ParameterType::PropertyValue, "value", "Its numbers, or the name of a choice or a node");
    table.push_back({.id = "property.set",
                     .label = "Set Property",
                     .summary = "Change a property as the inspector does: by a key under auto-key, and otherwise as a "
                                "fixed value or an unkeyed change",
                     .parameters = {property, value},
                     .run = setProperty});
    table.push_back({.id = "property.key",
                     .label = "Key Property",
                     .summary = "Key a property at the playhead, with a value or as it stands",
                     .step = "Set key",
                     .parameters = {property, value},
                     .run = keyProperty});
    table.push_back({.id = "property.unkey",
                     .label = "Unkey Property",
                     .summary = "Remove a property's keys at the playhead",
                     .step = "Remove key",
                     .parameters = {property},
                     .run = [](Call& call) { removeKeys(call.document, call.context, editableAddresses(call)); }});
    table.push_back(
        {.id = "keys.write",
         .label = "Write Keys",
         .summary = "Give a property keys on many frames at once",
         .parameters = {property, parameter::other(ParameterType::Numbers, "frames", "Ascending frames"),
                        parameter::other(ParameterType::Numbers, "values",
                                         "The property's numbers on each frame in turn"),
                        parameter::choice("interpolation", "Without it, a key that is replaced keeps its shape", {},
                                          {"spline", "linear", "step"}),
                        parameter::flag("replace", "Remove the other keys")},
         .run = writeKeys});
    table.push_back({.id = "scene.patch",
                     .label = "Patch Scene",
                     .summary = "Change anything, by a JSON Patch to the scene as its file has it",
                     .parameters = {parameter::text("patch", "A list of changes, as RFC 6902 has them")},
                     .run = patchScene});
}

} // namespace keyarc
