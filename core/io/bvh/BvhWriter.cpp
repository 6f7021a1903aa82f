#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/base/Numbers.h"
#include "core/geometry/Rotation.h"
#include "core/io/Writers.h"

#include <QRegularExpression>
#include <ranges>

namespace keyarc {
namespace {

/// BVH has no scale, so a joint's position is measured in world units along its parent's axes.
struct Joint {
    int index = 0; ///< Of its node.
    int depth = 0;
    bool leaf = true;
    Eigen::Matrix3Xd places; ///< A column for each row.
    Eigen::Matrix3Xd angles;

    [[nodiscard]] bool slides() const { return depth == 0 || !(places.colwise() - places.col(0)).isZero(1e-7); }
};

/// The nodes to write, depth first: the joints with their ancestors and descendants, or every node if there are no
/// joints.
std::vector<Joint> skeletonOf(const Pose& pose)
{
    const std::vector<int> order = parentsFirst(*pose.document);
    const auto isJoint = [](const NodePose& node) { return node.node->type == NodeType::Joint; };
    std::vector<bool> kept(order.size(), std::ranges::none_of(pose.nodes, isJoint));
    for (const int index : order) {
        const NodePose& node = pose.nodes[index];
        kept[index] = kept[index] || isJoint(node) || (node.parent >= 0 && kept[node.parent] && !node.node->skin);
    }
    for (const int index : order | std::views::reverse) {
        if (kept[index] && pose.nodes[index].parent >= 0) {
            kept[pose.nodes[index].parent] = true;
        }
    }
    std::vector<std::vector<int>> children(order.size());
    std::vector<Joint> waiting;
    for (auto index = static_cast<int>(order.size()) - 1; index >= 0; --index) {
        if (const int parent = pose.nodes[index].parent; kept[index]) {
            parent < 0 ? waiting.push_back({index}) : children[parent].push_back(index);
        }
    }
    std::vector<Joint> joints;
    while (!waiting.empty()) {
        Joint& joint = joints.emplace_back(waiting.back());
        waiting.pop_back();
        joint.leaf = children[joint.index].empty();
        std::ranges::for_each(children[joint.index], [&](int child) { waiting.push_back({child, joint.depth + 1}); });
    }
    return joints;
}

void record(std::vector<Joint>& joints, const Take& take, int rows, Progress& progress)
{
    for (Joint& joint : joints) {
        joint.places.resize(3, rows);
        joint.angles.resize(3, rows);
    }
    std::vector<Quat> turns(take.document().nodes.size());
    for (int row = 0; row < rows; ++row) {
        progress.report(0.5 * row / rows);
        const Pose pose = take.evaluator().evaluate(take.clip().start + row);
        for (Joint& joint : joints) {
            const NodePose& node = pose.nodes[joint.index];
            const Quat toParent = node.parent < 0 ? Quat::Identity() : turns[node.parent].conjugate();
            turns[joint.index] = pose.worldTurn(node);
            joint.places.col(row) = toParent
                * (node.origin() + take.shiftOf(joint.index, pose.frame) - pose.hierarchyWorld(node).translation()
                   - take.shiftOf(node.parent, pose.frame));
            const Quat turn = toParent * turns[joint.index];
            const Vec3 keyed = node.values.vector(Property::Rotation);
            const EulerOrder order = node.values.angleOrder();
            joint.angles.col(row) = makesTurn(keyed, order, turn)
                ? keyed
                : toEuler(turn, order, row == 0 ? Vec3::Zero() : Vec3(joint.angles.col(row - 1)));
        }
    }
}

QByteArray textOf(const Vec3& vector, const std::array<int, 3>& axes = {0, 1, 2})
{
    return (formatNumber(vector[axes[0]], 6) + ' ' + formatNumber(vector[axes[1]], 6) + ' '
            + formatNumber(vector[axes[2]], 6))
        .toLatin1();
}

/// The channel listed first is the outermost rotation, so it is applied last.
std::array<int, 3> channelAxes(const NodePose& node)
{
    std::array<int, 3> axes = axesOf(node.values.angleOrder());
    std::ranges::reverse(axes);
    return axes;
}

/// The joints' names without spaces or braces, since most readers end a name at a space. Names that need no change are
/// kept, and the others are numbered to avoid them. The extra name at the end is for a root that may be added.
QStringList jointWordsOf(const Pose& pose, const std::vector<Joint>& joints)
{
    static const QRegularExpression unsafe(R"([{}\p{Cc}\p{Z}])");
    QStringList names;
    std::ranges::for_each(joints, [&](const Joint& joint) { names << pose.nodes[joint.index].node->name; });
    QSet<QString> taken(names.cbegin(), names.cend());
    names << QString();
    for (QString& name : names) {
        if (name.isEmpty() || name.contains(unsafe)) {
            const QString stem = name.isEmpty() ? "Scene" : name.replace(unsafe, "_");
            name = stem;
            for (int repeat = 2; taken.contains(name); ++repeat) {
                name = stem + '_' + QString::number(repeat);
            }
            taken.insert(name);
        }
    }
    return names;
}

class Text {
public:
    Text(const Pose& opening, const std::vector<Joint>& joints)
        : m_opening(opening)
    {
        const QStringList names = jointWordsOf(opening, joints);
        written.bytes = "HIERARCHY\n";
        // Few readers take more than one root.
        if (std::ranges::count(joints, 0, &Joint::depth) > 1) {
            line(0, "ROOT " + names.back().toUtf8());
            line(0, "{");
            line(1, "OFFSET 0 0 0");
            line(1, "CHANNELS 6 Xposition Yposition Zposition Zrotation Yrotation Xrotation");
            m_indent = 1;
        }
        for (std::size_t at = 0; at < joints.size(); ++at) {
            open(joints[at], names[qsizetype(at)]);
            for (int depth = joints[at].depth; depth >= (at + 1 < joints.size() ? joints[at + 1].depth : 0); --depth) {
                line(depth, "}");
            }
        }
        written.bytes += hasAddedRoot() ? "}\n" : "";
    }

    void addRows(int rows, double fps, Progress& progress)
    {
        written.bytes +=
            "MOTION\nFrames: " + QByteArray::number(rows) + "\nFrame Time: " + formatNumber(1 / fps, 12).toLatin1();
        for (int row = 0; row < rows; ++row) {
            progress.report(0.5 + 0.3 * row / rows);
            QByteArrayList values(hasAddedRoot() ? 6 : 0, "0");
            for (const auto& [joint, slides] : m_moving) {
                if (slides) {
                    values << textOf(joint->places.col(row));
                }
                values << textOf(joint->angles.col(row), channelAxes(m_opening.nodes[joint->index]));
            }
            written.bytes += '\n' + values.join(' ');
        }
        written.bytes += '\n';
    }

    [[nodiscard]] bool hasAddedRoot() const { return m_indent > 0; }

    Written written;

private:
    void line(int depth, const QByteArray& text)
    {
        written.bytes += QByteArray(std::min(depth + m_indent, 40), '\t') + text + '\n';
    }

    void open(const Joint& joint, const QString& name)
    {
        const NodePose& node = m_opening.nodes[joint.index];
        const bool slides = joint.slides();
        const bool endSite = joint.leaf && !slides && joint.angles.isZero(1e-7)
            && node.node->name == m_opening.nodes[node.parent].node->name + " end";
        // An End Site has no name; the reader gives it its parent's name plus " end".
        written.names.nodes[node.node->id] = endSite ? written.names.nodes.value(node.node->parent) + " end" : name;
        const double parentScale = m_opening.hierarchyWorld(node).linear().colwise().norm().mean();
        const Vec3 offset = slides ? Vec3(parentScale * node.node->values.local().translation()) : joint.places.col(0);
        line(joint.depth, endSite ? "End Site" : (joint.depth + m_indent == 0 ? "ROOT " : "JOINT ") + name.toUtf8());
        line(joint.depth, "{");
        line(joint.depth + 1, "OFFSET " + textOf(offset));
        if (endSite) {
            return;
        }
        QByteArray channels = slides ? "CHANNELS 6 Xposition Yposition Zposition" : "CHANNELS 3";
        for (const int axis : channelAxes(node)) {
            channels += QByteArray(" ") + "XYZ"[axis] + "rotation";
        }
        line(joint.depth + 1, channels);
        m_moving.emplace_back(&joint, slides);
        if (joint.leaf) {
            // Many readers need a tip for every branch.
            line(joint.depth + 1, "End Site");
            line(joint.depth + 1, "{");
            line(joint.depth + 2, "OFFSET " + textOf(joint.depth == 0 ? Vec3::Zero() : Vec3(offset / 4)));
            line(joint.depth + 1, "}");
        }
    }

    const Pose& m_opening;
    int m_indent = 0;
    std::vector<std::pair<const Joint*, bool>> m_moving; ///< Joints with channels, and whether they have position ones.
};

QStringList leftOut(const Take& take, const Counterparts& names)
{
    std::map<QString, QStringList> byCause;
    for (const NodePose& node : take.opening().nodes) {
        const NodeId id = node.node->id;
        if (!names.nodes.contains(id)) {
            byCause["What is not part of a skeleton: "] << node.node->name;
            continue;
        }
        if (node.node->type != NodeType::Joint && node.node->type != NodeType::Empty) {
            byCause["Looks and changes of shape, since a BVH holds only places and turns: "] << node.node->name;
        }
        if (!names.nodes.value(id).contains(' ') && names.nodes.value(id) != node.node->name) {
            byCause["The spaces and braces in names, which are written as _: "] << node.node->name;
        }
        const Mat3 axes = node.values.local().linear();
        if (!axes.isUnitary(1e-5) || axes.determinant() < 0 || take.changes(id, Property::Scale)
            || take.changes(id, Property::Squash)) {
            byCause["Scale, which is kept only in the lengths of bones: "] << node.node->name;
        }
    }
    QStringList lost;
    std::ranges::for_each(byCause, [&](const auto& entry) { lost << entry.first + listed(entry.second); });
    return lost;
}

} // namespace

Written writeBvh(const Writable& source)
{
    const Take& take = source.takes.front();
    std::vector<Joint> joints = skeletonOf(take.opening());
    const int rows = static_cast<int>(take.clip().end - take.clip().start + frameTolerance) + 1;
    if (joints.empty() || 48.0 * rows * double(joints.size()) > limits::fileBytes) {
        throw Error(joints.empty()
                        ? "the scene has no nodes"
                        : QString("it would be larger than the limit of %1 MiB").arg(limits::fileBytes >> 20));
    }
    record(joints, take, rows, source.progress);
    Text text(take.opening(), joints);
    text.addRows(rows, take.document().fps, source.progress);
    Written written = std::move(text.written);
    written.scrutiny = {{take.clip().start, take.clip().start + rows - 1}, false};
    written.contents = counted(joints.size(), "joint") + ", " + counted(rows, "frame");
    written.lost = leftOut(take, written.names)
        << "Motion between frames: a BVH has one pose for each, and only those were compared";
    return written;
}

} // namespace keyarc
