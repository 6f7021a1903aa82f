#include "widgets/viewport/ViewportPanel.h"

#include <QSplitter>

namespace keyarc {

void ViewportPanel::setSecondView(bool shown)
{
    m_views[1]->setVisible(shown);
    findChild<QSplitter*>()->setSizes({width(), width()});
    m_views[1]->reset();
    m_views[1]->navigate([](Navigator& view) { view.lookAlong(0, -90); });
}

void ViewportPanel::addViewCommands()
{
    const auto inView = [this](const std::function<void(Navigator&)>& change) {
        return [this, change] { activeView().navigate(change); };
    };
    const auto is3D = [this] { return !m_editor.isFlat(); };
    const auto throughCamera = [this] { return activeView().navigator().sceneCamera(m_editor.pose()) != nullptr; };

    m_commands.add(
        {.id = "view.frameSelected", .label = "Frame Selected", .menu = "View", .keys = {"F"}, .run = [this] {
             // A camera that is being steered cannot frame itself.
             std::vector<NodeId> nodes = m_editor.selection().nodes;
             if (activeView().navigator().isLocked(m_editor.pose())) {
                 std::erase(nodes, m_editor.pose().camera()->node->id);
             }
             activeView().frame(framingBox(m_editor.pose(), nodes));
         }});
    m_commands.add({.id = "view.frameAll",
                    .label = "Frame All",
                    .menu = "View",
                    .keys = {"A"},
                    .blender = {{"Home"}},
                    .run = [this] { activeView().frame(framingBox(m_editor.pose())); }});

    const std::tuple<QString, QString, double, double> sides[] = {{"Front", "1", 0, 0},  {"Back", "Ctrl+1", 180, 0},
                                                                  {"Right", "3", 90, 0}, {"Left", "Ctrl+3", -90, 0},
                                                                  {"Top", "7", 0, -90},  {"Bottom", "Ctrl+7", 0, 90}};
    for (const auto& [name, key, yaw, pitch] : sides) {
        m_commands.add(
            {.id = "view." + name.toLower(),
             .label = name,
             .menu = "View/Look From",
             .group = 1,
             .keys = {key},
             .run = inView([angles = Vec2(yaw, pitch)](Navigator& view) { view.lookAlong(angles.x(), angles.y()); }),
             .enabled = is3D});
    }
    m_commands.add(
        {.id = "view.orthographic",
         .label = "Orthographic",
         .menu = "View/Look From",
         .group = 2,
         .keys = {"5"},
         .help = "See without perspective",
         .run = inView([](Navigator& view) { view.setOrthographic(!view.viewpoint().orthographic); }),
         .enabled = is3D,
         .checked = [this] { return !m_editor.isFlat() && activeView().navigator().viewpoint().orthographic; }});
    m_commands.add({.id = "view.camera",
                    .label = "Look Through Camera",
                    .menu = "View",
                    .group = 1,
                    .keys = {"0"},
                    .help = "See what will be rendered, with its frame",
                    .run = inView([throughCamera](Navigator& view) { view.setThroughCamera(!throughCamera()); }),
                    .enabled = [this] { return m_editor.pose().camera() != nullptr; },
                    .checked = throughCamera});

    addSwitch({.id = "view.grid", .label = "Grid", .menu = "View", .group = 2}, m_options.grid);
    addSwitch({.id = "view.markers",
               .label = "Bones and Markers",
               .menu = "View",
               .group = 2,
               .keys = {"Shift+B"},
               .help = "Show bones, empties, cameras and lights"},
              m_options.markers);
    m_commands.add({.id = "view.second",
                    .label = "Second View",
                    .menu = "View",
                    .group = 2,
                    .keys = {"Shift+V"},
                    .help = "Open another view beside the first",
                    .run = [this] { setSecondView(m_views[1]->isHidden()); },
                    .checked = [this] { return hasSecondView(); }});
}

void ViewportPanel::addReviewCommands()
{
    const auto isLocked = [this] { return activeView().navigator().isLocked(m_editor.pose()); };
    m_commands.add(
        {.id = "view.lockCamera",
         .label = "Lock View to Camera",
         .menu = "View",
         .group = 1,
         .keys = {"9"},
         .help = "Steer the camera: orbit, pan, dolly and roll then move it. Without a camera, one is added here",
         .run =
             [this, isLocked] {
                 m_editor.pose().camera() ? void() : m_commands.run("add.cameraFromView");
                 activeView().navigate([on = !isLocked()](Navigator& view) { view.lockToCamera(on); });
             },
         .checked = isLocked,
         .synonyms = "pilot fly camera to view"});
    const auto follows = [this] { return activeView().navigator().follower() != nullptr; };
    m_commands.add(
        {.id = "view.follow",
         .label = "Follow Selected",
         .menu = "View",
         .keys = {"Shift+Y"},
         .help = "Have the view travel with the selected character or, with nothing selected, with the scene",
         .run = [this, follows] { activeView().setFollowing(!follows()); },
         .checked = follows,
         .synonyms = "track lock to object"});
    m_commands.add({.id = "view.drawings",
                    .label = "Show Drawings",
                    .menu = "View/Draw Over",
                    .group = 2,
                    .keys = {"Shift+N"},
                    .help = "In the views and in playblasts",
                    .run =
                        [this] {
                            m_options.drawings = !m_options.drawings;
                            m_options.tool = m_options.tool == &drawOverTool ? &moveTool : m_options.tool;
                            optionsChanged();
                        },
                    .checked = [this] { return m_options.drawings; },
                    .synonyms = "annotations grease pencil blue pencil sketch"});
    // Guides are of no use unseen.
    for (const QString id : {"guides.thirds", "guides.safe", "guides.mask"}) {
        m_commands.command(id).run = [this, run = m_commands.command(id).run] {
            if (!activeView().navigator().stage(m_editor.pose(), activeView().extent())) {
                m_commands.run("view.camera");
            }
            run();
        };
        m_commands.command(id).enabled = [this] { return m_editor.pose().camera() != nullptr; };
    }
}

} // namespace keyarc
