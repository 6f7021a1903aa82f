#include "widgets/viewport/ViewportPanel.h"

#include "core/edit/nodes/Transforming.h"
#include "widgets/controls/Controls.h"
#include "widgets/viewport/GhostControls.h"
#include "widgets/viewport/ShadingControls.h"
#include "widgets/viewport/blur/BlurBar.h"
#include "widgets/viewport/review/DrawOver.h"
#include "widgets/viewport/tools/BrushBar.h"
#include "widgets/viewport/tools/PivotPlacing.h"
#include "widgets/viewport/tools/RecordDrag.h"
#include "widgets/viewport/tools/ShapeBar.h"
#include "widgets/viewport/tools/SquashDrag.h"
#include "widgets/viewport/tools/TrailDrag.h"

#include <QMenu>
#include <QSplitter>
#include <QToolBar>
#include <QVBoxLayout>
#include <ranges>
#include <utility>

namespace keyarc {

ViewportPanel::ViewportPanel(SceneEditor& editor, Commands& commands)
    : m_editor(editor)
    , m_commands(commands)
{
    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    for (const int index : {0, 1}) {
        m_views[index] = new Viewport(editor, m_options, m_trails, m_renderer, m_references);
        connect(m_views[index], &Viewport::toolEnded, this, [this] { m_commands.run("tool.move"); });
        splitter->addWidget(m_views[index]);
        connect(m_views[index], &Viewport::navigated, &commands, &Commands::refreshSoon);
        connect(m_views[index], &Viewport::activated, this, [this, index] {
            m_active = index;
            m_commands.refreshSoon();
        });
    }
    m_views[1]->hide();
    connect(&editor, &SceneEditor::opened, this, &ViewportPanel::showBoth);
    connect(&editor, &SceneEditor::opened, m_views[1], &QWidget::hide);
    connect(&editor, &SceneEditor::opened, this, [this] {
        // Tool settings carry over to the new scene. Display options belonged to the old scene, so they are reset.
        m_options = {.axes = m_options.axes,
                     .together = m_options.together,
                     .snap = m_options.snap,
                     .brush = m_options.brush,
                     .softKeys = m_options.softKeys,
                     .keyedGhost = m_options.keyedGhost,
                     .record = m_options.record,
                     .ink = m_options.ink};
        optionsChanged();
    });
    addToolCommands();
    addModalCommands();
    addViewCommands();
    addReviewCommands();
    addTrailCommands();
    addPolishCommands();
    addGhostCommands(commands, m_options, [this] { optionsChanged(); });
    addShadingCommands(commands, [this]() -> Viewport& { return activeView(); });

    QToolBar* bar = makeBar("Viewport tools");
    for (const ViewportTool* tool : viewportTools | std::views::filter(&ViewportTool::onBar)) {
        addButtons(*bar, commands, tool == &jointTool ? QStringList{"", tool->id} : QStringList{tool->id});
    }
    addButtons(*bar, commands, {"", "tool.local", "tool.gimbal", "tool.together", "tool.snap"});
    addMenuButton(*bar, makeMenu(commands, "Add"), "Add");
    addStretch(*bar);
    m_blurBar = new BlurBar(*bar, editor, commands, m_options.blur, [this] { optionsChanged(); });
    addStretch(*bar);
    addButtons(*bar, commands, {"view.trails"});
    addMenuButton(*bar, makeMenu(commands, "View/Trails"), "Trails")->setText("▾");
    addButtons(*bar, commands, {"view.ghosts"});
    addMenuButton(*bar, makeGhostMenu(commands, editor, m_options), "Ghosts")->setText("▾");
    addButtons(*bar, commands, {"view.blur", ""});
    addMenuButton(*bar, makeMenu(commands, "View/Shading"), "Shading", "view.shading");
    addButtons(*bar, commands, {"view.grid", "view.markers"});
    addMenuButton(*bar, makeMenu(commands, "View/Look From"), "Look from")->setText("Look ▾");
    connect(&editor, &SceneEditor::documentChanged, this,
            [&editor, sides = bar->actions().back()] { sides->setVisible(!editor.isFlat()); });
    addButtons(*bar, commands, {"view.camera", "view.lockCamera", "view.frameSelected", "view.second"});

    m_bar = bar;
    m_bar->setParent(this);
    m_bar->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);

    layout->addWidget(m_brushBar = makeBrushBar(m_options.brush));
    m_brushBar->hide();
    layout->addWidget(m_recordBar = makeRecordBar(m_options.record));
    m_recordBar->hide();
    layout->addWidget(m_drawOverBar = makeDrawOverBar(commands, m_options.ink, [this] { optionsChanged(); }));
    m_drawOverBar->hide();
    layout->addWidget(makeShapeBar(editor, m_options, [this] { optionsChanged(); }));
    layout->addWidget(splitter, 1);
    Commands::setScope(*this, "viewport");
}

ViewportPanel::~ViewportPanel()
{
    qDeleteAll(m_views); // Before the renderer and options that they refer to.
}

Camera ViewportPanel::viewAsCamera() const
{
    Camera view = activeView().camera();
    if (m_editor.isFlat()) {
        view.toWorld.translation().z() = 10;
    }
    return view;
}

void ViewportPanel::startDrawing(NodeType type)
{
    m_editor.select({});
    m_commands.run("tool.draw");
    m_options.drawn = type;
    activeView().setFocus();
}

void ViewportPanel::presentExample()
{
    m_views[0]->navigate([](Navigator& view) { view.setThroughCamera(true); });
    m_options.grid = false;
    m_options.trails = true;
    optionsChanged();
    emit m_editor.announced("Space plays it. Drag a dot of the trail to change the arc, or press 0 to look around");
}

void ViewportPanel::showOnly(QPoint point)
{
    for (const int index : {0, 1}) {
        if (const Viewport& under = view(index);
            view(0).isVisible() && view(1).isVisible() && under.rect().contains(under.mapFromGlobal(point))) {
            m_active = index;
            m_away = m_views[1 - index];
            m_away->hide();
        }
    }
}

void ViewportPanel::showBoth()
{
    if (m_away) {
        std::exchange(m_away, nullptr)->show();
    }
}

void ViewportPanel::optionsChanged()
{
    m_brushBar->setVisible(m_options.tool == &weightTool);
    m_recordBar->setVisible(m_options.tool == &recordTool);
    m_drawOverBar->setVisible(m_options.tool == &drawOverTool);
    m_options.drawings = m_options.drawings || m_options.tool == &drawOverTool;
    m_commands.refreshSoon();
    std::ranges::for_each(m_views, &Viewport::redraw);
}

void ViewportPanel::addSwitch(Command command, bool& option)
{
    command.checked = [&option] { return option; };
    command.run = [this, &option] {
        option = !option;
        optionsChanged();
    };
    m_commands.add(command);
}

void ViewportPanel::addToolCommands()
{
    for (const ViewportTool* tool : viewportTools) {
        m_commands.add({.id = tool->id,
                        .label = tool->label,
                        .menu = tool->menu,
                        .group = tool->group,
                        .keys = {tool->key},
                        .blender = {{tool->blenderKey ? tool->blenderKey : tool->key}},
                        .help = tool->help,
                        .run =
                            [this, tool] {
                                m_options.tool = tool;
                                m_options.drawn = NodeType::Path;
                                if (tool->restPose) {
                                    m_options.markers = true;
                                    m_editor.setResting(*tool->restPose);
                                    activeView().setFocus();
                                }
                                optionsChanged();
                            },
                        .checked = [this, tool] { return m_options.tool == tool; }});
    }
    const auto addAxes = [&](Axes axes, Command command) {
        command.menu = "Node/Tool";
        command.group = 1;
        command.checked = [this, axes] { return m_options.axes == axes; };
        command.run = [this, axes] {
            m_options.axes = m_options.axes == axes ? Axes::World : axes;
            m_options.tool = m_options.axes == Axes::Gimbal ? &rotateTool : m_options.tool;
            optionsChanged();
        };
        m_commands.add(command);
    };
    addAxes(Axes::Local,
            {.id = "tool.local",
             .label = "Local Axes",
             .keys = {"L"},
             .help = "Use the node's own axes in place of the world's"});
    addAxes(Axes::Gimbal,
            {.id = "tool.gimbal",
             .label = "Gimbal Rings",
             .keys = {"Shift+L"},
             .help = "Each ring changes one Euler angle. Rings that lie together are in gimbal lock"});
    addSwitch(
        {.id = "tool.together",
         .label = "Rotate about Last Selected",
         .menu = "Node/Tool",
         .group = 1,
         .help = "Swing the whole selection round the node that was selected last, instead of turning each in place"},
        m_options.together);
    addSwitch({.id = "tool.snap",
               .label = "Snap",
               .menu = "Node/Tool",
               .group = 1,
               .keys = {"Shift+S"},
               .help = "To the grid, to 5° and to tenths of scale. Ctrl reverses this during a drag"},
              m_options.snap);
}

void ViewportPanel::addModalCommands()
{
    const auto add = [&](const ViewportTool& tool, Command command) {
        command.menu = "Node/Transform";
        command.help = "With the mouse and no button down. X, Y or Z picks an axis, and an amount can be typed";
        command.run = [this, &tool] { (m_views[1]->underMouse() ? *m_views[1] : activeView()).startTransform(tool); };
        command.enabled = [this] {
            const Selection& selection = m_editor.selection();
            return selection.shape >= 0 ? !selection.points.empty()
                                        : !transformable(m_editor.document(), selection.nodes).empty();
        };
        m_commands.add(command);
    };
    add(moveTool, {.id = "transform.move", .label = "Grab and Move", .keys = {"G"}});
    add(rotateTool, {.id = "transform.rotate", .label = "Grab and Rotate", .blender = {{"R"}}});
    add(scaleTool, {.id = "transform.scale", .label = "Grab and Scale", .blender = {{"S"}}});
    m_commands.add(
        {.id = "transform.squash",
         .label = "Squash and Stretch",
         .menu = "Deform",
         .group = 3,
         .keys = {"Shift+Q"},
         .help = "Move the mouse up or down, or type an amount. Volume, or area in 2D, is kept",
         .run = [this] { activeView().startModal(makeSquashDrag(m_editor, activeView().pointer().position)); },
         .enabled = [this] { return !squashable(m_editor).empty(); }});
}

void ViewportPanel::addPolishCommands()
{
    const auto place = [this](const std::optional<Vec3>& point) {
        if (std::exchange(m_options.pivot, point) != point) {
            optionsChanged();
        }
    };
    m_commands.add({.id = "tool.temporaryPivot",
                    .label = "Temporary Pivot",
                    .menu = "Rig/Spaces",
                    .group = 7,
                    .keys = {"Alt+Q"},
                    .help = "Click a point for Rotate to turn the selection about, until you select something else",
                    .run =
                        [this, place] {
                            if (m_options.pivot) {
                                place({});
                            } else {
                                m_commands.run("tool.rotate");
                                activeView().startModal(makePivotPlacing(m_editor, activeView().camera(), place));
                            }
                        },
                    .enabled = [this] { return !m_editor.selection().nodes.empty(); },
                    .checked = [this] { return m_options.pivot.has_value(); }});
    connect(&m_editor, &SceneEditor::selectionChanged, this, [this, place, nodes = std::set<NodeId>()]() mutable {
        const std::set<NodeId> now(m_editor.selection().nodes.begin(), m_editor.selection().nodes.end());
        std::exchange(nodes, now) != now ? place({}) : void();
    });
    // A throw is aimed by its arc.
    connect(&m_commands, &Commands::aboutToRun, this, [this](const QString& id) {
        if (id == "motion.throw") {
            m_options.trails = true;
            optionsChanged();
        }
    });
    addSwitch({.id = "view.keyedGhost",
               .label = "Ghost of Keyed Motion",
               .menu = "Physics",
               .help = "While the selection is in flight, also show where its keys alone would put it"},
              m_options.keyedGhost);
}

void ViewportPanel::addTrailCommands()
{
    addSwitch({.id = "view.trails",
               .label = "Show Trails",
               .menu = "View/Trails",
               .group = 2,
               .keys = {"Shift+T"},
               .help = "The arcs of the selection, with a dot a frame. Drag them to edit the motion",
               .synonyms = "motion path trail trajectory arcs"},
              m_options.trails);
    const QStringList spaces{"World", "Parent", "Camera", "Place"};
    for (int index = 0; index < spaces.size(); ++index) {
        const auto space = static_cast<TrailSpace>(index);
        m_commands.add(
            {.id = "trails." + spaces[index].toLower(),
             .label = space == TrailSpace::InPlace ? "In Place, without Root Motion" : "In " + spaces[index] + " Space",
             .menu = "View/Trails",
             .group = 3,
             .run =
                 [this, space] {
                     m_options.trailSpace = space;
                     m_options.trails = true;
                     optionsChanged();
                 },
             .checked = [this, space] { return m_options.trailSpace == space; }});
    }
    m_commands.add({.id = "trails.pickPoint",
                    .label = "Pick Traced Point",
                    .menu = "View/Trails",
                    .group = 4,
                    .help = "Trace another point of the node than its origin",
                    .run =
                        [this] {
                            m_options.trails = true;
                            activeView().startModal(makeTrailPointDrag(m_editor, activeView().camera()));
                        },
                    .enabled = [this] { return !m_editor.selection().nodes.empty(); }});
    addSwitch({.id = "trails.soft",
               .label = "Drag Dense Keys Softly",
               .menu = "View/Trails",
               .group = 4,
               .help = "Where every frame is a key, a drag fades out over a quarter of a second each way"},
              m_options.softKeys);
    addSwitch({.id = "view.routeFrames",
               .label = "Route Frames",
               .menu = "View/Trails",
               .group = 4,
               .help = "Show which way is up all along the selection's route"},
              m_options.routeFrames);
}

} // namespace keyarc
