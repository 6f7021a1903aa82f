#include "tests/support/Samples.h"

#include "core/eval/Looping.h"
#include "core/io/scene/SceneFile.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace keyarc::test {

Random::Random()
    : m_engine(std::max(qEnvironmentVariableIntValue("KEYARC_SEED"), 1))
{
}

Vec3 Random::vector(double reach)
{
    return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
}

Quat Random::rotation()
{
    return fromRotationVector(vector(180));
}

Curve Random::curve(CurveKind kind, int keys)
{
    const bool rotation = kind == CurveKind::Rotation;
    const auto change = [&] { return rotation ? vectorValue(vector(20)) : scalarValue(between(-3, 3)); };
    std::vector<Key> list;
    Key key{std::round(between(-20, 20)), rotation ? this->rotation().coeffs() : scalarValue(0)};
    for (int index = 0; index < keys; ++index) {
        key.frame += 2 + below(12);
        key.value = advanced(kind, key.value, 3 * change());
        key.shape = {static_cast<Interpolation>(below(2) == 0 ? 0 : below(rotation ? 4 : 3)),
                     static_cast<Tangent>(below(4))};
        if (key.shape.tangent == Tangent::Tcb) {
            key.shape.tcb = {between(-1, 1), between(-1, 1), between(-1, 1)};
        } else if (key.shape.tangent == Tangent::Free) {
            key.shape.in = {between(-6, -0.5), change()};
            key.shape.out = {between(0.5, 6), change()};
        }
        list.push_back(key);
    }
    return {KeyList(kind, list)};
}

Curve curveOf(const Pairs& frameValues, const KeyShape& shape)
{
    std::vector<Key> keys;
    for (const auto& [frame, value] : frameValues) {
        keys.push_back({frame, scalarValue(value), shape});
    }
    return {KeyList(CurveKind::Scalar, keys)};
}

Document sceneOf(const QByteArray& members)
{
    const QByteArray version = members.startsWith(R"("version")") ? "" : R"("version": 1, )";
    return readScene(R"({"format": "keyarc", )" + version + members + '}').document;
}

QByteArray steady(const QByteArray& node, const QByteArray& property, double perFrame)
{
    return R"({"node": ")" + node + R"(", "property": ")" + property
        + R"(", "before": "linear", "after": "linear", "keys": [
    {"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 10, "value": )"
        + QByteArray::number(10 * perFrame) + "}]}";
}

QByteArray staged(const QByteArray& nodes, const QByteArray& channels, const QByteArray& more)
{
    return more + R"("background": [0, 0, 0], "nodes": [)" + nodes
        + R"(, {"id": "cam", "type": "camera", "projection": "orthographic", "position": [0, 0, 10]}],
    "clips": [{"start": 0, "end": 10, "channels": [)"
        + channels + "]}]";
}

Shot shotOf(const Document& document, double frame)
{
    const auto evaluator = std::make_shared<Evaluator>(document, 0);
    return {evaluator, frame, shotLens(*evaluator, {200, 200})};
}

NodeId idOf(const Document& document, const QString& name)
{
    const Node* node = document.findByName(name);
    return node ? node->id : noNode;
}

Pose poseOf(const Document& document, double frame)
{
    return Evaluator(document, 0).evaluate(frame, Unkeyed::Show);
}

Eigen::Matrix3Xd verticesOf(const Document& document, const QString& name, double frame)
{
    const Pose pose = Evaluator(document, 0).evaluate(frame);
    return surfaceOf(pose, pose.of(idOf(document, name))).worldPositions();
}

Affine worldOf(const Document& document, const QString& name, double frame, int clip)
{
    return Evaluator(document, clip).evaluate(frame).of(idOf(document, name)).world;
}

QByteArray biped(const QByteArray& more, const QByteArray& clips)
{
    QStringList nodes{R"({"id": "Hips", "type": "joint", "position": [0, 1, 0]})"};
    const auto add = [&](const QString& id, const QString& parent, const Vec3& at) {
        nodes << QString(R"({"id": "%1", "type": "joint", "parent": "%2", "position": [%3, %4, %5]})")
                     .arg(id, parent)
                     .arg(at.x())
                     .arg(at.y())
                     .arg(at.z());
    };
    add("Spine", "Hips", {0, 0.2, 0});
    add("Chest", "Spine", {0, 0.3, 0});
    add("Head", "Chest", {0, 0.3, 0});
    for (const auto& [side, x] : {std::pair(QString(" L"), 1.0), std::pair(QString(" R"), -1.0)}) {
        add("Thigh" + side, "Hips", {0.15 * x, 0, 0});
        add("Knee" + side, "Thigh" + side, {0, -0.5, 0});
        add("Ankle" + side, "Knee" + side, {0, -0.4, 0});
        add("Toe" + side, "Ankle" + side, {0, -0.1, 0.2});
        add("Shoulder" + side, "Chest", {0.2 * x, 0, 0});
        add("Elbow" + side, "Shoulder" + side, {0.3 * x, 0, 0});
        add("Hand" + side, "Elbow" + side, {0.3 * x, 0, 0});
    }
    return R"("nodes": [)" + nodes.join(',').toUtf8() + (more.isEmpty() ? "" : ",") + more + R"(], "clips": [)" + clips
        + ']';
}

double jointGap(const Pose& a, const Pose& b)
{
    double most = 0;
    for (const NodePose& node : a.nodes) {
        if (node.node->type == NodeType::Joint) {
            most = std::max(most, (node.world.matrix() - b.of(node.node->id).world.matrix()).norm());
        }
    }
    return most;
}

Document sceneWith(const Curve& curve)
{
    const bool turns = curve.kind() == CurveKind::Rotation;
    Document document =
        sceneOf(turns ? R"("nodes": [{"id": "n", "rotationMode": "quaternion"}])" : R"("nodes": [{"id": "n"}])");
    Clip& clip = document.clips[0].edit();
    clip.channels[turns ? turnChannel : xChannel] = {curve};
    clip.start = curve.keys.firstFrame();
    clip.end = curve.keys.lastFrame();
    return document;
}

double xAt(const Document& document, double frame)
{
    return worldOf(document, "n", frame).translation().x();
}

std::vector<double> framesOf(const Document& document, const ChannelId& id)
{
    return playedCurve(*document.clips[0], id).keys.frames();
}

KeySelection allKeys(const Document& document)
{
    return keysBetween(*document.clips[0], channelsOf(*document.clips[0], {}));
}

int GltfBuilder::add(const QString& list, const QString& json)
{
    QJsonArray items = root[list].toArray();
    items.append(QJsonDocument::fromJson(json.toUtf8()).object());
    root[list] = items;
    return static_cast<int>(items.size()) - 1;
}

int GltfBuilder::accessor(const QString& type, int componentType, const QByteArray& data, qsizetype numbers)
{
    const int width = QMap<QString, int>{{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}}[type];
    const int buffer = add("buffers",
                           QString(R"({"byteLength": %1, "uri": "data:application/octet-stream;base64,%2"})")
                               .arg(data.size())
                               .arg(data.toBase64()));
    const int view = add("bufferViews", QString(R"({"buffer": %1, "byteLength": %2})").arg(buffer).arg(data.size()));
    return add("accessors",
               QString(R"({"bufferView": %1, "componentType": %2, "count": %3, "type": "%4"})")
                   .arg(view)
                   .arg(componentType)
                   .arg(numbers / width)
                   .arg(type));
}

int GltfBuilder::floats(const QString& type, const std::vector<float>& numbers)
{
    return accessor(type, 5126, {reinterpret_cast<const char*>(numbers.data()), 4 * std::ssize(numbers)},
                    std::ssize(numbers));
}

int GltfBuilder::bytes(const QString& type, const QByteArray& numbers)
{
    return accessor(type, 5121, numbers, numbers.size());
}

QByteArray GltfBuilder::file() const
{
    return QJsonDocument(root).toJson();
}

GltfBuilder skinnedArm()
{
    GltfBuilder gltf;
    std::vector<float> positions;
    std::vector<float> weights;
    QByteArray joints;
    for (const float y : {0.F, 2.F, 4.F}) {
        for (const float x : {-0.5F, 0.5F}) {
            positions.insert(positions.end(), {x, y, 0});
            weights.insert(weights.end(), {y > 2 ? 0.F : 1.F, y > 2 ? 1.F : 0.F, 0, 0});
            joints.append("\0\1\0\0", 4);
        }
    }
    const std::array attributes{gltf.floats("VEC3", positions), gltf.bytes("VEC4", joints),
                                gltf.floats("VEC4", weights)};
    gltf.add(
        "meshes",
        QString(R"({"primitives": [{"mode": 5, "attributes": {"POSITION": %1, "JOINTS_0": %2, "WEIGHTS_0": %3}}]})")
            .arg(attributes[0])
            .arg(attributes[1])
            .arg(attributes[2]));
    const int binds = gltf.floats(
        "MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1});
    gltf.add("skins", QString(R"({"joints": [0, 1], "inverseBindMatrices": %1})").arg(binds));
    gltf.add("nodes", R"({"name": "Shoulder", "children": [1]})");
    gltf.add("nodes", R"({"name": "Elbow", "translation": [0, 2, 0], "children": [2]})");
    gltf.add("nodes", R"({"name": "Hand", "translation": [0, 2, 0]})");
    gltf.add("nodes", R"({"name": "Arm", "mesh": 0, "skin": 0, "translation": [9, 9, 9]})");
    const float half = std::sqrt(0.5F);
    const int times = gltf.floats("SCALAR", {0, 1});
    const int turns =
        gltf.floats("VEC4", {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, half, half, 0, 0, 0, 0});
    gltf.add("animations",
             QString(R"({"name": "Bend", "samplers": [{"input": %1, "output": %2, "interpolation": "CUBICSPLINE"}],
        "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}]})")
                 .arg(times)
                 .arg(turns));
    return gltf;
}

} // namespace keyarc::test
