#include "core/physics/Balance.h"

#include "core/base/Error.h"
#include "core/eval/Excerpt.h"
#include "core/eval/physics/Flier.h"
#include "core/eval/surface/BodyParts.h"
#include "core/geometry/Polygon.h"
#include "core/physics/Masses.h"

#include <ranges>

namespace keyarc {
namespace {

/// A bare skeleton touches with its joints. Each foot also gets a sole, level with its lowest joint at rest.
std::map<NodeId, std::vector<Vec3>> skeletonPoints(const Pose& rest, NodeId top, const Body& body)
{
    std::map<NodeId, std::vector<Vec3>> points;
    std::ranges::for_each(rest.document->branches({&top, 1}), [&](NodeId id) { points[id] = {rest.of(id).origin()}; });
    for (const auto& [thigh, shin, foot] : body.legs) {
        const Vec3 ankle = rest.of(foot).origin();
        const Vec3 down = (ankle - rest.of(thigh).origin());
        const Vec3 toe = std::ranges::max(rest.document->branches({&foot, 1})
                                              | std::views::transform([&](NodeId id) { return rest.of(id).origin(); }),
                                          {}, [&](const Vec3& point) { return (point - ankle).norm(); });
        const Vec3 under = ankle + down * std::max(down.dot(toe - ankle), 0.0) / std::max(down.squaredNorm(), 1e-300);
        const Vec3 aside = 0.05 * down.cross((toe - under).normalized());
        for (const Vec3& end : {Vec3(under - 0.3 * (toe - under)), toe}) {
            points[foot].insert(points[foot].end(), {end + aside, end - aside});
        }
    }
    return points;
}

} // namespace

Scales::Scales(const Document& document, NodeId top)
    : m_top(top)
    , m_body(bodyOf(document, top))
{
    if (m_body.masses.empty()) {
        throw Error(QString("“%1” has no mass, and no mesh to weigh. Choose Physics ▸ Masses ▸ Add Mass")
                        .arg(document.node(top).name));
    }
    const Pose rest = storedPose(document);
    m_scenery = std::make_unique<Scenery>(rest, top);
    for (const auto& [id, part] : bodyPartsOf(rest, top)) {
        m_outlines[id] = outermostOf(part.points, 1);
    }
    // A sword in a bare skeleton's hand is nothing to stand on.
    const bool bare =
        m_body.legs.empty() ? m_outlines.empty() : std::ranges::none_of(m_outlines | std::views::keys, [&](NodeId id) {
            return document.isWithin(id, m_body.legs[0][1]) || document.isWithin(id, m_body.legs[0][2]);
        });
    if (bare) {
        m_outlines = skeletonPoints(rest, top, m_body);
    }
    Box3 box;
    for (auto& [id, points] : m_outlines) {
        const Affine world = withDepth(rest.of(id).world);
        const Affine inward =
            isInvertible(world.linear()) ? world.inverse() : Affine(Eigen::Scaling(0.0) * Affine::Identity());
        for (Vec3& point : points) {
            box.extend(point);
            point = inward * point;
        }
    }
    // A person is about two legs tall. A figure with short legs steps and jumps lower, however large its head is.
    double size = box.sizes().maxCoeff();
    for (const auto& [thigh, shin, foot] : m_body.legs) {
        const Vec3 knee = rest.of(shin).origin();
        size =
            std::min(size, 2.25 * ((rest.of(thigh).origin() - knee).norm() + (rest.of(foot).origin() - knee).norm()));
    }
    m_margin = (bare ? 0.04 : 0.02) * size;
}

bool Scales::suits(const Document& document) const
{
    return std::ranges::equal(m_body.source, document.nodes, &Shared<Node>::isSharedWith);
}

Document Scales::excerptOf(const Document& document, int clip) const
{
    std::vector<NodeId> nodes = m_scenery->nodes();
    std::ranges::copy(m_outlines | std::views::keys, std::back_inserter(nodes));
    std::ranges::transform(m_body.masses, std::back_inserter(nodes), &Mass::node);
    return excerpt(document, clip, nodes, Secondary::Flights);
}

Balance Scales::balanceOf(const Pose& pose) const
{
    const double floor = pose.scene.number(Property::FloorHeight);
    const double depth = pose.scene.choice<Space>(Property::Space) == Space::TwoD ? 0 : 1;
    std::map<NodeId, std::vector<Vec3>> grounds; // By the planted tip that they lie below, or else noNode.
    for (const auto& [id, points] : m_outlines) {
        const NodePose& node = pose.of(id);
        NodeId planted = noNode;
        bool dropped = false; // A prop that the body has let go.
        for (const NodePose* at = &node; at && planted == noNode;
             at = at->parent < 0 ? nullptr : &pose.nodes[at->parent]) {
            const NodePose* tip = at->reach() ? at : pose.linked(*at, Property::PositionSource);
            planted = tip && tip->reach() && pose.linked(*tip, Property::IkTarget)->rigged().plant >= 0 ? tip->node->id
                                                                                                        : noNode;
            const NodePose* holder = pose.linked(*at, Property::ParentSource);
            dropped = dropped
                || (holder && at->node->id != m_top && pose.document->isWithin(at->node->id, m_top)
                    && !pose.document->isWithin(holder->node->id, m_top));
        }
        if (dropped) {
            continue;
        }
        std::ranges::transform(points, std::back_inserter(grounds[planted]),
                               [&](const Vec3& point) { return node.world * point; });
    }
    Balance balance{.centre = centreOfMass(pose, m_body), .level = HUGE_VAL};
    for (const auto& [planted, points] : grounds) {
        const double lowest = std::ranges::min(points, {}, [](const Vec3& point) { return point.y(); }).y();
        const double level = planted == noNode ? floor : std::max(lowest, floor);
        const auto raised = m_scenery->groundsOf(pose, points, m_margin);
        for (std::size_t index = 0; index < points.size(); ++index) {
            const Vec3& point = points[index];
            if (const double ground = std::max(level, raised[index].value_or(level)); point.y() <= ground + m_margin) {
                balance.support.emplace_back(point.x(), depth * point.z());
                balance.level = std::min(balance.level, ground);
            }
        }
    }
    balance.support = convexHull(balance.support);
    balance.level = balance.support.empty() ? floor : balance.level;
    balance.balanced = !balance.support.empty()
        && distanceToHull(balance.support, {balance.centre.x(), depth * balance.centre.z()}) <= m_margin / 4;
    return balance;
}

std::shared_ptr<const Scales> shownScales(const Document& document, std::shared_ptr<const Scales> earlier)
{
    if (earlier && earlier->suits(document)) {
        return earlier;
    }
    const auto top =
        std::ranges::find_if(document.nodes, [](const auto& node) { return node->values.flag(Property::WeightShown); });
    try {
        return top == document.nodes.end() ? nullptr : std::make_shared<Scales>(document, (*top)->id);
    } catch (const Error&) {
        return nullptr; // Its meshes have been deleted since.
    }
}

} // namespace keyarc
