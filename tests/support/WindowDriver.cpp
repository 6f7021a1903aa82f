#include "tests/support/WindowDriver.h"

#include "tests/support/SoleInput.h"
#include "widgets/controls/Colors.h"
#include "widgets/window/Theme.h"

#include <QAbstractButton>
#include <QDesktopServices>
#include <QDockWidget>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QMouseEvent>
#include <QPlainTextEdit>
#include <QPointer>
#include <QProcess>
#include <QScreen>
#include <QSettings>
#include <QSpontaneKeyEvent>
#include <QTimer>
#include <QWheelEvent>
#include <QWindow>

namespace keyarc::test {
namespace {

/// QTest's own functions take whole pixels, which would hide an error of less than one.
void send(QWidget& widget, QEvent::Type type, const Vec2& pixel, Qt::KeyboardModifiers modifiers)
{
    QMouseEvent event(type, toPoint(pixel), widget.mapToGlobal(toPoint(pixel)),
                      type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton,
                      type == QEvent::MouseButtonRelease ? Qt::NoButton : Qt::LeftButton, modifiers);
    QSpontaneKeyEvent::setSpontaneous(&event);
    qApp->notify(&widget, &event);
}

} // namespace

bool isOnWayland()
{
    return QGuiApplication::platformName() == "wayland";
}

Desktop& desktop()
{
    static auto* one = new Desktop; // It must outlive Qt's table of handlers.
    return *one;
}

void prepareApplication(QApplication& application)
{
    static const QTemporaryDir settings;
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
    qputenv("XDG_DATA_HOME", qEnvironmentVariable("KEYARC_TEST_DATA", settings.path()).toUtf8());
    // Playblasts stay out of the user's videos, and start no player.
    qputenv("XDG_CONFIG_HOME", settings.path().toUtf8());
    writeBytes(settings.filePath("user-dirs.dirs"), "XDG_VIDEOS_DIR=\"" + settings.path().toUtf8() + "\"\n");
    QDesktopServices::setUrlHandler("file", &desktop(), "open");
    QApplication::setOrganizationName("Keyarc");
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    applyTheme(application);
    takeOverInput(application);
}

void WindowDriver::openWindow()
{
    m_window.reset();
    // Some commands ask where the pointer is, so each test starts with it clear of the window.
    if (!isOnWayland()) {
        QCursor::setPos(QGuiApplication::primaryScreen()->geometry().bottomRight());
    }
    const bool wasClosed = QSettings().contains("geometry");
    wasClosed ? void() : QSettings().remove("layouts");
    m_window = std::make_unique<MainWindow>();
    m_window->show();
    QVERIFY(QTest::qWaitForWindowExposed(m_window.get()));
    settle();
    if (!wasClosed) {
        // Most tests use both the viewport and the curves.
        m_window->commands().run("workspace.curves");
        m_window->resizeDocks({&find<QDockWidget>("Curve Editor")}, {(m_window->height() - 220) * 3 / 7}, Qt::Vertical);
    }
    settle();
}

void WindowDriver::cleanup()
{
    m_window.reset();
    QVERIFY2(std::exchange(m_awaitedDialogs, 0) == 0, "A dialog that the test waited for never opened");
}

void WindowDriver::settle()
{
    for (int round = 0; round < 3; ++round) {
        QApplication::processEvents();
    }
}

void WindowDriver::openScene(const QByteArray& members)
{
    editor().open(sceneOf(members));
    settle();
}

void WindowDriver::openFlatSceneInUnits()
{
    openScene(R"("space": "2d", "clips": [{"start": 1, "end": 48}],
        "nodes": [{"id": "Camera", "type": "camera", "position": [0, 0, 10], "projection": "orthographic"}])");
}

void WindowDriver::select(const QStringList& names)
{
    std::vector<NodeId> ids;
    std::ranges::transform(names, std::back_inserter(ids), [&](const QString& name) { return idOf(document(), name); });
    editor().select(ids);
    settle();
}

const Curve& WindowDriver::curveOf(const QString& name, Property property, int index) const
{
    return editor().clip().channels.at({{idOf(document(), name), property, index}}).curve;
}

Plot WindowDriver::plotOf(const LineId& id) const
{
    const std::vector<Plot> plots = curves().plots();
    return plots.at(std::ranges::find(plots, id, &Plot::id) - plots.begin());
}

Vec2 WindowDriver::pixelOf(const Vec3& point) const
{
    return view().camera().project(point).value_or(Vec2::Zero());
}

QString WindowDriver::writeFile(const QString& name, const QByteArray& bytes) const
{
    writeBytes(pathOf(name), bytes);
    return pathOf(name);
}

void WindowDriver::click(QWidget& widget, const Vec2& pixel, Qt::KeyboardModifiers modifiers)
{
    drag(widget, {pixel}, modifiers);
}

void WindowDriver::doubleClick(QWidget& widget, const Vec2& pixel)
{
    click(widget, pixel);
    send(widget, QEvent::MouseButtonDblClick, pixel, {});
    release(widget, pixel);
}

void WindowDriver::hold(QWidget& widget, const std::vector<Vec2>& path, Qt::KeyboardModifiers modifiers)
{
    send(widget, QEvent::MouseButtonPress, path.front(), modifiers);
    for (std::size_t index = 1; index < path.size(); ++index) {
        for (const double t : {0.4, 0.7, 1.0}) {
            moveTo(widget, path[index - 1] + t * (path[index] - path[index - 1]), modifiers);
        }
    }
    settle();
}

void WindowDriver::moveTo(QWidget& widget, const Vec2& pixel, Qt::KeyboardModifiers modifiers)
{
    send(widget, QEvent::MouseMove, pixel, modifiers);
}

void WindowDriver::release(QWidget& widget, const Vec2& pixel, Qt::KeyboardModifiers modifiers)
{
    send(widget, QEvent::MouseButtonRelease, pixel, modifiers);
    settle();
}

void WindowDriver::drag(QWidget& widget, const std::vector<Vec2>& path, Qt::KeyboardModifiers modifiers)
{
    hold(widget, path, modifiers);
    release(widget, path.back(), modifiers);
}

void WindowDriver::wheel(QWidget& widget, const Vec2& pixel, int notches, Qt::KeyboardModifiers modifiers)
{
    for (int notch = 0; notch < std::abs(notches); ++notch) {
        QWheelEvent event(toPoint(pixel), widget.mapToGlobal(toPoint(pixel)), {}, {0, notches > 0 ? 120 : -120},
                          Qt::NoButton, modifiers, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&widget, &event);
    }
    settle();
}

namespace {

/// Keys go to a modal dialog or a popup if one is open, and otherwise to the main window.
QWidget* keyboardTarget(QWidget& window)
{
    if (!QApplication::activePopupWidget()) {
        QWidget* dialog = QApplication::activeModalWidget();
        QApplication::setActiveWindow(dialog ? dialog : &window);
    }
    return QApplication::focusWidget() ? QApplication::focusWidget() : &window;
}

} // namespace

void WindowDriver::press(const QKeySequence& keys) const
{
    QTest::keySequence(keyboardTarget(*m_window), keys);
    settle();
}

void WindowDriver::type(const QString& text) const
{
    QTest::keyClicks(keyboardTarget(*m_window), text);
    settle();
}

void WindowDriver::clickButton(const QString& name) const
{
    QTest::mouseClick(&find<QAbstractButton>(name), Qt::LeftButton);
    settle();
}

void WindowDriver::typeInto(const QString& field, const QString& text) const
{
    click(find<QLineEdit>(field), {20, 10});
    type(text);
    press(Qt::Key_Return);
}

void WindowDriver::choose(const QString& commandId) const
{
    settle();
    QAction* action = m_window->commands().action(commandId);
    for (QObject* holder : action->associatedObjects()) {
        if (auto* menu = qobject_cast<QMenu*>(holder); menu && menu->isEnabled()) {
            menu->popup(m_window->mapToGlobal(QPoint(10, 10)));
            QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
            menu->hide();
            settle();
            return;
        }
    }
    QFAIL(qPrintable(commandId + " is in no menu"));
}

void WindowDriver::onDialog(const std::function<void(QWidget&)>& answer)
{
    auto* poll = new QTimer(m_window.get());
    const QPointer<QWidget> alreadyOpen = QApplication::activeModalWidget();
    connect(poll, &QTimer::timeout, this, [this, poll, answer, alreadyOpen] {
        if (QWidget* dialog = QApplication::activeModalWidget(); dialog && dialog != alreadyOpen
            && !dialog->inherits("QProgressDialog") && dialog->windowHandle()->isExposed()) {
            poll->stop();
            --m_awaitedDialogs;
            answer(*dialog);
        }
    });
    ++m_awaitedDialogs;
    poll->start(10);
}

void WindowDriver::useTool(const QString& commandId, const QMap<QString, QString>& fields,
                           const std::function<void()>& inspect, Qt::Key key)
{
    onDialog([=, this](QWidget& dialog) {
        for (const auto& [name, text] : fields.asKeyValueRange()) {
            QWidget* field = dialog.findChild<QLineEdit*>(name);
            field->setFocus(Qt::TabFocusReason);

            type(text);
            press(Qt::Key_Tab);
        }
        QTRY_VERIFY(!find<QLabel>("Report").text().startsWith("Working"));
        if (inspect) {
            inspect();
        }
        press(key);
    });
    choose(commandId);
}

QImage WindowDriver::refinedView() const
{
    settle();
    if (!QTest::qWaitFor([this] { return view().rendered().isFinished(); }, 120'000)) {
        qFatal("The view never finished its picture");
    }
    return view().grab().toImage().convertToFormat(QImage::Format_RGB32);
}

void WindowDriver::fillIn(QWidget& dialog, const QString& path, QMap<QString, QString> fields) const
{
    fields["Output file"] = path;
    for (const auto& [name, text] : fields.asKeyValueRange()) {
        dialog.findChild<QLineEdit*>(name)->setFocus(Qt::TabFocusReason);
        type(text);
        press(Qt::Key_Tab);
    }
}

QStringList WindowDriver::exportTo(const QString& path, const std::function<void()>& prepare)
{
    QStringList report;
    onDialog([&, this](QWidget& dialog) {
        fillIn(dialog, path, {});
        prepare ? prepare() : void();
        clickButton("Start export");
        report << find<QLabel>("Export outcome").text();
        const auto& figures = find<QTreeWidget>("Export figures");
        for (int row = 0; row < figures.topLevelItemCount(); ++row) {
            report << (figures.topLevelItem(row)->text(0) + figures.topLevelItem(row)->text(1)).simplified();
        }
        report << find<QPlainTextEdit>("Not carried").toPlainText();
        dialog.close();
    });
    choose("file.export");
    return report;
}

QString WindowDriver::renderTo(const QString& path, const QMap<QString, QString>& fields,
                               const std::function<void()>& prepare, const std::function<void()>& meanwhile)
{
    QString outcome;
    onDialog([&, this](QWidget& dialog) {
        fillIn(dialog, path, fields);
        prepare ? prepare() : void();
        clickButton("Start render");
        meanwhile ? meanwhile() : void();
        if (QTest::qWaitFor([this] { return find<QAbstractButton>("Start render").isEnabled(); }, 200'000)) {
            outcome = find<QLabel>("Render status").text();
        }
        dialog.close();
    });
    choose("file.renderAnimation");
    return outcome;
}

std::vector<QImage> framesOfVideo(const QString& path, QSize size)
{
    QProcess ffmpeg;
    ffmpeg.start("ffmpeg",
                 {"-v", "error", "-i", path, "-vsync", "passthrough", "-sws_flags", "accurate_rnd+full_chroma_int",
                  "-f", "rawvideo", "-pix_fmt", "rgba", "-"});
    ffmpeg.waitForFinished();
    std::vector<QImage> frames;
    while (ffmpeg.bytesAvailable() > 0) {
        QImage& frame = frames.emplace_back(size, QImage::Format_RGBA8888);
        ffmpeg.read(reinterpret_cast<char*>(frame.bits()), frame.sizeInBytes());
    }
    return frames;
}

void WindowDriver::enter(QWidget& widget, const Vec2& pixel)
{
    QEnterEvent event(toPoint(pixel), {}, widget.mapToGlobal(toPoint(pixel)));
    QApplication::sendEvent(&widget, &event);
    moveTo(widget, pixel);
    settle();
}

void WindowDriver::clickItem(QTreeWidget& tree, const QTreeWidgetItem* item, int column,
                             Qt::KeyboardModifiers modifiers)
{
    const QPoint at(tree.columnViewportPosition(column) + tree.columnWidth(column) / 2,
                    tree.visualItemRect(item).center().y());
    QTest::mouseClick(tree.viewport(), Qt::LeftButton, modifiers, at);
    settle();
}

void WindowDriver::useKeymap(Keymap::Preset preset) const
{
    Keymap keymap;
    keymap.setPreset(preset);
    m_window->commands().setKeymap(keymap);
}

void WindowDriver::answerFileDialog(const QString& path)
{
    onDialog([path](QWidget& dialog) {
        auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
        name->setText(path);
        QTest::keyClick(name, Qt::Key_Return);
    });
}

} // namespace keyarc::test
