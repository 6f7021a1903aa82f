#include "core/io/fbx/Fbx.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/io/Imported.h"
#include "core/io/fbx/Reading.h"
#include "core/scene/Units.h"

namespace keyarc {
namespace fbx {
namespace {

void readSpace(FbxReading& reading)
{
    const Object& settings = reading.file.settings;
    const auto axis = [&](Text name, Text sign, int usual) {
        return (settings.choice(name, 3, usual) + 1) * (settings.number(sign, 1) < 0 ? -1.0 : 1.0);
    };
    const double centimetres = settings.number("UnitScaleFactor", 1);
    // Some programs store the factor as a float.
    const double metres = QString::number(centimetres > 0 ? centimetres / 100 : 0.01, 'g', 7).toDouble();
    reading.document.fps = reading.file.fps;
    reading.document.scene.setNumber(Property::Unit, metres);
    reading.document.scene.setVector(Property::FbxAxes,
                                     {axis("CoordAxis", "CoordAxisSign", 0), axis("UpAxis", "UpAxisSign", 1),
                                      axis("FrontAxis", "FrontAxisSign", 2)});
}

void noteUnreadObjects(FbxReading& reading)
{
    for (const Object& object : reading.file.objects) {
        if (object.kind == "Constraint" && object.subtype != "Character") {
            reading.leftOut["the constraints %1 are not read; what was baked from them plays"]
                << reading.text(object.name);
        } else if (object.subtype == "VertexCacheDeformer") {
            reading.leftOut["the vertex caches %1 are not read"] << reading.text(object.name);
        }
    }
}

QStringList sentencesOf(const std::map<QString, QStringList>& messages)
{
    QStringList sentences;
    for (auto [message, names] : messages) {
        names.removeDuplicates();
        sentences << message.arg(listed(names));
    }
    return sentences;
}

} // namespace

FbxReading::FbxReading(const File& source, const QString& folder)
    : file(source)
    , stacks(readStacks(source))
    , files(folder, loaded.warnings)
{
    for (const AnimationStack& stack : stacks) {
        for (const AnimationLayer& layer : stack.layers) {
            for (const auto& [property, node] : layer.nodes) {
                keyed.insert(property);
                const auto moves = [](const KeyedCurve& one) { return one.exists() && !one.curve.keys.isLevel(); };
                const Vec3 still = stillValue(property);
                if (!changing.contains(property)
                    && (std::ranges::any_of(node.curves, moves)
                        || (node.at(0) - still).norm() > 1e-6 * (1 + still.norm()))) {
                    changing.insert(property);
                }
            }
        }
    }
}

void FbxReading::bind(const Address& address, std::vector<FbxInput> inputs, Formula formula)
{
    QVarLengthArray<double, 8> values;
    std::ranges::transform(inputs, std::back_inserter(values), &FbxInput::value);
    if (const double value = formula(values); std::isfinite(value) && value != document.stored(address).x()) {
        document.editValuesOf(address).set(address.property, address.index, scalarValue(value));
    }
    if (std::ranges::any_of(inputs, [&](const FbxInput& input) { return keyed.contains(input.property); })) {
        bindings.push_back({address, std::move(inputs), std::move(formula)});
    }
}

void FbxReading::spend(std::int64_t count)
{
    numbers += count;
    if (numbers > limits::unpackedNumbers) {
        throw Error(
            QString("its meshes and clips unpack to more numbers than the limit of %1").arg(limits::unpackedNumbers));
    }
}

} // namespace fbx

Loaded readFbx(const QByteArray& bytes, const QString& folder)
{
    const fbx::File file(bytes);
    fbx::FbxReading reading(file, folder);
    fbx::readSpace(reading);
    readNodes(reading);
    nameNodes(reading.document);
    readEquipment(reading);
    readEmbeddedPictures(reading);
    readMeshes(reading);
    nameMaterials(reading.document);
    readClips(reading);
    turnScene(reading.document, uprightTurn(int(reading.document.scene.vector(Property::FbxAxes).y())));
    fbx::noteUnreadObjects(reading);

    Loaded& loaded = reading.loaded;
    loaded.warnings << fbx::sentencesOf(reading.leftOut);
    loaded.notes << fbx::sentencesOf(reading.remarks) << reading.decode.notes();
    if (loaded.document.nodes.empty()) {
        loaded.notes << "it holds no objects";
    }
    loaded.sideFiles = reading.files.found();
    return std::move(loaded);
}

} // namespace keyarc
