#include "core/io/lottie/Recording.h"

#include "core/base/Error.h"
#include "core/scene/Lens.h"

namespace keyarc::lottie {
namespace {

bool isRegular(const Affine2& map)
{
    return std::abs(map.linear().determinant()) > 1e-9 * map.linear().squaredNorm()
        && map.linear().squaredNorm() > 1e-18;
}

Affine2 flatPart(const Affine& matrix)
{
    Affine2 map(Eigen::Translation2d(matrix.translation().head<2>()));
    map.linear() = matrix.linear().topLeftCorner<2, 2>();
    return map;
}

/// The places in `ranks` of a longest run of ascending ones. Those below zero take no part.
std::vector<int> longestAscent(std::span<const int> ranks)
{
    std::vector<int> ends;
    std::vector<int> before(ranks.size(), -1);
    for (int index = 0; index < std::ssize(ranks); ++index) {
        if (ranks[index] >= 0) {
            const auto length =
                std::ranges::lower_bound(ends, ranks[index], {}, [&](int at) { return ranks[at]; }) - ends.begin();
            before[index] = length > 0 ? ends[length - 1] : -1;
            (length == std::ssize(ends) ? ends.emplace_back() : ends[length]) = index;
        }
    }
    for (auto place = ends.size(); place > 1; --place) {
        ends[place - 2] = before[ends[place - 1]];
    }
    return ends;
}

} // namespace

Filming::Filming(const Take& take)
    : m_take(take)
    , m_size(pictureSize(take.opening().scene))
    , m_framed(take.opening().camera() ? Box3() : vertexBounds(take.opening()))
{
}

Pose Filming::poseAt(double frame) const
{
    Pose pose = m_take.evaluator().evaluate(frame);
    for (int index = 0; NodePose& node : pose.nodes) {
        node.world.translation() += m_take.shiftOf(index++, frame);
    }
    return pose;
}

ViewMatrix Filming::viewOf(const Pose& pose) const
{
    const NodePose* camera = pose.camera();
    const bool perspective =
        camera && camera->values.choice<Projection>(Property::Projection) == Projection::Perspective;
    Affine eye(Eigen::Translation3d(camera ? camera->origin()
                                           : (m_framed.isEmpty() ? Vec3::Zero() : Vec3(m_framed.center()))));
    double height = m_framed.isEmpty()
        ? 1
        : 1.2 * std::max({m_framed.sizes().y(), m_framed.sizes().x() * m_size.y() / m_size.x(), 1e-6});
    if (camera) {
        eye.linear() = rotationPart(camera->world.linear());
        height = perspective ? filmHeight / camera->values.number(Property::FocalLength)
                             : camera->values.number(Property::Height);
    }
    const Eigen::RowVector4d w = perspective ? Eigen::RowVector4d(0, 0, -1, 0) : Eigen::RowVector4d(0, 0, 0, 1);
    ViewMatrix view;
    view << m_size.y() / height * Eigen::RowVector4d::UnitX() + m_size.x() / 2 * w,
        -m_size.y() / height * Eigen::RowVector4d::UnitY() + m_size.y() / 2 * w, w;
    return view * eye.inverse(Eigen::Isometry).matrix();
}

double Filming::depthOf(const Pose& pose, const Vec3& point)
{
    return -point.dot(pose.camera() ? pose.camera()->world.linear().col(2).normalized() : Vec3::UnitZ());
}

Figure seenFigure(const Pose& pose, const NodePose& node, const ViewMatrix& view, Affine2& fit, bool deforms)
{
    constexpr int pieces = 12;
    const NodeType type = node.node->type;
    const Figure figure = figureOf(*node.node, node.values);
    const Affine2 toMesh = figureToMesh(type, node.values);
    fit = planeSeenBy(view,
                      type == NodeType::Outline
                          ? node.world
                          : node.world * Eigen::Translation3d(-node.values.vector(Property::Pivot)));
    if (!mayBend(*node.node) || figure.empty()) {
        return transformed(figure, fit);
    }
    const Figure fine = divided(figure, boundsOf(figure).sizes().maxCoeff() / pieces * 1.01);
    const Surface surface = deforms ? surfaceOf(pose, node) : Surface();
    if (!surface.deformed || surface.mesh->indices.empty()) {
        return transformed(fine, fit);
    }
    const MeshWarp warp(surface, view);
    fit = warp.fit() * toMesh;
    return warped(fine, [&](const Vec2& point) { return warp(toMesh * point); });
}

Recording::Recording(const Take& take, const SampleTimes& times, const std::map<int, Vec2>& pictureSizes,
                     Progress& progress)
    : m_take(take)
    , m_filming(take)
    , m_isolates([&take](int group) {
        const NodePose& node = take.opening().nodes[group];
        return hasEffects(node) || take.clip().animates({node.node->id, Property::Opacity});
    })
    , m_nodes(take.opening().nodes.size())
    , m_layers(m_nodes.size())
{
    constexpr std::size_t mostNumbers = 200'000'000;
    const auto planeOf = [](const ViewMatrix& view) {
        return view.row(2).isApprox(Eigen::RowVector4d::UnitW()) ? planeSeenBy(view, Affine::Identity())
                                                                 : Affine2(Eigen::Scaling(0.0));
    };
    // Where the camera sees the XY plane evenly, one layer at the root stands for it.
    const Affine2 opening = planeOf(m_filming.viewOf(take.opening()));
    m_scale =
        isRegular(opening) ? std::sqrt(std::abs(opening.linear().determinant())) : take.document().unit() / pixelUnit;
    m_toNode = Eigen::Scaling(1 / m_scale, -1 / m_scale);
    std::ranges::for_each(pictureSizes, [this](const auto& entry) { m_nodes[entry.first].pictureSize = entry.second; });
    findNeeds();

    const std::vector<int> order = parentsFirst(take.document());
    Pose last;
    for (int sample = 0; sample < times.count(); ++sample) {
        progress.report(0.6 * sample / times.count());
        Pose pose = m_filming.poseAt(times.frame(sample));
        const ViewMatrix view = m_filming.viewOf(pose);
        m_rootLayer = isRegular(opening) && isRegular(planeOf(view)) ? planeOf(view) * m_toNode : Affine2::Identity();
        m_root.motion.set(sample, m_rootLayer);
        for (const int index : order) {
            m_layers[index] = planeSeenBy(view, pose.nodes[index].world) * m_toNode;
            m_nodes[index].needed ? recordMotion(sample, pose, index) : void();
        }
        std::size_t numbers = 0;
        for (int index = 0; index < std::ssize(m_nodes); ++index) {
            const NodePose& node = pose.nodes[index];
            if (infoOf(node.node->type).flat
                && (sample == 0 || mayBend(*node.node) || !(node.values == last.nodes[index].values))) {
                recordLook(sample, pose, view, index);
                numbers += m_nodes[index].shape.storedNumbers();
            }
        }
        if (numbers > mostNumbers) {
            throw Error("its shapes change too much, for too long. Export a shorter clip, or render a video");
        }
        recordOpacities(sample, pose, m_shapes, -1);
        std::ranges::for_each(m_mattes,
                              [&](const auto& matte) { recordOpacities(sample, pose, matte.second, matte.first); });
        recordStack(sample, pose);
        sample % (1 + times.count() / 40) == 0 || sample + 1 == times.count() ? measure(pose) : void();
        last = std::move(pose);
    }
}

void Recording::findNeeds()
{
    const Pose& pose = m_take.opening();
    for (int index = 0; const NodePose& node : pose.nodes) {
        if (const int matte = matteOf(pose, node); matte >= 0 && !m_mattes.contains(matte)) {
            stackShapes(pose, m_mattes[matte] = shapesOfMatte(pose, matte),
                        [&](int at) { return Filming::depthOf(pose, pose.nodes[at].origin()); });
        }
        if (infoOf(node.node->type).flat) {
            node.matte < 0 && node.renders ? m_shapes.push_back(index) : void();
            m_nodes[index].carrier =
                node.node->skin ? m_take.document().indexOf(node.node->skin->joints.front()) : index;
            int moving = 1;
            for (int at = m_nodes[index].carrier; at >= 0; at = pose.nodes[at].parent) {
                const NodeId id = pose.nodes[at].node->id;
                moving += m_take.clip().animates(id) || m_take.isRigged(id) || m_take.isCorrected(id) ? 1 : 0;
            }
            m_nodes[index].depth = std::max(m_nodes[index].depth, moving);
            for (int at = m_nodes[index].carrier; at >= 0; at = pose.nodes[at].parent) {
                m_nodes[at].needed = true;
                m_nodes[at].depth = std::max(m_nodes[at].depth, moving);
            }
            m_root.depth = std::max(m_root.depth, moving);
        }
        ++index;
    }
}

Affine2 Recording::ownMatrix(const Affine& matrix) const
{
    return m_toNode.inverse() * flatPart(matrix) * m_toNode;
}

void Recording::recordMotion(int sample, const Pose& pose, int index)
{
    const NodePose& node = pose.nodes[index];
    NodeRecord& record = m_nodes[index];
    const Affine2 rest = ownMatrix(m_take.opening().nodes[index].values.rest());
    if (sample == 0 && isRegular(rest) && !rest.matrix().isIdentity(1e-9)) {
        record.rest.emplace().set(0, rest);
    }
    const Affine2 above = record.rest ? layerOf(node.parent) * rest : layerOf(node.parent);
    const Vec2 position = m_toNode.inverse() * Vec2(node.values.vector(Property::Position).head<2>());
    const Vec2 scale = node.values.vector(Property::Scale).head<2>();
    const double degrees = node.values.usesEuler() ? -node.values.vector(Property::Rotation).z() : 0;
    const Affine2 own = Eigen::Translation2d(position) * Eigen::Rotation2Dd(toRadians(degrees)) * Eigen::Scaling(scale);
    // Its own values are kept wherever they are the whole truth, since they survive a scale of zero and count turns.
    record.keyed = record.keyed && ((above * own).affine() - m_layers[index].affine()).norm() < 1e-6;
    if (record.keyed || !isRegular(above)) {
        record.keyed || sample == 0 ? record.motion.set(sample, position, degrees, scale) : void();
    } else {
        record.motion.set(sample, above.inverse() * m_layers[index], degrees);
    }
}

void Recording::recordLook(int sample, const Pose& pose, const ViewMatrix& view, int index)
{
    const NodePose& node = pose.nodes[index];
    NodeRecord& record = m_nodes[index];
    const Surface surface = mayBend(*node.node) ? surfaceOf(pose, node) : Surface();
    const bool bends = surface.deformed && !surface.mesh->indices.empty() && isRegular(layerOf(record.carrier));

    ViewMatrix own = ViewMatrix::Zero();
    own(0, 0) = m_scale;
    own(1, 1) = -m_scale;
    own(2, 3) = 1;
    // A shape that is not bent is seen as if it stood at the origin.
    NodePose alone = node;
    alone.world.setIdentity();
    if (bends) {
        own = layerOf(record.carrier).inverse().matrix() * view;
        const MeshWarp warp(surface, own);
        const Eigen::Matrix2Xd rigid =
            warp.fit() * Eigen::Matrix2Xd(surface.mesh->positions.topRows<2>().cast<double>());
        record.bent = record.bent || (rigid - warp.vertices()).colwise().norm().maxCoeff() > 0.5;
    } else if (surface.deformed && sample > 0) {
        return;
    }
    if (node.node->image) {
        const Affine2 fit = bends ? MeshWarp(surface, own).fit() : planeSeenBy(own, node.values.geometry());
        record.picture.set(sample, fit * Eigen::Scaling(1 / record.pictureSize.x(), -1 / record.pictureSize.y()));
        return;
    }
    Affine2 fit;
    const Figure figure = seenFigure(pose, bends ? node : alone, own, fit, bends);
    record.shape.set(sample, figure, node.values, fit);
}

void Recording::recordOpacities(int sample, const Pose& pose, std::span<const int> shapes, int matte)
{
    std::set<int> groups;
    for (const int shape : shapes) {
        const double opacity = pose.nodes[shape].visible ? opacityInLayer(pose, shape, m_isolates, matte) : 0;
        m_nodes[shape].opacities[matte].set(sample, 100 * opacity);
        m_nodes[shape].shown = m_nodes[shape].shown || opacity > 0;
        for (int at = shape;
             at != matte && pose.nodes[at].parent >= 0 && groups.insert(pose.nodes[at].parent).second;) {
            at = pose.nodes[at].parent;
        }
    }
    for (const int group : groups) {
        if (infoOf(pose.nodes[group].node->type).groups) {
            m_nodes[group].opacities[matte].set(sample, 100 * opacityInLayer(pose, group, m_isolates, matte));
        }
    }
}

void Recording::recordStack(int sample, const Pose& pose)
{
    std::vector<int> order = m_shapes;
    stackShapes(pose, order, [&](int at) {
        return Filming::depthOf(pose, pose.nodes[m_nodes[at].carrier < 0 ? at : m_nodes[at].carrier].origin());
    });
    if (order == m_order) {
        return;
    }
    // Lottie's layers never change places. As many as possible stay, and the rest get a further layer where they go.
    std::vector<int> rankOf(m_nodes.size(), -1);
    for (int rank = 0; const int node : order) {
        rankOf[node] = rank++;
    }
    std::vector<int> ranks;
    std::ranges::transform(m_stack, std::back_inserter(ranks),
                           [&](const StackEntry& entry) { return rankOf[entry.node]; });
    const std::vector<int> kept = longestAscent(ranks);
    std::vector<StackEntry> stack;
    int next = 0;
    const auto addUpTo = [&](int rank) {
        for (; next < rank; ++next) {
            Series& active = stack.emplace_back(StackEntry{order[next]}).active;
            sample > 0 ? active.set(0, 0) : void();
            active.set(sample, 1);
        }
    };
    for (int index = 0; StackEntry& entry : m_stack) {
        const bool stays = std::ranges::binary_search(kept, index);
        if (stays) {
            addUpTo(ranks[index]);
            ++next;
        }
        entry.active.set(sample, stays ? 1 : 0);
        stack.push_back(std::move(entry));
        ++index;
    }
    addUpTo(int(order.size()));
    m_stack = std::move(stack);
    m_order = std::move(order);
}

void Recording::measure(const Pose& pose)
{
    const ViewMatrix view = m_filming.viewOf(pose);
    const auto widen = [](NodeRecord& record, const Affine2& layer, const Box2& box) {
        record.zoom = std::max(record.zoom, stretchingOf(layer.linear()).scale.x());
        record.reach = std::max(record.reach, (box.center() - layer.translation()).norm() + box.sizes().norm() / 2);
    };
    for (int index = 0; index < std::ssize(m_nodes); ++index) {
        const NodePose& node = pose.nodes[index];
        Affine2 fit = Affine2::Identity();
        const Box2 box = infoOf(node.node->type).figure ? boundsOf(seenFigure(pose, node, view, fit, true))
            : node.node->image ? Box2(Vec2::Constant(-0.5), Vec2::Constant(0.5))
                                     .transformed(planeSeenBy(view, node.world * node.values.geometry()))
                               : Box2();
        for (int at = m_nodes[index].carrier; !box.isEmpty() && at >= 0; at = pose.nodes[at].parent) {
            widen(m_nodes[at], m_layers[at], box);
        }
        box.isEmpty() ? void() : widen(m_root, m_rootLayer, box);
    }
}

} // namespace keyarc::lottie
