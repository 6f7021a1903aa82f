#include "core/base/Error.h"
#include "core/base/Names.h"
#include "core/edit/deform/LatticeTemplates.h"
#include "core/edit/deform/Lattices.h"
#include "core/io/Files.h"
#include "widgets/controls/Controls.h"
#include "widgets/controls/ToolDialog.h"
#include "widgets/window/DeformCommands.h"

#include <QDir>
#include <QSettings>
#include <QUrl>

namespace keyarc {
namespace {

QDir templateFolder()
{
    return QFileInfo(QSettings().fileName()).dir().filePath("lattices");
}

/// Their files, by name.
QMap<QString, QString> savedTemplates()
{
    QMap<QString, QString> paths;
    for (const QFileInfo& file : templateFolder().entryInfoList({"*.keyarc"}, QDir::Files)) {
        paths[QUrl::fromPercentEncoding(file.completeBaseName().toUtf8())] = file.filePath();
    }
    return paths;
}

/// `model` is given the lattice as it is posed. With `turns`, the amount is typed as an angle.
LiveTool templateTool(const QString& title, ToolField choice, bool turns,
                      const std::function<PropertyValues(const NodePose&, int chosen, double amount)>& model)
{
    const double whole = turns ? 90 : 100;
    return {title,
            "Replaces the shape and basis of the selected lattice, or makes one round the selection. Key its Influence "
            "to animate the effect.",
            {std::move(choice),
             {turns ? "Angle" : "Amount",
              whole,
              {.step = 1, .decimals = 0, .unit = turns ? "°" : "%", .minimum = -1000, .maximum = 1000}}},
            [model, whole](EditorState& state, const EditContext& context, const ToolValues& values, Progress&) {
                const auto posed = [&] {
                    return Evaluator(state.document, state.clip).evaluate(context.frame, Unkeyed::Show);
                };
                if (state.document.node(state.selection.active()).type != NodeType::Lattice) {
                    state.selection = {{addFittedLattice(state.document, posed(), state.selection.nodes)}};
                }
                const NodeId lattice = state.selection.active();
                state.selection = {{lattice}};
                applyTemplate(state.document, context, lattice,
                              model(posed().of(lattice), static_cast<int>(values[0]), values[1] / whole));
                return QString("Shaped “%1”.").arg(state.document.node(lattice).name);
            }};
}

void saveTemplate(QWidget& window, Editor& editor)
{
    const NodePose& lattice = editor.pose().of(latticeOf(editor.state()));
    const Document scene = templateScene(lattice);
    const QString typed = askName(window, "Save as Template", lattice.node->name);
    if (typed.isEmpty()) {
        return;
    }
    const QStringList taken = savedTemplates().keys();
    const QString name = uniqueName(typed, {taken.begin(), taken.end()});
    const QString path = templateFolder().filePath(QUrl::toPercentEncoding(name, " ", ".") + ".keyarc");
    try {
        templateFolder().mkpath(".");
        saveFile(scene, path);
        emit editor.announced(QString("Saved the template “%1” as %2").arg(name, path));
    } catch (const Error& error) {
        showMessage(&window, "The template could not be saved.", error.message());
    }
}

} // namespace

void addTemplateCommands(Commands& commands, Editor& editor)
{
    const auto hasNodes = [&editor] { return !editor.selection().nodes.empty(); };
    for (int index = 0; const QString name : {"Bulge", "Bend", "Twist", "Taper"}) {
        const LiveTool tool = templateTool(
            name, {.label = "Along", .value = 1, .choices = {"X", "Y", "Z"}}, name == "Bend" || name == "Twist",
            [kind = static_cast<Shipped>(index++)](const NodePose& lattice, int axis, double amount) {
                return shippedTemplate(kind, lattice, axis, amount);
            });
        commands.add({.id = "template." + name.toLower(),
                      .label = name + "…",
                      .menu = "Deform/Lattice Template",
                      .run = [&, tool] { runTool(commands.window(), editor, tool); },
                      .enabled = hasNodes});
    }
    commands.add(
        {.id = "template.saved",
         .label = "From My Templates…",
         .menu = "Deform/Lattice Template",
         .group = 1,
         .run =
             [&] {
                 const QMap<QString, QString> saved = savedTemplates();
                 if (saved.isEmpty()) {
                     emit editor.warned("No template has been saved yet: shape a lattice, then Save as Template");
                     return;
                 }
                 runTool(commands.window(), editor,
                         templateTool("From My Templates", {.label = "Template", .choices = saved.keys()}, false,
                                      [paths = saved.values()](const NodePose&, int chosen, double amount) {
                                          return templateIn(loadFile(paths[chosen]).document, amount);
                                      }));
             },
         .enabled = hasNodes});
    commands.add({.id = "template.save",
                  .label = "Save as Template…",
                  .menu = "Deform/Lattice Template",
                  .group = 1,
                  .help = "Keep the lattice's shape, falloff, wave and spring, for any scene",
                  .run = [&] { saveTemplate(commands.window(), editor); },
                  .enabled = [&editor] { return latticeOf(editor.state()) != noNode; }});
}

} // namespace keyarc
