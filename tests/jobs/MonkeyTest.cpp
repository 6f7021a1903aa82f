// Sends random input to the real window. KEYARC_EVENTS says how much, and KEYARC_SEED which. With
// QT_LOGGING_RULES=keyarc.monkey.debug=true it prints each event.
#include "core/edit/nodes/MaterialEdits.h"
#include "core/eval/Links.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/Models.h"
#include "tests/support/NumberedVideo.h"
#include "tests/support/Reopening.h"
#include "tests/support/WindowDriver.h"

#include <QDialog>
#include <QDir>
#include <QDockWidget>
#include <QDrag>
#include <QEventLoop>
#include <QFileDialog>
#include <QLoggingCategory>
#include <QThread>
#include <QTimer>
#include <QWheelEvent>
#include <QWindow>

using namespace keyarc;
using namespace keyarc::test;

namespace {

const QLoggingCategory trace("keyarc.monkey", QtInfoMsg);

/// The popup or the dialog that takes all input, if there is one.
QWidget* blocker()
{
    return QApplication::activePopupWidget() ? QApplication::activePopupWidget() : QApplication::activeModalWidget();
}

/// It has closed, and the code that opened it has not gone on yet.
bool isLeavingADialog()
{
    return QThread::currentThread()->loopLevel() > 1 && !blocker();
}

void verifyKeys(const Document& document)
{
    for (const Shared<Clip>& clip : document.clips) {
        QVERIFY(clip->start <= clip->end);
        for (const auto& [id, channel] : clip->channels) {
            const KeyList& keys = channel.curve.keys;
            QVERIFY(!keys.empty() && (id.layer == baseLayer || clip->hasLayer(id.layer)));
            QVERIFY(document.hasOwnerOf(id.address));
            for (int index = 0; index < keys.size(); ++index) {
                QVERIFY(keys.value(index).allFinite() && (index == 0 || keys.frame(index - 1) < keys.frame(index)));
            }
        }
    }
}

void verifyMaterials(const Document& document)
{
    QSet<QString> fileIds;
    for (const Shared<Material>& material : document.materials) {
        QCOMPARE(material->values.length(Property::Parameters), material->parameters.size());
        fileIds.insert(material->fileId);
    }
    QCOMPARE(fileIds.size(), std::ssize(document.materials));
    for (const Shared<Node>& node : document.nodes) {
        QVERIFY(std::ranges::all_of(materialsOf(*node), [&](MaterialId id) { return document.findMaterial(id); }));
    }
}

} // namespace

class MonkeyTest : public WindowDriver {
    Q_OBJECT

    bool chance(int percent) { return m_random.below(100) < percent; }

    template <class List>
    auto anyOf(const List& list)
    {
        return list[m_random.below(std::size(list))];
    }

    Qt::KeyboardModifiers anyModifiers()
    {
        return chance(75) ? Qt::NoModifier : anyOf(std::array{Qt::ShiftModifier, Qt::ControlModifier, Qt::AltModifier});
    }

    QWidget* anyWidget()
    {
        if (!blocker() && chance(30)) {
            return &view();
        }
        QWidget& top = blocker() ? *blocker() : window();
        const bool surfaces = !blocker() && chance(55);
        QList<QWidget*> widgets = top.findChildren<QWidget*>();
        widgets.removeIf([&](QWidget* widget) {
            return widget->visibleRegion().isEmpty()
                || (surfaces ? !qobject_cast<DragSurface*>(widget) : widget->focusPolicy() == Qt::NoFocus);
        });
        return widgets.isEmpty() ? &top : anyOf(widgets);
    }

    /// More often than not on something that can be dragged.
    Vec2 anyPixel(QWidget& widget)
    {
        const Vec2 astray = m_random.vector(chance(70) ? 2 : 50).head<2>();
        const Pose& pose = editor().pose();
        if (const auto* viewport = qobject_cast<Viewport*>(&widget); viewport && !pose.nodes.empty() && chance(70)) {
            const NodeId active = editor().selection().active();
            const NodeId id =
                active != noNode && chance(60) ? active : pose.nodes[m_random.below(pose.nodes.size())].node->id;
            const Vec3 point = editor()
                                   .evaluator()
                                   .evaluate(editor().frame() + (chance(50) ? 0 : m_random.below(13) - 6))
                                   .of(id)
                                   .origin();
            return viewport->camera().project(point).value_or(Vec2::Zero()) + astray;
        }
        if (auto* keys = qobject_cast<KeyView*>(&widget); keys && !keys->shownChannels().empty() && chance(70)) {
            const ChannelId id = anyOf(keys->shownChannels());
            const KeyList& list = editor().clip().channels.at(id).curve.keys;
            const double frame = list.frame(m_random.below(list.size()));
            if (const auto heights = keys->heightsOf(id)(frame); !heights.empty()) {
                return Vec2(keys->timeAxis().pixelOf(frame), heights.back()) + astray;
            }
        }
        return {m_random.between(0, widget.width()), m_random.between(0, widget.height())};
    }

    void aim()
    {
        QWidget* widget = anyWidget();
        m_target = widget->window()->windowHandle();
        m_cursor = widget->mapToGlobal(
            toPoint(anyPixel(*widget).cwiseMax(0).cwiseMin(Vec2(widget->width(), widget->height()))));
        for (const QWidget* outer = widget; outer; outer = outer->parentWidget()) {
            if (outer->inherits("QDockWidget")) {
                ++m_reached[outer->objectName()];
            }
        }
        qCDebug(trace) << "aims at" << widget << widget->accessibleName();
    }

    /// As the window system delivers it, so that grabs, popups and modality all apply. Unlike QTest's own functions, it
    /// leaves other events waiting.
    void sendMouse(QEvent::Type type, Qt::MouseButton button = Qt::NoButton)
    {
        qCDebug(trace) << type << button << m_cursor << m_modifiers;
        m_buttons.setFlag(button, type == QEvent::MouseButtonPress);
        if (m_target) {
            qt_handleMouseEvent(m_target, m_target->mapFromGlobal(m_cursor), m_cursor, m_buttons, button, type,
                                m_modifiers, m_milliseconds += 20);
        }
    }

    void useMouse()
    {
        if (m_buttons) {
            m_cursor += toPoint(m_random.vector(chance(90) ? 25 : 600).head<2>());
            const auto held = m_buttons.testFlag(Qt::LeftButton)
                ? Qt::LeftButton
                : (m_buttons.testFlag(Qt::RightButton) ? Qt::RightButton : Qt::MiddleButton);
            chance(65) ? sendMouse(QEvent::MouseMove) : sendMouse(QEvent::MouseButtonRelease, held);
            return;
        }
        // Pressing again on the spot makes a double click.
        if (!m_target || chance(90)) {
            aim();
            m_modifiers = anyModifiers();
            m_milliseconds += 1000;
            sendMouse(QEvent::MouseMove);
        }
        if (chance(8) && m_target) {
            QWheelEvent event(m_target->mapFromGlobal(m_cursor), m_cursor, {}, {0, 120 * (m_random.below(7) - 3)}, {},
                              m_modifiers, Qt::NoScrollPhase, false);
            QApplication::sendEvent(m_target, &event);
            return;
        }
        const auto button = chance(88) ? Qt::LeftButton : anyOf(std::array{Qt::RightButton, Qt::MiddleButton});
        sendMouse(QEvent::MouseButtonPress, button);
        if (chance(40)) {
            sendMouse(QEvent::MouseButtonRelease, button);
        }
    }

    void useKeys()
    {
        using enum Qt::Key;
        QKeyCombination keys(
            chance(85) ? Qt::NoModifier : anyModifiers(),
            anyOf(std::array{Key_Escape, Key_Return, Key_Return, Key_Tab, Key_Space, Key_Delete, Key_Backspace, Key_Up,
                             Key_Down, Key_X, Key_Y, Key_Z, Key_Minus, Key_Period, Key_0, Key_1, Key_2, Key_9}));
        if (const auto bound = window().commands().keymap().keysOf(anyOf(window().commands().all()));
            !bound.isEmpty()) {
            keys = bound.front()[0];
        }
        qCDebug(trace) << QKeySequence(keys) << QApplication::focusWidget();
        const QString text = keys.key() < 127 && !(keys.keyboardModifiers() & (Qt::ControlModifier | Qt::AltModifier))
            ? QString(QChar(keys.key())).toLower()
            : QString();
        const QWidget* top =
            blocker() ? blocker() : (QApplication::activeWindow() ? QApplication::activeWindow() : &window());
        const QPointer<QWindow> target = top->windowHandle();
        for (const auto type : {QEvent::KeyPress, QEvent::KeyRelease}) {
            if (target) {
                qt_handleKeyEvent(target, type, keys.key(), keys.keyboardModifiers(), text);
            }
        }
    }

    void runCommand()
    {
        // Most commands need a selection, and those that start afresh would leave it little to work on.
        for (int tries = 0; tries < 10; ++tries) {
            const Command& command = window().commands().all()[m_random.below(window().commands().all().size())];
            if (command.isEnabled() && (!command.id.startsWith("file.") || chance(30))) {
                const QString id = chance(12) ? anyOf(std::array{"edit.undo", "edit.redo", "time.play"}) : command.id;
                qCDebug(trace) << id;
                m_run.insert(id);
                // Clicks on empty space would otherwise leave it with nothing selected for long stretches.
                if (editor().selection().nodes.empty() && !document().nodes.empty() && !editor().inGesture()
                    && chance(50)) {
                    editor().select({&document().nodes[m_random.below(document().nodes.size())]->id, 1});
                }
                window().commands().run(id);
                return;
            }
        }
    }

    /// Most panels are behind a tab, or in another workspace.
    void showAnyPanel()
    {
        QDockWidget* panel = anyOf(window().findChildren<QDockWidget*>());
        qCDebug(trace) << "shows" << panel;
        panel->show();
        panel->raise();
    }

    /// True if it has dealt with a dialog. Files stay inside the test's own folder.
    bool chaperone()
    {
        if (auto* files = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
            const bool saves = files->acceptMode() == QFileDialog::AcceptSave;
            files->setOption(QFileDialog::DontConfirmOverwrite);
            auto* name = files->findChild<QLineEdit*>("fileNameEdit");
            name->setText(
                pathOf(saves ? "saved" : anyOf(std::array{"arm.gltf", "broken.glb", "tile.svg", "take.mp4"})));
            chance(70) ? static_cast<QDialog*>(files)->accept() : files->reject();
            return true;
        }
        for (QLineEdit* output :
             window().findChildren<QLineEdit*>(QRegularExpression("Output file|Playblast folder"))) {
            output->setReadOnly(true);
        }
        m_blockedFor = blocker() ? m_blockedFor + 1 : 0;
        if (m_blockedFor > 4 && chance(25)) {
            auto* dialog = qobject_cast<QDialog*>(blocker());
            qCDebug(trace) << "leaves" << blocker();
            dialog && !dialog->inherits("QMessageBox") && !dialog->inherits("QProgressDialog") && chance(50)
                ? dialog->accept()
                : void(blocker()->close());
            return true;
        }
        if (auto* manual = window().findChild<QDialog*>("Manual"); manual && chance(10)) {
            manual->close();
        }
        if (!blocker() && !window().isActiveWindow()) {
            QApplication::setActiveWindow(&window());
        }
        return false;
    }

    void verify()
    {
        QCOMPARE(errorOf([&] { requireSoundLinks(document()); }), QString());
        QSet<QString> names;
        for (const Shared<Node>& node : document().nodes) {
            QVERIFY(node->parent == noNode || document().find(node->parent));
            names.insert(node->name);
        }
        QCOMPARE(names.size(), std::ssize(document().nodes));
        QVERIFY(std::ranges::all_of(editor().selection().nodes, [&](NodeId id) { return document().find(id); }));
        verifyKeys(document());
        verifyMaterials(document());

        // A turn of the wheel that steers the camera ends by itself.
        QVERIFY2(m_buttons || blocker() || QWidget::mouseGrabber() || !editor().inGesture()
                     || QTest::qWaitFor([this] { return !editor().inGesture(); }),
                 "A gesture was left open");

        const QByteArray bytes = writeScene(document());
        Loaded reopened;
        QCOMPARE(errorOf([&] { reopened = readScene(bytes); }), QString());
        QCOMPARE(reopened.warnings, QStringList());
        QCOMPARE(differenceBetween(document(), reopened.document), QString());
        if (!editor().isResting()) {
            // The editor's evaluator has been patched after every edit, and this one is new.
            const Pose shown = editor().evaluator().evaluate(editor().frame());
            const Pose fresh = Evaluator(reopened.document, editor().clipIndex()).evaluate(editor().frame());
            for (std::size_t index = 0; index < shown.nodes.size(); ++index) {
                const Mat4& world = shown.nodes[index].world.matrix();
                QVERIFY2(world.allFinite() && gap(world, fresh.nodes[index].world.matrix()) <= 1e-6 * world.norm(),
                         qPrintable(shown.nodes[index].node->name));
            }
            QCOMPARE(shown.materials.size(), fresh.materials.size());
            for (std::size_t index = 0; index < shown.materials.size(); ++index) {
                COMPARE_NEAR(shown.materials[index].vector(Property::BaseColor),
                             fresh.materials[index].vector(Property::BaseColor), 1e-6);
            }
        }
    }

    /// The next burst is posted first, so that it also reaches a dialog that this one opens.
    void sendBurst()
    {
        QDrag::cancel(); // Dragging selected text runs a loop that waits for the real mouse.
        if (QTest::currentTestFailed() || m_sent >= m_goal) {
            blocker() ? void() : m_loop.quit();
            m_loop.isRunning() ? QTimer::singleShot(1, &m_loop, [this] { sendBurst(); }) : void();
            return;
        }
        QTimer::singleShot(0, &m_loop, [this] { sendBurst(); });
        for (int left = 1 + m_random.below(8); left > 0 && m_sent < m_goal && !isLeavingADialog() && !chaperone();
             --left) {
            m_whilePlaying += int(editor().isPlaying());
            m_midDrag += int(editor().inGesture() && m_buttons);
            if (++m_sent % 25 == 0) {
                verify();
            }
            if (m_sent % 40 == 0 && !m_buttons && !blocker()) {
                showAnyPanel();
            }
            const int kind = m_random.below(100);
            kind < (m_buttons ? 85 : 55) ? useMouse() : (kind % 2 == 0 || blocker() ? useKeys() : runCommand());
        }
    }

    /// Gives the solids a textured material with keys.
    void dressNodes()
    {
        editor().edit("Dress", [](EditorState& state, const EditContext& context) {
            Material paint;
            paint.map(MapSlot::BaseColor).image = std::make_shared<Image>(Image{"green", greenPng()});
            paint.setUvTransform(MapSlot::BaseColor, {0.5, 0}, {1, 1});
            const MaterialId id = addMaterial(state.document, paint);
            for (Shared<Node>& node : state.document.nodes) {
                node.edit().materials.resize(materialPartCount(*node), id);
            }
            for (const double frame : {2, 12}) {
                setKey(state.document, {context.clip, frame}, {id, Property::BaseColor}, scalarValue(frame / 12));
            }
        });
    }

    void playRound(int events)
    {
        m_goal = m_sent + events;
        m_buttons = {};
        QTimer::singleShot(0, &m_loop, [this] { sendBurst(); });
        m_loop.exec();
        QCoreApplication::removePostedEvents(&m_loop);
        for (auto* surface : window().findChildren<DragSurface*>()) {
            surface->cancelDrag();
        }
        editor().cancelGesture();
        verify();
        const Document last = document();
        const int steps = undoSteps();
        m_edits += steps;
        editor().history().setIndex(0);
        QVERIFY(document() == m_opened);
        editor().history().setIndex(steps);
        QVERIFY(document() == last);
    }

    bool eventFilter(QObject*, QEvent* event) override
    {
        if (event->type() == QEvent::Close) {
            event->ignore();
        }
        return event->type() == QEvent::Close;
    }

    Random m_random;
    QEventLoop m_loop;
    Document m_opened;
    QPointer<QWindow> m_target;
    QPointF m_cursor;
    Qt::MouseButtons m_buttons;
    Qt::KeyboardModifiers m_modifiers;
    QSet<QString> m_run;
    std::map<QString, int> m_reached;
    int m_milliseconds = 0;
    int m_sent = 0;
    int m_goal = 0;
    int m_blockedFor = 0;
    int m_whilePlaying = 0;
    int m_midDrag = 0;
    int m_edits = 0;

private slots:
    void theWindowSurvives()
    {
        (void)writeFile("arm.gltf", skinnedArm().file());
        (void)writeFile("broken.glb", "glTF");
        (void)writeFile("tile.svg", R"(<svg viewBox="0 0 4 1"><rect width="2" height="1" fill="red"/></svg>)");
        writeNumberedVideo(pathOf("take.mp4"), 40, "30", "-f lavfi -i sine=d=1");
        QVERIFY(QDir::setCurrent(pathOf({})));
        const int total =
            qEnvironmentVariableIsSet("KEYARC_EVENTS") ? qEnvironmentVariableIntValue("KEYARC_EVENTS") : 2000;
        // A message can also come after a round's last event, from work in the background.
        QTimer usher;
        connect(
            &usher, &QTimer::timeout, this,
            [this] {
                if (blocker() && (m_sent >= m_goal || QTest::currentTestFailed())) {
                    blocker()->close();
                }
            },
            Qt::QueuedConnection);
        usher.start(10);
        for (int round = 0; m_sent < total && !QTest::currentTestFailed(); ++round) {
            openWindow();
            window().resize(1100, 700);
            window().installEventFilter(this);
            connect(&editor(), &SceneEditor::opened, this, [this] { m_opened = document(); });
            useKeymap(chance(50) ? Keymap::Maya : Keymap::Blender);
            window().commands().run(examples()[round < 3 ? round : m_random.below(examples().size())].commandId());
            window().commands().run(QString("workspace.") + std::array{"curves", "clips", "flat", "pose"}[round % 4]);
            dressNodes();
            if (round % 2 == 1) {
                editor().perform("add.reference",
                                 {{"file", pathOf("take.mp4")}, {"place", anyOf(std::array{"panel", "behind"})}});
                editor().perform("reference.sound");
            }
            editor().setAutoKey(chance(50));
            playRound(std::min(500, total - m_sent));
        }
        qInfo("%d events: %d while playing and %d in mid-drag. %d kinds of command, and %d edits undone and redone",
              m_sent, m_whilePlaying, m_midDrag, int(m_run.size()), m_edits);
        QVERIFY(m_whilePlaying > 0 && m_midDrag > 0 && m_edits > m_sent / 200);
        for (const auto* panel : window().findChildren<QDockWidget*>()) {
            qInfo("%d in %s", m_reached[panel->objectName()], qPrintable(panel->objectName()));
            QVERIFY(m_reached[panel->objectName()] >= m_sent / 10'000);
        }
    }
};

KEYARC_TEST(MonkeyTest)
#include "MonkeyTest.moc"
