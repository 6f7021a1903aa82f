#include "widgets/window/NodeCommands.h"

#include "core/edit/keys/KeyEdits.h"
#include "core/ops/SavedTemplates.h"
#include "widgets/controls/Controls.h"
#include "widgets/panels/PairsDialog.h"
#include "widgets/viewport/tools/PointDrags.h"

#include <QMenu>
#include <numeric>

namespace keyarc {
namespace {

/// A position in the view's upper right, at the depth of its orbit centre, so that it is visible in a scene of any
/// size.
Vec3 placeForLight(const Viewport& view)
{
    const Camera camera = view.camera();
    const Viewpoint& viewpoint = view.navigator().viewpoint();
    const Ray ray = camera.rayThrough(camera.size.cwiseProduct(Vec2(0.65, 0.25)));
    const double distance = hitPlane(ray, viewpoint.target, camera.forward()).value_or(0);
    return ray.at(distance > 0 ? distance : viewpoint.distance);
}

void addNodeSelecting(Commands& commands, SceneEditor& editor)
{
    commands.add({.id = "select.all",
                  .label = "Select All",
                  .menu = "Edit",
                  .group = 2,
                  .keys = {"Ctrl+A"},
                  .blender = {{"A", "Ctrl+A"}},
                  .help = "Every node or, once a point is selected, every point",
                  .run = [&] {
                      if (!editor.selection().points.empty() || editor.selection().shape >= 0) {
                          std::vector<int> all(editedPoints(editor).cols());
                          std::iota(all.begin(), all.end(), 0);
                          editor.selectPoints(all);
                          return;
                      }
                      std::vector<NodeId> ids;
                      for (const NodePose& node : editor.pose().nodes) {
                          if (!node.hidden && !node.values.flag(Property::Locked)) {
                              ids.push_back(node.node->id);
                          }
                      }
                      editor.select(ids);
                  }});
    commands.add({.id = "select.none",
                  .label = "Select None",
                  .menu = "Edit",
                  .group = 2,
                  .keys = {"Ctrl+Shift+A"},
                  .blender = {{"Alt+A", "Ctrl+Shift+A"}},
                  .run = [&] { editor.select({}); },
                  .enabled = [&] { return !editor.selection().nodes.empty(); }});
}

void addEditingModes(Commands& commands, SceneEditor& editor)
{
    commands.add({.id = "rest.edit",
                  .label = "Edit Rest Pose",
                  .menu = "Rig",
                  .keys = {"Shift+R"},
                  .help = "Show the skeleton without animation. What you move there moves in every clip",
                  .run = [&editor] { editor.setResting(!editor.isResting()); },
                  .checked = [&editor] { return editor.isResting(); },
                  .synonyms = "bind pose armature edit mode"});
    commands.add({.id = "shape.edit",
                  .label = "Edit Shape Key",
                  .menu = "Deform",
                  .group = 4,
                  .help = "The one that has most weight now. The inspector has a button for each",
                  .run =
                      [&editor] {
                          const auto weights =
                              editor.pose().of(editor.selection().active()).values.numbers(Property::Weights);
                          editor.editShape(editor.selection().shape >= 0
                                               ? -1
                                               : static_cast<int>(std::ranges::max_element(weights) - weights.begin()));
                      },
                  .enabled =
                      [&editor] {
                          const Node* active = editor.document().find(editor.selection().active());
                          return active && active->values.length(Property::Weights) > 0;
                      },
                  .checked = [&editor] { return editor.selection().shape >= 0; },
                  .synonyms = "sculpt blend shape morph target"});
}

Arguments placeOfView(const Camera& view)
{
    return {{"position", numberList(Vec3(view.toWorld.translation()))},
            {"rotation", numberList(toEuler(Quat(view.toWorld.linear()), EulerOrder::Xyz))}};
}

void bindToView(Commands& commands, SceneEditor& editor, ViewportPanel& viewports)
{
    commands.command("add.light").arguments = [&] {
        return Arguments{{"position", numberList(placeForLight(viewports.activeView()))}};
    };
    commands.command("camera.align").arguments = [&] { return placeOfView(viewports.activeView().camera()); };
    commands.command("add.cameraFromView").arguments = [&] {
        const Camera view = viewports.viewAsCamera();
        Arguments arguments = placeOfView(view);
        arguments.insert({{"orthographic", view.orthographic}, {"height", view.height}});
        if (!view.orthographic) {
            arguments.insert({{"near", view.nearClip}, {"far", view.farClip}});
        }
        return arguments;
    };
    for (const NodeTypeInfo& info : nodeTypes()) {
        if (hasPoints(info.type)) {
            commands.command(QString("add.") + info.name).run = [&viewports, type = info.type] {
                viewports.startDrawing(type);
            };
        }
    }
    commands.command("node.delete").run = [&, deleteNodes = commands.command("node.delete").run] {
        if (const KeySelection keys =
                viewports.activeView().hasFocus() ? viewports.trails().selectedKeys() : KeySelection();
            !keys.isEmpty()) {
            // The key selection would not do: the curve editor drops from it the keys of hidden curves.
            editor.edit("Delete keys", [&](EditorState& state, const EditContext& context) {
                deleteKeys(state.document, context.clip, keys);
            });
        } else {
            deleteNodes();
        }
    };
}

void askToSaveTemplate(QWidget& window, SceneEditor& editor)
{
    const NodePose lattice = editor.pose().of(latticeOf(editor.state()));
    const auto document = editor.pose().document; // Keeps the lattice's node alive while the dialog is open.
    const QString typed = askName(window, "Save as Template", lattice.node->name);
    try {
        if (!typed.isEmpty()) {
            const QString name = saveTemplate(lattice, typed);
            emit editor.announced(QString("Saved the template “%1” as %2").arg(name, savedTemplates().value(name)));
        }
    } catch (const Error& error) {
        showMessage(&window, "The template could not be saved.", error.message());
    }
}

} // namespace

void addNodeCommands(Commands& commands, SceneEditor& editor, ViewportPanel& viewports)
{
    addNodeSelecting(commands, editor);
    addEditingModes(commands, editor);
    bindToView(commands, editor, viewports);
    const auto orderAddMenu = [&] {
        commands.setLeadingGroup("Add", commands.command(editor.isFlat() ? "add.rectangle" : "add.cube").group);
    };
    QObject::connect(&editor, &SceneEditor::documentChanged, &commands, orderAddMenu);
    orderAddMenu();
    commands.command("rig.pairs").run = [&] { editPairs(commands.window(), editor, editor.selection().active()); };
    commands.add({.id = "template.save",
                  .label = "Save as Template…",
                  .menu = "Deform/Lattice Template",
                  .group = 1,
                  .help = "Keep the lattice's shape, falloff, wave and spring, for any scene",
                  .run = [&] { askToSaveTemplate(commands.window(), editor); },
                  .enabled = [&] { return latticeOf(editor.state()) != noNode; }});
    commands.add({.id = "popup.add",
                  .label = "Add Menu",
                  .blender = {{"Shift+A"}},
                  .run =
                      [&] {
                          auto* menu = new QMenu(&commands.window());
                          commands.fill(*menu, "Add");
                          menu->setAttribute(Qt::WA_DeleteOnClose);
                          menu->popup(QCursor::pos());
                      },
                  .scope = "viewport"});
}

} // namespace keyarc
