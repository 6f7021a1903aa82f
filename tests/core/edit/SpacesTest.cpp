#include "tests/support/Acrobat.h"

using namespace keyarc;
using namespace keyarc::test;

class SpacesTest : public QObject {
    Q_OBJECT

    /// "cup" slides and turns on a "tray" that sways, beside a spinning "hook".
    static Document waiter()
    {
        return sceneOf(
            R"("nodes": [{"id": "tray", "position": [0, 1, 0]}, {"id": "cup", "type": "cube", "parent": "tray", "position": [1, 0, 0], "scale": [0.2, 0.2, 0.2]},
            {"id": "hook", "position": [0, 2, 3]}], "clips": [{"start": 0, "end": 40, "channels": [)"
            + steady("tray", "rotation.y", 4) + ',' + steady("tray", "position.x", 0.05) + ','
            + steady("hook", "rotation.x", 6) + R"(,
            {"node": "cup", "property": "position.z", "keys": [{"frame": 0, "value": 0}, {"frame": 18, "value": 1}, {"frame": 40, "value": -1}]}]}])");
    }

    static double farthestFrom(const SceneEditor& editor, const QString& name, int first, int last, const auto& worldAt)
    {
        double farthest = 0;
        for (int frame = first; frame <= last; ++frame) {
            farthest =
                std::max(farthest, (shownWorld(editor, name, frame).matrix() - Affine(worldAt(frame)).matrix()).norm());
        }
        return farthest;
    }

private slots:
    void aControlSwitchesWithoutAJump_data()
    {
        QTest::addColumn<QString>("control");
        QTest::addColumn<QString>("space");
        QTest::addColumn<QString>("carrier");
        QTest::newRow("a pole to the world") << "Foot L pole" << "world" << "World Space";
        QTest::newRow("a target to the chest") << "Foot L target" << "chest" << "Chest";
        QTest::newRow("a target to the root") << "Foot R target" << "root" << "Hips";
    }

    void aControlSwitchesWithoutAJump()
    {
        QFETCH(QString, control);
        QFETCH(QString, space);
        QFETCH(QString, carrier);
        Document before = keyedAcrobat();
        before.clips[0].edit().plants.clear();
        Scripted editor(before);
        selectNamed(editor, {control});
        editor.setFrame(10);
        editor.run("space.switch", {{"space", space}});
        QVERIFY(farthestFrom(editor, control, 0, 10, [&](double frame) { return worldOf(before, control, frame); })
                < 1e-9);
        const Affine held = shownWorld(editor, carrier, 10).inverse() * shownWorld(editor, control, 10);
        QVERIFY(farthestFrom(editor, control, 10, 40,
                             [&](double frame) { return shownWorld(editor, carrier, frame) * held; })
                < 1e-9);
    }

    void aBakedSwitchKeepsTheMotionAndTakesTheNewSpace()
    {
        const Document before = waiter();
        Scripted editor(before);
        selectNamed(editor, {"cup", "hook"});
        editor.run("space.switch", {{"bake", true}, {"start", 10}, {"end", 25}});
        QVERIFY(farthestFrom(editor, "cup", 0, 40, [&](double frame) { return worldOf(before, "cup", frame); }) < 1e-3);
        const Document baked = editor.document();
        editor.edit("Raise", [](EditorState& state, const EditContext&) {
            state.document.clips[0].edit().channels[{{idOf(state.document, "hook"), Property::Position, 1}}] = {
                curveOf({{10, 2}, {18, 3}, {25, 2}})};
        });
        COMPARE_NEAR(shownWorld(editor, "cup", 18).translation() - worldOf(baked, "cup", 18).translation(),
                     Vec3(0, 1, 0), 1e-9);
        COMPARE_NEAR(shownWorld(editor, "cup", 33).translation(), worldOf(baked, "cup", 33).translation(), 1e-9);
    }

    void aPropSnapsToItsSocket()
    {
        const Document before = waiter();
        Scripted editor(before);
        selectNamed(editor, {"cup", "hook"});
        editor.setFrame(12);
        editor.run("space.snap");
        QVERIFY(farthestFrom(editor, "cup", 0, 11, [&](double frame) { return worldOf(before, "cup", frame); }) < 1e-6);
        QVERIFY(farthestFrom(editor, "cup", 12, 40,
                             [&](double frame) { return worldOf(before, "hook", frame) * Eigen::Scaling(0.2); })
                < 1e-9);
    }

    void anythingIsPinnedOverARange_data()
    {
        QTest::addColumn<bool>("layered");
        QTest::newRow("on the base") << false;
        QTest::newRow("on a layer") << true;
    }

    void anythingIsPinnedOverARange()
    {
        QFETCH(bool, layered);
        const Document before = waiter();
        Scripted editor(before);
        if (layered) {
            editor.run("layer.add");
        }
        selectNamed(editor, {"cup"});
        editor.run("space.pin", {{"start", 10}, {"end", 25}});
        const auto asBefore = [&](double frame) { return worldOf(before, "cup", frame); };
        QVERIFY(farthestFrom(editor, "cup", 10, 25, [&](double) { return asBefore(10); }) < 1e-3);
        QVERIFY(std::max(farthestFrom(editor, "cup", 0, 9, asBefore), farthestFrom(editor, "cup", 26, 40, asBefore))
                < 1e-6);
    }

    void aPinnedHandKeepsItsBones()
    {
        Scripted editor(keyedAcrobat());
        selectNamed(editor, {"Hand L"});
        VERIFY_CONTAINS(editor.run("space.pin", {{"start", 52}, {"end", 70}}), "by a plant");
        const auto forearm = [&](double frame) {
            return (shownWorld(editor, "Hand L", frame).translation()
                    - shownWorld(editor, "Elbow L", frame).translation())
                .norm();
        };
        COMPARE_NEAR(shownWorld(editor, "Hand L", 65).translation(), shownWorld(editor, "Hand L", 52).translation(),
                     0.01);
        COMPARE_NEAR(forearm(65), forearm(0), 1e-9);
    }

    void aFlightIsAllowedForOrNamed()
    {
        Scripted editor(acrobat());
        selectNamed(editor, {"Hand L"});
        VERIFY_CONTAINS(errorOf([&] { return editor.run("space.pin", {{"start", 24}, {"end", 26}}); }),
                        "must be in IK");
        editor.run("ik.add");
        const Document before = editor.document();
        selectNamed(editor, {"Hand L"});
        editor.run("space.switch", {{"space", "chest"}, {"bake", true}, {"start", 10}, {"end", 40}});
        QVERIFY(farthestFrom(editor, "Hand L target", 0, 50,
                             [&](double frame) { return worldOf(before, "Hand L target", frame); })
                < 0.03);

        const Vec3 place = shownWorld(editor, "Hand L target", 33).translation();
        editor.run("space.pin", {{"start", 33}, {"end", 35}});
        COMPARE_NEAR(shownWorld(editor, "Hand L target", 35).translation(), place, 1e-3);
        selectNamed(editor, {"Hips"});
        VERIFY_CONTAINS(errorOf([&] { return editor.run("space.pin", {{"start", 20}, {"end", 24}}); }), "a flight");
    }

    void aWorldTransformIsPastedOverARange()
    {
        const Document before = waiter();
        Scripted editor(before);
        selectNamed(editor, {"hook"});
        editor.setFrame(7);
        editor.run("world.copy");
        selectNamed(editor, {"cup"});
        editor.run("world.paste", {{"start", 20}, {"end", 30}});
        QVERIFY(farthestFrom(editor, "cup", 20, 30,
                             [&](double) { return worldOf(before, "hook", 7) * Eigen::Scaling(0.2); })
                < 1e-3);
    }
};

KEYARC_TEST(SpacesTest)
#include "SpacesTest.moc"
