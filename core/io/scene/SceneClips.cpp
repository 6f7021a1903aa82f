#include "core/io/scene/SceneDrawings.h"
#include "core/io/scene/SceneFlights.h"
#include "core/io/scene/SceneParts.h"
#include "core/io/scene/SceneSounds.h"
#include "core/io/scene/SceneStrips.h"

#include <ranges>
#include <utility>

namespace keyarc::json {
namespace {

Json writeTarget(const Document& document, const Clip& clip, const ChannelId& id)
{
    const Owner owner = infoOf(id.address.property).owner;
    Json object = objectFor(4);
    if (owner == Owner::Node) {
        object["node"] = writeNodeId(document, id.address.owner);
    } else if (owner == Owner::Material) {
        object["material"] = writeMaterialId(document, id.address.owner);
    }
    if (const int layer = owner == Owner::Layer ? id.address.owner : id.layer; layer != baseLayer) {
        object["layer"] = std::ranges::find(clip.layers, layer, &Layer::id)->name.toStdString();
    }
    object["property"] = pathOf(id.address).toStdString();
    return object;
}

struct Target {
    std::vector<Address> addresses; ///< Several where the path names a whole property.
    int layer = baseLayer;
    bool whole = false;
};

Target readTarget(const Reading& reading, const Clip& clip, const Field& field)
{
    Target target;
    if (const auto layer = field.find("layer")) {
        const auto found = std::ranges::find(clip.layers, layer->text(), &Layer::name);
        if (found == clip.layers.end()) {
            layer->fail(QString("the clip has no layer \"%1\"").arg(layer->text()));
        }
        target.layer = found->id;
    }
    const auto node = field.find("node");
    const auto material = node ? std::nullopt : field.find("material");
    const QString path = field.required("property").text();
    int owner = node ? reading.node(*node) : material ? reading.material(*material) : 0;
    auto parsed = parsePath(path, node ? Owner::Node : material ? Owner::Material : Owner::Scene);
    if (!parsed && owner == 0 && target.layer != baseLayer) {
        parsed = parsePath(path, Owner::Layer);
        owner = std::exchange(target.layer, baseLayer);
    }
    if (!parsed) {
        field.fail(QString("\"%1\" is not a property of %2")
                       .arg(path,
                            node           ? "a node"
                                : material ? "a material"
                                           : "the scene, and \"node\" is missing"));
    }
    target.addresses = reading.document.addressesOf(owner, parsed->property);
    target.whole = !parsed->index;
    if (const auto index = parsed->index) {
        if (*index >= std::ssize(target.addresses)) {
            field.fail(QString("\"%1\" is past the end of a list of %2").arg(path).arg(target.addresses.size()));
        }
        target.addresses = {Address(target.addresses[*index])};
    }
    return target;
}

Json writeValues(const Document& document, const Clip& clip, const AddressValues& values)
{
    Json list = Json::array();
    for (const auto& [address, value] : values) {
        list.push_back(writeTarget(document, clip, {address}));
        list.back()["value"] = writeValue(document, infoOf(address.property), value);
    }
    return list;
}

AddressValues readValues(const Reading& reading, const Clip& clip, const Field& holder)
{
    AddressValues values;
    holder.each("values", [&](const Field& field) {
        const Target target = readTarget(reading, clip, field);
        const Field value = field.required("value");
        const auto all =
            target.whole ? value.exactly(static_cast<int>(target.addresses.size())) : std::vector<double>();
        for (const Address& address : target.addresses) {
            values[address] =
                target.whole ? scalarValue(all[address.index]) : readValue(reading, infoOf(address.property), value);
        }
    });
    return values;
}

void addChannel(const Reading& reading, Clip& clip, Field& field)
{
    const Target target = readTarget(reading, clip, field);
    const QString path = field.required("property").text();
    if (target.whole || !infoOf(target.addresses.front().property).keyable) {
        field.fail(
            QString(target.whole ? "\"%1\" needs a channel for each of its components" : "\"%1\" cannot be keyed")
                .arg(path));
    }
    const Address address = target.addresses.front();
    const PropertyInfo& info = infoOf(address.property);
    const QString owner =
        info.owner == Owner::Node ? reading.document.node(address.owner).fileId : reading.document.ownerNameOf(address);
    field.rename(QString("clip \"%1\", channel \"%2\"").arg(clip.name, (owner + ' ' + path).trimmed()));
    if ((info.isDiscrete() || address == timeWarpAddress) && target.layer != baseLayer) {
        field.fail("a layer cannot add to a property that only steps");
    }
    const Channel channel = readChannel(reading, info, field);
    if (!channel.curve.keys.empty() && !clip.channels.add({address, target.layer}, channel)) {
        field.fail("stands twice");
    }
}

/// A clip that gives no range takes the range of its keys.
void readRange(Clip& clip, const Field& field)
{
    Eigen::AlignedBox1d keyed;
    for (const Channel& channel : clip.channels | std::views::values) {
        keyed.extend(Eigen::Matrix<double, 1, 1>(channel.curve.keys.firstFrame()));
        keyed.extend(Eigen::Matrix<double, 1, 1>(channel.curve.keys.lastFrame()));
    }
    if (!keyed.isEmpty()) {
        clip.start = keyed.min().x();
        clip.end = keyed.max().x();
    }
    const auto start = field.find("start");
    const auto end = field.find("end");
    clip.start = start ? start->frame() : std::min(clip.start, end ? end->frame() : clip.start);
    clip.end = end ? end->frame() : std::max(clip.start, clip.end);
    if (clip.end < clip.start) {
        field.fail("its end is before its start");
    }
}

/// Writes the animator's guides: the preview range, markers and custom ghosts.
void writeGuides(const Clip& clip, Json& object)
{
    if (clip.preview) {
        object["preview"] = numbers(std::array{clip.preview->start, clip.preview->end});
    }
    for (const auto& [frame, marker] : clip.markers) {
        object["markers"].push_back(Json{{"frame", number(frame)}, {"name", marker.name.toStdString()}});
        if (marker.payload) {
            object["markers"].back()["payload"] = marker.payload->toStdString();
        }
    }
    if (!clip.ghosts.empty()) {
        object["ghosts"] = numbers(std::vector(clip.ghosts.begin(), clip.ghosts.end()));
    }
}

void readGuides(Clip& clip, const Field& field)
{
    if (const auto preview = field.find("preview")) {
        if (preview->size() != 2 || preview->at(0).frame() > preview->at(1).frame()) {
            preview->fail("expected [first frame, last frame]");
        }
        clip.preview = {preview->at(0).frame(), preview->at(1).frame()};
    }
    field.each("markers", [&](const Field& marker) {
        const double frame = marker.required("frame").frame();
        const auto payload = marker.find("payload");
        const TimeMarker read{marker.required("name").text(), payload ? std::optional(payload->text()) : std::nullopt};
        if (!clip.markers.try_emplace(frame, read).second) {
            marker.fail(QString("another marker is on frame %1").arg(frame));
        }
    });
    if (const auto ghosts = field.find("ghosts")) {
        if (ghosts->size() > limits::customGhosts) {
            ghosts->fail(QString("at most %1 frames can have custom ghosts").arg(limits::customGhosts));
        }
        for (int index = 0; index < ghosts->size(); ++index) {
            clip.ghosts.insert(ghosts->at(index).frame());
        }
    }
}

Json writeCycle(const Document& document, const Cycle& cycle)
{
    Json object{{"root", writeNodeId(document, cycle.root)}, {"stride", numbers({cycle.rootMotion.data(), 3})}};
    for (const auto& [node, stride] : cycle.followers) {
        object["followers"].push_back(
            Json{{"node", writeNodeId(document, node)}, {"stride", numbers({stride.data(), 3})}});
    }
    return object;
}

Cycle readCycle(const Reading& reading, const Field& field)
{
    const auto root = field.find("root");
    const auto stride = field.find("stride");
    Cycle cycle{root ? reading.node(*root) : noNode, stride ? Vec3(stride->exactly(3).data()) : Vec3(0, 0, 0)};
    field.each("followers", [&](const Field& follower) {
        cycle.followers[reading.node(follower.required("node"))] = Vec3(follower.required("stride").exactly(3).data());
    });
    field.warnOfUnread();
    return cycle;
}

Json writePlant(const Document& document, const Plant& plant)
{
    return {{"node", writeNodeId(document, plant.node)},
            {"start", number(plant.start)},
            {"end", number(plant.end)},
            {"easeIn", number(plant.easeIn)},
            {"easeOut", number(plant.easeOut)},
            {"position", numbers({plant.position.data(), 3})},
            {"orientation", numbers({plant.rotation.data(), 4})}};
}

Plant readPlant(const Reading& reading, const Field& field)
{
    Plant plant{.node = reading.node(field.required("node")),
                .start = field.required("start").frame(),
                .end = field.required("end").frame(),
                .position = Vec3(field.required("position").exactly(3).data())};
    if (plant.end < plant.start) {
        field.fail("its end is before its start");
    }
    if (plant.node == noNode) {
        field.fail("needs the id of a node");
    }
    for (const auto& [name, ease] : {std::pair("easeIn", &plant.easeIn), std::pair("easeOut", &plant.easeOut)}) {
        if (const auto frames = field.find(name)) {
            *ease = frames->number(0, limits::frame);
        }
    }
    if (const auto orientation = field.find("orientation")) {
        plant.rotation = Vec4(orientation->exactly(4).data());
    }
    return plant;
}

} // namespace

void writeClip(Writing& writing, const Clip& clip)
{
    const Document& document = writing.document;
    Json object{{"name", clip.name.toStdString()}, {"start", number(clip.start)}, {"end", number(clip.end)}};
    writeGuides(clip, object);
    writeSounds(writing, clip, object);
    writeDrawings(clip, object);
    if (clip.cycle) {
        object["cycle"] = writeCycle(document, *clip.cycle);
    }
    for (const Plant& plant : clip.plants) {
        object["plants"].push_back(writePlant(document, plant));
    }
    writeFlights(document, clip, object);
    writeArrangement(document, clip, object);
    if (!clip.fixed.empty()) {
        object["values"] = writeValues(document, clip, clip.fixed);
    }
    for (const auto& [frame, changes] : clip.unkeyed) {
        object["unkeyed"].push_back(Json{{"frame", number(frame)}, {"values", writeValues(document, clip, changes)}});
    }
    writePassthrough(writing, clip.passthrough, object);
    // Pack shorter curves too in a large clip: nobody reads its keys one by one, and text is ten times slower.
    std::size_t keys = 0;
    std::ranges::for_each(clip.channels | std::views::values,
                          [&](const Channel& channel) { keys += channel.curve.keys.size(); });
    writing.fewestPacked = keys > 10'000 ? 8 : 64;
    writing.printer.add(object);
    writing.printer.addList("channels", clip.channels, [&](const ChannelMap::Entry& entry) {
        writing.printer.add(writeTarget(document, clip, entry.first));
        writeChannel(writing, infoOf(entry.first.address.property), entry.second);
    });
}

Clip readClip(const Reading& reading, Field& field)
{
    Clip clip;
    if (const auto name = field.find("name")) {
        clip.name = name->text();
        field.rename(QString("clip \"%1\"").arg(clip.name));
    }
    if (const auto cycle = field.find("cycle")) {
        clip.cycle = readCycle(reading, *cycle);
    }
    field.each("plants", [&](const Field& plant) { clip.plants.push_back(readPlant(reading, plant)); });
    readFlights(reading, clip, field);
    readArrangement(reading, clip, field);
    clip.fixed = readValues(reading, clip, field);
    field.each("channels", [&](Field& channel) { addChannel(reading, clip, channel); });
    field.each("unkeyed", [&](const Field& changes) {
        const double frame = changes.required("frame").frame();
        if (AddressValues values = readValues(reading, clip, changes); !values.empty()) {
            clip.unkeyed[frame].merge(values);
        }
    });
    clip.passthrough = readPassthrough(reading, field);
    readRange(clip, field);
    readGuides(clip, field);
    readSounds(reading, clip, field);
    readDrawings(clip, field);
    return clip;
}

} // namespace keyarc::json
