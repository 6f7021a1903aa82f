#include "core/view/Follower.h"

namespace keyarc {

Follower::Follower(std::shared_ptr<const Evaluator> evaluator, std::span<const NodeId> nodes)
    : m_evaluator(std::move(evaluator))
    , m_subjects(nodes.begin(), nodes.end())
{
    const Document& document = m_evaluator->document();
    const auto isJoint = [&](NodeId id) { return id != noNode && document.node(id).type == NodeType::Joint; };
    std::vector<NodeId> roots;
    for (NodeId id : nodes) {
        while (isJoint(id) && isJoint(document.node(id).parent)) {
            id = document.node(id).parent;
        }
        roots.push_back(id);
    }
    if (nodes.empty()) {
        std::ranges::transform(document.nodes, std::back_inserter(roots), [](const auto& node) { return node->id; });
    }

    // Joints say best where a character is, since its meshes' own origins may stay behind.
    std::set<NodeId> joints;
    std::vector<NodeId> moving;
    for (const NodeId id : document.branches(roots)) {
        const Node& node = document.node(id);
        node.skin ? joints.insert(node.skin->joints.begin(), node.skin->joints.end()) : void();
        isJoint(id) ? void(joints.insert(id)) : void();
        m_evaluator->clip().animates(id) && !infoOf(node.type).equipment ? moving.push_back(id) : void();
    }
    joints.erase(noNode);
    // A root joint that stays at the origin would hold the view back.
    std::ranges::copy_if(joints, std::back_inserter(m_nodes),
                         [&](NodeId id) { return isJoint(document.node(id).parent) || joints.size() == 1; });
    if (m_nodes.empty()) {
        m_nodes = nodes.empty() ? moving : std::vector(nodes.begin(), nodes.end());
    }
}

Vec3 Follower::centreAt(double frame)
{
    const auto [entry, added] = m_centres.try_emplace(frame, Vec3::Zero());
    if (added && !m_nodes.empty()) {
        const Pose pose = m_evaluator->evaluate(frame);
        for (const NodeId id : m_nodes) {
            entry->second += pose.of(id).origin().cwiseProduct(Vec3(1, 0, 1)) / double(m_nodes.size());
        }
    }
    return entry->second;
}

Vec3 Follower::at(double frame)
{
    constexpr int eachSide = 12;
    constexpr double reachSeconds = 0.6; // About a stride, which the window then averages out.
    const Clip& clip = m_evaluator->clip();
    const double step = reachSeconds * m_evaluator->document().fps / eachSide;
    const bool bounded = !clip.cycle && frame >= clip.start && frame <= clip.end;

    // Fits a line by weighted least squares. Unlike an average, it does not lag where the clip cuts the window short.
    Eigen::Matrix2d moments = Eigen::Matrix2d::Zero();
    Eigen::Matrix<double, 2, 3> sums = Eigen::Matrix<double, 2, 3>::Zero();
    const double first = std::ceil((frame - clip.start) / step) - eachSide;
    for (int index = 0; index < 2 * eachSide; ++index) {
        const double time = clip.start + (first + index) * step;
        if (!bounded || (time >= clip.start && time <= clip.end)) {
            const Vec2 basis(1, (time - frame) / (eachSide * step));
            const double weight = std::pow(1 - basis.y() * basis.y(), 2);
            moments += weight * basis * basis.transpose();
            sums += weight * basis * centreAt(time).transpose();
        }
    }
    moments(1, 1) += 1e-12; // A clip of one frame has no slope.
    const Vec3 place = (moments.inverse() * sums).row(0);
    return place.allFinite() ? place : Vec3::Zero();
}

} // namespace keyarc
