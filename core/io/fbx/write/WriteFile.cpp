#include "core/base/Names.h"
#include "core/io/fbx/Conventions.h"
#include "core/io/fbx/write/Writing.h"

namespace keyarc {
namespace fbx {
namespace {

void addHeader(Element& file)
{
    Element& header = file.add("FBXHeaderExtension");
    header.add("FBXHeaderVersion", 1003);
    header.add("FBXVersion", writtenVersion);
    header.add("EncryptionType", 0);
    // A fixed time, so that one scene always gives the same bytes.
    Element& stamp = header.add("CreationTimeStamp");
    for (const auto& [name, value] : std::initializer_list<std::pair<Text, int>>{{"Version", 1000},
                                                                                 {"Year", 1970},
                                                                                 {"Month", 1},
                                                                                 {"Day", 1},
                                                                                 {"Hour", 10},
                                                                                 {"Minute", 0},
                                                                                 {"Second", 0},
                                                                                 {"Millisecond", 0}}) {
        stamp.add(name, value);
    }
    header.add("Creator", "Keyarc");
    file.add("Creator", "Keyarc");
}

void addSettings(Element& file, const FbxWriting& writing)
{
    const Document& document = writing.document;
    Element& settings = file.add("GlobalSettings");
    settings.add("Version", 1000);
    const Vec3 axes = document.scene.vector(Property::FbxAxes);
    for (const auto& [name, index] :
         {std::pair("UpAxis", 1), {"FrontAxis", 2}, {"CoordAxis", 0}, {"OriginalUpAxis", 1}}) {
        settings.addInteger(name, std::max(std::abs(int(axes[index])) - 1, 0));
        settings.addInteger(std::string(name) + "Sign", axes[index] < 0 ? -1 : 1);
    }
    settings.addNumber("UnitScaleFactor", 100 * document.unit());
    settings.addNumber("OriginalUnitScaleFactor", 100 * document.unit());
    // The default mode and those that drop frames from the timecode are passed over.
    constexpr std::array modes{1, 2, 3, 4, 5, 6, 9, 10, 11, 13, 15, 16, 17};
    const auto* mode =
        std::ranges::find_if(modes, [&](int at) { return std::abs(timeModeRates[at] - document.fps) < 1e-9; });
    settings.addChoice("TimeMode", mode == modes.end() ? customTimeMode : *mode);
    settings.addNumber("CustomFrameRate", document.fps);
    const Clip& first = writing.source.takes.front().clip();
    settings.addTime("TimeSpanStart", 0);
    settings.addTime("TimeSpanStop", ticksOf(first.end - first.start, document.fps));
}

void addDefinitions(Element& file, const FbxWriting& writing)
{
    Element& documents = file.add("Documents");
    documents.add("Count", 1);
    Element& scene = documents.add("Document", ObjectId{1}, "Scene", "Scene");
    scene.addText("ActiveAnimStackName", {});
    scene.add("RootNode", ObjectId{0});
    file.add("References");

    std::map<Text, int> counts{{"GlobalSettings", 1}};
    std::ranges::for_each(writing.objects.children(), [&](const Element& object) { ++counts[object.name()]; });
    Element& definitions = file.add("Definitions");
    definitions.add("Version", 100);
    definitions.add("Count", int(writing.objects.children().size()) + 1);
    for (const auto& [kind, count] : counts) {
        definitions.add("ObjectType", kind).add("Count", count);
    }
}

Counterparts counterpartsOf(const BakedScene& baked)
{
    Counterparts names;
    for (const Shared<Node>& node : baked.still.nodes) {
        names.nodes[node->id] = node->name;
    }
    for (const auto& [node, holder] : baked.holders.asKeyValueRange()) {
        if (const Node& held = baked.still.node(holder); held.mesh) {
            names.meshes[node] = held.name;
        }
    }
    return names;
}

} // namespace

std::int64_t ticksOf(double frames, double fps)
{
    return saturated<std::int64_t>(std::round(frames * double(usualTicksPerSecond) / fps));
}

Added FbxWriting::add(Text kind, const QString& name, Text label, Text subtype)
{
    ++lastId;
    return {lastId, objects.add(kind, lastId, Text(name.toStdString().append({'\0', '\1'}).append(label)), subtype)};
}

void FbxWriting::connect(ObjectId from, ObjectId to, Text property)
{
    property.empty() ? connections.add("C", "OO", from, to) : connections.add("C", "OP", from, to, property);
}

void FbxWriting::drive(const Added& object, Text name, Text type, const std::function<double(const Pose&)>& at)
{
    object.element.addProperty(name, type, "", "A+", at(opening));
    driven.push_back({{object.id, std::string(name), 1, type == "Visibility"},
                      [at](const Pose& pose) { return Vec3(at(pose), 0, 0); }});
}

void FbxWriting::driveVector(const Added& object, Text name, Text type, const std::function<Vec3(const Pose&)>& at)
{
    const Vec3 value = at(opening);
    object.element.addProperty(name, type, "", "A+", value.x(), value.y(), value.z());
    driven.push_back({{object.id, std::string(name), 3}, at});
}

} // namespace fbx

Written writeFbx(const Writable& source)
{
    const ExportSwitches& switches = source.options.switches;
    fbx::FbxWriting writing{source,
                            bakeScene(source.takes,
                                      {.tolerance = source.options.tolerance,
                                       .everyFrame = true,
                                       .inBetweens = switches.inBetweens,
                                       .fbxRigs = true,
                                       .hides = true},
                                      source.progress)};
    if (!switches.controls) {
        dropControls(writing.baked, writing.document);
    }
    arrangeHierarchy(writing);
    writeModels(writing);
    writeMeshes(writing);
    fbx::Element takes = writeTakes(writing);

    const auto countOf = [&](fbx::Text kind) {
        return std::ranges::count(writing.objects.children(), kind, &fbx::Element::name);
    };
    Written written{
        .names = fbx::counterpartsOf(writing.baked),
        .scrutiny = {.betweenFrames = false, .effort = 0.2 / double(source.takes.size())},
        .contents = QStringList{countedNodes(writing.baked, countOf("Model")), counted(countOf("Material"), "material"),
                                counted(countOf("AnimationStack"), "take"), counted(writing.keyCount, "key")}
                        .join(", "),
        .lost = writing.baked.lost + writing.lost};
    fbx::Element file;
    fbx::addHeader(file);
    fbx::addSettings(file, writing);
    fbx::addDefinitions(file, writing);
    for (fbx::Element* section : {&writing.objects, &writing.connections, &takes}) {
        file.add(section->name()).adopt(std::move(*section));
    }
    written.bytes = file.toFile();
    return written;
}

} // namespace keyarc
