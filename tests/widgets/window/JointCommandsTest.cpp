#include "core/edit/rig/Binding.h"
#include "core/eval/Links.h"
#include "tests/support/WindowDriver.h"

using namespace keyarc;
using namespace keyarc::test;

/// What commands make of a selected joint.
class JointCommandsTest : public WindowDriver {
    Q_OBJECT

private slots:
    void anEffectWithNothingToDeformAddsNoLattice_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("name");
        QTest::newRow("a spring on a joint") << "grid.spring" << "Knee L";
        QTest::newRow("a wave on a joint") << "grid.wave" << "Knee L";
        QTest::newRow("a spring on a skin's joint that carries a hat") << "grid.spring" << "Head";
        QTest::newRow("a spring on a camera") << "grid.spring" << "Eye";
    }

    void anEffectWithNothingToDeformAddsNoLattice()
    {
        QFETCH(QString, command);
        QFETCH(QString, name);
        Document scene = sceneOf(biped(R"({"id": "Hat", "type": "cube", "parent": "Head"},
            {"id": "Face", "type": "rectangle"}, {"id": "Eye", "type": "camera"})"));
        Progress progress;
        bindSkin(scene, poseOf(scene), idOf(scene, "Face"), std::array{idOf(scene, "Head")}, progress);
        editor().open(scene);
        select({name});
        choose(command);
        QCOMPARE(undoSteps(), 0);
        VERIFY_CONTAINS(message(), "no surface for a lattice");
    }

    void aTemplateWithNothingToDeformAddsNoLattice()
    {
        openScene(biped());
        select({"Knee L"});
        QString report;
        useTool("template.bulge", {}, [&] { report = find<QLabel>("Report").text(); }, Qt::Key_Escape);
        VERIFY_CONTAINS(report, "no surface for a lattice");
    }

    void eachSelectedLimbGetsItsOwnCountOfBones()
    {
        openScene(biped(R"({"id": "Palm", "type": "joint", "parent": "Hand L", "position": [0.07, 0, 0]})"));
        select({"Ankle L", "Palm"});
        useTool("ik.add");
        QStringList tops;
        for (const Limb& limb : limbsOf(document(), editor().clip())) {
            tops << document().node(limb.joints.front()).name;
        }
        QCOMPARE(tops, QStringList({"Thigh L", "Shoulder L"}));
    }

    void addIkAndBakeToFkStepTheirKeys()
    {
        openScene(biped({}, R"({"start": 0, "end": 6, "channels": [)" + steady("Knee L", "rotation.x", 8) + "]}"));
        choose("key.stepped");
        select({"Ankle L"});
        useTool("ik.add");
        QVERIFY(curveOf("Ankle L target", Property::Position, 2).keys.hasOnly(Interpolation::Step));
        editor().edit("Sink", [](EditorState& state, const EditContext&) {
            state.document.clips[0].edit().channels[{{1, Property::Position, 1}}] = {test::curveOf({{0, 1}, {6, 0.8}})};
        });
        select({"Ankle L"});
        useTool("rig.bake");
        QVERIFY(curveOf("Thigh L", Property::Rotation, 0).keys.hasOnly(Interpolation::Step));
    }
};

KEYARC_TEST(JointCommandsTest)
#include "JointCommandsTest.moc"
