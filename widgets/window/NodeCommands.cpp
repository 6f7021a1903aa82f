#include "widgets/window/NodeCommands.h"

#include "core/base/Error.h"
#include "core/base/Numbers.h"
#include "core/edit/nodes/Nodes.h"
#include "core/edit/nodes/Transforming.h"
#include "core/edit/rig/IkEdits.h"
#include "core/edit/routes/PathEdits.h"
#include "widgets/controls/Controls.h"
#include "widgets/render/Images.h"
#include "widgets/viewport/tools/PointDrags.h"
#include "widgets/window/ImportCommands.h"
#include "widgets/window/files/OutsideFiles.h"

#include <QFileInfo>
#include <QMenu>
#include <numeric>
#include <utility>

namespace keyarc {
namespace {

/// High on the right of the view, level in depth with what it turns about, so that it is seen in a scene of any size.
Vec3 placeForLight(const Viewport& view)
{
    const Camera camera = view.camera();
    const Viewpoint& viewpoint = view.navigator().viewpoint();
    const Ray ray = camera.rayThrough(camera.size.cwiseProduct(Vec2(0.65, 0.25)));
    const double distance = hitPlane(ray, viewpoint.target, camera.forward()).value_or(0);
    return ray.at(distance > 0 ? distance : viewpoint.distance);
}

} // namespace

NodeCommands::NodeCommands(Editor& editor, Commands& commands, ViewportPanel& viewports, SceneFiles& files)
    : m_editor(editor)
    , m_commands(commands)
    , m_viewports(viewports)
    , m_files(files)
{
    registerAdding();
    registerSelecting();
    registerArranging();
    registerCameras();
}

void NodeCommands::add(NodeType type, const QString& name, const std::function<void(Node&)>& complete)
{
    const bool flat = m_editor.isFlat();
    m_editor.setResting(m_editor.isResting() || type == NodeType::Joint);
    m_editor.edit("Add " + QString(infoOf(type).label).toLower(), [&](EditorState& state, const EditContext&) {
        // A joint continues the chain of a selected joint.
        const Node* active = state.document.find(state.selection.active());
        const bool chained = type == NodeType::Joint && active && active->type == NodeType::Joint;
        const NodeId id = addNode(state.document, type, name, chained ? active->id : noNode);
        Node& node = state.document.editNode(id);
        if (chained) {
            node.values.setVector(Property::Position, Vec3::UnitY());
        } else if (type == NodeType::Camera) {
            node.values.setVector(Property::Position, {0, flat ? 0.0 : 1.0, flat ? 10.0 : 6.0});
            node.values.setNumber(Property::Projection, flat ? 1 : 0);
        } else if (type == NodeType::Light) {
            node.values.setVector(Property::Position, placeForLight(m_viewports.activeView()));
            node.values.setVector(Property::Rotation, {-45, 25, 0});
        } else if (type == NodeType::Ellipse || type == NodeType::Rectangle) {
            // They are unlit, so two of one colour would merge where they touch.
            static const std::array<Vec3, 4> tints{Vec3(0.7, 0.7, 0.7), Vec3(0.36, 0.45, 0.6), Vec3(0.42, 0.66, 0.62),
                                                   Vec3(0.66, 0.56, 0.8)};
            const auto others = std::ranges::count_if(state.document.nodes, [id](const Shared<Node>& other) {
                return other->id != id && infoOf(other->type).flat;
            });
            node.values.setVector(Property::Color, tints[others % tints.size()]);
        }
        if (complete) {
            complete(node);
        }
        state.selection = {{id}};
    });
}

void NodeCommands::addImage(const QString& path)
{
    try {
        QStringList warnings;
        const auto image = withOutsideFilesSettled(*m_viewports.window(), loadImage(path, warnings));
        if (!warnings.isEmpty()) {
            showMessage(m_viewports.window(), "Parts of " + image->name + " could not be read.", warnings.join('\n'));
        }
        const QSizeF size = QSizeF(decodeImage(*image).size()).scaled(2, 2, Qt::KeepAspectRatio);
        add(NodeType::Image, QFileInfo(path).completeBaseName(), [&](Node& node) {
            node.image = image;
            node.values.setVector(Property::Size, {size.width(), size.height(), 1});
        });
    } catch (const Error& error) {
        showMessage(m_viewports.window(), "The picture could not be added.", error.message());
    }
}

void NodeCommands::registerAdding()
{
    for (const NodeTypeInfo& info : nodeTypes()) {
        if (hasControlGrid(info.type)) {
            continue; // See addLatticeCommands().
        }
        Command command{.id = QString("add.") + info.name,
                        .label = info.label,
                        .menu = "Add",
                        .group = info.flat ? 1 : (info.geometry || info.type == NodeType::Mesh ? 0 : 2),
                        .run = [this, info] { add(info.type, info.label); }};
        if (info.type == NodeType::Image) {
            command.label = "Image…";
            command.help = "A PNG, JPEG, WebP, TGA, TIFF or SVG picture";
            command.run = [this] {
                if (const QString path =
                        m_files.askForFile("Add Image", "Pictures (*." + imageExtensions().join(" *.") + ")");
                    !path.isEmpty()) {
                    addImage(path);
                }
            };
        } else if (hasPoints(info.type)) {
            command.help = "Click out its points in the viewport";
            command.run = [this, info] { m_viewports.startDrawing(info.type); };
        } else if (info.type == NodeType::Mesh) {
            command.label = "Mesh from File…";
            command.help = "The meshes and joints of another file, with the motion of its first clip";
            command.run = [this] { importIntoScene(m_commands, m_editor, m_files, ImportedMotion::FirstIntoClip); };
        }
        m_commands.add(command);
    }
    m_commands.add({.id = "popup.add",
                    .label = "Add Menu",
                    .blender = {{"Shift+A"}},
                    .run =
                        [this] {
                            auto* menu = new QMenu(&m_commands.window());
                            m_commands.fill(*menu, "Add");
                            menu->setAttribute(Qt::WA_DeleteOnClose);
                            menu->popup(QCursor::pos());
                        },
                    .scope = "viewport"});
    m_commands.add({.id = "add.cameraFromView",
                    .label = "Camera from View",
                    .menu = "Add",
                    .group = 2,
                    .help = "A camera that sees what the view sees",
                    .run = [this] {
                        const Camera view = m_viewports.viewAsCamera();
                        m_editor.edit("Add camera", [&](EditorState& state, const EditContext&) {
                            state.selection = {{addCameraFromView(state.document, view)}};
                        });
                    }});
}

void NodeCommands::registerSelecting()
{
    const auto hasNodes = [this] { return !m_editor.selection().nodes.empty(); };
    m_commands.add({.id = "select.all",
                    .label = "Select All",
                    .menu = "Edit",
                    .group = 2,
                    .keys = {"Ctrl+A"},
                    .blender = {{"A", "Ctrl+A"}},
                    .help = "Every node or, once a point is selected, every point",
                    .run = [this] {
                        if (!m_editor.selection().points.empty() || m_editor.selection().shape >= 0) {
                            std::vector<int> all(editedPoints(m_editor).cols());
                            std::iota(all.begin(), all.end(), 0);
                            m_editor.selectPoints(all);
                            return;
                        }
                        std::vector<NodeId> ids;
                        for (const NodePose& node : m_editor.pose().nodes) {
                            if (!node.hidden && !node.values.flag(Property::Locked)) {
                                ids.push_back(node.node->id);
                            }
                        }
                        m_editor.select(ids);
                    }});
    m_commands.add({.id = "select.none",
                    .label = "Select None",
                    .menu = "Edit",
                    .group = 2,
                    .keys = {"Ctrl+Shift+A"},
                    .blender = {{"Alt+A", "Ctrl+Shift+A"}},
                    .run = [this] { m_editor.select({}); },
                    .enabled = hasNodes});
    m_commands.add({.id = "select.branch",
                    .label = "Select Branch",
                    .menu = "Edit",
                    .group = 2,
                    .keys = {"Ctrl+B"},
                    .help = "Add everything below the selection",
                    .run = [this] { m_editor.select(m_editor.document().branches(m_editor.selection().nodes)); },
                    .enabled = hasNodes});
}

void NodeCommands::setFlag(const QString& label, Property flag, bool on)
{
    m_editor.edit(label, [&](EditorState& state, const EditContext&) {
        for (Shared<Node>& node : state.document.nodes) {
            if (node->values.flag(flag) != on && (!on || state.selection.contains(node->id))) {
                node.edit().values.setNumber(flag, on ? 1 : 0);
            }
        }
    });
}

void NodeCommands::registerArranging()
{
    const auto hasNodes = [this] { return !m_editor.selection().nodes.empty(); };
    const auto editing = [this](const QString& label, const std::function<void(EditorState&)>& change) {
        return [=, this] { m_editor.edit(label, [&](EditorState& state, const EditContext&) { change(state); }); };
    };
    m_commands.add({.id = "node.duplicate",
                    .label = "Duplicate",
                    .menu = "Node",
                    .group = 1,
                    .keys = {"Ctrl+D"},
                    .blender = {{"Shift+D"}},
                    .help = "With all below it, and its animation",
                    .run = editing("Duplicate",
                                   [](EditorState& state) {
                                       state.selection = {duplicateNodes(state.document, state.selection.nodes)};
                                   }),
                    .enabled = hasNodes});
    m_commands.add(
        {.id = "node.delete",
         .label = "Delete",
         .menu = "Node",
         .group = 1,
         .keys = {"Del", "Backspace"},
         .blender = {{"X", "Del", "Backspace"}},
         .help = "With all below it; or the selected points of a path, or keys on a trail",
         .run = editing(
             "Delete",
             [this](EditorState& state) {
                 if (const KeySelection keys =
                         m_viewports.activeView().hasFocus() ? m_viewports.trails().selectedKeys() : KeySelection();
                     !keys.isEmpty()) {
                     deleteKeys(state.document, state.clip, keys);
                 } else if (state.selection.points.empty() || !state.document.isEditable(state.selection.active())) {
                     removeNodesAndControls(state.document, state.clip, m_editor.pose(), state.selection.nodes);
                 } else if (!hasPoints(state.document.node(state.selection.active()).type)) {
                     throw Error("These points cannot be deleted one by one. Deselect them to delete the whole node");
                 } else {
                     removePoints(state.document, state.selection.active(), std::exchange(state.selection.points, {}));
                 }
             }),
         .enabled = hasNodes});
    m_commands.add({.id = "node.parent",
                    .label = "Parent to Last Selected",
                    .menu = "Node",
                    .group = 2,
                    .keys = {"P"},
                    .blender = {{"Ctrl+P"}},
                    .help = "Everything stays where it is",
                    .run = editing("Reparent",
                                   [this](EditorState& state) {
                                       const std::span nodes(state.selection.nodes);
                                       reparent(state.document, m_editor.pose(), nodes.first(nodes.size() - 1),
                                                nodes.back());
                                   }),
                    .enabled = [this] { return m_editor.selection().nodes.size() > 1; }});
    m_commands.add({.id = "node.unparent",
                    .label = "Clear Parent",
                    .menu = "Node",
                    .group = 2,
                    .keys = {"Shift+P"},
                    .blender = {{"Alt+P"}},
                    .run = editing("Clear parent",
                                   [this](EditorState& state) {
                                       reparent(state.document, m_editor.pose(), state.selection.nodes, noNode);
                                   }),
                    .enabled = hasNodes});
    m_commands.add(
        {.id = "node.align",
         .label = "Align to Parent",
         .menu = "Node",
         .group = 2,
         .help = "Clear the rest turn, or parent inverse, that it kept when it was parented. It stays in place",
         .run = editing(
             "Align to parent",
             [this](EditorState& state) { alignToParent(state.document, m_editor.pose(), state.selection.nodes); }),
         .enabled = hasNodes});

    const std::tuple<QString, QString, QString, int> moves[] = {{"front", "Bring to Front", "Ctrl+}", INT_MAX},
                                                                {"raise", "Bring Forward", "Ctrl+]", 1},
                                                                {"lower", "Send Backward", "Ctrl+[", -1},
                                                                {"back", "Send to Back", "Ctrl+{", -INT_MAX}};
    for (const auto& [id, label, key, by] : moves) {
        m_commands.add(
            {.id = "stack." + id,
             .label = label,
             .menu = "Node/Stacking",
             .group = 2,
             .keys = {key},
             .run = editing(
                 label, [places = by](EditorState& state) { restack(state.document, state.selection.nodes, places); }),
             .enabled = [this] {
                 return std::ranges::any_of(m_editor.selection().nodes, [&](NodeId node) {
                     return infoOf(m_editor.document().node(node).type).flat;
                 });
             }});
    }
    m_commands.add({.id = "node.hide",
                    .label = "Hide",
                    .menu = "Node",
                    .group = 3,
                    .keys = {"H"},
                    .help = "In the viewport; it is still rendered",
                    .run = [this] { setFlag("Hide", Property::Hidden, true); },
                    .enabled = hasNodes});
    m_commands.add(
        {.id = "node.showAll", .label = "Show All", .menu = "Node", .group = 3, .keys = {"Alt+H"}, .run = [this] {
             setFlag("Show all", Property::Hidden, false);
         }});
    m_commands.add({.id = "node.lock",
                    .label = "Lock",
                    .menu = "Node",
                    .group = 3,
                    .keys = {"Ctrl+L"},
                    .run = [this] { setFlag("Lock", Property::Locked, true); },
                    .enabled = hasNodes});
    m_commands.add({.id = "node.unlockAll", .label = "Unlock All", .menu = "Node", .group = 3, .run = [this] {
                        setFlag("Unlock all", Property::Locked, false);
                    }});
}

void NodeCommands::registerCameras()
{
    const auto selectedCamera = [this] {
        const Node* node = m_editor.document().find(m_editor.selection().active());
        return node && node->type == NodeType::Camera ? node->id : noNode;
    };
    m_commands.add({.id = "camera.cut",
                    .label = "Film with Selected Camera from Here",
                    .menu = "Node/Camera",
                    .group = 4,
                    .help = "A camera cut at the playhead",
                    .run = [this] { m_commands.run("cut.add"); },
                    .enabled = [selectedCamera] { return selectedCamera() != noNode; }});
    m_commands.add({.id = "camera.use",
                    .label = "Make Scene Camera",
                    .menu = "Node/Camera",
                    .group = 4,
                    .keys = {"Ctrl+0"},
                    .help = "Render through the selected camera. With auto-key, it is a cut",
                    .run = m_editor.editing("Set camera",
                                            [selectedCamera](EditorState& state, const EditContext& context) {
                                                setValue(state.document, context, {0, Property::Camera},
                                                         scalarValue(selectedCamera()));
                                            }),
                    .enabled = [selectedCamera] { return selectedCamera() != noNode; }});
    m_commands.add(
        {.id = "camera.align",
         .label = "Move Camera to View",
         .menu = "Node/Camera",
         .group = 4,
         .keys = {"Ctrl+Alt+0"},
         .help = "Put the selected camera, or else the scene's, where the view looks from",
         .run = m_editor.editing(
             "Move camera",
             [this, selectedCamera](EditorState& state, const EditContext& context) {
                 const Pose& pose = m_editor.pose();
                 const NodePose& node = selectedCamera() != noNode ? pose.of(selectedCamera()) : *pose.camera();
                 const Affine view = m_viewports.activeView().camera().toWorld;
                 const Eigen::AngleAxisd turn(view.linear() * rotationPart(node.world.linear()).transpose());
                 moveNodes(state.document, context, pose, {&node.node->id, 1}, view.translation() - node.origin());
                 turnNode(state.document, context, pose, node.node->id, turn.axis(), toDegrees(turn.angle()));
             }),
         .enabled = [this] { return m_editor.pose().camera() && !m_editor.isFlat(); }});
}

} // namespace keyarc
