#include "tests/support/WindowDriver.h"
#include "widgets/panels/NodeTree.h"
#include "widgets/render/Images.h"

#include <QComboBox>
#include <QJsonArray>
#include <QJsonDocument>
#include <QtEndian>

using namespace keyarc;
using namespace keyarc::test;

namespace {

const std::vector<float> lightmapUvs{0.125F, 0, 0.25F, 0, 0.125F, 0.5F, 0.25F, 0.5F, 0.125F, 1, 0.25F, 1};

/// A leg that is skinned to three joints, a boot, a hat and a marker. The last two come first, so that deleting them
/// changes every other node's index.
QByteArray texturedCharacter()
{
    GltfBuilder gltf;
    gltf.floats("VEC3", {-0.2F, 2, 0, 0.2F, 2, 0, -0.2F, 1, 0.1F, 0.2F, 1, 0.1F, -0.2F, 0, 0, 0.2F, 0, 0});
    gltf.floats("VEC2", {0, 0, 1, 0, 0, 0.5, 1, 0.5, 0, 1, 1, 1});
    gltf.floats("VEC2", lightmapUvs);
    gltf.bytes("VEC4", QByteArray::fromHex("000000000000000001000000010000000200000002000000"));
    gltf.floats("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
    gltf.bytes("SCALAR", QByteArray::fromHex("000201010203020403030405"));
    std::vector<float> binds;
    for (const auto& [y, z] : {std::pair(2.F, 0.F), {1.F, 0.1F}, {0.F, 0.F}}) {
        binds.insert(binds.end(), {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -y, -z, 1});
    }
    gltf.floats("MAT4", binds);
    for (const char* color : {"tan", "mediumslateblue", "silver", "orange"}) {
        QImage picture(4, 4, QImage::Format_RGB32);
        picture.fill(QColor(color));
        gltf.add(
            "images",
            QString(R"({"name": "%1", "uri": "data:image/png;base64,%2"})").arg(color, encodePng(picture).toBase64()));
    }
    const QJsonObject rest = QJsonDocument::fromJson(R"({
        "extensionsUsed": ["ACME_ragdoll", "KHR_texture_transform", "KHR_materials_sheen"],
        "extensions": {"ACME_ragdoll": {"bodies": [{"node": 4, "mass": 3}, {"node": 5, "mass": 1}]}},
        "scene": 0, "scenes": [{"nodes": [0, 1, 2, 7]}],
        "nodes": [{"name": "Marker"}, {"name": "Hat", "mesh": 2, "translation": [0, 3, 0]},
            {"name": "Hips", "translation": [0, 2.25, 0], "children": [3]},
            {"name": "Thigh", "translation": [0, -0.25, 0], "children": [4]},
            {"name": "Knee", "translation": [0, -1, 0.1], "children": [5], "extras": {"hinge": true}},
            {"name": "Ankle", "translation": [0, -1, -0.1], "children": [6]},
            {"name": "Boot", "mesh": 1, "scale": [1, 0.125, 1]}, {"name": "Body", "mesh": 0, "skin": 0}],
        "skins": [{"joints": [3, 4, 5], "inverseBindMatrices": 6}],
        "meshes": [
            {"name": "LegMesh", "primitives": [{"indices": 5, "material": 1,
                "attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2, "JOINTS_0": 3, "WEIGHTS_0": 4}}]},
            {"name": "BootMesh", "primitives": [{"indices": 5, "material": 2, "attributes": {"POSITION": 0, "TEXCOORD_0": 1}}]},
            {"name": "HatMesh", "primitives": [{"indices": 5, "material": 0, "attributes": {"POSITION": 0, "TEXCOORD_0": 1}}]}],
        "samplers": [{"magFilter": 9728, "minFilter": 9986, "wrapS": 33071, "wrapT": 33648}],
        "textures": [{"source": 3}, {"source": 0, "sampler": 0}, {"source": 1}, {"source": 2, "name": "Packed"}],
        "materials": [
            {"name": "Felt", "emissiveTexture": {"index": 0}, "emissiveFactor": [1, 1, 1]},
            {"name": "Skin", "extras": {"shader": "flesh"}, "doubleSided": true,
                "pbrMetallicRoughness": {"baseColorFactor": [0.75, 0.5, 0.25, 1], "metallicFactor": 0.25, "roughnessFactor": 0.625,
                    "baseColorTexture": {"index": 1}, "metallicRoughnessTexture": {"index": 3}},
                "normalTexture": {"index": 2, "scale": 0.5}, "occlusionTexture": {"index": 3, "texCoord": 1, "strength": 0.75}},
            {"name": "Leather", "alphaMode": "MASK", "alphaCutoff": 0.25,
                "pbrMetallicRoughness": {"baseColorTexture": {"index": 1,
                    "extensions": {"KHR_texture_transform": {"offset": [0.5, 0.25], "scale": [2, 4]}}}},
                "extensions": {"KHR_materials_sheen": {"sheenRoughnessFactor": 0.5, "sheenColorTexture": {"index": 2}}}}]})")
                                 .object();
    for (const QString& name : rest.keys()) {
        gltf.root[name] = rest[name];
    }
    return gltf.file();
}

/// A glTF, read with Qt's JSON parser alone.
struct PlainGltf {
    QJsonObject root;
    QByteArray binary;

    explicit PlainGltf(const QByteArray& file)
    {
        const bool packed = file.startsWith("glTF");
        const auto length = packed ? qFromLittleEndian<qint32>(file.constData() + 12) : 0;
        root = QJsonDocument::fromJson(packed ? file.mid(20, length) : file).object();
        binary = packed ? file.mid(28 + length) : QByteArray();
    }

    [[nodiscard]] QJsonObject item(const QString& list, const QJsonValue& index) const
    {
        return root[list].toArray().at(index.toInt(-1)).toObject();
    }

    [[nodiscard]] QJsonObject named(const QString& list, const QString& name) const
    {
        for (const auto& each : root[list].toArray()) {
            if (each.toObject()["name"] == name) {
                return each.toObject();
            }
        }
        return {};
    }

    /// Of an image or an accessor that has a view to itself, or of an image in a URI.
    [[nodiscard]] QByteArray bytesOf(const QJsonObject& holder) const
    {
        const QJsonObject view = item("bufferViews", holder["bufferView"]);
        return holder.contains("uri")
            ? QByteArray::fromBase64(holder["uri"].toString().section(',', 1).toLatin1())
            : binary.mid(view["byteOffset"].toInt() + holder["byteOffset"].toInt(), view["byteLength"].toInt());
    }

    /// With each texture's index replaced by the texture, its sampler and its picture, and numbers to six places.
    [[nodiscard]] QJsonValue spelledOut(const QJsonValue& value) const
    {
        if (value.isArray()) {
            QJsonArray items;
            std::ranges::for_each(value.toArray().toVariantList(),
                                  [&](const QVariant& each) { items << spelledOut(QJsonValue::fromVariant(each)); });
            return items;
        }
        if (!value.isObject()) {
            return value.isDouble() ? QJsonValue(std::round(1e6 * value.toDouble()) / 1e6) : value;
        }
        QJsonObject object;
        for (const QString& key : value.toObject().keys()) {
            object[key] = spelledOut(value[key]);
        }
        if (object.contains("index")) {
            QJsonObject texture = item("textures", value["index"]);
            const QJsonObject image = item("images", texture.value("source"));
            texture["source"] = image["name"].toString() + ' ' + bytesOf(image).toBase64();
            texture["sampler"] = item("samplers", texture.value("sampler"));
            object["index"] = texture;
        }
        return object;
    }

    [[nodiscard]] QJsonObject primitiveOf(const QString& node) const
    {
        return item("meshes", named("nodes", node).value("mesh")).value("primitives")[0].toObject();
    }

    [[nodiscard]] QByteArray materialOf(const QString& node) const
    {
        return QJsonDocument(spelledOut(item("materials", primitiveOf(node).value("material"))).toObject())
            .toJson(QJsonDocument::Compact);
    }
};

} // namespace

class TexturedCharacterTest : public WindowDriver {
    Q_OBJECT

    void pickInOutliner(const QString& name) const
    {
        auto& tree = find<NodeTree>();
        tree.scrollToItem(tree.itemOf(idOf(document(), name)));
        clickItem(tree, tree.itemOf(idOf(document(), name)));
        enter(*tree.viewport());
    }

    void rename(const QString& name, const QString& to) const
    {
        pickInOutliner(name);
        press(Qt::Key_F2);
        type(to);
        press(Qt::Key_Return);
    }

private slots:
    void itsMaterialsComeBackAsTheyWere()
    {
        const PlainGltf source(texturedCharacter());
        answerFileDialog(writeFile("character.gltf", texturedCharacter()));
        choose("file.open");
        rename("Knee", "Shin");
        rename("Body", "Hero");
        QCOMPARE(find<QComboBox>("Material").currentText(), "Skin");
        for (const char* name : {"Marker", "Hat"}) {
            pickInOutliner(name);
            press(Qt::Key_Delete);
        }
        pickInOutliner("Ankle");
        useTool("ik.add");
        enter(view());
        press(QKeySequence("Shift+A"));
        typeInto("Frame", "12");
        pickInOutliner("Ankle target");
        typeInto("Position Y", "0.75");
        enter(view());
        press(QKeySequence("Shift+A"));
        COMPARE_NEAR(posed("Ankle").origin(), Vec3(0, 0.75, 0), 1e-6);
        QCOMPARE(exportTo(pathOf("posed.glb")).back(), "Nothing was left out.");

        const PlainGltf written(readBytes(pathOf("posed.glb")));
        VERIFY_CONTAINS(source.materialOf("Body"), "mediumslateblue iVBOR");
        QCOMPARE(written.materialOf("Hero"), source.materialOf("Body"));
        QCOMPARE(written.materialOf("Boot"), source.materialOf("Boot"));
        // The hat's material and its picture went with it.
        QCOMPARE(written.root["materials"].toArray().size(), 2);
        QCOMPARE(written.root["images"].toArray().size(), 3);

        const QByteArray uvs(reinterpret_cast<const char*>(lightmapUvs.data()), 4 * std::ssize(lightmapUvs));
        QCOMPARE(
            written.bytesOf(written.item("accessors", written.primitiveOf("Hero").value("attributes")["TEXCOORD_1"])),
            uvs);
        QCOMPARE(written.item("meshes", written.named("nodes", "Hero").value("mesh")).value("name"), "LegMesh");
        QCOMPARE(written.named("nodes", "Shin").value("extras"), source.named("nodes", "Knee").value("extras"));
        QStringList bodies;
        for (const auto& body : written.root["extensions"]["ACME_ragdoll"]["bodies"].toArray()) {
            bodies << written.item("nodes", body.toObject().value("node")).value("name").toString();
        }
        QCOMPARE(bodies, QStringList({"Shin", "Ankle"}));
        QStringList turned;
        for (const auto& channel : written.root["animations"][0]["channels"].toArray()) {
            const QJsonValue target = channel.toObject().value("target");
            if (target["path"] == "rotation") {
                turned << written.item("nodes", target["node"]).value("name").toString();
            }
        }
        QVERIFY2(turned.contains("Thigh") && turned.contains("Shin"), qPrintable(turned.join(' ')));
    }
};

KEYARC_TEST(TexturedCharacterTest)
#include "TexturedCharacterTest.moc"
