#include "core/ops/Delivering.h"
#include "core/ops/DeliverySettings.h"
#include "core/ops/SceneEditor.h"
#include "tests/core/io/Exporting.h"

using namespace keyarc;
using namespace keyarc::test;

class DeliveryTest : public Exporting {
    Q_OBJECT

    /// A leg with a boot, a rock beside it, a cycle with an event, and a clip whose name no file could have.
    static Document walker()
    {
        return sceneOf(R"("nodes": [)" + ikLeg
                       + R"(, {"id": "boot", "type": "cube", "parent": "foot"}, {"id": "rock", "type": "cube"}],
            "clips": [{"name": "Walk", "start": 3, "end": 27, "cycle": {}, "markers": [{"frame": 15, "name": "Step", "payload": "left"}],
                       "channels": [)"
                       + keyed("goal", "position.z", {{3, 0}, {15, 1}, {27, 0}}) + R"(]}, {"name": "../Idle"}])");
    }

    /// The names of the files that it writes, in a folder of their own.
    QStringList delivered(const Document& scene, const QString& name, const Arguments& arguments)
    {
        m_report = deliver(scene, deliveryOf(scene, m_folder.filePath(name), arguments), {}, m_progress);
        return QDir(m_folder.path()).entryList(QDir::Files, QDir::Name);
    }

    [[nodiscard]] Document opened(const QString& name) const { return loadFile(m_folder.filePath(name)).document; }

    Progress m_progress;

private slots:
    void init() { m_folder = QTemporaryDir(); }

    void theUnrealPresetWritesTheMeshAndEachClipInCentimetres()
    {
        QCOMPARE(delivered(walker(), "Hero.fbx", {{"preset", "unreal"}}),
                 (QStringList{"Hero.fbx", "Hero_.._Idle.fbx", "Hero_Walk.events.json", "Hero_Walk.fbx"}));
        QVERIFY(opened("Hero.fbx").findByName("boot")->mesh && opened("Hero.fbx").clips[0]->channels.empty());
        const Document walk = opened("Hero_Walk.fbx");
        QVERIFY(walk.unit() == 0.01 && !walk.findByName("boot")->mesh && !walk.findByName("goal")
                && walk.clips.size() == 1);
        COMPARE_NEAR(worldOf(walk, "foot", 12).translation(), Vec3(0, 40, 100), 1e-2);
        QVERIFY(m_report.passes());
    }

    void theGodotPresetNamesCyclesForLooping()
    {
        delivered(walker(), "hero.glb", {{"preset", "godot"}});
        QCOMPARE(opened("hero.glb").clips[0]->name, "Walk-loop");
    }

    void theBlenderPresetGivesLightsInLux()
    {
        const Document lit = sceneOf(R"("nodes": [{"id": "sun", "type": "light", "intensity": 2}])");
        for (const auto& [preset, lux] : {std::pair("web", 6.283), {"blender", 4291.4}}) {
            delivered(lit, "lit.gltf", {{"preset", preset}});
            COMPARE_NEAR(
                jsonOf("lit.gltf")[u"extensions"][u"KHR_lights_punctual"][u"lights"][0][u"intensity"].toDouble(), lux,
                0.1);
            QCOMPARE(m_report.lost, QStringList());
        }
    }

    void onlyTheChosenBranchGoesOutAndStillMoves()
    {
        delivered(walker(), "boot.glb", {{"only", "boot"}});
        const Document copy = opened("boot.glb");
        QVERIFY(!copy.findByName("rock"));
        COMPARE_NEAR(worldOf(copy, "boot", 12).translation(), Vec3(0, 0.4, 1), 1e-3);
    }

    void aWholeSkeletonBringsItsSkin()
    {
        const Document leg = loadFile(sourcePath("tests/data/version2-fbx.keyarc")).document;
        delivered(leg, "whole.glb", {{"only", "hip"}});
        QVERIFY(opened("whole.glb").findByName("skin"));
        delivered(leg, "part.glb", {{"only", "knee"}});
        QVERIFY(!opened("part.glb").findByName("skin"));
    }

    void eventsGoInTheFileAndBesideIt()
    {
        for (const QString name : {"hero.gltf", "hero.fbx"}) {
            delivered(walker(), name, {});
            const auto markers = opened(name).clips[0]->markers;
            QVERIFY(markers.size() == 1 && markers.at(12) == (TimeMarker{"Step", "left"}));
        }
        const QJsonValue event = QJsonObject{{"name", "Step"}, {"payload", "left"}, {"time", 0.5}, {"frame", 12}};
        QCOMPARE(jsonOf("hero.gltf")[u"animations"][0][u"extras"][u"events"][0], event);
        QCOMPARE(jsonOf("hero.events.json")[u"clips"][u"Walk"][0], event);
        delivered(walker(), "hero.fbx", {{"clips", "../Idle"}});
        QVERIFY(jsonOf("hero.fbx.events.json")[u"file"] == "hero.fbx"
                && jsonOf("hero.fbx.events.json")[u"clips"].toObject().isEmpty());
        QCOMPARE(jsonOf("hero.events.json")[u"clips"][u"Walk"][0], event);
    }

    void someoneElsesEventsFileIsLeftAlone()
    {
        writeBytes(m_folder.filePath("hero.events.json"), "{}");
        QVERIFY(delivered(walker(), "hero.glb", {}).contains("hero-2.events.json"));
        QCOMPARE(readBytes(m_folder.filePath("hero.events.json")), "{}");
    }

    void savedSettingsRepeatTheDeliveryInTheirFormat()
    {
        SceneEditor editor;
        editor.open(walker());
        editor.apply(
            "scene.delivery",
            {{"file", m_folder.filePath("hero.fbx")}, {"pattern", "{clip}"}, {"clips", "Walk"}, {"only", "hip"}},
            m_progress);
        saveFile(editor.document(), m_folder.filePath("hero.keyarc"));
        const Document saved = opened("hero.keyarc");
        QVERIFY(saved.delivery == editor.document().delivery);
        QVERIFY(delivered(saved, "hero.fbx", {}).contains("Walk.fbx") && !opened("Walk.fbx").findByName("rock"));
        QVERIFY(delivered(saved, "hero.glb", {}).contains("hero.glb"));
        QVERIFY(delivered(saved, "hero.fbx", {{"preset", "none"}}).contains("hero.fbx"));
    }

    void badSettingsWriteNothing_data()
    {
        QTest::addColumn<Arguments>("arguments");
        QTest::addColumn<QString>("cause");
        QTest::newRow("no clip in the pattern") << Arguments{{"pattern", "{name}"}} << "{clip}";
        QTest::newRow("a folder in the pattern") << Arguments{{"pattern", "../{clip}"}} << "a file's name";
        QTest::newRow("a missing clip") << Arguments{{"clips", "Wlak"}} << "no clip named “Wlak”";
        QTest::newRow("a missing node") << Arguments{{"only", "shoe"}} << "no node named “shoe”";
        QTest::newRow("a missing preset") << Arguments{{"preset", "source"}} << "unity";
    }

    void badSettingsWriteNothing()
    {
        QFETCH(Arguments, arguments);
        QFETCH(QString, cause);
        VERIFY_CONTAINS(errorOf([&] { return delivered(walker(), "hero.fbx", arguments); }), cause);
        QVERIFY(QDir(m_folder.path()).isEmpty());
    }

    void convertingUnitsKeepsRealSizesAndNewShapesFollow()
    {
        SceneEditor editor;
        editor.open(plantedWalk(1));
        editor.apply("scene.convertUnits", {{"unit", "centimetres"}}, m_progress);
        for (const double frame : {3.0, 6.5, 20.0}) {
            COMPARE_NEAR(worldOf(editor.document(), "knee", frame).translation(),
                         Vec3(100 * worldOf(plantedWalk(1), "knee", frame).translation()), 1e-6);
        }
        editor.apply("add.cube", {{"name", "Box"}}, m_progress);
        COMPARE_NEAR(verticesOf(editor.document(), "Box").maxCoeff(), 50.0, 1e-9);
    }

    void removingACustomPropertyKeepsTheOthersKeys()
    {
        SceneEditor editor;
        editor.open(walker());
        editor.select(std::array{1});
        editor.apply("custom.set", {{"name", "Aim"}, {"type", "vector"}, {"value", "1,2,3"}}, m_progress);
        editor.apply("custom.set", {{"name", "Health"}, {"value", "5"}}, m_progress);
        editor.apply("property.key", {{"property", "customValues[3]"}, {"value", 9}}, m_progress);
        editor.apply("custom.remove", {{"name", "Aim"}}, m_progress);
        saveFile(editor.document(), m_folder.filePath("hero.keyarc"));
        const Pose pose = poseOf(opened("hero.keyarc"));
        QVERIFY(pose.of(1).node->custom.at(0).name == "Health"
                && std::ranges::equal(pose.of(1).values.numbers(Property::Custom), std::array{9.0}));
    }
};

KEYARC_TEST(DeliveryTest)
#include "DeliveryTest.moc"
