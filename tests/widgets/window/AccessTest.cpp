#include "tests/support/Models.h"
#include "tests/support/WindowDriver.h"

#include <QAccessible>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDockWidget>
#include <QHeaderView>
#include <QScrollBar>
#include <QSlider>
#include <QTabBar>
#include <QToolBar>

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// Qt's own small parts are reached through the control that holds them.
bool isPartOfAnother(const QWidget& widget)
{
    const QWidget* parent = widget.parentWidget();
    return widget.objectName().startsWith("qt_") || qobject_cast<const QHeaderView*>(&widget)
        || qobject_cast<const QComboBox*>(parent) || qobject_cast<const QLineEdit*>(parent)
        || qobject_cast<const QTabBar*>(parent);
}

QSet<const QWidget*> tabStopsOf(const QWidget& window)
{
    QSet<const QWidget*> stops;
    for (const QWidget* next = window.nextInFocusChain(); next != &window; next = next->nextInFocusChain()) {
        if (next->focusPolicy() & Qt::TabFocus) {
            stops.insert(next);
        }
    }
    return stops;
}

} // namespace

class AccessTest : public WindowDriver {
    Q_OBJECT

    void audit(QWidget& top)
    {
        settle();
        const QSet<const QWidget*> stops = tabStopsOf(top);
        for (QWidget* widget : top.findChildren<QWidget*>()) {
            const bool small = qobject_cast<QAbstractButton*>(widget) || qobject_cast<QComboBox*>(widget)
                || qobject_cast<QLineEdit*>(widget) || qobject_cast<QSlider*>(widget);
            const bool large = qobject_cast<QAbstractItemView*>(widget) || qobject_cast<DragSurface*>(widget);
            if (!(small || large) || !widget->isVisible() || widget->window() != &top || isPartOfAnother(*widget)) {
                continue;
            }
            ++m_controls;
            const auto* button = qobject_cast<QAbstractButton*>(widget);
            const QString name =
                widget->accessibleName().isEmpty() && button ? button->text() : widget->accessibleName();
            const auto require = [&](bool holds, const char* fault) {
                if (!holds) {
                    m_faults.insert(QString("%1 “%2” in %3 %4")
                                        .arg(widget->metaObject()->className(), name + widget->objectName(),
                                             top.windowTitle(), fault));
                }
            };
            require(!name.isEmpty(), "has no name");
            // The status bar explains the large ones, and OK and Cancel explain themselves.
            require(large || qobject_cast<QDialogButtonBox*>(widget->parent()) || !widget->toolTip().isEmpty(),
                    "has no tooltip");
            require(stops.contains(widget), "is not in the tab order");
            if (const auto command = std::ranges::find(window().commands().all(), widget->objectName(), &Command::id);
                command != window().commands().all().end()) {
                require(widget->toolTip().contains(
                            keysText(window().commands().keymap().keysOf(*command).mid(0, 1)).toHtmlEscaped()),
                        "does not give its shortcut");
            }
        }
    }

    void auditDialogOf(const QString& id)
    {
        onDialog([this](QWidget& dialog) {
            audit(dialog);
            QVERIFY2(dialog.height() <= 700, qPrintable(dialog.windowTitle()));
            dialog.close();
        });
        choose(id);
    }

    QSet<QString> m_faults;
    int m_controls = 0;

private slots:
    void everyControlHasATooltipANameAndATabStop()
    {
        audit(window());
        choose("file.start");
        audit(window());
        choose("view.blur");
        choose("tool.weights");
        for (const char* example : {"bouncing-ball", "fly-through", "waving-flag", "walk-cycle"}) {
            choose(QString("file.example.") + example);
            for (const Shared<Node>& node :
                 std::span(document().nodes).first(std::min<std::size_t>(document().nodes.size(), 14))) {
                editor().select({&node->id, 1});
                audit(window());
            }
        }
        select({"Foot L"});
        for (const char* id : {"file.export", "file.renderAnimation", "edit.preferences", "plant.add", "curves.reduce",
                               "ik.soften", "cycle.rootMotion", "rig.pairs"}) {
            auditDialogOf(id);
        }
        for (const char* id : {"window.switch", "window.layers", "layer.add", "add.cube", "shape.add"}) {
            choose(id);
            audit(window());
        }
        choose("material.new");
        answerFileDialog(writeFile("green.png", greenPng()));
        clickButton("Add normal map");
        audit(window());
        QVERIFY(m_controls > 1000);
        QVERIFY2(m_faults.isEmpty(), qPrintable('\n' + m_faults.values().join('\n')));
    }

    void spacePressesTheButtonThatTabReached()
    {
        find("tool.rotate").setFocus(Qt::TabFocusReason);
        press(Qt::Key_Tab);
        press(Qt::Key_Space);
        QCOMPARE(window().viewports().options().tool, &scaleTool);
        QVERIFY(!editor().isPlaying());
        enter(view());
        clickButton("tool.move");
        press(Qt::Key_Space);
        QVERIFY(editor().isPlaying());
    }

    void aSmallLaptopShowsEveryButton()
    {
        const QSize room(1366, 700); // 768, less a title bar and a task bar.
        window().resize(room);
        choose("window.reset");
        choose("file.example.walk-cycle");
        choose("view.blur");
        for (const char* id : {"window.switch", "window.switch", "file.start"}) {
            choose(id);
            QTest::qWait(100);
            QCOMPARE(window().size(), room);
            for (const QWidget* more : window().findChildren<QWidget*>("qt_toolbar_ext_button")) {
                QVERIFY2(more->visibleRegion().isEmpty(), qPrintable(more->parent()->objectName()));
            }
        }
        QVERIFY(view().height() >= 200);
        QVERIFY(find<StartScreen>().rect().contains(find("Welcome").geometry()));
    }
};

KEYARC_TEST(AccessTest)
#include "AccessTest.moc"
