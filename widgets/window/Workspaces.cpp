#include "widgets/window/Workspaces.h"

#include <QDockWidget>
#include <QGuiApplication>
#include <QMainWindow>
#include <QMouseEvent>
#include <QSettings>
#include <QTabBar>

namespace keyarc {
namespace {

/// A saved layout is dropped when the set of panels has changed.
constexpr int layoutVersion = 6;

struct Workspace {
    QString id;
    QString label;
    QString help;
    QString right;  ///< The panel in front, on each side.
    QString bottom; ///< Empty for the timeline alone.
    double share;   ///< Of the height that the bottom panel and the viewport divide.
};

enum WorkspaceIndex { Posing, Curves, Clips, Flat };
const std::array<Workspace, 4> workspaces{{
    {"workspace.pose", "Pose", "A large viewport, over the timeline", "Inspector", {}, 0.4},
    {"workspace.curves", "Curves", "The curve editor and the dope sheet, under the viewport", "Inspector",
     "Curve Editor", 0.6},
    {"workspace.clips", "Clips", "The clip browser and the sequence editor", "Clips", "Sequence", 0.36},
    {"workspace.flat", "2D", "The viewport over the dope sheet, for flat art", "Inspector", "Dope Sheet", 0.36},
}};

const QStringList leftPanels{"Outliner", "Layers", "Humanoid", "Tutorial", "Reference"};
const QStringList rightPanels{"Inspector", "Clips", "Poses"};
const QStringList bottomPanels{"Curve Editor", "Dope Sheet", "Sequence", "Python"};
/// These open when they are wanted, and then stay open in every workspace.
const QStringList occasionalPanels{"Tutorial", "Reference"};

} // namespace

bool onWayland()
{
    return QGuiApplication::platformName() == "wayland";
}

void dropDraggedPanel(const QWidget& window)
{
    for (QDockWidget* dock : window.findChildren<QDockWidget*>()) {
        QMouseEvent release(QEvent::MouseButtonRelease, {}, QCursor::pos(), Qt::LeftButton, {}, {});
        static_cast<QObject*>(dock)->event(&release);
    }
}

Workspaces::Workspaces(QMainWindow& window, SceneEditor& editor, Commands& commands)
    : QObject(&window)
    , m_window(window)
    , m_tabs(new QTabBar(&window))
{
    m_tabs->setObjectName("Workspaces");
    m_tabs->setAccessibleName("Workspaces");
    m_tabs->setDrawBase(false);
    m_tabs->setUsesScrollButtons(false);
    m_tabs->setFocusPolicy(Qt::TabFocus);
    for (int index = 0; const Workspace& workspace : workspaces) {
        commands.add({.id = workspace.id,
                      .label = workspace.label + " Workspace",
                      .menu = "Window",
                      .group = -1,
                      .keys = {QString("Alt+%1").arg(index + 1)},
                      .help = workspace.help,
                      .run = [this, index] { choose(index); },
                      .checked = [this, index] { return m_current == index; },
                      .synonyms = "layout"});
        m_tabs->addTab(workspace.label);
        m_tabs->setTabToolTip(index++, workspace.help);
    }
    commands.add({.id = "window.reset",
                  .label = "Reset Workspace",
                  .menu = "Window",
                  .group = 1,
                  .help = "Put its panels back where they were at first",
                  .run = [this] { arrange(); },
                  .synonyms = "layout"});

    const auto last = std::ranges::find(workspaces, QSettings().value("workspace").toString(), &Workspace::id);
    m_current = last == workspaces.end() ? Posing : static_cast<int>(last - workspaces.begin());
    m_tabs->setCurrentIndex(m_current);
    recall();

    connect(m_tabs, &QTabBar::currentChanged, this, [this, &commands](int index) {
        index == m_current ? void() : commands.run(workspaces[index].id);
        m_tabs->setCurrentIndex(m_current); // No command runs during a drag.
    });
    connect(&editor, &SceneEditor::opened, this, [this, &editor] {
        if (m_current == (editor.isFlat() ? Posing : Flat)) {
            choose(editor.isFlat() ? Flat : Posing);
        }
    });
}

void Workspaces::remember() const
{
    QSettings settings;
    settings.setValue("workspace", workspaces[m_current].id);
    settings.setValue("layouts/" + workspaces[m_current].id, m_window.saveState(layoutVersion));
}

void Workspaces::choose(int index)
{
    if (index == m_current) {
        return;
    }
    dropDraggedPanel(m_window);
    remember();
    std::vector<std::tuple<QDockWidget*, bool, bool>> occasional; // Whether each is open, and in front.
    for (const QString& name : occasionalPanels) {
        auto* dock = m_window.findChild<QDockWidget*>(name);
        occasional.emplace_back(dock, !dock->isHidden(), !dock->visibleRegion().isEmpty());
    }
    m_tabs->setCurrentIndex(m_current = index);
    recall();
    for (const auto& [dock, open, inFront] : occasional) {
        dock->setVisible(open);
        inFront ? dock->raise() : void();
    }
}

void Workspaces::recall()
{
    arrange();
    m_window.restoreState(QSettings().value("layouts/" + workspaces[m_current].id).toByteArray(), layoutVersion);
    // Wayland tells no window where it is, so a panel that had left could not be dragged back.
    if (onWayland()) {
        for (QDockWidget* dock : m_window.findChildren<QDockWidget*>()) {
            dock->setFloating(false);
            dock->setFeatures(QDockWidget::DockWidgetClosable);
        }
    }
}

void Workspaces::arrange()
{
    const Workspace& workspace = workspaces[m_current];
    dropDraggedPanel(m_window);
    for (QDockWidget* dock : m_window.findChildren<QDockWidget*>()) {
        dock->setFloating(false);
        m_window.removeDockWidget(dock);
    }
    const auto panel = [this](const QString& name) { return m_window.findChild<QDockWidget*>(name); };
    const auto stack = [&](const QStringList& names, Qt::DockWidgetArea area) {
        m_window.addDockWidget(area, panel(names.front()), Qt::Vertical);
        for (const QString& name : names) {
            name == names.front() ? void() : m_window.tabifyDockWidget(panel(names.front()), panel(name));
            panel(name)->show();
        }
    };
    stack(leftPanels, Qt::LeftDockWidgetArea);
    stack(rightPanels, Qt::RightDockWidgetArea);
    stack(bottomPanels, Qt::BottomDockWidgetArea);
    stack({"Timeline"}, Qt::BottomDockWidgetArea);
    for (const QString& name : {leftPanels.front(), workspace.right, workspace.bottom}) {
        name.isEmpty() ? void() : panel(name)->raise();
    }

    constexpr int bars = 170; // The height of the menus, the tools, the timeline and the status bar.
    m_window.resizeDocks({panel(leftPanels.front()), panel(workspace.right)}, {270, 350}, Qt::Horizontal);
    m_window.resizeDocks(
        {panel("Timeline"), panel(workspace.bottom.isEmpty() ? bottomPanels.front() : workspace.bottom)},
        {panel("Timeline")->sizeHint().height(), qRound((m_window.height() - bars) * workspace.share)}, Qt::Vertical);
    for (const QString& name : occasionalPanels + (workspace.bottom.isEmpty() ? bottomPanels : QStringList("Python"))) {
        panel(name)->hide();
    }
}

} // namespace keyarc
