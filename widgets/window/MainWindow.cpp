#include "widgets/window/MainWindow.h"

#include "core/io/FootageFiles.h"
#include "core/io/art/LayeredArt.h"
#include "widgets/clips/ClipBrowser.h"
#include "widgets/clips/PosePanel.h"
#include "widgets/clips/SequencePanel.h"
#include "widgets/console/Console.h"
#include "widgets/console/UserScripts.h"
#include "widgets/controls/Controls.h"
#include "widgets/controls/OperationDialog.h"
#include "widgets/media/Codecs.h"
#include "widgets/panels/HumanoidPanel.h"
#include "widgets/panels/Inspector.h"
#include "widgets/panels/LayerPanel.h"
#include "widgets/panels/Outliner.h"
#include "widgets/panels/ReferencePanel.h"
#include "widgets/panels/UnshownNotice.h"
#include "widgets/timeline/Timeline.h"
#include "widgets/window/Help.h"
#include "widgets/window/Maximiser.h"
#include "widgets/window/MenuBounds.h"
#include "widgets/window/NodeCommands.h"
#include "widgets/window/PanelMenu.h"
#include "widgets/window/StatusBar.h"
#include "widgets/window/Workspaces.h"
#include "widgets/window/dialogs/ExportDialog.h"
#include "widgets/window/dialogs/Manual.h"
#include "widgets/window/dialogs/Playblasts.h"
#include "widgets/window/dialogs/RenderDialog.h"
#include "widgets/window/files/ImportPrompts.h"
#include "widgets/window/files/OutsideFiles.h"
#include "widgets/window/files/PictureFiles.h"
#include "widgets/window/files/RecentFiles.h"
#include "widgets/window/files/Recovery.h"
#include "widgets/window/files/ReferenceFiles.h"

#include <QApplication>
#include <QDockWidget>
#include <QDropEvent>
#include <QFileInfo>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStatusBar>
#include <QTabBar>
#include <QTabWidget>
#include <QTimer>
#include <QUrl>

namespace keyarc {

namespace {

const QStringList soundExtensions{"wav", "mp3", "ogg", "flac", "m4a", "opus", "aiff"};

QWidget* makeGrip()
{
    auto* grip = new QLabel("• • •");
    grip->setProperty("role", "grip");
    grip->setAlignment(Qt::AlignCenter);
    grip->setToolTip(onWayland() ? "Right-click to move this panel"
                                 : "Drag to move this panel, or double-click to float it");
    grip->setCursor(onWayland() ? Qt::ArrowCursor : Qt::OpenHandCursor);
    return grip;
}

/// The panels' tool bars are made from the operations' commands, so those must be there before any panel is.
Commands& withOperations(Commands& commands, SceneEditor& editor)
{
    lendPictureCodec();
    addOperationCommands(commands, editor);
    return commands;
}

/// False for a panel that is closed, or behind another's tab.
bool isInSight(const QDockWidget& dock)
{
    return !dock.visibleRegion().isEmpty();
}

} // namespace

MainWindow::MainWindow()
    : m_commands(*this)
    , m_files(*this, m_editor, withOperations(m_commands, m_editor))
    , m_sound(m_editor)
    , m_keys(m_editor, m_commands, m_sound)
    , m_viewports(new ViewportPanel(m_editor, m_commands))

    , m_start(new StartScreen(m_editor, m_commands, m_files, m_viewports->view(0)))
{
    setCentralWidget(m_viewports);
    QToolBar* shelf = addToolBar("Tools");
    shelf->setObjectName("Shelf");
    shelf->setMovable(false);
    shelf->addWidget(&m_viewports->bar());
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    // Room for the window manager's frame and, on Wayland, for a desktop's bar, of which it tells nothing.
    const QSize decoration(4, onWayland() ? 76 : 40);
    resize(QSize(1560, 980).boundedTo(screen()->availableSize() - decoration));
    addNodeCommands(m_commands, m_editor, *m_viewports);
    bindImports(m_commands, m_editor, m_files, *m_viewports);
    askBeforePacking(m_commands, m_editor);
    addExportCommands(m_commands, m_editor, m_files);
    addRenderCommands(m_commands, m_editor, m_files, *m_viewports);
    addPlayblastCommands(m_commands, m_editor, m_files, *m_viewports);
    bindReferences(m_commands, m_editor, m_files, *m_viewports);
    addPanels();
    addWindowCommands();
    restoreGeometry(QSettings().value("geometry").toByteArray());
    m_workspaces = new Workspaces(*this, m_editor, m_commands);
    addHelpCommands(m_commands);
    addStatusBar(*this, m_editor, m_commands);
    addMenus();
    addPanelMenu(*this);
    onWayland() ? keepMenusInside(*this) : void();

    m_commands.setBlocker([this] { return m_editor.inGesture(); });
    // A press that has not yet become an edit refers to things that a command may remove, so it is cancelled first.
    for (DragSurface* surface : findChildren<DragSurface*>()) {
        connect(&m_commands, &Commands::aboutToRun, surface, &DragSurface::cancelDrag);
    }
    for (const auto signal : {&SceneEditor::documentChanged, &SceneEditor::selectionChanged, &SceneEditor::modesChanged,
                              &SceneEditor::gestureEnded}) {
        connect(&m_editor, signal, &m_commands, &Commands::refreshSoon);
    }
    connect(&m_files, &SceneFiles::matchesFile, this, [this](const QString& path) {
        recent::keepThumbnail(path, m_viewports->renderer(), m_editor.evaluator(), m_editor.frame());
    });
    connect(&m_files, &SceneFiles::savedTo, this, [this](const QString& path) {
        QStringList selection;
        std::ranges::transform(m_editor.selection().nodes, std::back_inserter(selection),
                               [this](NodeId id) { return m_editor.document().node(id).fileId; });
        recent::setPlaceIn(path, {m_editor.clipIndex(), m_editor.frame(), m_viewports->state(), selection});
    });
    connect(&m_files, &SceneFiles::viewsRecalled, m_viewports, &ViewportPanel::restoreState);
    connect(&m_files, &SceneFiles::exampleOpened, m_viewports, &ViewportPanel::presentExample);
    m_files.startNew(Space::ThreeD);

    m_viewports->view(0).setFocus();
}

MainWindow::~MainWindow()
{
    // The panels refer to this window's members, so they are deleted first.
    m_editor.blockSignals(true);
    m_editor.history().blockSignals(true);
    for (QLineEdit* field : findChildren<QLineEdit*>()) {
        field->blockSignals(true); // On losing the focus, a field would call a half-destroyed panel.
    }
    dropDraggedPanel(*this);
    qDeleteAll(findChildren<QDockWidget*>());
    delete findChild<RenderDialog*>();
    delete findChild<ExportDialog*>();
    delete &m_viewports->bar();
    delete m_viewports;
}

QDockWidget* MainWindow::addDock(const QString& title, QWidget* panel)
{
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(title);
    dock->setWidget(panel);
    m_commands.add({.id = "window." + title.toLower().remove(' '),
                    .label = title,
                    .menu = "Window",
                    .run =
                        [dock] {
                            dock->setVisible(!isInSight(*dock));
                            dock->raise();
                        },
                    .checked = [dock] { return !dock->isHidden(); }});
    connect(dock, &QDockWidget::visibilityChanged, &m_commands, &Commands::refreshSoon);
    connect(dock, &QDockWidget::visibilityChanged, this, &MainWindow::hideRepeatedTitles, Qt::QueuedConnection);
    connect(dock, &QDockWidget::topLevelChanged, this, &MainWindow::hideRepeatedTitles, Qt::QueuedConnection);
    return dock;
}

void MainWindow::hideRepeatedTitles()
{
    for (QDockWidget* dock : findChildren<QDockWidget*>()) {
        const auto sharesTabs = [&](const QDockWidget* other) { return !other->isHidden() && !other->isFloating(); };
        const bool tabbed = sharesTabs(dock) && std::ranges::any_of(tabifiedDockWidgets(dock), sharesTabs);
        if (QWidget* blank = dock->titleBarWidget(); dock->objectName() != "Timeline" && tabbed != (blank != nullptr)) {
            dock->setTitleBarWidget(tabbed ? makeGrip() : nullptr);
            blank ? blank->deleteLater() : void();
        }
    }
}

void MainWindow::addPanels()
{
    setDockOptions(AllowNestedDocks | AllowTabbedDocks);
    setDocumentMode(true);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    addDock("Outliner", new Outliner(m_editor, m_commands));
    addDock("Layers", new LayerPanel(m_editor, m_commands));
    auto* humanoid = new HumanoidPanel(m_editor, m_commands);
    auto* scroller = new QScrollArea; // Or its height would hold the curve editor down, even from behind its tab.
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidgetResizable(true);
    scroller->setWidget(humanoid);
    QDockWidget* body = addDock("Humanoid", scroller);
    // Queued, since a raised tab is laid out after the signal.
    connect(body, &QDockWidget::visibilityChanged, humanoid, &HumanoidPanel::refresh, Qt::QueuedConnection);
    for (const char* id : {"humanoid.rig", "humanoid.recognise"}) {
        m_commands.follow(id, [body] {
            body->show();
            body->raise();
        });
    }
    m_commands.command("window.humanoid").synonyms = "picker body diagram bone map";
    QDockWidget* tutorial = addDock("Tutorial", makeTutorial());
    m_commands.add({.id = "tutorial.show",
                    .label = "A First Animation",
                    .menu = "Help",
                    .help = "Bounce a ball, in five minutes",
                    .run = [this, tutorial] {
                        tutorial->show();
                        tutorial->raise();
                        resizeDocks({tutorial}, {std::max(tutorial->width(), 330)}, Qt::Horizontal);
                    }});
    auto* pictures = new PictureFiles(*this, m_editor, m_files);
    auto* checks = new PictureChecks(m_editor, this);
    auto* inspector = new Inspector(m_editor, m_commands, m_keys.channels(),
                                    {checks, [pictures] { return pictures->choose(); },
                                     [pictures](const SharedImage& picture) { pictures->reload(picture); }});
    QDockWidget* properties = addDock("Inspector", inspector);
    m_commands.command("material.new").arguments = [inspector] { return Arguments{{"part", inspector->part()}}; };
    m_commands.command("material.reload").run = [pictures] { pictures->reloadAll(); };
    m_commands.command("art.reload").run = [pictures] { pictures->reloadArt(); };
    auto* unshown = new UnshownNotice(m_editor, m_commands, *checks);
    statusBar()->addPermanentWidget(unshown);
    connect(unshown, &UnshownNotice::followed, inspector, [inspector, properties](NodeId node, int part) {
        properties->show();
        properties->raise();
        inspector->showPictures(node, part);
    });
    QDockWidget* curves = addDock("Curve Editor", m_keys.curvePanel());
    m_commands.command("window.curveeditor").synonyms = "graph editor f-curves";
    QDockWidget* dope = addDock("Dope Sheet", m_keys.dopePanel());
    // Queued, since a raised tab is laid out after the signal.
    connect(curves, &QDockWidget::visibilityChanged, &m_keys, &KeyEditors::keepToShownCurves, Qt::QueuedConnection);
    addDock("Sequence", new SequencePanel(m_editor, m_commands, m_sound));
    m_commands.command("window.sequence").synonyms = "nla strips tracks time editor";
    auto* clips = new ClipBrowser(m_editor, m_commands, m_viewports->renderer());
    connect(addDock("Clips", clips), &QDockWidget::visibilityChanged, clips, &ClipBrowser::refresh,
            Qt::QueuedConnection);
    m_commands.command("window.clips").synonyms = "clip browser actions takes";
    auto* poses = new PosePanel(m_editor, m_commands, m_viewports->renderer());
    connect(addDock("Poses", poses), &QDockWidget::visibilityChanged, poses, &PosePanel::refresh, Qt::QueuedConnection);
    m_commands.command("window.poses").synonyms = "pose library";
    addReferencePanel();
    auto* console = new Console(m_editor, m_commands);
    addDock("Python", console);
    addUserScripts(m_commands, m_editor, *console);
    auto* timeline = new Timeline(m_editor, m_commands, m_sound, m_viewports->references());
    addDock("Timeline", timeline)->setTitleBarWidget(new QWidget);
    for (const KeyView* view : findChildren<KeyView*>()) {
        connect(view, &KeyView::indented, timeline, &Timeline::setIndent);
    }
    m_commands.add({.id = "window.switch",
                    .label = "Switch Curves and Dope Sheet",
                    .menu = "Window",
                    .group = 1,
                    .keys = {"Ctrl+Tab"},
                    .run = [curves, dope] {
                        QDockWidget* next = isInSight(*curves) ? dope : curves;
                        next->show();
                        next->raise();
                        next->findChild<KeyView*>()->setFocus();
                    }});
}

void MainWindow::addReferencePanel()
{
    QDockWidget* dock = addDock("Reference", new ReferencePanel(m_editor, m_commands, m_viewports->references()));
    m_commands.command("window.reference").synonyms = "video player footage storyboard";
    // A reference that is only in the panel opens it, when it is added or its scene is opened.
    const auto reveal = [this, dock] {
        const NodePose* own = currentReference(m_editor.pose(), m_editor.selection().nodes);
        if (own && own->values.choice<ReferencePlace>(Property::ReferencePlace) == ReferencePlace::Panel) {
            dock->show();
            dock->raise();
        }
    };
    connect(&m_editor, &SceneEditor::opened, dock, reveal);
    connect(&m_editor, &SceneEditor::acted, dock, [reveal](const Action& action) {
        action.after.document.nodes.size() > action.before.document.nodes.size()
                && action.after.document.nodes.back()->type == NodeType::Reference
            ? reveal()
            : void();
    });
}

void MainWindow::addWindowCommands()
{
    History& history = m_editor.history();
    m_commands.add({.id = "edit.undo",
                    .label = "&Undo",
                    .menu = "Edit",
                    .keys = {"Ctrl+Z"},
                    .run =
                        [this, &history] {
                            emit m_editor.announced("Undid: " + history.undoText());
                            history.undo();
                        },
                    .enabled = [&history] { return history.canUndo(); },
                    .subject = [&history] { return history.undoText(); }});
    m_commands.add({.id = "edit.redo",
                    .label = "&Redo",
                    .menu = "Edit",
                    .keys = {"Ctrl+Shift+Z", "Ctrl+Y"},
                    .run =
                        [this, &history] {
                            emit m_editor.announced("Redid: " + history.redoText());
                            history.redo();
                        },
                    .enabled = [&history] { return history.canRedo(); },
                    .subject = [&history] { return history.redoText(); }});
    m_commands.command("sound.add").run = [this] {
        if (const QString path = m_files.askForFile("Add Sound",
                                                    "Sounds (*." + soundExtensions.join(" *.") + ");;Videos (*."
                                                        + videoExtensions().join(" *.") + ")");
            !path.isEmpty()) {
            m_sound.add(*this, path);
        }
    };
    m_commands.add({.id = "file.recover",
                    .label = "Recover Unsaved Work…",
                    .menu = "File",
                    .group = 1,
                    .help = "What autosave kept of windows that crashed or were killed",
                    .run = [this] {
                        if (!offerRecovery(*this)) {
                            emit m_editor.announced("There is no unsaved work to recover");
                        }
                    }});
    m_commands.add({.id = "file.quit", .label = "&Quit", .menu = "File", .group = 9, .keys = {"Ctrl+Q"}, .run = [this] {
                        close();
                    }});
    connect(&m_editor, &SceneEditor::opened, new Maximiser(*this, *m_viewports, m_commands), &Maximiser::restore);
}

void MainWindow::addMenus()
{
    menuBar()->setCornerWidget(&m_workspaces->tabs());
    // The mnemonics leave Alt+A, Alt+H, Alt+M and Alt+P to commands.
    for (const QString title : {"&File", "&Edit", "A&dd", "&Node", "&Key", "&Curve", "Ro&ute", "Ri&g", "M&otion",
                                "Physics", "Defo&rm", "&Time", "&View", "P&ython", "&Window", "He&lp"}) {
        QMenu* menu = menuBar()->addMenu(title);
        m_commands.fill(*menu, QString(title).remove('&'));
        if (title == "P&ython") { // The user's scripts come and go.
            connect(menu, &QMenu::aboutToShow, this, [this, menu] {
                menu->clear();
                m_commands.fill(*menu, "Python");
            });
        }
        if (title == "&View") {
            // Alt+V is a command in Maya's keymap, and Alt+I in Blender's.
            const auto retitle = [this, menu] {
                menu->setTitle(m_commands.keymap().preset() == Keymap::Maya ? "V&iew" : "&View");
            };
            retitle();
            connect(&m_commands, &Commands::keymapChanged, menu, retitle);
        }
        if (const auto open = menu->actions().indexOf(m_commands.action("file.open")); open >= 0) {
            auto* recent = new QMenu("Open Recent", menu);
            recent->setObjectName("Recent files");
            menu->insertMenu(menu->actions().at(open + 1), recent);
            connect(recent, &QMenu::aboutToShow, this, [this, recent] { m_files.fillRecentMenu(*recent); });
        }
    }
}

void MainWindow::openFile(const QString& path)
{
    if (QFileInfo(path).isDir() ? holdsLayers(path) : isArtPath(path)) {
        addArtFile(*this, m_editor, m_files, path);
    } else if (imageExtensions().contains(QFileInfo(path).suffix(), Qt::CaseInsensitive)) {
        addImageFile(*this, m_editor, path);
    } else if (soundExtensions.contains(QFileInfo(path).suffix(), Qt::CaseInsensitive)) {
        m_sound.add(*this, path);
    } else if (videoExtensions().contains(QFileInfo(path).suffix(), Qt::CaseInsensitive) || QFileInfo(path).isDir()) {
        addReferenceFile(m_commands, m_editor, *m_viewports, path);
    } else {
        m_files.open(path);
    }
}

bool MainWindow::event(QEvent* event)
{
    // Space presses a button that Tab has reached. The mouse never gives one the focus.
    if (event->type() == QEvent::ShortcutOverride
        && static_cast<QKeyEvent*>(event)->keyCombination() == QKeyCombination(Qt::Key_Space)
        && qobject_cast<QAbstractButton*>(QApplication::focusWidget())) {
        event->accept();
        return true;
    }
    return QMainWindow::event(event);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    m_editor.cancelGesture();
    commitTyping();
    event->setAccepted(m_files.close());
    if (event->isAccepted()) {
        findChild<Maximiser*>()->restore();
        QSettings().setValue("geometry", saveGeometry());
        m_workspaces->remember();
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    event->setAccepted(std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile));
}

void MainWindow::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile()) {
            // Deferred, so that a prompt does not block the program that the file was dragged from.
            QTimer::singleShot(0, this, [this, path = url.toLocalFile()] { openFile(path); });
        }
    }
}

} // namespace keyarc
