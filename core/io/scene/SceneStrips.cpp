#include "core/io/scene/SceneStrips.h"

namespace keyarc::json {
namespace {

constexpr std::array joinFlags{std::pair("inStep", &Join::inStep), std::pair("place", &Join::place),
                               std::pair("heading", &Join::heading), std::pair("velocity", &Join::velocity),
                               std::pair("feet", &Join::feet)};

void setIf(Json& object, const char* name, bool on)
{
    if (on) {
        object[name] = true;
    }
}

void writeMask(const Document& document, const std::optional<BodyMask>& mask, Json& object)
{
    if (mask) {
        object["mask"] = Json{{"name", mask->name.toStdString()}, {"weights", Json::array()}};
        for (const auto& [id, weight] : mask->weights) {
            object["mask"]["weights"].push_back(Json{{"node", writeNodeId(document, id)}, {"weight", number(weight)}});
        }
    }
}

double numberOr(const Field& field, const char* name, double otherwise, double minimum, double maximum)
{
    const auto given = field.find(name);
    return given ? given->number(minimum, maximum) : otherwise;
}

std::optional<BodyMask> readMask(const Reading& reading, const Field& owner)
{
    const auto field = owner.find("mask");
    if (!field) {
        return {};
    }
    const auto name = field->find("name");
    BodyMask mask{name ? name->text() : "Mask"};
    field->each("weights", [&](const Field& entry) {
        mask.weights[reading.node(entry.required("node"))] = numberOr(entry, "weight", 1, 0, 1);
    });
    std::erase_if(mask.weights, [](const auto& entry) { return entry.first == noNode || entry.second == 0; });
    field->warnOfUnread();
    return mask;
}

Json writeStrip(const Strip& strip)
{
    Json object{{"clip", strip.clip.toStdString()},
                {"start", number(strip.start)},
                {"from", number(strip.from)},
                {"to", number(strip.to)}};
    for (const auto& [name, member] : {std::pair("repeats", &Strip::repeats),
                                       {"speed", &Strip::speed},
                                       {"fadeIn", &Strip::fadeIn},
                                       {"fadeOut", &Strip::fadeOut},
                                       {"turn", &Strip::turn}}) {
        if (strip.*member != Strip().*member) {
            object[name] = number(strip.*member);
        }
    }
    setIf(object, "reversed", strip.reversed);
    setIf(object, "mirrored", strip.mirrored);
    if (!strip.offset.isZero(0)) {
        object["offset"] = numbers({strip.offset.data(), 3});
    }
    for (const auto& [name, member] : joinFlags) {
        if (!(strip.join.*member)) {
            object["join"][name] = false;
        }
    }
    return object;
}

Strip readStrip(const Field& field)
{
    Strip strip{field.required("clip").text(), field.required("start").frame(), field.required("from").frame(),
                field.required("to").frame()};
    strip.repeats = numberOr(field, "repeats", 1, 0, limits::frame);
    strip.speed = numberOr(field, "speed", 1, 1 / limits::stripSpeed, limits::stripSpeed);
    strip.fadeIn = numberOr(field, "fadeIn", strip.fadeIn, 0, limits::frame);
    strip.fadeOut = numberOr(field, "fadeOut", strip.fadeOut, 0, limits::frame);
    strip.turn = numberOr(field, "turn", 0, -limits::number, limits::number);
    strip.reversed = field.isSet("reversed");
    strip.mirrored = field.isSet("mirrored");
    if (const auto offset = field.find("offset")) {
        strip.offset = Vec3(offset->exactly(3).data());
    }
    if (const auto join = field.find("join")) {
        for (const auto& [name, member] : joinFlags) {
            const auto flag = join->find(name);
            strip.join.*member = !flag || flag->flag();
        }
        join->warnOfUnread();
    }
    return strip;
}

Json writeTrack(const Document& document, const StripTrack& track)
{
    Json object = Json::object();
    for (const auto& [name, id] : {std::pair("character", track.character), {"path", track.path}}) {
        if (id != noNode) {
            object[name] = writeNodeId(document, id);
        }
    }
    if (track.weight != 1) {
        object["weight"] = number(track.weight);
    }
    setIf(object, "muted", track.muted);
    writeMask(document, track.mask, object);
    std::ranges::for_each(track.strips, [&](const Strip& strip) { object["strips"].push_back(writeStrip(strip)); });
    return object;
}

StripTrack readTrack(const Reading& reading, const Field& field)
{
    const auto nodeOf = [&](const char* name) {
        const auto id = field.find(name);
        return id ? reading.node(*id) : noNode;
    };
    StripTrack track{
        nodeOf("character"), {}, readMask(reading, field), nodeOf("path"), numberOr(field, "weight", 1, 0, 1),
        field.isSet("muted")};
    field.each("strips", [&](const Field& strip) { track.strips.push_back(readStrip(strip)); });
    std::ranges::stable_sort(track.strips, {}, &Strip::start);
    return track;
}

} // namespace

void writeArrangement(const Document& document, const Clip& clip, Json& object)
{
    if (!clip.folder.isEmpty()) {
        object["folder"] = clip.folder.toStdString();
    }
    setIf(object, "additive", clip.additive);
    for (const Layer& layer : clip.layers) {
        Json own{{"name", layer.name.toStdString()}};
        setIf(own, "muted", layer.muted);
        setIf(own, "override", layer.overrides);
        setIf(own, "solo", layer.solo);
        writeMask(document, layer.mask, own);
        object["layers"].push_back(own);
    }
    std::ranges::for_each(clip.tracks,
                          [&](const StripTrack& track) { object["tracks"].push_back(writeTrack(document, track)); });
    std::ranges::for_each(clip.warped, [&](NodeId id) { object["warped"].push_back(writeNodeId(document, id)); });
}

void readArrangement(const Reading& reading, Clip& clip, const Field& field)
{
    if (const auto folder = field.find("folder")) {
        clip.folder = folder->text();
    }
    clip.additive = field.isSet("additive");
    field.each("layers", [&](const Field& layer) {
        const QString name = layer.required("name").text();
        if (std::ranges::count(clip.layers, name, &Layer::name) > 0) {
            layer.fail(QString("two layers are named \"%1\"").arg(name));
        }
        clip.layers.push_back({static_cast<int>(clip.layers.size()) + 1, name, layer.isSet("muted"),
                               layer.isSet("override"), layer.isSet("solo"), readMask(reading, layer)});
    });
    field.each("tracks", [&](const Field& track) { clip.tracks.push_back(readTrack(reading, track)); });
    if (const auto warped = field.find("warped")) {
        for (int index = 0; index < warped->size(); ++index) {
            clip.warped.insert(reading.node(warped->at(index)));
        }
        clip.warped.erase(noNode);
    }
}

} // namespace keyarc::json
