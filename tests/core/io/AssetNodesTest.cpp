#include "core/edit/deform/ShapeKeys.h"
#include "core/edit/nodes/Importing.h"
#include "core/edit/nodes/Nodes.h"
#include "tests/core/io/Assets.h"
#include "tests/support/Reopening.h"

using namespace keyarc;
using namespace keyarc::test;

class AssetNodesTest : public Assets {
    Q_OBJECT

    static inline const QByteArray plainMesh = R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}])";

    static void remove(Document& document, const QString& name)
    {
        removeNodes(document, poseOf(document), std::array{idOf(document, name)});
    }

private slots:
    void camerasAndLightsComeBackAsTheyWere()
    {
        const GltfBuilder model = triangleWith(plainMesh + R"(, "cameras": [
            {"type": "perspective", "name": "Wide", "perspective": {"yfov": 0.8, "znear": 0.1, "aspectRatio": 2.39}},
            {"type": "orthographic", "orthographic": {"xmag": 3, "ymag": 2, "znear": 0, "zfar": 50}, "extras": [1]}],
            "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 54351, "range": 7},
                {"type": "spot", "color": [1, 0.5, 0.25], "spot": {"innerConeAngle": 0.2, "outerConeAngle": 0.5}}]}},
            "extensionsRequired": ["KHR_lights_punctual"], "nodes": [
            {"name": "All", "mesh": 0, "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}},
            {"name": "Shared", "camera": 0}, {"name": "Top", "camera": 1},
            {"name": "Spot", "extensions": {"KHR_lights_punctual": {"light": 1}}}])");
        const Document document = opened(model);
        COMPARE_NEAR(document.findByName("All light")->values.number(Property::Intensity), 1, 1e-9);
        const QJsonValue file = writtenFrom(document);
        for (const char* list : {"nodes", "cameras", "extensions", "extensionsRequired"}) {
            QCOMPARE(file[list], model.root[list]);
        }
        QCOMPARE(m_report.lost, QStringList());
    }

    void instancesAreNodesThatGoBackUnlessTheyAreAnimated()
    {
        GltfBuilder model =
            triangleWith(plainMesh + R"(, "nodes": [{"name": "Tree", "mesh": 0, "translation": [0, 0, 5],
            "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0, "_AGE": 2}}}}])");
        model.floats("SCALAR", {10, 20, 30});
        Document document = opened(model);
        COMPARE_NEAR(worldOf(document, "Tree 3").translation(), Vec3(0, 1, 5), 0);
        remove(document, "Tree 1");
        QJsonValue file = writtenFrom(document);
        const auto attribute = [&](const char* name) {
            return numbersIn(file, file["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"][name]);
        };
        QCOMPARE(file["nodes"].toArray().size(), 1);
        QCOMPARE(attribute("TRANSLATION"), (std::vector<float>{1, 0, 0, 0, 1, 0}));
        QCOMPARE(attribute("_AGE"), (std::vector<float>{20, 30}));
        QVERIFY(m_report.passes() && m_report.fidelity.vertex.amount >= 0);

        document.clips[0].edit().channels[{{idOf(document, "Tree 2"), Property::Position, 1}}] = {
            curveOf({{1, 0}, {9, 1}})};
        file = writtenFrom(document);
        QCOMPARE(attribute("_AGE"), std::vector<float>{30});
        QCOMPARE(nodeNameIn(file, file["animations"][0]["channels"][0]["target"]["node"]), "Tree 2");
        QVERIFY(m_report.passes());
    }

    void whatIsOutsideTheSceneIsKeptButNotDrawn()
    {
        const GltfBuilder model = triangleWith(plainMesh + R"(, "scene": 1, "scenes": [{"name": "Other", "nodes": [1]},
            {"nodes": [0], "extras": {"fog": true}}], "nodes": [{"name": "Shown", "mesh": 0, "extensions": {"MSFT_lod":
            {"ids": [2]}}}, {"name": "Elsewhere", "mesh": 0, "translation": [9, 0, 0]}, {"name": "Coarse", "mesh": 0}])");
        const Document document = opened(model);
        const Pose pose = poseOf(document);
        QVERIFY(pose.of(1).visible && !pose.of(2).visible && !pose.of(3).visible);
        COMPARE_NEAR(vertexBounds(pose).max(), Vec3(1, 1, 0), 0);
        const QJsonValue file = writtenFrom(document);
        for (const char* list : {"scene", "scenes", "nodes"}) {
            QCOMPARE(file[list], model.root[list]);
        }
    }

    void referencesStayTrueThroughEdits()
    {
        Document document = opened(triangleWith(plainMesh + R"(, "nodes": [{"name": "Hat"}, {"name": "Hips"},
            {"name": "Eye"}, {"name": "Face", "mesh": 0}, {"name": "Hair", "extensions": {"VRMC_node_constraint":
            {"specVersion": "1.0", "constraint": {"aim": {"source": 2}}}}}, {"name": "Last"}],
            "extensions": {"VRMC_vrm": {"meta": {"thumbnailImage": 0}, "humanoid": {"humanBones": {"hips": {"node": 1},
                "leftEye": {"node": 2}}}, "maxBones": 4},
            "VRMC_springBone": {"colliders": [{"node": 0}, {"node": 3}, {"node": 5}], "colliderGroups":
                [{"colliders": [0]}, {"colliders": [0, 1, 2]}], "springs": [{"joints": [{"node": 4}], "center": 0,
                "colliderGroups": [0, 1]}, {"joints": [{"node": 2}], "name": "Lashes"}]},
            "STUDIO_rig": {"faceMesh": 0, "targetNodes": [5, 3], "blob": {"bufferView": 1}}})"));
        for (const char* name : {"Hat", "Eye", "Last"}) {
            remove(document, name);
        }
        addNode(document, NodeType::Empty, "New"); // It takes the id that "Last" had.
        renameNode(document, idOf(document, "Hips"), "Pelvis");
        QCOMPARE(lostOnReopening(document), QString());

        const QJsonValue file = writtenFrom(document);
        QCOMPARE(file["nodes"],
                 jsonIn(R"([{"name": "Pelvis"}, {"name": "Face", "mesh": 0}, {"name": "Hair"}, {"name": "New"}])"));
        const QJsonValue extensions = file["extensions"];
        QCOMPARE(extensions["VRMC_vrm"], jsonIn(R"({"meta": {"thumbnailImage": 0}, "humanoid": {"humanBones":
            {"hips": {"node": 0}}}, "maxBones": 4})"));
        QCOMPARE(extensions["VRMC_springBone"],
                 jsonIn(R"({"colliders": [{"node": 1}], "colliderGroups": [{"colliders": [0]}],
            "springs": [{"joints": [{"node": 2}], "colliderGroups": [0]}]})"));
        QCOMPARE(extensions["STUDIO_rig"]["targetNodes"], jsonIn("[1]"));
        QCOMPARE(extensions["STUDIO_rig"]["faceMesh"].toInt(-1), 0);
        QCOMPARE(viewIn(file, extensions["STUDIO_rig"]["blob"]["bufferView"]).size(), 24);
        QCOMPARE(m_report.lost,
                 (QStringList{"The deleted bones in the VRM humanoid of the scene",
                              "The extension VRMC_node_constraint of “Hair”"}));
    }

    void anExpressionKeepsItsShapeKeyWhenAnotherIsDeleted()
    {
        Document document = opened(triangleWith(R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0},
            "targets": [{"POSITION": 0}, {"POSITION": 0}, {"POSITION": 0}]}]}],
            "nodes": [{"name": "Hips"}, {"name": "Face", "mesh": 0}], "extensions": {
            "VRMC_vrm": {"expressions": {"preset": {"happy": {"morphTargetBinds": [{"node": 1, "index": 0},
                {"node": 1, "index": 1}, {"index": 2, "node": 1, "weight": 0.5}]}}}},
            "VRM": {"blendShapeMaster": {"blendShapeGroups": [{"binds": [{"mesh": 0, "index": 2}]}]}}})"));
        removeShapeKey(document, idOf(document, "Face"), 1);
        QCOMPARE(lostOnReopening(document), QString());
        const QJsonValue extensions = writtenFrom(document)["extensions"];
        QCOMPARE(extensions["VRMC_vrm"]["expressions"]["preset"]["happy"]["morphTargetBinds"],
                 jsonIn(R"([{"node": 1, "index": 0}, {"index": 1, "node": 1, "weight": 0.5}])"));
        QCOMPARE(extensions["VRM"]["blendShapeMaster"]["blendShapeGroups"][0]["binds"],
                 jsonIn(R"([{"mesh": 0, "index": 1}])"));
    }

    void anExpressionFollowsItsMeshAndMaterialThroughAnExport()
    {
        Document document = opened(triangleWith(R"("materials": [{"name": "Skin"}], "meshes": [{"primitives":
            [{"attributes": {"POSITION": 0}, "material": 0, "targets": [{"POSITION": 0}]}]}],
            "nodes": [{"name": "Face", "mesh": 0}, {"name": "Hand", "mesh": 0}], "extensions": {"VRMC_vrm": {
            "firstPerson": {"meshAnnotations": [{"node": 0}]}, "humanoid": {"humanBones": {"head": {"node": 0}}},
            "expressions": {"custom": {"blush": {"morphTargetBinds": [{"node": 0, "index": 0}],
                "materialColorBinds": [{"material": 0, "type": "color"}]}}}}})"));
        const NodeId face = idOf(document, "Face");
        document.editNode(face).values.setNumber(Property::Opacity, 0.8);
        document.clips[0].edit().channels[{{face, Property::Visible}}] = {curveOf({{1, 1}, {9, 0}})};
        const QJsonValue file = writtenFrom(document);
        const QJsonValue vrm = file["extensions"]["VRMC_vrm"];
        const QJsonValue blush = vrm["expressions"]["custom"]["blush"];
        QCOMPARE(nodeNameIn(file, blush["morphTargetBinds"][0]["node"]), "Face shape");
        QCOMPARE(nodeNameIn(file, vrm["firstPerson"]["meshAnnotations"][0]["node"]), "Face shape");
        QCOMPARE(nodeNameIn(file, vrm["humanoid"]["humanBones"]["head"]["node"]), "Face");
        QCOMPARE(file["materials"][1]["name"], "Skin (Face)");
        QCOMPARE(blush["materialColorBinds"],
                 jsonIn(R"([{"material": 0, "type": "color"}, {"material": 1, "type": "color"}])"));
        QCOMPARE(m_report.lost, QStringList());
    }

    void anExpressionIsNotLeftOnAMergedShapeKey()
    {
        Document document = opened(triangleWith(R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0},
            "targets": [{"POSITION": 0}]}]}], "nodes": [{"name": "Face", "mesh": 0}], "extensions": {"VRMC_vrm":
            {"expressions": {"preset": {"happy": {"isBinary": true, "morphTargetBinds": [{"node": 0, "index": 0}]}}}}})"));
        const NodeId lattice = addNode(document, NodeType::Lattice, "Cage");
        document.editNode(idOf(document, "Face")).lattices = {lattice};
        const QJsonValue file = writtenFrom(document);
        QCOMPARE(file["extensions"]["VRMC_vrm"]["expressions"]["preset"]["happy"], jsonIn(R"({"isBinary": true})"));
        QVERIFY(m_report.lost.contains("The VRM expressions of “Face”, whose shape keys were merged"));
    }

    void variantsAndVrmPropertiesStayWithTheirMaterials()
    {
        const auto model = [](const QByteArray& variant) {
            return opened(triangleWith(R"("materials": [{"name": "Day"}, {"name": ")" + variant + R"("}],
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0, "extensions":
                {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}}]}], "nodes": [{"mesh": 0}],
                "textures": [{"source": 0}], "extensions": {"KHR_materials_variants": {"variants": [{"name": ")"
                                       + variant + R"("}]}, "VRM": {"meta": {"title": ")" + variant + R"("},
                "materialProperties": [{"shader": "A"}, {"shader": "B", "textureProperties": {"_MainTex": 0}}]}})"));
        };
        Document document = model("Night");
        importNodes(document, 0, model("Rain"), ImportedMotion::NewClips);
        const QJsonValue file = writtenFrom(document);
        for (int mesh = 0; const char* name : {"Night", "Rain"}) {
            const QJsonValue mapping =
                file["meshes"][mesh++]["primitives"][0]["extensions"]["KHR_materials_variants"]["mappings"][0];
            QCOMPARE(file["materials"][mapping["material"].toInt()]["name"].toString(), name);
            QCOMPARE(file["extensions"]["KHR_materials_variants"]["variants"][mapping["variants"][0].toInt()]["name"]
                         .toString(),
                     name);
            const QJsonValue properties = file["extensions"]["VRM"]["materialProperties"][mapping["material"].toInt()];
            const QJsonValue texture = file["textures"][properties["textureProperties"]["_MainTex"].toInt(-1)];
            QCOMPARE(viewIn(file, file["images"][texture["source"].toInt(-1)]["bufferView"]), greenPng());
        }
        QCOMPARE(m_report.lost, QStringList("The extension VRM of the scene")); // A file has room for one avatar.
    }

    void anIndexThatIsNotRecognisedStaysTrueWhileNothingIsDeleted()
    {
        GltfBuilder model =
            triangleWith(R"("meshes": [{"name": "First", "primitives": [{"attributes": {"POSITION": 0}}]},
            {"name": "Second", "primitives": [{"attributes": {"POSITION": 0}}]}], "nodes": [{"mesh": 1}, {"mesh": 0}],
            "textures": [{"source": 0}, {"source": 1}, {"source": 1}], "materials": [{"normalTexture": {"index": 2},
            "emissiveTexture": {"index": 0}}], "extensionsUsed": ["STUDIO_x"], "extensions": {"STUDIO_x": {"skybox": 1}})");
        model.add("images", R"({"name": "sky", "uri": "data:;base64,)" + greenPng().toBase64() + R"("})");
        const QJsonValue file = writtenFrom(opened(model));
        for (const char* list : {"textures", "materials", "extensions"}) {
            QCOMPARE(file[list], model.root[list]);
        }
        QCOMPARE(file["images"][1]["name"].toString(), "sky");
        QCOMPARE(file["meshes"][1]["name"].toString(), "Second");
        QCOMPARE(file["nodes"][0]["mesh"].toInt(), 1);
    }

    void aTextureThatAnExtensionSharesIsWrittenOnce()
    {
        const QJsonValue file = writtenFrom(opened(triangleWith(R"("textures": [{"source": 0, "sampler": 0}],
            "samplers": [{"wrapS": 10497}], "materials": [{"normalTexture": {"index": 0}}],
            "extensions": {"STUDIO_x": {"texture": 0}})")));
        QCOMPARE(file["textures"], jsonIn(R"([{"source": 0}])"));
    }

    void skinsShareTheStandInForADeletedJoint()
    {
        Document document = readGltf(skinnedArm().file(), {}).document;
        const auto skinned =
            std::ranges::find_if(document.nodes, [](const Shared<Node>& node) { return bool(node->skin); });
        duplicateNodes(document, std::array{(*skinned)->id});
        remove(document, "Elbow");
        const QJsonValue file = writtenFrom(document);
        QCOMPARE(file["skins"].toArray().size(), 1);
        QCOMPARE(nodeNameIn(file, file["skins"][0]["joints"][1]), "Shoulder joint");
        QVERIFY(m_report.passes());
    }

    void whatNothingUsesComesBackToo()
    {
        const QJsonValue file =
            writtenFrom(opened(triangleWith(plainMesh + R"(, "nodes": [{}], "materials": [{"name": "Spare"}],
            "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}])")));
        QCOMPARE(file["materials"][0]["name"].toString(), "Spare");
        QCOMPARE(file["cameras"][0]["perspective"]["yfov"].toInt(), 1);
        QCOMPARE(viewIn(file, file["images"][0]["bufferView"]), greenPng());
        QCOMPARE(numbersIn(file, file["meshes"][0]["primitives"][0]["attributes"]["POSITION"]),
                 (std::vector<float>{0, 0, 0, 1, 0, 0, 0, 1, 0}));
    }

    void aRequiredExtensionIsRefusedOnlyIfItCouldChangeAShape_data()
    {
        QTest::addColumn<QByteArray>("members");
        QTest::addColumn<bool>("opens");
        const QByteArray used = R"("extensions": {"STUDIO_x": {}})";
        QTest::newRow("on a material") << R"("materials": [{)" + used + "}]" << true;
        QTest::newRow("on a mesh") << R"("meshes": [{)" + used + "}]" << false;
        QTest::newRow("nowhere") << QByteArray(R"("nodes": [])") << false;
    }

    void aRequiredExtensionIsRefusedOnlyIfItCouldChangeAShape()
    {
        QFETCH(QByteArray, members);
        QFETCH(bool, opens);
        const GltfBuilder model = triangleWith(members + R"(, "extensionsRequired": ["STUDIO_x"])");
        QCOMPARE(errorOf([&] { return opened(model); }),
                 opens ? "" : "needs the glTF extension STUDIO_x, which Keyarc lacks");
    }
};

KEYARC_TEST(AssetNodesTest)
#include "AssetNodesTest.moc"
