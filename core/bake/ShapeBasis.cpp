#include "core/bake/ShapeBasis.h"

#include "core/bake/LatticePasses.h"
#include "core/base/Limits.h"
#include "core/eval/art/FigureMesh.h"
#include "core/eval/surface/Surface.h"
#include "core/geometry/Rotation.h"
#include "core/geometry/Solvers.h"

#include <deque>
#include <ranges>

namespace keyarc {
namespace {

// Shares of the tolerance: for what the span misses, for the targets that are dropped from it, and for the weights.
constexpr double spanShare = 0.2;
constexpr double droppedShare = 0.65;
constexpr double weightShare = 0.15;

float longest(const Eigen::Ref<const Eigen::VectorXf>& changes)
{
    return changes.size() == 0 ? 0 : changes.reshaped(3, changes.size() / 3).colwise().norm().maxCoeff();
}

/// Takes a surface's vertices from world space through the inverse of `map`, or its pseudo-inverse if it is singular.
class Undoing {
public:
    Undoing(const Affine& map, const Surface& surface)
    {
        const Mat3 linear = withDepth(map).linear();
        const Mat3 inverse = isInvertible(linear) ? Mat3(linear.inverse()) : pseudoInverse(linear);
        m_places.linear() = inverse * surface.toWorld.linear();
        m_places.translation() = inverse * (surface.toWorld.translation() - map.translation());
        m_normals = cofactorsOf(m_places.linear());
    }

    void apply(Vertices& vertices, Eigen::Index vertex) const
    {
        vertices.positions.col(vertex) =
            (m_places.linear() * vertices.positions.col(vertex).cast<double>() + m_places.translation()).cast<float>();
        if (vertices.normals.size() > 0) {
            vertices.normals.col(vertex) =
                (m_normals * vertices.normals.col(vertex).cast<double>()).normalized().cast<float>();
        }
    }

    void applyToAll(Vertices& vertices) const
    {
        vertices.positions =
            (m_places.linear().lazyProduct(vertices.positions.cast<double>()).colwise() + m_places.translation())
                .cast<float>()
                .eval();
        if (vertices.normals.size() > 0) {
            vertices.normals =
                (m_normals / std::max(m_normals.norm(), 1e-300)).cast<float>().lazyProduct(vertices.normals).eval();
            vertices.normals.array().rowwise() /= vertices.normals.colwise().norm().array().max(1e-20F).eval();
        }
    }

private:
    Affine m_places = Affine::Identity();
    Mat3 m_normals;
};

Vertices beforeSkin(const Pose& pose, const Skin& skin, const Surface& surface)
{
    std::vector<Mat4> palette;
    palette.reserve(skin.joints.size());
    for (std::size_t slot = 0; slot < skin.joints.size(); ++slot) {
        const Affine world = skin.joints[slot] == noNode ? Affine::Identity() : pose.of(skin.joints[slot]).world;
        palette.push_back((world * skin.inverseBinds[slot]).matrix());
    }
    const Mesh& mesh = *surface.mesh;
    Vertices vertices{surface.positions(), surface.normals()};
    for (Eigen::Index vertex = 0; vertex < vertices.positions.cols(); ++vertex) {
        Mat4 blend = Mat4::Zero();
        for (Eigen::Index row = 0; row < mesh.weights.rows(); ++row) {
            blend += mesh.weights(row, vertex) * palette[mesh.joints(row, vertex)];
        }
        Undoing(Affine(blend), surface).apply(vertices, vertex);
    }
    return vertices;
}

} // namespace

ShapeBasis::ShapeBasis(std::span<const Take> takes, NodeId node, double tolerance,
                       const std::function<void()>& checkpoint)
    : m_node(node)
    , m_tolerance(tolerance)
    , m_opening(takes.front().opening().of(node))
    , m_source(shapeOf(m_opening).mesh)
{
    for (const Take& take : takes) {
        const Evaluator& evaluator = *m_evaluators.emplace_back(take.evaluatorOf(shapersOf(*m_opening.node)));
        const std::vector<double> marks = take.marksOf(evaluator);
        std::ranges::merge(marks, latticePasses(evaluator, node, marks, checkpoint),
                           std::back_inserter(m_marks.emplace_back()));
    }
    m_base = shapeAt(0, m_marks.front().front());
    // Vertices are floats, and below their rounding there is only noise to fit.
    m_tolerance = std::max(m_tolerance, 4e-6 * longest(m_base.positions.reshaped()));
    m_mostTargets =
        std::clamp<Eigen::Index>(limits::unpackedNumbers / 32 / (m_base.positions.size() + 1), 1, limits::bakedMorphs);
    Mesh mesh = *m_source;
    mesh.positions = m_base.positions;
    mesh.normals = m_base.normals;
    mesh.morphs.clear();
    makeTargets(spanOfTakes(checkpoint), mesh);
    m_mesh = std::make_shared<Mesh>(std::move(mesh));
}

Vertices ShapeBasis::shapeAt(std::size_t take, double frame) const
{
    const Pose pose = m_evaluators[take]->evaluate(frame);
    const NodePose& node = pose.of(m_node);
    Surface surface = shapeOf(node);
    if (surface.mesh != m_source) {
        surface.mesh = m_source;
        surface.deformed = std::make_shared<Vertices>(
            Vertices{figureMovedTo(m_source->positions, *node.node, m_opening.values, node.values)});
    }
    surface = applyDeformers(pose, node, std::move(surface));
    if (node.node->skin) {
        return beforeSkin(pose, *node.node->skin, surface);
    }
    Vertices vertices{surface.positions(), surface.normals()};
    Undoing(node.world, surface).applyToAll(vertices);
    return vertices;
}

bool ShapeBasis::extend(Span& span, const Vertices& shape, double tolerance) const
{
    Eigen::VectorXf left = (shape.positions - m_base.positions).reshaped();
    Eigen::VectorXf amounts = span.directions.transpose() * left;
    left -= span.directions * amounts;
    const bool missed = longest(left) > tolerance;
    if (const Eigen::Index count = amounts.size(); missed) {
        // A second Gram-Schmidt pass, since one in floats does not leave it quite orthogonal to the others.
        left -= span.directions * (span.directions.transpose() * left);
        span.directions.conservativeResize(Eigen::NoChange, count + 1);
        span.directions.col(count) = left.normalized();
        span.normals.conservativeResizeLike(Eigen::MatrixXf::Zero(span.normals.rows(), count + 1));
        amounts.conservativeResize(count + 1);
        amounts[count] = left.norm();
    }
    const Eigen::VectorXf turned = (shape.normals - m_base.normals).reshaped();
    span.normals.noalias() += turned * amounts.transpose();
    if (missed || span.samples == span.amounts.cols()) {
        span.amounts.conservativeResizeLike(Eigen::MatrixXf::Zero(amounts.size(), span.samples + 64));
    }
    span.amounts.col(span.samples++) = amounts;
    return missed;
}

ShapeBasis::Span ShapeBasis::spanOfTakes(const std::function<void()>& checkpoint)
{
    Span span{Eigen::MatrixXf(m_base.positions.size(), 0), Eigen::MatrixXf(m_base.normals.size(), 0)};
    for (std::size_t take = 0; take < m_evaluators.size(); ++take) {
        const std::vector<double>& marks = m_marks[take];
        const bool still = m_evaluators[take]->clip().channels.empty() && m_evaluators[take]->clip().plants.empty()
            && m_evaluators[take]->clip().flights.empty()
            && std::ranges::none_of(m_evaluators[take]->evaluate(marks.front()).nodes,
                                    [](const NodePose& node) { return node.sway != nullptr; });
        // Each entry is a frame to sample, and its distance from the samples on either side; 0 for the first pass.
        std::deque<std::pair<double, double>> looks;
        const std::vector<double> frames = still ? marks : filledIn(marks, 0.46);
        std::ranges::for_each(frames, [&](double frame) { looks.emplace_back(frame, 0); });
        for (std::size_t next = 1; !still && next < frames.size(); ++next) {
            looks.emplace_back((frames[next - 1] + frames[next]) / 2, (frames[next] - frames[next - 1]) / 2);
        }
        for (; !looks.empty(); looks.pop_front()) {
            checkpoint();
            const auto [frame, gap] = looks.front();
            // A shape that adds a direction may have more like it close by, so sample on both sides of it.
            const double tolerance = std::max(spanShare * m_tolerance, m_loss / 4);
            if (extend(span, shapeAt(take, frame), tolerance) && gap > (isCoarse() ? 0.06 : 0.005)) {
                looks.insert(looks.end(), {{frame - gap / 2, gap / 2}, {frame + gap / 2, gap / 2}});
            }
            if (span.directions.cols() > 2 * m_mostTargets) {
                makePrincipal(span);
                drop(span, span.directions.cols() - m_mostTargets - m_mostTargets / 4);
            }
        }
    }
    return span;
}

void ShapeBasis::makePrincipal(Span& span)
{
    const Eigen::MatrixXd amounts = span.amounts.cast<double>();
    const Eigen::MatrixXf axes = eigenvectorsOf(amounts * amounts.transpose()).cast<float>();
    span.directions *= axes;
    span.normals *= axes;
    span.amounts = axes.transpose() * span.amounts;
}

double ShapeBasis::lossWithout(const Span& span, Eigen::Index least)
{
    float loss = 0;
    for (Eigen::Index sample = 0; sample < span.samples && least > 0; ++sample) {
        // The directions are orthonormal, so no vertex is off by more than the length of what is dropped.
        if (const auto lost = span.amounts.col(sample).head(least); lost.norm() > loss) {
            loss = std::max(loss, longest(span.directions.leftCols(least) * lost));
        }
    }
    return loss;
}

void ShapeBasis::drop(Span& span, Eigen::Index least)
{
    m_loss = std::max(m_loss, lossWithout(span, least));
    const Eigen::Index kept = span.directions.cols() - least;
    span.directions = span.directions.rightCols(kept).eval();
    span.normals = span.normals.rightCols(kept).eval();
    span.amounts = span.amounts.bottomRows(kept).eval();
}

void ShapeBasis::makeTargets(Span span, Mesh& mesh)
{
    if (const auto count = static_cast<int>(span.directions.cols()); count > 0) {
        makePrincipal(span);
        const double spare = droppedShare * m_tolerance - m_loss;
        const auto counts = std::views::iota(1, count + 1);
        const auto canDrop = [&](int least) { return spare > 0 && lossWithout(span, least) <= spare; };
        drop(span,
             std::max<Eigen::Index>(std::ranges::partition_point(counts, canDrop) - counts.begin(),
                                    count - m_mostTargets));
    }
    m_toWeights.resize(span.directions.rows(), span.directions.cols());
    for (Eigen::Index axis = span.directions.cols() - 1; axis >= 0; --axis) {
        // Each weight peaks at 1.
        const auto amounts = span.amounts.row(axis);
        const float peak = std::ranges::max(amounts, {}, [](float amount) { return std::abs(amount); });
        const Eigen::VectorXf normals = span.normals.col(axis) * (peak / amounts.squaredNorm());
        m_toWeights.col(std::ssize(mesh.morphs)) = span.directions.col(axis) / peak;
        mesh.morphs.push_back({QString("Baked %1").arg(mesh.morphs.size() + 1),
                               peak * span.directions.col(axis).reshaped(3, span.directions.rows() / 3),
                               normals.reshaped(3, normals.size() / 3)});
    }
}

Signal ShapeBasis::signalOf(std::size_t take) const
{
    // Weights that are much more accurate than the targets would only add keys.
    Signal signal{.timing = {m_marks[take], m_marks[take], false},
                  .tolerance = isCoarse() ? m_loss : weightShare * m_tolerance};
    signal.at = [this, take](double frame) -> Numbers {
        const Eigen::VectorXf change = (shapeAt(take, frame).positions - m_base.positions).reshaped();
        return (m_toWeights.transpose() * change).cast<double>();
    };
    signal.leverage = leverageOf(*m_mesh);
    return signal;
}

Numbers leverageOf(const Mesh& mesh)
{
    Numbers leverage(mesh.morphs.size());
    std::ranges::transform(mesh.morphs, leverage.begin(),
                           [](const MorphTarget& morph) { return longest(morph.positions.reshaped()) + 1e-12; });
    return leverage;
}

} // namespace keyarc
