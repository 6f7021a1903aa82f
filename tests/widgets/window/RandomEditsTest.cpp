#include "core/io/scene/SceneFile.h"
#include "tests/support/Reopening.h"
#include "tests/support/WindowDriver.h"
#include "widgets/controls/NumberField.h"

#include <QCoreApplication>
#include <QDialog>
#include <QRegularExpression>
#include <QSet>
#include <QTimer>

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// Those that would leave the document, wait for a file or undo by themselves.
bool isLeftOut(const QString& id)
{
    static const QRegularExpression pattern(
        "^(file|help|edit|window|view|popup)[.]|^(add.image|add.mesh|sound.add|time.play|time.goTo|node.rename)$");
    return pattern.match(id).hasMatch();
}

bool isLarge(const Shared<Node>& node)
{
    return node->values.pointCount() > 30;
}

/// Thousands of waiting events would slow every deletion.
void clearEvents()
{
    QCoreApplication::sendPostedEvents();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

} // namespace

class RandomEditsTest : public WindowDriver {
    Q_OBJECT

    /// Types into some of a dialog's fields, and accepts it if it can be.
    void answer(QDialog& dialog)
    {
        for (auto* field : dialog.findChildren<NumberField*>()) {
            for (int steps = m_random.below(4); steps > 0; --steps) {
                QTest::keyClick(field, m_random.below(3) == 0 ? Qt::Key_Down : Qt::Key_Up);
            }
        }
        if (const auto* report = dialog.findChild<QLabel*>("Report")) {
            QTRY_VERIFY_WITH_TIMEOUT(!report->text().startsWith("Working"), 120'000);
        } else if (auto* name = dialog.findChild<QLineEdit*>()) {
            QTest::keyClicks(name, QString("Name %1").arg(m_random.below(3)));
        }
        dialog.accept();
        dialog.close();
    }

    /// Among the first `most` nodes.
    void chooseSomething(std::size_t most)
    {
        editor().setFrame(m_random.below(40) - 4);
        std::vector<NodeId> nodes;
        for (int count = 1 + m_random.below(3); count > 0 && !document().nodes.empty(); --count) {
            nodes.push_back(document().nodes[m_random.below(std::min<std::size_t>(document().nodes.size(), most))]->id);
        }
        std::ranges::sort(nodes);
        editor().select({nodes.begin(), std::unique(nodes.begin(), nodes.end())});
        if (const Node* active = document().find(editor().selection().active());
            active && (active->values.pointCount() > 0 || editor().selection().shape >= 0)) {
            editor().selectPoints(std::array{m_random.below(
                editor().selection().shape >= 0 ? active->mesh->positions.cols() : active->values.pointCount())});
        }
        const double first = m_random.between(-10, 25);
        editor().selectKeys(
            keysBetween(editor().clip(), editor().selectedChannels(), first, first + m_random.between(0, 40)));
    }

    /// A command makes one undo step or none, and leaves a finite scene that saves and reopens.
    void run(const QString& id, std::vector<Document>& versions)
    {
        if (isLeftOut(id)) {
            return;
        }
        window().commands().run(id);

        if (QWidget* surface = QWidget::mouseGrabber()) {
            const QStringList amounts{"0", "-1", "x2", "y.5", "z-3", "1.5"};
            QTest::keyClicks(surface,
                             amounts[m_random.below(amounts.size())] + (id == "transform.rotate" ? "*17" : ""));
            QTest::keyClick(surface, Qt::Key_Return);
        }
        if (document() != versions.back()) {
            versions.push_back(document());
            m_run << id;
            if (versions.size() % 20 == 0) {
                QCOMPARE(lostOnReopening(document()), QString());
            }
            QVERIFY(std::ranges::all_of(editor().pose().nodes,
                                        [](const NodePose& node) { return node.world.matrix().allFinite(); }));
        }
        clearEvents();
        QCOMPARE(undoSteps() + 1, std::ssize(versions));
    }

    /// Deletes the later nodes and the large grids, which would otherwise pile up and slow every edit.
    void thinOut(std::vector<Document>& versions)
    {
        std::vector<NodeId> later;
        for (std::size_t index = 0; index < document().nodes.size(); ++index) {
            if (index >= 25 || isLarge(document().nodes[index])) {
                later.push_back(document().nodes[index]->id);
            }
        }
        run("node.unlockAll", versions);
        run("node.showAll", versions);
        editor().select(later);
        run("node.delete", versions);
    }

    Random m_random;
    QSet<QString> m_run;

private slots:
    void init()
    {
        WindowDriver::init();
        auto* poll = new QTimer(&window());
        connect(poll, &QTimer::timeout, this, [this] {
            if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
                dialog && !dialog->inherits("QProgressDialog")) {
                answer(*dialog);
            }
        });
        poll->start(1);
        window().setUpdatesEnabled(false);
        m_run.clear();
    }

    void aRigSurvivesAnyOrderOfItsCommands()
    {
        openScene(biped(R"({"id": "Skin", "type": "rectangle"})", R"({"start": 0, "end": 24})"));
        QStringList ids{"ik.add",
                        "ik.add",
                        "key.character",
                        "pose.copy",
                        "pose.pasteOpposite",
                        "pose.pasteMirrored",
                        "transform.move",
                        "transform.rotate",
                        "node.delete",
                        "node.duplicate",
                        "node.parent",
                        "clip.add",
                        "cycle.travel",
                        "set.create"};
        for (const Command& command : window().commands().all()) {
            if (command.menu.startsWith("Rig")) {
                ids << command.id;
            }
        }
        std::vector<Document> versions{document()};
        for (int round = 0; round < 700; ++round) {
            round % 2 == 0 ? chooseSomething(60) : void();
            const QString& id = ids[m_random.below(ids.size())];
            if (id != "node.delete" || document().nodes.size() > 30) {
                run(document().nodes.size() > 60 ? "node.delete" : id, versions);
            }
            QVERIFY2(!QTest::currentTestFailed(), qPrintable(id));
        }
        QVERIFY2(m_run.size() > 15, qPrintable(QString::number(m_run.size())));
        editor().history().setIndex(0);
        QVERIFY(document() == versions.front());
    }

    void deformersSurviveAnyOrderOfTheirCommands()
    {
        openScene(
            R"("nodes": [{"id": "a", "type": "cone", "detail": "coarse"}, {"id": "b", "type": "rectangle", "parent": "a", "detail": "coarse"},
        {"id": "o", "type": "outline", "points": [[0, 0, 0], [2, 1, 0], [0, 3, 0]]}, {"id": "p", "type": "patch", "detail": "coarse"}], "clips": [{"start": 0, "end": 24}])");
        QStringList ids{"transform.move", "transform.move", "transform.scale",  "key.set",  "key.auto",
                        "pose.copy",      "node.duplicate", "node.parent",      "clip.add", "layer.add",
                        "path.insert",    "path.broken",    "add.patchCylinder"};
        for (const Command& command : window().commands().all()) {
            if (command.menu.startsWith("Deform") && command.id != "shape.subdivide" && command.id != "shape.from") {
                ids << command.id;
            }
        }
        std::vector<Document> versions{document()};
        for (int round = 0; round < 300; ++round) {
            round % 3 == 0 ? chooseSomething(20) : void();
            const QString& id = ids[m_random.below(ids.size())];
            run(document().nodes.size() > 16 ? "node.delete" : id, versions);
            QVERIFY2(!QTest::currentTestFailed(), qPrintable(id));
            QVERIFY2(!vertexBounds(editor().pose()).min().hasNaN(), qPrintable(id));
        }
        QVERIFY2(m_run.size() > 15, qPrintable(QString::number(m_run.size())));
        editor().history().setIndex(0);
        QVERIFY(document() == versions.front());
    }

    void materialsSurviveAnyOrderOfCommands()
    {
        openScene(
            R"("materials": [{"id": "m", "parameterNames": ["KHR_materials_ior/ior"], "parameters": [1.5]}, {"id": "spare"}],
        "nodes": [{"id": "a", "type": "cube", "materials": ["m"]}, {"id": "b", "type": "cone", "materials": ["m"]}, {"id": "c", "type": "cube"}],
        "clips": [{"start": 0, "end": 24, "channels": [
        {"material": "m", "property": "baseColor.g", "keys": [{"frame": 0, "value": 0}, {"frame": 9, "value": 1}, {"frame": 24, "value": 0.5}]},
        {"material": "m", "property": "parameters[0]", "keys": [{"frame": 2, "value": 1}, {"frame": 20, "value": 2}]}]}])");
        QStringList ids{"material.new", "material.removeUnused", "node.duplicate", "node.duplicate", "node.delete"};
        for (const Command& command : window().commands().all()) {
            if (QStringList{"Key", "Curve", "Time", "Edit"}.contains(command.menu.section('/', 0, 0))) {
                ids << command.id;
            }
        }
        std::vector<Document> versions{document()};
        for (int round = 0; round < 240; ++round) {
            round % 2 == 0 ? chooseSomething(20) : void();
            // The first five are drawn more often, and the first node keeps the keyed material.
            const QString& id = ids[m_random.below(round % 10 == 0 ? 5 : ids.size())];
            if (!editor().selection().contains(1) || (id != "node.delete" && id != "material.new")) {
                run(id, versions);
            }
            QVERIFY2(!QTest::currentTestFailed(), qPrintable(id));
        }
        QCOMPARE(lostOnReopening(document()), QString());
        QVERIFY2(m_run.size() > 15, qPrintable(QString::number(m_run.size())));
        editor().history().setIndex(0);
        QVERIFY(document() == versions.front());
    }

    void aThousandEditsAreUndoneAndRedoneExactly()
    {
        openScene(
            R"("nodes": [{"id": "a", "type": "cube"}, {"id": "b", "parent": "a", "type": "joint", "rotationMode": "quaternion"},
        {"id": "c", "rotationMode": "axis-angle"}, {"id": "p", "type": "path", "points": [[0, 0, 0], [2, 1, 0], [3, 0, 2], [5, 2, 2]]}], "clips": [{"start": 0, "end": 24, "channels": [
        {"node": "a", "property": "position.x", "keys": [{"frame": 0, "value": 0}, {"frame": 9, "value": 3}, {"frame": 24, "value": 1}]},
        {"node": "b", "property": "orientation", "keys": [{"frame": 2, "value": [0, 0, 0, 1]}, {"frame": 20, "value": [1, 2, 0, 1]}]}]}])");

        const Document original = document();
        std::vector<Document> versions{document()};
        for (int round = 0; undoSteps() < 1000; ++round) {
            if (document().nodes.size() > 40 || std::ranges::any_of(document().nodes, isLarge)) {
                thinOut(versions);
            }
            round % 4 == 0 ? chooseSomething(6) : void();
            if (round % 20 == 0) {
                for (const char* id : {"node.showAll", "node.unlockAll", "transform.rotate", "key.set"}) {
                    run(id, versions);
                }
            }
            run(window().commands().all()[m_random.below(window().commands().all().size())].id, versions);
            QVERIFY2(!QTest::currentTestFailed(), qPrintable(editor().history().undoText()));
        }
        QVERIFY2(m_run.size() > 80, qPrintable(QString::number(m_run.size())));

        const int steps = undoSteps();
        for (int step = steps - 1; step >= 0; --step) {
            window().commands().run("edit.undo");
            clearEvents();
            QVERIFY(document() == versions[step]);
        }
        QVERIFY(document() == original);
        for (int step = 1; step <= steps; ++step) {
            window().commands().run("edit.redo");
            clearEvents();
            QVERIFY(document() == versions[step]);
        }
    }
};

KEYARC_TEST(RandomEditsTest)
#include "RandomEditsTest.moc"
