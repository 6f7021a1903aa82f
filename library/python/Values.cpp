#include "core/base/Names.h"
#include "core/eval/Looping.h"
#include "core/eval/PoseBlend.h"
#include "core/eval/surface/Surface.h"
#include "core/ops/Addresses.h"
#include "library/python/ScriptScene.h"

namespace keyarc {
namespace {

using BlendedClip = std::tuple<ClipChoice, double, double>;
using RowMatrix = Eigen::Matrix<double, 4, 4, Eigen::RowMajor>;

py::object propertyValue(ScriptScene& scene, const QString& name, std::optional<double> frame)
{
    const SceneEditor& editor = scene.editor();
    const std::vector<Address> addresses = addressesCalled(editor, name);
    const PropertyInfo& info = infoOf(addresses.front().property);
    const double at = checkedFrame(frame.value_or(editor.frame()));
    std::vector<double> numbers;
    for (const Address& address : addresses) {
        const bool atRest = editor.isResting() && !frame && info.transform;
        const Value value = atRest ? editor.pose().valuesOf(address).get(address.property, address.index)
                                   : shownValue(editor.document(), editor.clip(), address, at);
        std::copy_n(value.data(), widthOf(info.curveKind()), std::back_inserter(numbers));
    }
    if (numbers.size() > 1) {
        return NumberArray(std::ssize(numbers), numbers.data());
    }
    const QVariant value = scriptValue(editor.document(), info, numbers.front());
    return value.typeId() == QMetaType::Double ? py::cast(value.toDouble()) : toPython(QJsonValue::fromVariant(value));
}

py::tuple keysOfProperty(ScriptScene& scene, const QString& name)
{
    const SceneEditor& editor = scene.editor();
    const std::vector<ChannelId> ids = channelIdsCalled(editor, name);
    std::vector<ChannelId> keyed;
    std::ranges::copy_if(ids, std::back_inserter(keyed),
                         [&](const ChannelId& id) { return editor.clip().channel(id) != nullptr; });
    const std::vector<double> frames = keyFrames(editor.clip(), keyed);
    const CurveKind kind = infoOf(ids.front().address.property).curveKind();
    const py::ssize_t width = widthOf(kind);
    const py::ssize_t row = width * std::ssize(ids);
    NumberArray values(row == 1 ? std::vector{std::ssize(frames)} : std::vector{std::ssize(frames), row});
    for (py::ssize_t column = 0; const ChannelId& id : ids) {
        const Curve curve = editor.clip().channel(id) ? playedCurve(editor.clip(), id) : Curve();
        const Value still = id.layer == baseLayer || editor.clip().layer(id.layer).overrides
            ? fixedValue(editor.document(), editor.clip(), id.address)
            : noChange(kind);
        for (py::ssize_t index = 0; index < std::ssize(frames); ++index) {
            const auto key = curve.keys.empty() ? std::nullopt : curve.keys.indexAt(frames[index]);
            const Value value =
                key ? curve.keys.value(*key) : (curve.keys.empty() ? still : evaluate(curve, frames[index]));
            std::copy_n(value.data(), width, values.mutable_data() + index * row + column);
        }
        column += width;
    }
    return py::make_tuple(NumberArray(std::ssize(frames), frames.data()), values);
}

/// An operation sees only a flat list of numbers, which a transposed array would scramble.
void requireRowForEachFrame(const py::object& frames, const py::object& values)
{
    const py::array times = py::array::ensure(frames);
    const py::array rows = py::array::ensure(values);
    if (times && rows && rows.ndim() > 1 && rows.shape(0) != times.size()) {
        throw BadArguments(QString("values must have a row for each of the %1, but has %2")
                               .arg(counted(times.size(), "frame"), counted(rows.shape(0), "row")));
    }
}

std::vector<QString> propertiesOf(ScriptScene& scene, const std::optional<QString>& name)
{
    const Document& document = scene.editor().document();
    const Node* node = name ? &document.node(nodeCalled(document, *name)) : nullptr;
    std::vector<QString> names;
    for (const PropertyInfo& info : properties()) {
        const PropertyValues& values = node ? node->values : document.scene;
        if (info.owner == (node ? Owner::Node : Owner::Scene) && values.channelCount(info.id) > 0
            && (!info.applies || info.applies(node ? node->type : NodeType::Empty, values))) {
            names.push_back(node ? QString(node->name + ':' + info.name) : info.name);
        }
    }
    return names;
}

NumberArray worldMatrices(ScriptScene& scene, const py::object& frame, const std::optional<ClipChoice>& clip,
                          const std::vector<BlendedClip>& blend)
{
    const QVariant given = frame.is_none() ? QVariant(scene.editor().frame()) : argumentFrom(frame, "frame");
    const auto frames = parameter::other(ParameterType::Numbers, "frame", {}).checked(given).value<QList<double>>();
    std::ranges::for_each(frames, checkedFrame);
    std::vector<std::pair<Pose, double>> others;
    for (const auto& [index, at, weight] : blend) {
        if (!(weight >= 0 && weight <= 1)) {
            throw BadArguments("A blend's weight must be from 0 to 1");
        }
        scene.evaluatorOf(scene.clipAt(index)).sample(others.emplace_back(Pose(), weight).first, checkedFrame(at), at);
    }

    const Evaluator& evaluator = scene.evaluatorOf(scene.clipAt(clip));
    const py::ssize_t count = std::ssize(evaluator.document().nodes);
    NumberArray matrices(given.typeId() == QMetaType::Double ? std::vector<py::ssize_t>{count, 4, 4}
                                                             : std::vector<py::ssize_t>{frames.size(), count, 4, 4});
    const auto write = [count, numbers = matrices.mutable_data()](std::size_t index, const Pose& pose) {
        for (py::ssize_t node = 0; node < count; ++node) {
            RowMatrix::Map(numbers + 16 * (py::ssize_t(index) * count + node)) = pose.nodes[node].world.matrix();
        }
    };
    scene.unlocked([&](SceneEditor&, Progress&) {
        if (others.empty()) {
            evaluator.evaluateEach(spanOf(frames), write);
            return;
        }
        Pose pose;
        for (qsizetype index = 0; index < frames.size(); ++index) {
            evaluator.sample(pose, frames[index], frames[index]);
            std::ranges::for_each(others, [&](const auto& other) { blendPose(pose, other.first, other.second); });
            evaluator.place(pose);
            write(index, pose);
        }
    });
    return matrices;
}

NumberArray worldVertices(ScriptScene& scene, const QString& name, std::optional<double> frame,
                          const std::optional<ClipChoice>& clip)
{
    const NodeId id = nodeCalled(scene.editor().document(), name);
    const Pose pose =
        scene.evaluatorOf(scene.clipAt(clip)).evaluate(checkedFrame(frame.value_or(scene.editor().frame())));
    const Eigen::Matrix3Xd points = surfaceOf(pose, pose.of(id)).worldPositions();
    return NumberArray(std::vector<py::ssize_t>{points.cols(), 3}, points.data());
}

} // namespace

void bindValues(SceneClass& scene)
{
    scene.def("properties", propertiesOf, "node"_a = py::none(),
              R"(properties(self, node: str | None = None) -> list[str]

The properties that have an effect on a node as it is set up or, without one, those of the scene.)");
    scene.def("get", propertyValue, "property"_a, "frame"_a = py::none(),
              R"(get(self, property: str, frame: float | None = None) -> Any

A property such as "Hips:position" or "Hips:position.x", as the inspector shows it, at the playhead or another
frame. It is a number, a bool, the name of a choice or a node, or an array.)");
    scene.def(
        "set",
        [](ScriptScene& self, const QString& property, const py::object& value) {
            self.apply("property.set", {{"property", property}, {"value", argumentFrom(value, "value")}});
        },
        "property"_a, "value"_a, R"(set(self, property: str, value: Any) -> None

Changes a property as the inspector does. If it is animated, only auto_key makes the change a key.)");
    scene.def(
        "key",
        [](ScriptScene& self, const QString& property, const py::object& value) {
            self.apply("property.key", {{"property", property}, {"value", argumentFrom(value, "value")}});
        },
        "property"_a, "value"_a = py::none(), R"(key(self, property: str, value: Any = None) -> None

Keys a property at the playhead, with this value or as it stands.)");
    scene.def("keys", keysOfProperty, "property"_a, R"(keys(self, property: str) -> tuple[Array, Array]

The frames of a property's keys, and a row of values for each. A single number has no rows, and a quaternion is
x, y, z, w. Where only some numbers of a vector have a key on a frame, the others give what they play there.)");
    scene.def(
        "set_keys",
        [](ScriptScene& self, const QString& property, const py::object& frames, const py::object& values,
           const py::object& interpolation, bool replace) {
            requireRowForEachFrame(frames, values);
            self.apply("keys.write",
                       {{"property", property},
                        {"frames", argumentFrom(frames, "frames")},
                        {"values", argumentFrom(values, "values")},
                        {"interpolation", argumentFrom(interpolation, "interpolation")},
                        {"replace", replace}});
        },
        "property"_a, "frames"_a, "values"_a, py::kw_only(), "interpolation"_a = py::none(), "replace"_a = true,
        R"(set_keys(self, property: str, frames: ArrayLike, values: ArrayLike, *, interpolation: Literal["spline", "linear", "step"] | None = None, replace: bool = True) -> None

Gives a property these keys, in the form that keys() returns. Without replace, its other keys stay. Without an
interpolation, a key keeps the shape of the one that it replaces.)");
    scene.def(
        "pose", worldMatrices, "frame"_a = py::none(), "clip"_a = py::none(), py::kw_only(),
        "blend"_a = std::vector<BlendedClip>(),
        R"(pose(self, frame: ArrayLike | None = None, clip: int | str | None = None, *, blend: Sequence[tuple[int | str, float, float]] = ()) -> Array

Each node's world matrix as the clip plays it: (nodes, 4, 4), with the translation in [:, :3, 3]. Several frames
give (frames, nodes, 4, 4). Each (clip, frame, weight) of blend mixes that pose in, before constraints and IK.)");
    scene.def("vertices", worldVertices, "node"_a, "frame"_a = py::none(), "clip"_a = py::none(),
              R"(vertices(self, node: str, frame: float | None = None, clip: int | str | None = None) -> Array

A node's deformed vertices in the world: (vertices, 3).)");
}

} // namespace keyarc
