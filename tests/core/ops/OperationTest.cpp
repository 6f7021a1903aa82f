#include "core/ops/Operation.h"

#include "core/ops/Addresses.h"
#include "core/ops/Transcript.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

Document twoCubes()
{
    return sceneOf(
        R"("nodes": [{"id": "a", "type": "cube"}, {"id": "rig:b", "type": "cube"}], "clips": [{"start": 0, "end": 10, "channels": [
        {"node": "a", "property": "position.x", "keys": [{"frame": 0, "value": 0}, {"frame": 4, "value": 1}, {"frame": 10, "value": 5}]}]}])");
}

QString refusalOf(SceneEditor& editor, const QString& id, const Arguments& arguments = {})
{
    Progress unwatched;
    return errorOf([&] { return editor.apply(id, arguments, unwatched); });
}

} // namespace

class OperationTest : public QObject {
    Q_OBJECT

private slots:
    void theTableIsWellFormed()
    {
        const QRegularExpression identifier("^[a-z][a-z_]*$");
        QSet<QString> ids;
        for (const Operation& operation : operations()) {
            QVERIFY2(!ids.contains(operation.id) && !operation.summary.isEmpty() && operation.run,
                     qPrintable(operation.id));
            QVERIFY2(!operation.needs.holds || !operation.needs.reason.isEmpty(), qPrintable(operation.id));
            ids << operation.id;
            for (const Parameter& parameter : operation.parameters) {
                QVERIFY2((parameter.name.contains(identifier) || parameter.name == "sourceClip")
                             && &operation.parameter(parameter.name) == &parameter,
                         qPrintable(parameter.name));
                QVERIFY2(!parameter.value.isValid() || parameter.checked(parameter.value) == parameter.value,
                         qPrintable(parameter.name));
            }
        }
    }

    void aBadArgumentIsNamedAndChangesNothing_data()
    {
        QTest::addColumn<QString>("id");
        QTest::addColumn<Arguments>("arguments");
        QTest::addColumn<QString>("cause");
        QTest::newRow("no such operation") << "clip.levitate" << Arguments() << "levitate";
        QTest::newRow("no such parameter") << "clip.add" << Arguments{{"flavour", 1}} << "flavour";
        QTest::newRow("text for a number")
            << "curves.smooth" << Arguments{{"radius", "3"}} << "radius must be a number";
        QTest::newRow("out of range") << "curves.smooth" << Arguments{{"radius", -1}} << "from 0 to 1000";
        QTest::newRow("not a number") << "curves.smooth" << Arguments{{"radius", NAN + 0.0}} << "radius";
        QTest::newRow("a fraction") << "curves.noise" << Arguments{{"seed", 1.5}} << "whole number";
        QTest::newRow("no such choice") << "curves.bake" << Arguments{{"interpolation", "wavy"}}
                                        << "spline, linear, step";
        QTest::newRow("a short vector") << "add.cube" << Arguments{{"position", 1}} << "three numbers";
        QTest::newRow("missing") << "property.set" << Arguments{{"property", "a:scale"}} << "value";
        QTest::newRow("no such node") << "property.key" << Arguments{{"property", "c:scale"}} << "“c”";
        QTest::newRow("no such property") << "property.key" << Arguments{{"property", "a:girth"}} << "girth";
        QTest::newRow("too few numbers") << "property.set" << Arguments{{"property", "a:scale"}, {"value", 2}}
                                         << "3 numbers";
        QTest::newRow("past its range") << "property.set" << Arguments{{"property", "a:opacity"}, {"value", 2}}
                                        << "cannot be 2";
        QTest::newRow("not a camera") << "property.set" << Arguments{{"property", "camera"}, {"value", "a"}}
                                      << "not a camera";
        QTest::newRow("a loop") << "property.set" << Arguments{{"property", "a:aim.target"}, {"value", "a"}}
                                << "itself";
        QTest::newRow("nothing selected") << "node.duplicate" << Arguments() << "Select a node";
        QTest::newRow("a bad patch") << "scene.patch"
                                     << Arguments{{"patch", R"([{"op": "remove", "path": "/nodes/7"}])"}}
                                     << "does not apply";
    }

    void aBadArgumentIsNamedAndChangesNothing()
    {
        QFETCH(QString, id);
        QFETCH(Arguments, arguments);
        QFETCH(QString, cause);
        SceneEditor editor;
        editor.open(twoCubes());
        VERIFY_CONTAINS(refusalOf(editor, id, arguments), cause);
        QCOMPARE(editor.history().count(), 0);
    }

    void argumentsChooseKeysInPlaceOfTheSelection()
    {
        SceneEditor editor;
        editor.open(twoCubes());
        QCOMPARE(refusalOf(editor, "keys.move", {{"frames", 2}, {"channels", "a:position"}, {"first", 3}, {"last", 5}}),
                 QString());
        QCOMPARE(framesOf(editor.document()), (std::vector<double>{0, 6, 10}));
    }

    void everyAddressIsFoundByItsName()
    {
        SceneEditor editor;
        editor.open(twoCubes());
        for (const PropertyInfo& info : properties()) {
            const bool otherMode = info.transform && info.applies && info.id != Property::Rotation;
            if (otherMode) {
                QVERIFY_THROWS_EXCEPTION(Error, (void)addressesCalled(editor, "a:" + info.name));
            } else if (info.owner == Owner::Node || info.owner == Owner::Scene) {
                for (const Address& address :
                     editor.document().addressesOf(info.owner == Owner::Node ? 2 : 0, info.id)) {
                    QVERIFY2(addressesCalled(editor, addressName(editor.state(), address)) == std::vector{address},
                             qPrintable(info.name));
                }
            }
        }
    }

    void whatIsDoneToACopyComesBackAsOneStep()
    {
        SceneEditor editor;
        editor.open(twoCubes());
        const Document opened = editor.document();
        SceneEditor copy;
        copy.copyFrom(editor);
        QVERIFY(copy.perform("add.cone") && copy.perform("clip.add"));
        QVERIFY(editor.document() == opened);
        editor.adopt(copy, "Script");
        QCOMPARE(editor.history().count(), 1);
        QCOMPARE(editor.document().nodes.size(), 3);
        QCOMPARE(editor.clipIndex(), 1);

        copy.copyFrom(editor);
        copy.history().undo();
        editor.adopt(copy, "Script");
        QVERIFY(editor.document() == opened && editor.history().canRedo() && editor.history().isClean());
    }

    void theSavedStateIsLostWhenItsBranchIs()
    {
        SceneEditor editor;
        editor.open(twoCubes());
        editor.perform("add.cone");
        editor.history().setClean();
        editor.history().undo();
        editor.perform("add.cube");
        QCOMPARE(editor.history().index(), 1);
        QVERIFY(!editor.history().isClean());
    }

    void anActionIsWrittenAsThePythonThatRepeatsIt()
    {
        SceneEditor editor;
        editor.open(twoCubes());
        Transcript transcript;
        QStringList lines;
        connect(&editor, &SceneEditor::acted, [&](const Action& action) { lines += transcript.linesFor(action); });
        editor.select(std::array{2});
        editor.perform("node.rename", {{"name", "It's \"B\""}});
        editor.setFrame(3);
        editor.edit("Move", [](EditorState& state, const EditContext& context) {
            setVector(state.document, context, 1, Property::Scale, {1, 0.1, 1e-7});
        });
        editor.setAutoKey(true);
        editor.edit("Move", [](EditorState& state, const EditContext& context) {
            setVector(state.document, context, 1, Property::Color, {0, 1, 0});
        });
        QCOMPARE(lines,
                 (QStringList{"scene.frame = 0", "scene.auto_key = False", "scene.stepped = False",
                              R"(scene.select(["rig:b"]))", "scene.apply(\"node.rename\", name=\"It's \\\"B\\\"\")",
                              "scene.frame = 3", R"(scene.set("a:scale.y", 0.1))", R"(scene.set("a:scale.z", 1e-07))",
                              "scene.auto_key = True", R"(scene.set("a:color", [0, 1, 0]))"}));
    }
};

KEYARC_TEST(OperationTest)
#include "OperationTest.moc"
