#include "core/view/picking/Picking.h"

#include "core/eval/art/ArtLayers.h"
#include "core/eval/surface/Surface.h"
#include "core/pictures/Tracing.h"
#include "core/view/picking/Bounds.h"

#include <ranges>

namespace keyarc {
namespace {

constexpr double reach = 6; // Pixels.

bool isPickable(const NodePose& node)
{
    return node.isShown() && !node.values.flag(Property::Locked) && node.matte < 0;
}

/// Calls `visit` with each triangle's world-space corners until it returns true.
template <class Visit>
bool anyTriangle(const Surface& surface, const Visit& visit)
{
    if (!surface.mesh) {
        return false;
    }
    const Eigen::Matrix3Xd points = surface.worldPositions();
    const auto& indices = surface.mesh->indices;
    for (std::size_t at = 0; at + 2 < indices.size(); at += 3) {
        if (visit(points.col(indices[at]), points.col(indices[at + 1]), points.col(indices[at + 2]))) {
            return true;
        }
    }
    return false;
}

/// The distance along the ray to the first hit at or beyond `least`; HUGE_VAL for a miss.
double distanceTo(const Surface& surface, const Ray& ray, double least = 0)
{
    const auto bounds = orientedBoxOf(surface);
    if (!bounds) {
        return HUGE_VAL;
    }
    // Only a triangle that has corners on both sides of two planes through the ray can be hit.
    Eigen::Matrix<double, 2, 4> planes;
    const Vec3 across = ray.direction.unitOrthogonal();
    planes.leftCols<3>() << across.transpose(), ray.direction.cross(across).transpose();
    planes.col(3) = -planes.leftCols<3>() * ray.origin;
    planes *= surface.toWorld.matrix();
    const double slack = 1e-6 * bounds->inWorld().diagonal().norm();
    const auto sidesOf = [&](const Vec3& own) {
        const Vec2 off = planes.leftCols<3>() * own + planes.col(3);
        return std::uint8_t((off.x() > slack ? 1 : 0) | (off.x() < -slack ? 2 : 0) | (off.y() > slack ? 4 : 0)
                            | (off.y() < -slack ? 8 : 0));
    };
    std::uint8_t shared = 15;
    for (int corner = 0; corner < 8; ++corner) {
        shared &= sidesOf(bounds->box.corner(static_cast<Box3::CornerType>(corner)));
    }
    if (shared != 0) {
        return HUGE_VAL;
    }
    const auto ownPlace = [&](std::size_t vertex) -> Vec3 {
        return surface.positions().col(Eigen::Index(vertex)).cast<double>();
    };
    std::vector<std::uint8_t> sides(surface.positions().cols());
    for (std::size_t vertex = 0; vertex < sides.size(); ++vertex) {
        sides[vertex] = sidesOf(ownPlace(vertex));
    }
    double nearest = HUGE_VAL;
    const auto& indices = surface.mesh->indices;
    for (std::size_t at = 0; at + 2 < indices.size(); at += 3) {
        if ((sides[indices[at]] & sides[indices[at + 1]] & sides[indices[at + 2]]) == 0) {
            const auto corner = [&](std::size_t which) -> Vec3 {
                return surface.toWorld * ownPlace(indices[at + which]);
            };
            const double distance = hitTriangle(ray, corner(0), corner(1), corner(2)).value_or(-1);
            nearest = distance >= least ? std::min(nearest, distance) : nearest;
        }
    }
    return nearest;
}

/// Calls `visit` with the world-space ends of each of a mesh's lines. A point is a line of zero length.
template <class Visit>
void forEachLine(const Surface& surface, Visit visit)
{
    const auto at = [&](std::uint32_t vertex) -> Vec3 {
        return surface.toWorld * surface.positions().col(vertex).cast<double>();
    };
    for (const MeshPart& part : surface.mesh ? std::span(surface.mesh->parts) : std::span<const MeshPart>()) {
        for (std::size_t first = 0; first + 1 < part.lines.size(); first += 2) {
            visit(at(part.lines[first]), at(part.lines[first + 1]));
        }
        std::ranges::for_each(part.points, [&](std::uint32_t vertex) { visit(at(vertex), at(vertex)); });
    }
}

/// The distance along the pixel's ray to the nearest line or point within `reach` of it; HUGE_VAL if there is none.
double distanceToLines(const Surface& surface, const Camera& camera, const Vec2& pixel)
{
    const Ray ray = camera.rayThrough(pixel);
    double nearest = HUGE_VAL;
    forEachLine(surface, [&](const Vec3& from, const Vec3& to) {
        if (const auto ends = camera.project(from, to);
            ends && distanceToSegment(pixel, (*ends)[0], (*ends)[1]) <= reach) {
            const Vec3 across = (to - from).cross(ray.direction);
            const double share =
                (ray.origin - from).cross(ray.direction).dot(across) / std::max(across.squaredNorm(), 1e-300);
            nearest = std::min(nearest, (from + std::clamp(share, 0.0, 1.0) * (to - from) - ray.origin).norm());
        }
    });
    return nearest;
}

/// The distance along the pixel's ray to a flat mesh that passes near the pixel; HUGE_VAL if it does not.
double distanceToStroke(const Surface& surface, const Camera& camera, const Vec2& pixel)
{
    const Ray ray = camera.rayThrough(pixel);
    const Box2 around(pixel.array() - reach / 2, pixel.array() + reach / 2);
    double nearest = HUGE_VAL;
    double farthest = 0;
    anyTriangle(surface, [&](const Vec3& a, const Vec3& b, const Vec3& c) {
        if (const auto edge = camera.project(a, b);
            edge && overlaps(around, (*edge)[0], (*edge)[1], camera.project(c).value_or((*edge)[1]))) {
            for (const Vec3& corner : {a, b, c}) {
                const double along = (corner - ray.origin).dot(ray.direction);
                const double slack = 4 * reach * std::abs(camera.unitsPerPixel(corner));
                nearest = std::min(nearest, std::max(along - slack, 0.0));
                farthest = std::max(farthest, along + slack);
            }
        }
        return false;
    });
    if (nearest == HUGE_VAL) {
        return HUGE_VAL;
    }
    // The plane gives coplanar shapes one distance. Seen edge-on, it is met far from the stroke, or not at all.
    const Mat3 axes = surface.toWorld.linear();
    const auto onPlane = hitPlane(ray, surface.toWorld * surface.positions().col(0).cast<double>(),
                                  axes.col(0).cross(axes.col(1)).normalized());
    return onPlane && *onPlane >= nearest && *onPlane <= farthest ? *onPlane : nearest;
}

/// Whether the picture is opaque enough to pick where the ray meets its mesh.
bool meetsPaint(const Surface& surface, const AlphaMap& alpha, const Ray& ray)
{
    constexpr int faint = 12;
    std::size_t first = 0;
    return anyTriangle(surface, [&](const Vec3& a, const Vec3& b, const Vec3& c) {
        const std::uint32_t* corners = &surface.mesh->indices[std::exchange(first, first + 3)];
        const auto distance = hitTriangle(ray, a, b, c);
        if (!distance) {
            return false;
        }
        const Vec3 point = ray.at(*distance);
        const Vec3 shares((b - point).cross(c - point).norm(), (c - point).cross(a - point).norm(),
                          (a - point).cross(b - point).norm());
        Vec2 own = Vec2::Zero();
        for (int corner = 0; corner < 3; ++corner) {
            own +=
                shares[corner] / shares.sum() * surface.mesh->positions.col(corners[corner]).head<2>().cast<double>();
        }
        return own.allFinite() && alpha.at(own) > faint;
    });
}

/// As distanceTo(), for what can be seen of the node: not a picture's clear pixels. A bare stroke is hit from nearby.
double distanceToPaint(const NodePose& node, const Surface& surface, const Camera& camera, const Vec2& pixel)
{
    const Ray ray = camera.rayThrough(pixel);
    const double distance = distanceTo(surface, ray);
    if (const auto alpha = distance < HUGE_VAL && node.node->image ? AlphaMap::of(node.node->image) : nullptr) {
        return meetsPaint(surface, *alpha, ray) ? distance : HUGE_VAL;
    }
    return distance == HUGE_VAL && infoOf(node.node->type).figure && !node.values.flag(Property::Filled)
        ? distanceToStroke(surface, camera, pixel)
        : distance;
}

/// Whether a matte of the node, or of a group above it, hides it at this pixel.
bool isMattedOut(const Pose& pose, const NodePose& node, const Camera& camera, const Vec2& pixel)
{
    for (const NodePose* at = &node; at; at = at->parent < 0 ? nullptr : &pose.nodes[at->parent]) {
        const int matte = at == &node || infoOf(at->node->type).groups ? matteOf(pose, *at) : -1;
        const auto covers = [&](int index) {
            const NodePose& shape = pose.nodes[index];
            return shape.visible && distanceToPaint(shape, surfaceOf(pose, shape), camera, pixel) < HUGE_VAL;
        };
        if (matte >= 0
            && std::ranges::any_of(shapesOfMatte(pose, matte), covers)
                == (at->values.choice<MatteKind>(Property::MatteKind) == MatteKind::Inverted)) {
            return true;
        }
    }
    return false;
}

/// The groups that are picked in the node's place, from the outermost, and then the node.
std::vector<NodeId> wholesOf(const Pose& pose, const NodePose& node)
{
    std::vector<NodeId> ids{node.node->id};
    for (int at = node.parent; at >= 0 && infoOf(pose.nodes[at].node->type).groups; at = pose.nodes[at].parent) {
        if (pose.nodes[at].values.flag(Property::PicksWhole) && isPickable(pose.nodes[at])) {
            ids.insert(ids.begin(), pose.nodes[at].node->id);
        }
    }
    return ids;
}

/// An orthographic camera is picked by its frame alone, since its origin sits over the middle of a 2D scene. A
/// lattice's origin lies inside what it deforms.
bool hasHandleAtOrigin(const NodePose& node)
{
    return node.node->type == NodeType::Camera
        ? node.values.choice<Projection>(Property::Projection) == Projection::Perspective
        : node.node->type != NodeType::Lattice;
}

double pixelsFrom(const Marker& marker, const Vec2& pixel)
{
    // A joint's dot wins over the bone that ends on it, and a joint with a bone over a coincident one without. An IK
    // target wins over its tip joint, unless the limb is in FK.
    const bool control = marker.blend && marker.node->node->type != NodeType::Joint;
    const double bonus =
        control ? (marker.blend > 0 ? 6 : 2) : (marker.bones.empty() && marker.links.empty() ? 3 : 3.5);
    double nearest = hasHandleAtOrigin(*marker.node) ? (marker.origin - pixel).norm() - bonus : HUGE_VAL;
    for (const auto* lines : {&marker.bones, &marker.links, &marker.lines}) {
        for (const ScreenLine& line : *lines) {
            nearest = std::min(nearest, distanceToSegment(pixel, line[0], line[1]));
        }
    }
    return nearest;
}

/// The hit, and how far along the ray it is; zero for a marker, which shows through everything.
std::optional<std::pair<GhostHit, double>> hitOn(const Ghost& ghost, const Vec2& pixel, bool markers)
{
    std::optional<std::pair<GhostHit, double>> best;
    double nearest = reach;
    for (const Marker& marker : markers ? markersOf(ghost) : std::vector<Marker>()) {
        if (const double pixels = pixelsFrom(marker, pixel); pixels <= nearest && isPickable(*marker.node)) {
            nearest = pixels;
            best = {{0, marker.node->node->id, marker.node->origin()}, 0};
        }
    }
    const Ray ray = ghost.camera.rayThrough(pixel);
    for (std::size_t index = 0; index < ghost.surfaces.size(); ++index) {
        if (const double distance =
                distanceToPaint(ghost.pose.nodes[index], ghost.surfaces[index], ghost.camera, pixel);
            distance < (best ? best->second : HUGE_VAL) && isPickable(ghost.pose.nodes[index])) {
            best = {{0, ghost.pose.nodes[index].node->id, ray.at(distance)}, distance};
        }
    }
    return best;
}

} // namespace

std::optional<GhostHit> ghostAt(std::span<const Ghost> ghosts, const Pose& now, const Camera& camera, const Vec2& pixel,
                                bool markers)
{
    for (int index = 0; index < std::ssize(ghosts); ++index) {
        auto hit = hitOn(ghosts[index], pixel, markers);
        if (!hit) {
            continue;
        }
        const auto isUnder = [&](const Marker& marker) {
            return isPickable(*marker.node) && pixelsFrom(marker, pixel) <= reach;
        };
        const auto covers = [&](const NodePose& node) {
            const bool subject =
                std::ranges::any_of(ghosts, [&](const Ghost& ghost) { return ghost.drawn[&node - now.nodes.data()]; });
            return node.isShown() && node.matte < 0
                && distanceToPaint(node, surfaceOf(now, node), camera, pixel)
                < (subject ? HUGE_VAL : hit->second * (1 - 1e-6));
        };
        if ((markers && std::ranges::any_of(markersOf(now, camera), isUnder))
            || std::ranges::any_of(now.nodes, covers)) {
            return {};
        }
        hit->first.ghost = index;
        return hit->first;
    }
    return {};
}

std::vector<NodeId> nodesAt(const Pose& pose, const Camera& camera, const Vec2& pixel)
{
    using Hit = std::pair<double, const NodePose*>;
    std::vector<Hit> markers;
    for (const Marker& marker : markersOf(pose, camera)) {
        if (const double pixels = pixelsFrom(marker, pixel); pixels <= reach && isPickable(*marker.node)) {
            markers.emplace_back(pixels, marker.node);
        }
    }
    std::ranges::stable_sort(markers, {}, &Hit::first);
    // Of two markers that overlap, as feet do from the side, the one nearer the camera comes first.
    const auto front = std::ranges::min_element(markers, {}, [&](const Hit& hit) {
        const Hit& best = markers.front();
        const bool rivals = hit.first < best.first + 1.5 && hit.second->node->type == best.second->node->type
            && !pose.document->isWithin(hit.second->node->id, best.second->node->id)
            && !pose.document->isWithin(best.second->node->id, hit.second->node->id);
        return rivals || &hit == &best ? camera.depthOf(hit.second->origin()) : HUGE_VAL;
    });
    std::rotate(markers.begin(), front, front + int(!markers.empty()));

    std::vector<Hit> surfaces;
    for (const NodePose& node : pose.nodes | std::views::filter(isPickable)) {
        const Surface surface = surfaceOf(pose, node);
        if (const double nearest =
                std::min(distanceToPaint(node, surface, camera, pixel), distanceToLines(surface, camera, pixel));
            nearest < HUGE_VAL && !isMattedOut(pose, node, camera, pixel)) {
            surfaces.emplace_back(nearest, &node);
        }
    }
    std::ranges::sort(surfaces, {}, &Hit::first);
    // Coplanar shapes are listed in their stacking order, from the top.
    for (auto first = surfaces.begin(); first != surfaces.end();) {
        const double limit = first->first * (1 + 1e-9);
        const auto last = std::find_if(first + 1, surfaces.end(), [&](const Hit& hit) { return hit.first > limit; });
        std::ranges::sort(first, last, std::greater(), [](const Hit& hit) {
            return std::pair(hit.second->values.number(Property::Order), hit.second->node->id);
        });
        first = last;
    }

    std::vector<NodeId> ids;
    for (const auto* hits : {&markers, &surfaces}) {
        for (const Hit& hit : *hits) {
            std::ranges::copy_if(hits == &markers ? std::vector{hit.second->node->id} : wholesOf(pose, *hit.second),
                                 std::back_inserter(ids), [&](NodeId id) { return std::ranges::count(ids, id) == 0; });
        }
    }
    return ids;
}

std::optional<Vec3> surfacePointAt(const Pose& pose, const Camera& camera, const Vec2& pixel,
                                   std::span<const NodeId> only)
{
    const Ray ray = camera.rayThrough(pixel);
    double nearest = HUGE_VAL;
    for (const NodePose& node : pose.nodes | std::views::filter(&NodePose::isShown)) {
        if (only.empty() || std::ranges::count(only, node.node->id) > 0) {
            nearest = std::min(nearest, distanceTo(surfaceOf(pose, node), ray));
        }
    }
    return nearest < HUGE_VAL ? std::optional(ray.at(nearest)) : std::nullopt;
}

std::optional<Vec3> middleOfSolidAt(const Pose& pose, const Ray& ray)
{
    double front = HUGE_VAL;
    double back = HUGE_VAL;
    for (const NodePose& node : pose.nodes | std::views::filter(isPickable)) {
        if (const double entry = distanceTo(surfaceOf(pose, node), ray); entry < front) {
            front = entry;
            back = distanceTo(surfaceOf(pose, node), ray, entry * (1 + 1e-7));
        }
    }
    return back < HUGE_VAL ? std::optional(ray.at((front + back) / 2)) : std::nullopt;
}

std::vector<NodeId> nodesIn(const Pose& pose, const Camera& camera, const Box2& pixels)
{
    std::vector<NodeId> ids;
    for (const Marker& marker : markersOf(pose, camera)) {
        if (isPickable(*marker.node) && hasHandleAtOrigin(*marker.node) && pixels.contains(marker.origin)) {
            ids.push_back(marker.node->node->id);
        }
    }
    const auto touches = [&](const Vec3& a, const Vec3& b, const Vec3& c) {
        const auto edge = camera.project(a, b);
        const auto corner = camera.project(c);
        return edge && overlaps(pixels, (*edge)[0], (*edge)[1], corner.value_or((*edge)[1]));
    };
    for (const NodePose& node : pose.nodes | std::views::filter(isPickable)) {
        const Surface surface = surfaceOf(pose, node);
        bool touched = anyTriangle(surface, touches);
        forEachLine(surface, [&](const Vec3& from, const Vec3& to) { touched = touched || touches(from, to, to); });
        if (const NodeId whole = touched ? wholesOf(pose, node).front() : noNode;
            touched && (whole == node.node->id || std::ranges::count(ids, whole) == 0)) {
            ids.push_back(whole);
        }
    }
    return ids;
}

} // namespace keyarc
