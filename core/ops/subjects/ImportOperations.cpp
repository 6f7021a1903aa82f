#include "core/edit/nodes/Importing.h"
#include "core/edit/nodes/Nodes.h"
#include "core/eval/surface/Surface.h"
#include "core/io/Converting.h"
#include "core/ops/Selected.h"
#include "core/ops/subjects/MotionSubjects.h"
#include "core/scene/Units.h"

#include <QFileInfo>

namespace keyarc {
namespace {

void showClip(EditorState& state, int clip)
{
    if (std::exchange(state.clip, clip) != clip) {
        state.layer = baseLayer;
    }
    state.selection = {};
}

QString heightOf(const Document& document, const Arrival& arrival)
{
    const Pose pose = Evaluator(document, arrival.clip).evaluate(document.clips[arrival.clip]->start);
    Box3 box;
    for (const NodeId id : document.branches(arrival.nodes)) {
        const NodePose& node = pose.of(id);
        node.node->geometry()                    ? box.extend(vertexBounds(pose, node))
            : node.node->type == NodeType::Joint ? box.extend(node.origin())
                                                 : box;
    }
    return box.isEmpty()
        ? QString()
        : QString(", %1 %2 tall")
              .arg(formatNumber(box.sizes().y()), document.isInPixels() ? "pixels" : unitName(document.unit()));
}

bool isKeyed(const Document& scene)
{
    return std::ranges::any_of(scene.clips, [](const auto& clip) { return !clip->channels.empty(); });
}

/// So that loose parts can be moved and found as one. A click still picks a part.
void groupRoots(Document& scene, const QString& path)
{
    if (std::ranges::count(scene.nodes, noNode, &Node::parent) > 1) {
        const bool flat = isArtPath(path);
        const NodeId group =
            addNode(scene, flat ? NodeType::Group : NodeType::Empty, QFileInfo(path).completeBaseName());
        flat ? scene.editNode(group).values.setNumber(Property::PicksWhole, 0) : void();
        for (Shared<Node>& node : scene.nodes) {
            node->parent == noNode && node->id != group ? void(node.edit().parent = group) : void();
        }
    }
}

/// The file's scene. What could not be read goes in the report.
Document sceneToImport(Call& call)
{
    const InputFile file = call.file();
    Document scene;
    if (file.scene) {
        scene = *file.scene;
    } else {
        Loaded loaded = loadFile(file.path);
        const QStringList remarks = remarksOn(loaded) + packIfAsked(file.path, loaded, call.flag("pack"), "pack=true");
        call.report = remarks.isEmpty() ? QString() : '\n' + remarks.join('\n');
        scene = std::move(loaded.document);
    }
    // A BVH file does not name its motion, so the clip takes the file's name.
    if (const QString name = QFileInfo(file.path).completeBaseName().trimmed();
        !name.isEmpty() && file.path.endsWith(".bvh", Qt::CaseInsensitive)) {
        scene.clips.front().edit().name = name;
    }
    if (const Format* format = formatOf(file.path); format && !format->saysUnit) {
        scene.scene.setNumber(Property::Unit, call.document.unit());
    }
    // Art brings its camera only to a scene that has nothing yet.
    if (isArtPath(file.path) && !call.document.nodes.empty()) {
        std::erase_if(scene.nodes, [](const Shared<Node>& node) { return node->type == NodeType::Camera; });
        scene.scene.setNumber(Property::Camera, noNode);
        scene.scene.setNumber(Property::Unit, unitsPerArtPixel(call.editor) * call.document.unit());
    }
    applySpace(scene, {call.number("scale"), static_cast<UpAxis>(call.choice("up"))});
    return scene;
}

void importFile(Call& call)
{
    Document other = sceneToImport(call);
    if (!call.document.nodes.empty()) {
        groupRoots(other, call.file().path);
    }
    const auto motion = static_cast<ImportedMotion>(call.choice("motion"));
    const Arrival arrival = importNodes(call.document, call.clip, other, motion);
    if (isArtPath(call.file().path) && call.editor.document().nodes.empty()) {
        call.document.scene = other.scene;
    }
    showClip(call.state, arrival.clip);
    call.selection = {arrival.nodes};
    call.report.prepend(
        counted(other.nodes.size(), "node") + heightOf(call.document, arrival)
        + (motion != ImportedMotion::None && isKeyed(other) ? remarkOnRates(call, {other.fps}) : QString()));
    if (call.editor.document().nodes.empty()) {
        call.outcome.frame = call.document.clips[arrival.clip]->start;
    }
}

void importFileClips(Call& call)
{
    const Document other = sceneToImport(call);
    if (retargetIfDifferent(call, other)) {
        return;
    }
    const Arrival arrival = importClips(call.document, other, call.progress);
    showClip(call.state, arrival.clip);
    call.report.prepend(
        QString("%1 on %2").arg(counted(other.clips.size(), "clip"), counted(arrival.matched, "node"))
        + (arrival.unmatched.isEmpty() ? QString() : ". Nothing here is named " + listed(arrival.unmatched))
        + remarkOnRates(call, {other.fps}));
}

} // namespace

QString remarkOnRates(const Call& call, std::set<double> rates)
{
    const QString ours = formatNumber(call.document.fps);
    QString remark = call.document.fps == call.editor.document().fps
        ? QString()
        : QString(". The scene now has the file’s %1 fps").arg(ours);
    rates.erase(call.document.fps);
    QStringList theirs;
    std::ranges::transform(rates, std::back_inserter(theirs), [](double rate) { return formatNumber(rate); });
    if (!theirs.isEmpty()) {
        remark += QString(". Motion at %1 fps keeps its speed at the scene’s %2").arg(theirs.join(" or "), ours);
    }
    return remark;
}

void declareImports(OperationTable& table)
{
    const std::vector<Parameter> common{
        parameter::other(ParameterType::File, "file",
                         "A glTF, VRM, FBX, OBJ, BVH, SVG, PSD, OpenRaster or scene file, or a folder of PNGs"),
        parameter::number("scale", "Import scale", 1,
                          {.step = 0.005, .decimals = 4, .unit = "×", .minimum = 1e-6, .maximum = 1e6}),
        parameter::choice("up", "The file’s up axis", "y", {"y", "z", "x"}),
        parameter::flag("pack", "Embed what it names outside its folder").hidden()};
    const auto withMotion = [&](const QString& motion) {
        std::vector<Parameter> all = common;
        all.push_back(parameter::choice("motion", "Motion", motion, {"clips", "current", "none"},
                                        {"As new clips", "The first clip, into this one", "Leave it out"}));
        return all;
    };
    const QString help = "A glTF, an FBX or a scene arrives upright and at its real size. An OBJ or a BVH does not say "
                         "which way is up, or what its unit is.";
    const auto hideMotionIfStill = [](const Query& query, Form& form) {
        const auto scene = query.file().scene;
        if (isArtPath(query.file().path)) {
            form.help = "Art arrives at its size in pixels, on top of what is here.";
            form["up"].shown = false;
        }
        form["motion"].shown = !scene || isKeyed(*scene);
    };
    table.push_back({.id = "file.import",
                     .label = "&Import…",
                     .summary = "Add a model, a capture, an SVG, layered art or another scene to this one",
                     .menu = "File",
                     .group = 3,
                     .keys = {"Ctrl+Shift+O"},
                     .synonyms = "append merge svg psd photoshop krita art",
                     .help = help,
                     .parameters = withMotion("clips"),
                     .propose = hideMotionIfStill,
                     .run = importFile});
    table.push_back({.id = "add.mesh",
                     .label = "Mesh from File…",
                     .summary = "Add the meshes and joints of another file, with the motion of its first clip",
                     .menu = "Add",
                     .help = help,
                     .step = "Import",
                     .parameters = withMotion("current"),
                     .propose = hideMotionIfStill,
                     .run = importFile});
    table.push_back(
        {.id = "file.importClips",
         .label = "Import &Clips…",
         .summary = "Play another file’s animation on the skeleton here, retargeted if it is another humanoid’s",
         .menu = "File",
         .group = 3,
         .synonyms = "mocap takes actions",
         .help = "The file’s motion plays on the nodes that have the same names. If both are humanoids and their "
                 "skeletons differ, it is retargeted.",
         .parameters = common,
         .needs = {"The scene has no nodes to play them on. Import the character first",
                   [](const Query& query) { return !query.editor.document().nodes.empty(); }},
         .run = importFileClips});
}

} // namespace keyarc
