#include "core/bake/LatticePasses.h"

#include "core/bake/Sampler.h"
#include "core/eval/surface/PosedGrid.h"
#include "core/eval/surface/Surface.h"
#include "core/geometry/Rotation.h"

#include <ranges>

namespace keyarc {
namespace {

/// A mesh in the space of a lattice's box, at one time.
struct BoxedMesh {
    double frame = 0;
    Affine toBox = Affine::Identity(); ///< From the mesh's space. Unused for a skinned mesh.
    Eigen::Matrix3Xd outline;          ///< The corners of its bounds, or a skin's joints. Empty if the box is flat.
    double reach = 0;                  ///< From the box's centre, along each axis, to where its effect has faded.
};

Eigen::Matrix3Xd cornersOfBox(const Box3& box)
{
    Eigen::Matrix3Xd corners(3, 8);
    for (int corner = 0; corner < 8; ++corner) {
        corners.col(corner) = box.corner(static_cast<Box3::CornerType>(corner));
    }
    return corners;
}

class PassFinder {
public:
    PassFinder(const Evaluator& evaluator, NodeId node, NodeId lattice, const Box3& bounds)
        : m_evaluator(evaluator)
        , m_node(node)
        , m_lattice(lattice)
        , m_corners(cornersOfBox(bounds))
    {
    }

    [[nodiscard]] BoxedMesh at(double frame) const
    {
        const Pose pose = m_evaluator.evaluate(frame);
        const NodePose& node = pose.of(m_node);
        const NodePose& lattice = pose.of(m_lattice);
        const Affine box = boxToWorld(lattice);
        BoxedMesh boxed{.frame = frame, .reach = 0.5 + std::max(lattice.values.number(Property::Falloff), 0.0)};
        if (!isInvertible(box.linear())) {
            return boxed;
        }
        if (const auto& skin = node.node->skin) {
            boxed.outline.resize(3, std::ssize(skin->joints));
            for (Eigen::Index slot = 0; slot < boxed.outline.cols(); ++slot) {
                const NodeId joint = skin->joints[slot];
                boxed.outline.col(slot) = box.inverse() * (joint == noNode ? Vec3::Zero() : pose.of(joint).origin());
            }
        } else {
            boxed.toBox = box.inverse() * withDepth(node.world * node.values.geometry());
            boxed.outline = boxed.toBox * m_corners;
        }
        return boxed;
    }

    void addBetween(const BoxedMesh& from, const BoxedMesh& to, std::vector<double>& frames) const
    {
        if (to.frame - from.frame > 1.0 / 200 && crossesFast(from, to)) {
            const BoxedMesh middle = at((from.frame + to.frame) / 2);
            frames.push_back(middle.frame);
            addBetween(from, middle, frames);
            addBetween(middle, to, frames);
        }
    }

private:
    [[nodiscard]] bool crossesFast(const BoxedMesh& from, const BoxedMesh& to) const
    {
        if (from.outline.cols() == 0 || to.outline.cols() == 0) {
            return false;
        }
        double move = (to.outline - from.outline).colwise().norm().maxCoeff();
        const Box3 swept(from.outline.cwiseMin(to.outline).rowwise().minCoeff(),
                         from.outline.cwiseMax(to.outline).rowwise().maxCoeff());
        const Vec3 near = Vec3::Constant(from.reach + move / 2);
        if (!m_evaluator.document().node(m_node).skin && isInvertible(from.toBox.linear())) {
            // Of a mesh that is much larger than the lattice, only the part inside it matters.
            const Eigen::Matrix3Xd inside = cornersOfBox({Vec3::Constant(-from.reach), Vec3::Constant(from.reach)});
            move = std::min(move, (to.toBox * from.toBox.inverse() * inside - inside).colwise().norm().maxCoeff());
        }
        return move > 0.2 && swept.intersects(Box3(-near, near));
    }

    const Evaluator& m_evaluator;
    NodeId m_node;
    NodeId m_lattice;
    Eigen::Matrix3Xd m_corners;
};

} // namespace

std::vector<NodeId> shapersOf(const Node& node)
{
    std::vector<NodeId> nodes = node.lattices;
    nodes.push_back(node.id);
    if (node.skin) {
        nodes.insert(nodes.end(), node.skin->joints.begin(), node.skin->joints.end());
    }
    return nodes;
}

std::vector<double> latticePasses(const Evaluator& evaluator, NodeId node, const std::vector<double>& marks,
                                  const std::function<void()>& checkpoint)
{
    const Pose opening = evaluator.evaluate(marks.front());
    const Surface shape = shapeOf(opening.of(node));
    if (!shape.mesh || shape.positions().cols() == 0 || evaluator.clip().channels.empty()) {
        return {};
    }
    const Box3 bounds(shape.positions().rowwise().minCoeff().cast<double>(),
                      shape.positions().rowwise().maxCoeff().cast<double>());
    const std::vector<double> grid = filledIn(marks, 0.25);
    std::vector<double> frames;
    for (const NodeId lattice : evaluator.document().node(node).lattices) {
        const PassFinder finder(evaluator, node, lattice, bounds);
        BoxedMesh from = finder.at(grid.front());
        for (std::size_t next = 1; next < grid.size(); ++next) {
            checkpoint();
            BoxedMesh to = finder.at(grid[next]);
            const std::size_t before = frames.size();
            finder.addBetween(from, to, frames);
            for (const double end : {from.frame, to.frame}) {
                if (frames.size() > before && !std::ranges::binary_search(marks, end)) {
                    frames.push_back(end);
                }
            }
            from = std::move(to);
        }
    }
    std::ranges::sort(frames);
    frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
    return frames;
}

} // namespace keyarc
