#pragma once

#include "core/edit/keys/KeySelection.h"
#include "core/view/blur/Exposure.h"

#include <QJsonObject>
#include <random>

namespace keyarc::test {

/// The full path of a file in the source tree.
[[nodiscard]] QString sourcePath(const QString& relative);

/// Repeatable: the seed is KEYARC_SEED, or 1.
class Random {
public:
    Random();

    double between(double low, double high) { return std::uniform_real_distribution(low, high)(m_engine); }
    /// 0 to count - 1.
    int below(std::size_t count) { return static_cast<int>(m_engine() % count); }
    Vec3 vector(double reach);
    Quat rotation();
    /// Unevenly spaced keys with every interpolation and tangent.
    Curve curve(CurveKind kind, int keys);

private:
    std::mt19937 m_engine;
};

using Pairs = std::vector<std::pair<double, double>>;
[[nodiscard]] Curve curveOf(const Pairs& frameValues, const KeyShape& shape = {});

/// Parses a scene from its top-level JSON members, such as R"("nodes": [])".
[[nodiscard]] Document sceneOf(const QByteArray& members);
[[nodiscard]] NodeId idOf(const Document& document, const QString& name);
[[nodiscard]] Affine worldOf(const Document& document, const QString& name, double frame = 0, int clip = 0);

/// The pose of the first clip, with any unkeyed changes.
[[nodiscard]] Pose poseOf(const Document& document, double frame = 0);
/// The node's deformed vertices, in world space.
[[nodiscard]] Eigen::Matrix3Xd verticesOf(const Document& document, const QString& name, double frame = 0);

/// The channel that sceneWith() gives a scalar curve, and the one that it gives a rotation.
const ChannelId xChannel{{1, Property::Position, 0}};
const ChannelId turnChannel{{1, Property::Orientation}};
/// One node, "n", in a clip that runs from the curve's first key to its last.
Document sceneWith(const Curve& curve);
/// Where "n" is along X.
double xAt(const Document& document, double frame);
std::vector<double> framesOf(const Document& document, const ChannelId& id = xChannel);
/// Every key of the first clip.
KeySelection allKeys(const Document& document);

/// The JSON of a channel that changes at a constant rate, and is 0 on frame 0.
[[nodiscard]] QByteArray steady(const QByteArray& node, const QByteArray& property, double perFrame);
/// The JSON members of a scene with these nodes and channels, a black background, and an orthographic camera, "cam",
/// that sees ten units square. `more` adds members to the scene.
[[nodiscard]] QByteArray staged(const QByteArray& nodes, const QByteArray& channels = {}, const QByteArray& more = {});
/// A shot of the first clip through the scene's camera, 200 pixels square.
[[nodiscard]] Shot shotOf(const Document& document, double frame = 0);

/// A figure 1.9 tall that faces +Z, with dead-straight limbs: "Hips", "Spine", "Chest", "Head" and, ending in " L" and
/// " R", "Thigh", "Knee", "Ankle", "Toe", "Shoulder", "Elbow" and "Hand". Its legs are 0.9 long. `more` adds nodes.
[[nodiscard]] QByteArray biped(const QByteArray& more = {}, const QByteArray& clips = {});
/// The most that any joint's world matrix differs between two poses.
[[nodiscard]] double jointGap(const Pose& a, const Pose& b);

/// Builds a glTF file with its data embedded.
class GltfBuilder {
public:
    QJsonObject root{{"asset", QJsonObject{{"version", "2.0"}}}};

    /// Appends a JSON object to a top-level list and returns its index.
    int add(const QString& list, const QString& json);
    int floats(const QString& type, const std::vector<float>& numbers);
    int bytes(const QString& type, const QByteArray& numbers);
    [[nodiscard]] QByteArray file() const;

private:
    int accessor(const QString& type, int componentType, const QByteArray& data, qsizetype numbers);
};

/// A strip in XY, 1 wide and 4 tall, skinned to "Shoulder" at the origin and, above y = 2, to "Elbow" there.
/// Its clip "Bend" is a cubic spline that turns the elbow about Z from 0° to 90° over one second.
[[nodiscard]] GltfBuilder skinnedArm();

} // namespace keyarc::test
