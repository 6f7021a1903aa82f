#pragma once

#include "core/edit/nodes/Transforming.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"
#include "widgets/controls/Colors.h"
#include "widgets/keys/curves/CurveView.h"
#include "widgets/window/MainWindow.h"

#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QStatusBar>
#include <QTemporaryDir>
#include <QToolButton>
#include <QUrl>

namespace keyarc::test {

/// Takes the files that the program asks the desktop to open.
class Desktop : public QObject {
    Q_OBJECT

public:
    Q_INVOKABLE void open(const QUrl& url) { opened << url.toLocalFile(); }

    QStringList opened;
};

[[nodiscard]] Desktop& desktop();

/// Themes the application and keeps its settings out of the user's.
void prepareApplication(QApplication& application);

[[nodiscard]] bool isOnWayland();

/// The frames of a video, as ffmpeg decodes them.
[[nodiscard]] std::vector<QImage> framesOfVideo(const QString& path, QSize size);

/// Gives each test function a new main window, and works it through mouse and key events.
class WindowDriver : public QObject {
    Q_OBJECT

public:
    void openWindow();
    [[nodiscard]] MainWindow& window() const { return *m_window; }
    [[nodiscard]] SceneEditor& editor() const { return m_window->editor(); }
    [[nodiscard]] const Document& document() const { return editor().document(); }
    [[nodiscard]] Viewport& view() const { return m_window->viewports().view(0); }
    [[nodiscard]] CurveView& curves() const { return find<CurveView>(); }
    [[nodiscard]] int undoSteps() const { return editor().history().index(); }

    /// The visible widget of this type and, if one is given, name.
    template <class Widget = QWidget>
    [[nodiscard]] Widget& find(const QString& name = {}) const
    {
        settle();
        for (Widget* widget : m_window->findChildren<Widget*>(name)) {
            if (widget->isVisible()) {
                return *widget;
            }
        }
        qFatal("No visible %s is named \"%s\"", Widget::staticMetaObject.className(), qPrintable(name));
    }

    void openScene(const QByteArray& members);
    /// An empty 2D scene that is ten units high, and not in pixels.
    void openFlatSceneInUnits();
    void select(const QStringList& names);
    [[nodiscard]] const NodePose& posed(const QString& name) const
    {
        return editor().pose().of(idOf(document(), name));
    }
    [[nodiscard]] const Curve& curveOf(const QString& name, Property property, int index = 0) const;
    [[nodiscard]] Vec3 anglesOf(const QString& name) const
    {
        return shownAngles(editor().clip(), editor().frame(), posed(name));
    }
    [[nodiscard]] Plot plotOf(const LineId& id) const;
    [[nodiscard]] Vec2 pixelOf(const Vec3& point) const;
    [[nodiscard]] QString writeFile(const QString& name, const QByteArray& bytes) const;
    [[nodiscard]] QString pathOf(const QString& name) const { return m_folder.filePath(name); }

    /// Lets posted events and repaints run.
    static void settle();
    static void click(QWidget& widget, const Vec2& pixel, Qt::KeyboardModifiers modifiers = {});
    static void doubleClick(QWidget& widget, const Vec2& pixel);
    /// Presses at the first point and moves through the rest, leaving the button down.
    static void hold(QWidget& widget, const std::vector<Vec2>& path, Qt::KeyboardModifiers modifiers = {});
    static void moveTo(QWidget& widget, const Vec2& pixel, Qt::KeyboardModifiers modifiers = {});
    static void release(QWidget& widget, const Vec2& pixel, Qt::KeyboardModifiers modifiers = {});
    static void drag(QWidget& widget, const std::vector<Vec2>& path, Qt::KeyboardModifiers modifiers = {});
    /// Sends an event for each notch. No timer can fire between them.
    static void wheel(QWidget& widget, const Vec2& pixel, int notches, Qt::KeyboardModifiers modifiers = {});
    /// Sends the keys to the widget with the focus.
    void press(const QKeySequence& keys) const;
    void type(const QString& text) const;
    void clickButton(const QString& name) const;
    void typeInto(const QString& field, const QString& text) const;
    /// Clicks the command's entry in its menu.
    void choose(const QString& commandId) const;

    /// Calls `answer` on the next modal dialog to open. The test fails if none does.
    void onDialog(const std::function<void(QWidget&)>& answer);
    void answerFileDialog(const QString& path);
    /// Opens a tool's dialog from its menu, types into its fields, calls `inspect` and presses `key`.
    void useTool(const QString& commandId, const QMap<QString, QString>& fields = {},
                 const std::function<void()>& inspect = {}, Qt::Key key = Qt::Key_Return);
    /// The view's picture, once it has stopped refining.
    [[nodiscard]] QImage refinedView() const;
    /// Opens the render dialog, types into its fields and calls `prepare`. Then it renders, and returns the dialog's
    /// final status text.
    QString renderTo(const QString& path, const QMap<QString, QString>& fields = {},
                     const std::function<void()>& prepare = {}, const std::function<void()>& meanwhile = {});
    /// Exports through the dialog, after calling `prepare`. Returns the lines of its report.
    QStringList exportTo(const QString& path, const std::function<void()>& prepare = {});
    /// Moves the mouse into the widget, which gives it the keyboard focus.
    static void enter(QWidget& widget, const Vec2& pixel = {60, 60});
    /// Clicks a column of an item.
    static void clickItem(QTreeWidget& tree, const QTreeWidgetItem* item, int column = 0,
                          Qt::KeyboardModifiers modifiers = {});
    void useKeymap(Keymap::Preset preset) const;
    /// What the status bar says.
    [[nodiscard]] QString hint() const { return m_window->findChild<QLabel*>("Hint")->text(); }
    [[nodiscard]] QString message() const { return m_window->statusBar()->currentMessage(); }

protected slots:
    void init() { openWindow(); }
    void cleanup();

private:
    void fillIn(QWidget& dialog, const QString& path, QMap<QString, QString> fields) const;

    std::unique_ptr<MainWindow> m_window;
    QTemporaryDir m_folder;
    int m_awaitedDialogs = 0;
};

} // namespace keyarc::test
