#include "core/ops/Addresses.h"
#include "core/ops/Descriptions.h"
#include "library/python/ScriptScene.h"

#include <QFileInfo>
#include <QScopeGuard>
#include <set>

namespace keyarc {
namespace {

bool stepHistory(ScriptScene& scene, int steps)
{
    History& history = scene.editor().history();
    const int before = history.index();
    history.setIndex(before + steps);
    return history.index() != before;
}

void runFile(const py::object& scene, const QString& path)
{
    // It can import the modules that are beside it, as it can in the editor.
    const py::module_ sys = py::module_::import("sys");
    const py::list searched = sys.attr("path");
    sys.attr("path") = py::list(py::make_tuple(QFileInfo(path).absolutePath())) + searched;
    const auto restore = qScopeGuard([&] { sys.attr("path") = searched; });
    py::module_::import("runpy").attr("run_path")(
        path, py::dict("keyarc"_a = py::module_::import("keyarc"), "scene"_a = scene), "__main__");
}

void selectNodes(ScriptScene& scene, const py::object& nodes, std::optional<int> shape, const std::vector<int>& points,
                 std::optional<int> plant, std::optional<int> flight)
{
    SceneEditor& editor = scene.editor();
    const QStringList names =
        parameter::other(ParameterType::Names, "nodes", {}).checked(argumentFrom(nodes, "nodes")).toStringList();
    QHash<QString, NodeId> unchosen;
    std::ranges::for_each(editor.document().nodes, [&](const Shared<Node>& node) { unchosen[node->name] = node->id; });
    std::vector<NodeId> ids;
    for (const QString& name : names) {
        if (unchosen.contains(name)) {
            ids.push_back(unchosen.take(name));
        } else {
            (void)nodeCalled(editor.document(), name); // It is a repeat, or else this says that there is none.
        }
    }
    const Node* active = ids.empty() ? nullptr : &editor.document().node(ids.back());
    const auto require = [](int index, qsizetype count, const QString& kind) {
        if (index < 0 || index >= count) {
            throw Error(QString("There is no %1 %2").arg(kind).arg(index));
        }
    };
    if (shape) {
        require(*shape, active ? active->values.length(Property::Weights) : 0, "shape key");
    }
    for (const int point : points) {
        require(point, !active ? 0 : (shape ? active->mesh->positions.cols() : active->values.pointCount()), "point");
    }
    if (plant) {
        require(*plant, std::ssize(editor.clip().plants), "plant");
        editor.selectPlant(*plant);
        return;
    }
    if (flight) {
        require(*flight, std::ssize(editor.clip().flights), "flight");
        editor.selectFlight(*flight);
        return;
    }
    editor.select(ids);
    editor.selectKeys({});
    editor.editShape(shape.value_or(-1));
    editor.selectPoints(points);
}

void selectKeysByName(ScriptScene& scene, const std::map<QString, std::optional<std::vector<double>>>& wanted)
{
    SceneEditor& editor = scene.editor();
    KeySelection keys;
    for (const auto& [name, frames] : wanted) {
        for (const ChannelId& id : channelsCalled(editor, {name})) {
            const std::set<double> ascending = frames ? std::set(frames->begin(), frames->end()) : std::set<double>();
            std::ranges::for_each(ascending, checkedFrame);
            keys[id] = frames ? QList<double>(ascending.begin(), ascending.end())
                              : keysBetween(editor.clip(), {&id, 1}).value(id);
        }
    }
    editor.selectKeys(keys);
}

void bindOutline(SceneClass& scene)
{
    const auto member = [](const char* name) {
        return [name](ScriptScene& self) { return toPython(describeScene(self.editor().document())[name]); };
    };
    scene.def_property_readonly(
        "fps", [](ScriptScene& self) { return self.editor().document().fps; },
        "float\n\nFrames a second. The operation time.rate changes it.");
    scene.def_property_readonly(
        "node_names",
        [](ScriptScene& self) {
            std::vector<QString> names;
            std::ranges::transform(self.editor().document().nodes, std::back_inserter(names),
                                   [](const Shared<Node>& node) { return node->name; });
            return names;
        },
        "list[str]\n\nEach is unique. A pose has its matrices in this order.");
    scene.def_property_readonly("nodes", member("nodes"), "list[dict[str, Any]]\n\nEach node's name, type and parent.");
    scene.def_property_readonly(
        "clips", member("clips"),
        "list[dict[str, Any]]\n\nEach clip's name, start, end and layers, and whether it is cyclic.");
    scene.def_property_readonly("material_names", member("materials"),
                                "list[str]\n\nAs properties and operations take them.");
    scene.def_property_readonly(
        "channels",
        [](ScriptScene& self) {
            std::vector<QString> names;
            std::ranges::transform(self.editor().clip().channels | std::views::keys, std::back_inserter(names),
                                   [&](const ChannelId& id) { return channelName(self.editor().state(), id); });
            return names;
        },
        "list[str]\n\nThe properties that have keys in the active clip.");
    scene.def_property_readonly(
        "warnings", [](const ScriptScene& self) { return std::vector(self.remarks.begin(), self.remarks.end()); },
        "list[str]\n\nWhat was left out, guessed or not found as the file was read.");
}

void bindModes(SceneClass& scene)
{
    scene.def_property(
        "clip", [](ScriptScene& self) { return self.editor().clipIndex(); },
        [](ScriptScene& self, const ClipChoice& clip) { self.editor().setClip(self.clipAt(clip)); },
        "Any\n\nThe active clip, counted from 0. It can also be assigned by name.");
    scene.def_property(
        "layer", [](ScriptScene& self) { return layerNumber(self.editor().clip(), self.editor().layer()); },
        [](ScriptScene& self, int number) { self.editor().setLayer(layerNumbered(self.editor().clip(), number)); },
        "int\n\nThe layer that takes new keys. The base is 0.");
    scene.def_property(
        "frame", [](ScriptScene& self) { return self.editor().frame(); },
        [](ScriptScene& self, double frame) { self.editor().setFrame(checkedFrame(frame)); }, "float\n\nThe playhead.");
    const auto addMode = [&](const char* name, bool (SceneEditor::*get)() const, void (SceneEditor::*set)(bool),
                             const char* help) {
        scene.def_property(
            name, [get](ScriptScene& self) { return (self.editor().*get)(); },
            [set](ScriptScene& self, bool on) { (self.editor().*set)(on); }, help);
    };
    addMode("auto_key", &SceneEditor::autoKey, &SceneEditor::setAutoKey, "bool\n\nWhether whatever changes is keyed.");
    addMode("stepped", &SceneEditor::isStepping, &SceneEditor::setStepping,
            "bool\n\nWhether new keys hold until the next.");
    addMode("rest_pose", &SceneEditor::isResting, &SceneEditor::setResting,
            "bool\n\nWhether transforms change the rest pose. Going to another frame ends it.");
}

} // namespace

void bindEditing(SceneClass& scene)
{
    bindOutline(scene);
    bindModes(scene);

    static const std::string applyHelp = [] {
        QString help = "apply(self, id: str, /, **parameters: Any) -> str\n\nRuns an operation on the selection, at "
                       "the playhead, as one undo step, and returns its report.\n";
        std::ranges::for_each(operations(),
                              [&](const Operation& operation) { help += '\n' + operationHelp(operation); });
        return help.toStdString();
    }();
    scene.def(
        "apply",
        [](ScriptScene& self, const QString& id, const py::kwargs& parameters) {
            Arguments arguments;
            for (const auto& [name, value] : parameters) {
                arguments[name.cast<QString>()] = argumentFrom(value, name.cast<QString>());
            }
            return self.apply(id, arguments);
        },
        applyHelp.c_str());

    scene.def(
        "undo", [](ScriptScene& self, std::uint16_t steps) { return stepHistory(self, -steps); }, "steps"_a = 1,
        "undo(self, steps: int = 1) -> bool\n\nUndoes so many steps. False if there is none.");
    scene.def(
        "redo", [](ScriptScene& self, std::uint16_t steps) { return stepHistory(self, steps); }, "steps"_a = 1,
        "redo(self, steps: int = 1) -> bool\n\nRedoes so many steps. False if there is none.");
    scene.def("run", runFile, "path"_a,
              "run(self, path: StrPath) -> None\n\nRuns a script of the editor's, in which this is called scene.");

    scene.def(
        "select", selectNodes, "nodes"_a = py::tuple(), py::kw_only(), "shape"_a = py::none(),
        "points"_a = std::vector<int>(), "plant"_a = py::none(), "flight"_a = py::none(),
        R"(select(self, nodes: str | Sequence[str] = (), *, shape: int | None = None, points: Sequence[int] = (), plant: int | None = None, flight: int | None = None) -> None

Selects these nodes, and no keys. The last is the active one. shape edits one of its shape keys, points selects
its control points or that shape's vertices, and plant or flight selects one of the clip's plants or flights.)");
    scene.def("select_keys", selectKeysByName, "keys"_a,
              R"(select_keys(self, keys: Mapping[str, Sequence[float] | None]) -> None

Selects each property's keys on these frames or, for None, all of them.)");
    scene.def_property_readonly(
        "selection",
        [](ScriptScene& self) {
            std::vector<QString> names;
            std::ranges::transform(self.editor().selection().nodes, std::back_inserter(names),
                                   [&](NodeId id) { return self.editor().document().node(id).name; });
            return names;
        },
        "list[str]\n\nThe names of the selected nodes.");
    scene.def_property_readonly(
        "selected_keys",
        [](ScriptScene& self) {
            py::dict keys;
            for (const auto& [id, frames] : self.editor().selection().keys.asKeyValueRange()) {
                keys[py::cast(channelName(self.editor().state(), id))] = std::vector(frames.begin(), frames.end());
            }
            return keys;
        },
        "dict[str, list[float]]\n\nThe frames of the selected keys, by property.");
}

} // namespace keyarc
