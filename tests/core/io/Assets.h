#pragma once

#include "core/io/gltf/Gltf.h"
#include "core/io/scene/SceneFile.h"
#include "tests/core/io/Exporting.h"
#include "tests/support/Models.h"

#include <QJsonObject>

namespace keyarc::test {

/// What the tests of glTF's round trip share. They read the files' JSON themselves.
class Assets : public Exporting {
protected:
    static QJsonValue jsonIn(const QByteArray& text) { return QJsonDocument::fromJson('[' + text + ']').array().at(0); }

    /// Accessors 0 and 1 are a triangle's places and UVs, and image 0 is a PNG. `members` join the top level.
    static GltfBuilder triangleWith(const QByteArray& members)
    {
        GltfBuilder model;
        model.floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
        model.floats("VEC2", {0, 0, 1, 0, 0, 1});
        model.add("images", R"({"name": "green", "uri": "data:image/png;base64,)" + greenPng().toBase64() + "\"}");
        const QJsonObject more = jsonIn('{' + members + '}').toObject();
        if (more.isEmpty()) {
            qFatal("The test's JSON does not parse: %s", members.constData());
        }
        for (const QString& name : more.keys()) {
            model.root[name] = more[name];
        }
        return model;
    }

    static inline const QByteArray paintedMesh =
        R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}])";

    static Document opened(const GltfBuilder& model) { return readGltf(model.file(), {}).document; }

    /// By way of a saved scene.
    QJsonValue writtenFrom(const Document& document)
    {
        exported(readScene(writeScene(document)).document, "out.gltf");
        return jsonOf("out.gltf");
    }

    static QByteArray viewIn(const QJsonValue& file, const QJsonValue& index)
    {
        const QJsonValue view = file["bufferViews"][index.toInt()];
        return QByteArray::fromBase64(file["buffers"][0]["uri"].toString().section(',', 1).toLatin1())
            .mid(view["byteOffset"].toInt(), view["byteLength"].toInt());
    }

    template <class T = float>
    static std::vector<T> numbersIn(const QJsonValue& file, const QJsonValue& accessor)
    {
        const QByteArray bytes = viewIn(file, file["accessors"][accessor.toInt()]["bufferView"]);
        std::vector<T> numbers(bytes.size() / sizeof(T));
        std::copy_n(bytes.data(), numbers.size() * sizeof(T), reinterpret_cast<char*>(numbers.data()));
        return numbers;
    }

    static QString nodeNameIn(const QJsonValue& file, const QJsonValue& index)
    {
        return file["nodes"][index.toInt(-1)]["name"].toString();
    }
};

} // namespace keyarc::test
