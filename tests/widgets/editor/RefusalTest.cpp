#include "core/base/Limits.h"
#include "core/edit/nodes/Nodes.h"
#include "tests/support/WindowDriver.h"

#include <QSignalSpy>
#include <numeric>

using namespace keyarc;
using namespace keyarc::test;

/// An edit that fails, or would make a scene that cannot be reopened, says so and changes nothing.
class RefusalTest : public WindowDriver {
    Q_OBJECT

private slots:
    void anyExceptionEndsOnlyItsEdit_data()
    {
        QTest::addColumn<int>("kind");
        QTest::addColumn<QString>("words");
        QTest::newRow("a slip of ours") << 0 << "no such node";
        QTest::newRow("no memory") << 1 << "not enough memory";
    }

    void anyExceptionEndsOnlyItsEdit()
    {
        QFETCH(int, kind);
        QFETCH(QString, words);
        openScene(R"("nodes": [{"id": "a"}])");
        const Document before = document();
        const auto failing = [kind](EditorState& state, const EditContext&) {
            state.document.nodes.clear();
            kind == 0 ? throw std::out_of_range("no such node") : throw std::bad_alloc();
        };
        const QSignalSpy warned(&editor(), &SceneEditor::warned);
        editor().edit("Fail", failing);
        editor().beginGesture();
        editor().preview(failing);
        editor().commitGesture("Fail");
        QCOMPARE(warned.size(), 2);
        VERIFY_CONTAINS(message(), words);
        QVERIFY(document() == before && undoSteps() == 0);
    }

    void aGestureThatCannotBeCommittedIsCancelled()
    {
        openScene(R"("nodes": [{"id": "a"}, {"id": "b", "aim": {"target": "a"}}])");
        const Document before = document();
        Document part = before;
        part.editNode(1).values.setNumber(Property::AimTarget, 2); // Each now waits for the other.
        const QSignalSpy ended(&editor(), &SceneEditor::gestureEnded);
        {
            const QSignalBlocker unseen(editor()); // No drag shows such a part, and it has no pose.
            editor().beginGesture();
            editor().previewPart(part);
        }
        editor().commitGesture("Aim");
        QVERIFY(document() == before && undoSteps() == 0 && !editor().inGesture());
        QCOMPARE(ended.size(), 1);
        QVERIFY(!message().isEmpty());
    }

    void duplicatingPastTheNodeLimitIsRefused()
    {
        SceneEditor alone; // The window's panels would take long over so many.
        Document crowd;
        for (int id = 1; id <= limits::nodes; ++id) {
            crowd.nodes.emplace_back(Node{id, QString::number(id), QString::number(id)});
        }
        alone.open(crowd);
        const QSignalSpy warned(&alone, &SceneEditor::warned);
        alone.edit("Duplicate", [](EditorState& state, const EditContext&) {
            duplicateNodes(state.document, std::array<NodeId, 1>{1});
        });
        QCOMPARE(std::ssize(alone.document().nodes), limits::nodes);
        VERIFY_CONTAINS(warned.value(0).value(0).toString(), "limit of 200000");
    }

    void duplicatingPastTheSizeLimitIsRefused()
    {
        // Each clip takes 1,048,576 × 8 × 4/3 bytes of base64, so 186 and their times fit in 2000 MiB, and 187 do not.
        std::vector<double> frames(1 << 20);
        std::iota(frames.begin(), frames.end(), 0);
        const std::vector<double> values(frames.size(), 0.1);
        Document scene = sceneWith(test::curveOf({{0, 0}, {10, 1}}));
        scene.clips[0].edit().channels.at(xChannel).curve.keys = KeyList(
            CurveKind::Scalar, KeyList::shareTimes(frames), values, std::array{KeyShape{Interpolation::Linear}});
        scene.clips.resize(186, Shared(scene.clips[0]));
        editor().open(scene);
        choose("clip.duplicate");
        QCOMPARE(document().clips.size(), 186);
        VERIFY_CONTAINS(message(), "2000 MiB");
    }
};

KEYARC_TEST(RefusalTest)
#include "RefusalTest.moc"
