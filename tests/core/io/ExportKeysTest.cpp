#include "core/io/gltf/Gltf.h"
#include "core/io/scene/SceneFile.h"
#include "tests/core/io/Exporting.h"

using namespace keyarc;
using namespace keyarc::test;

class ExportKeysTest : public Exporting {
    Q_OBJECT

private slots:
    void anImportedSplineIsWrittenAsItCame()
    {
        const Document arm = readGltf(skinnedArm().file(), {}).document;
        const Document copy = exported(arm, "arm.gltf");
        VERIFY_CONTAINS(m_report.contents, "1 clip, 2 keys");
        QVERIFY(m_report.fidelity.vertex.amount >= 0 && m_report.fidelity.vertex.amount < 1e-6);
        QCOMPARE(jsonOf("arm.gltf")["animations"][0]["samplers"][0]["interpolation"].toString(), "CUBICSPLINE");
        verifyPlaysAlike(arm, copy);
    }

    void onlyUntouchedImportsAndTheOptionGiveSplines_data()
    {
        QTest::addColumn<QString>("history");
        QTest::addColumn<QString>("interpolation");
        QTest::newRow("imported and saved") << "saved" << "CUBICSPLINE";
        QTest::newRow("imported and edited") << "edited" << "LINEAR";
        QTest::newRow("keyed here") << "keyed" << "LINEAR";
        QTest::newRow("keyed here, with splines asked for") << "asked" << "CUBICSPLINE";
    }

    void onlyUntouchedImportsAndTheOptionGiveSplines()
    {
        QFETCH(QString, history);
        QFETCH(QString, interpolation);
        GltfBuilder gltf;
        gltf.add("nodes", R"({"name": "a"})");
        gltf.floats("SCALAR", {0, 0.25});
        gltf.floats("VEC3", {0, 0, 0, 0.1F, 0, 0, 3, 1, 0, 0, 2, 0, 0.7F, 1, 0, 0, 0, 0});
        gltf.add("animations", R"({"samplers": [{"input": 0, "output": 1, "interpolation": "CUBICSPLINE"}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]})");
        Document source = readScene(writeScene(readGltf(gltf.file(), {}).document)).document;
        if (history == "edited") {
            KeyList& keys = source.clips[0].edit().channels.at(xChannel).curve.keys;
            Key last = keys.key(1);
            last.value.x() += 0.1;
            keys = keys.with(last);
        } else if (history != "saved") {
            source = sceneOf(shortClip(R"({"id": "a"})", {keyed("a", "position.x", {{3, 0}, {11, 1}})}));
        }
        ExportOptions options;
        options.switches.splines = history == "asked";
        verifyPlaysAlike(source, exported(source, "a.gltf", options));
        QCOMPARE(jsonOf("a.gltf")["animations"][0]["samplers"][0]["interpolation"].toString(), interpolation);
    }

    /// As Blender plays a glTF: without tangents, and each component of a quaternion on its own.
    void aFootStaysPlantedInAPlayerThatOnlyDrawsLines()
    {
        const Document copy = exported(sceneOf(shortClip(ikLeg, {keyed("hip", "position.z", {{3, -0.9}, {11, 0.9}})})));
        for (int look = 0; look < 60; ++look) {
            const double frame = look * 8 / 60.0;
            Document still = copy;
            still.clips[0].edit().channels = {};
            for (const auto& [id, channel] : copy.clips[0]->channels) {
                const KeyList& keys = channel.curve.keys;
                const int key = keys.countUpTo(frame) - 1;
                const double t = (frame - keys.frame(key)) / (keys.frame(key + 1) - keys.frame(key));
                still.editNode(id.address.owner)
                    .values.set(id.address.property, id.address.index,
                                (1 - t) * keys.value(key) + t * keys.value(key + 1));
            }
            COMPARE_NEAR(worldOf(still, "foot").translation(), Vec3(0, 0.4, 0), 1e-3);
        }
    }
};

KEYARC_TEST(ExportKeysTest)
#include "ExportKeysTest.moc"
