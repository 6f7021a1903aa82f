#include "tests/support/Walker.h"

#include "core/edit/nodes/Nodes.h"
#include "core/eval/rig/RestView.h"
#include "core/scene/HumanBone.h"
#include "tests/support/Samples.h"

namespace keyarc::test {
namespace {

class FigureBuilder {
public:
    explicit FigureBuilder(const Build& build)
        : m_build(build)
        , m_names(build.names.split(' ', Qt::SkipEmptyParts))
    {
        m_document.fps = 30;
        m_document.clips.front().edit().start = 0;
    }

    Document make()
    {
        const double seat = 0.08 + 0.84 * m_build.legs;
        const NodeId root = m_build.looseFeet ? add("root", "Root", noNode, Vec3::Zero()) : noNode;
        const NodeId hips = add("hips", name(0), root, {0, seat + 0.05, 0});
        NodeId chest = add("spine", name(1), hips, {0, seat + 0.15, 0});
        for (int more = 1; more <= m_build.moreSpine; ++more) {
            chest = add(QString("spine%1").arg(more), name(1) + QString::number(more), chest,
                        {0, seat + 0.15 + 0.2 * more / (m_build.moreSpine + 1), 0});
        }
        chest = add("chest", name(2), chest, {0, seat + 0.35, 0});
        const NodeId head = add("head", name(4), add("neck", name(3), chest, {0, seat + 0.55, 0}), {0, seat + 0.65, 0});
        add("crown", "HeadTop_End", head, {0, seat + 0.85, 0});
        for (const QString side : {"left", "right"}) {
            m_side = side;
            addArm(chest, seat + 0.48);
            const NodeId shin = add(side + "LowerLeg", name(10), add(side + "UpperLeg", name(9), hips, {0.09, seat, 0}),
                                    {0.09, (seat + 0.08) / 2, 0});
            add(side + "Toes", name(12), add(side + "Foot", name(11), root == noNode ? shin : root, {0.09, 0.08, 0}),
                {0.09, 0.02, 0.14});
        }
        return m_document;
    }

private:
    [[nodiscard]] QString name(int index) const { return m_names.value(index); }

    void addArm(NodeId chest, double height)
    {
        const auto along = [&](double out, double ahead = 0) {
            return Vec3(Vec3(0.18, height, ahead)
                        + turnAbout(Vec3::UnitZ(), -m_build.droop) * Vec3(out * m_build.arms, 0, 0));
        };
        const NodeId upper =
            add(m_side + "UpperArm", name(6), add(m_side + "Shoulder", name(5), chest, {0.04, height, 0}), along(0));
        const NodeId lower = add(m_side + "LowerArm", name(7), upper, along(0.28));
        if (m_build.twists) {
            add(m_side + "Twist", name(7) + "_twist", lower, along(0.41));
        }
        const NodeId hand = add(m_side + "Hand", name(8), lower, along(0.54));
        const QStringList fingers{"Thumb", "Index", "Middle", "Ring", "Pinky"};
        for (int finger = 0; finger < fingerCount && m_build.fingers; ++finger) {
            NodeId joint = hand;
            for (int part = 0; part <= fingerJoints; ++part) {
                const QString id = part < fingerJoints
                    ? nameOf(fingerBone(m_side == "left" ? leftSide : rightSide, finger, part))
                    : m_side + fingers[finger] + "End";
                joint =
                    add(id, name(13).replace("{f}", fingers[finger]).replace("{n}", QString::number(part + 1)), joint,
                        finger == 0 ? along(0.56 + 0.02 * part, 0.03 + 0.02 * part)
                                    : along(0.63 + 0.03 * part, 0.04 - 0.02 * finger));
            }
        }
    }

    /// `place` is the left side's.
    NodeId add(const QString& fileId, QString title, NodeId parent, Vec3 place)
    {
        const QString capital = m_side.left(1).toUpper();
        title.replace("{Side}", capital + m_side.mid(1))
            .replace("{side}", m_side)
            .replace("{S}", capital)
            .replace("{s}", m_side.left(1))
            .replace('~', ' ');
        const NodeId id =
            addNode(m_document, NodeType::Joint,
                    m_names.isEmpty() ? QString("j%1").arg(m_random.below(1000)) : m_build.prefix + title, parent);
        place.x() *= m_side == "right" ? -1 : 1;
        const Affine world = Eigen::Translation3d(m_build.size * place)
            * Affine(m_build.anyAxes ? m_random.rotation() : Quat::Identity());
        const Affine local = restWorld(m_document, parent).inverse() * world;
        Node& node = m_document.editNode(id);
        node.fileId = fileId;
        node.values.setVector(Property::Position, local.translation());
        if (m_build.anyAxes) {
            node.values.setNumber(Property::RotationMode, quaternionMode);
            node.values.set(Property::Orientation, 0, Quat(local.linear()).coeffs());
        }
        return id;
    }

    const Build& m_build;
    QStringList m_names;
    QString m_side;
    Document m_document;
    Random m_random;
};

struct Step {
    Vec3 ankle;
    double pitch;
};

/// The left foot, this many frames after it came down at z = 0.3.
Step stepAt(double frame, double slide)
{
    const auto standing = [&](double at) {
        const double pitch = at < 3 ? -12 * std::pow(1 - at / 3, 2) : 35 * std::pow(std::max(at - 13, 0.0) / 6, 2);
        const Vec3 pivot = pitch < 0 ? Vec3(0, -0.08, -0.04) : Vec3(0, -0.06, 0.14);
        return Step{Vec3(0, 0.08, 0.3 + slide * at) + pivot - turnAbout(Vec3::UnitX(), pitch) * pivot, pitch};
    };
    if (frame <= 19) {
        return standing(frame);
    }
    const double t = (frame - 19) / 13;
    const double eased = t * t * (3 - 2 * t);
    const Step from = standing(19);
    const Step to = standing(0);
    return {from.ankle + eased * (to.ankle + Vec3(0, 0, 1.12) - from.ankle)
                + Vec3(0, 0.08 * std::pow(std::sin(std::numbers::pi * t), 2), 0),
            std::lerp(from.pitch, to.pitch, eased)};
}

} // namespace

Document figureOf(const Build& build)
{
    return FigureBuilder(build).make();
}

NodeId partOf(const Document& document, const QString& fileId)
{
    const auto found = std::ranges::find(document.nodes, fileId, [](const Shared<Node>& node) { return node->fileId; });
    return found == document.nodes.end() ? noNode : (*found)->id;
}

Document walker(int frames, double slide, const Build& build)
{
    Document document = figureOf(build);
    std::map<Address, std::vector<Key>> keys;
    for (int frame = 0; frame <= frames; ++frame) {
        const auto key = [&](const QString& part, Property property, int axis, double value) {
            keys[{partOf(document, part), property, axis}].push_back(
                {double(frame), scalarValue(value), {Interpolation::Linear}});
        };
        const double phase = toRadians(360.0 * frame / 32);
        const Vec3 seat(0, 0.835 - 0.02 * std::cos(2 * phase), 0.035 * frame);
        key("hips", Property::Position, 1, seat.y() + 0.05);
        key("hips", Property::Position, 2, seat.z());
        key("chest", Property::Rotation, 1, 6 * std::cos(phase));
        key("head", Property::Rotation, 0, 3 * std::sin(2 * phase));
        for (const auto& [side, sign] : {std::pair(QString("left"), 1), {"right", -1}}) {
            const int since = frame + (sign < 0 ? 16 : 0);
            const int strides = since / 32;
            const Step step = stepAt(since % 32, slide);
            const Vec3 leg = step.ankle + Vec3(0, 0, 1.12 * strides - (sign < 0 ? 0.56 : 0)) - seat;
            const double half = toDegrees(std::acos(std::min(leg.norm() / 0.84, 1.0)));
            const double thigh = toDegrees(std::atan2(-leg.z(), -leg.y())) - half;
            key(side + "UpperLeg", Property::Rotation, 0, thigh);
            key(side + "LowerLeg", Property::Rotation, 0, 2 * half);
            key(side + "Foot", Property::Rotation, 0, step.pitch - thigh - 2 * half);
            key(side + "Toes", Property::Rotation, 0, -std::max(step.pitch, 0.0));
            key(side + "UpperArm", Property::Rotation, 1, 25 * std::cos(phase));
            key(side + "UpperArm", Property::Rotation, 2, -75 * sign);
            key(side + "LowerArm", Property::Rotation, 1, -25 * sign + 10 * std::cos(phase));
        }
    }
    Clip& clip = document.clips.front().edit();
    clip.name = "Walk";
    clip.end = frames;
    for (const auto& [address, own] : keys) {
        clip.channels[{address}] = {{KeyList(CurveKind::Scalar, own)}};
    }
    return document;
}

Vec3 placeOf(const Evaluator& evaluator, const QString& fileId, double frame)
{
    return evaluator.evaluate(frame).of(partOf(evaluator.document(), fileId)).origin();
}

} // namespace keyarc::test
