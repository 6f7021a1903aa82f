#include "core/io/gltf/Gltf.h"
#include "tests/fuzz/Fuzzing.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <random>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most); // NOLINT

namespace {

QJsonValue oddValue(std::mt19937& random)
{
    constexpr std::array<double, 10> edges{-1, 0.5, 5121, 5123, 5126, 65536, 2147483647, 4294967296, 1e15, 1e300};
    switch (random() % 8) {
    case 0: return edges[random() % edges.size()];
    case 1: return std::array<QJsonValue, 5>{QJsonValue(), true, "", QJsonArray(), QJsonObject()}[random() % 5];
    default: return static_cast<int>(random() % 12);
    }
}

/// Replaces, removes or copies one value, or changes the bytes of a data URI.
QJsonValue mutated(const QJsonValue& value, std::mt19937& random, int depth = 0)
{
    const bool descends = depth < 2 || random() % 12 != 0;
    if (QJsonObject object = value.toObject(); !object.isEmpty() && descends) {
        const QString name = object.keys()[qsizetype(random() % object.size())];
        random() % 12 == 0 ? object.remove(name) : void(object[name] = mutated(object[name], random, depth + 1));
        return object;
    }
    if (QJsonArray list = value.toArray(); !list.isEmpty() && descends) {
        const auto index = qsizetype(random() % list.size());
        random() % 12 == 0 ? list.append(list.at(index))
                           : list.replace(index, mutated(list.at(index), random, depth + 1));
        return list;
    }
    if (const QString text = value.toString(); text.startsWith("data:")) {
        QByteArray bytes = QByteArray::fromBase64(text.section(',', 1).toLatin1()) + '\0';
        LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), bytes.size(), bytes.size());
        return "data:;base64," + QString(bytes.chopped(1).toBase64());
    }
    return oddValue(random);
}

} // namespace

using namespace keyarc;

/// Few changes to a file's bytes get past the JSON parser, so most are made to its values.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed)
{
    std::mt19937 random(seed);
    const QJsonObject root =
        QJsonDocument::fromJson(QByteArray(reinterpret_cast<const char*>(data), qsizetype(size))).object();
    if (!root.isEmpty() && random() % 4 != 0) {
        const QByteArray text = QJsonDocument(mutated(root, random).toObject()).toJson(QJsonDocument::Compact);
        if (std::size_t(text.size()) <= most) {
            return std::ranges::copy(text, data).out - data;
        }
    }
    return LLVMFuzzerMutate(data, size, most);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    return fuzz::exercise(data, size, [](const QByteArray& bytes) {
        return (bytes.startsWith("glTF") ? readGlb : readGltf)(bytes, "/nonexistent").document;
    });
}
