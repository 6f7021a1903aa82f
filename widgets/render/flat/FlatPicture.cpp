#include "widgets/render/flat/FlatPicture.h"

#include "core/eval/art/ArtLayers.h"
#include "core/eval/deformers/SmearDeformer.h"
#include "widgets/render/GridLines.h"

namespace keyarc {
namespace {

/// The depth of the plane that the art lies in.
double depthIn(const Camera& camera, const Surface& surface)
{
    const double level = surface.deformed && surface.positions().cols() > 0 ? surface.positions()(2, 0) : 0;
    return camera.depthOf(surface.toWorld * Vec3(0, 0, level));
}

bool faces(const Camera& camera, const Surface& surface)
{
    const auto axes = surface.toWorld.linear().leftCols<2>();
    return surface.isPlanar() && (camera.forward().transpose() * axes).norm() <= 1e-6 * axes.norm();
}

/// What the camera sees of the chosen nodes. Empty if some of it is not flat art that faces the camera.
std::optional<std::vector<ShownArt>> artSeen(const Picture& picture, const Pose& pose, const Camera& camera,
                                             std::span<const Surface> surfaces, const std::vector<bool>* chosen)
{
    std::vector<int> nodes;
    for (int index = 0; index < std::ssize(pose.nodes); ++index) {
        if (picture.shows(pose.nodes[index]) && (!chosen || (*chosen)[index])) {
            if (!isPaintable(pose.nodes[index])) {
                return {};
            }
            nodes.push_back(index);
        }
    }
    std::vector<ShownArt> art =
        stackedArt(pose, std::move(nodes), surfaces, [&](const Surface& surface) { return depthIn(camera, surface); });
    std::erase_if(art, [](const ShownArt& shown) { return !shown.surface.toWorld.matrix().allFinite(); });
    if (!std::ranges::all_of(art, [&](const ShownArt& shown) { return faces(camera, shown.surface); })) {
        return {};
    }
    std::erase_if(art, [&](const ShownArt& shown) {
        const double depth = depthIn(camera, shown.surface);
        return depth < camera.nearClip || depth > camera.farClip || (chosen && shown.fade < 1);
    });
    return art;
}

std::optional<std::vector<ShownArt>> sceneArt(const Picture& picture)
{
    const bool flat = picture.pose->document->isFlat() && picture.shading != ShadingMode::Wireframe
        && (!picture.grid || picture.grid->backdrop);
    return flat ? artSeen(picture, *picture.pose, picture.camera, picture.surfaces, nullptr) : std::nullopt;
}

void paintGrid(cairo_t* context, const Picture& picture, const Grid& grid)
{
    const Box2 view(Vec2::Zero(), picture.camera.size);
    const ViewMatrix matrix = pixelView(picture.worldToClip(picture.camera), picture.camera.size);
    cairo_set_line_width(context, 1);
    for (const auto& [surface, color] : gridLines(grid, picture.pose->scene.vector(Property::Background))) {
        const Affine2 toCanvas = planeSeenBy(matrix, surface.toWorld);
        Figure lines;
        for (Eigen::Index first = 0; first < surface.positions().cols(); first += 2) {
            std::array<Vec2, 2> ends;
            for (const int end : {0, 1}) {
                ends[end] =
                    (toCanvas * Vec2(surface.positions().col(first + end).head<2>().cast<double>())).array().floor()
                    + 0.5;
            }
            if (Box2(ends[0]).extend(ends[1]).intersects(view)) {
                lines.push_back(polyline(ends, false));
            }
        }
        traceFigure(context, lines, Affine2::Identity());
        setColor(context, color.head<3>(), color.w());
        cairo_stroke(context);
    }
}

/// Keeps the shape of what the context holds, and mixes a colour into it.
void tint(cairo_t* context, const Vec3& color, double share)
{
    cairo_set_operator(context, CAIRO_OPERATOR_ATOP);
    setColor(context, color, share);
    cairo_paint(context);
}

/// Replaces the pixels by a line round them.
void keepOutline(cairo_t* context, const Patch2d& patch, int width)
{
    const QImage shape = patch.pixels.copy();
    const auto stamp = [&](int right, int down) {
        cairo_set_source(context, patternOf(shape, Affine2(Eigen::Translation2d(right, down))).get());
        cairo_paint(context);
    };
    for (int copy = 0; copy < 4; ++copy) {
        stamp(copy < 2 ? -width : width, copy % 2 == 0 ? -width : width);
    }
    cairo_set_operator(context, CAIRO_OPERATOR_DEST_OUT);
    stamp(0, 0);
    cairo_set_source_rgb(context, 0, 0, 0);
}

/// `subject` is what has ghosts, which stays in front of them.
void paintGhost(cairo_t* canvas, const Picture& picture, const Ghost& ghost, std::span<const ShownArt> art,
                ArtView view, const Patch2d& subject)
{
    const auto style = picture.pose->scene.choice<GhostStyle>(Property::GhostStyle);
    const int width = qRound(std::max(1.0, picture.camera.size.y() / 600));
    view.matrix *= carriedOver(ghost.camera, picture.camera).matrix();
    Patch2d patch(view.pixels);
    const CairoContext context = contextOn(patch, view.antialiasing);
    const QRect box = paintArt(context.get(), ghost.pose, art, view).adjusted(-width, -width, width, width);
    clipTo(context.get(), box);
    style == GhostStyle::Outline ? keepOutline(context.get(), patch, width) : void();
    const bool pictured =
        std::ranges::any_of(art, [&](const ShownArt& shown) { return bool(ghost.pose.nodes[shown.node].node->image); });
    const double solidTint = pictured ? 0.6 : 0.85;
    tint(context.get(), ghost.future ? futureTint : pastTint, style == GhostStyle::Solid ? solidTint : 1);
    cairo_set_operator(context.get(), CAIRO_OPERATOR_DEST_OUT);
    cairo_set_source(context.get(), patternOf(subject).get());
    cairo_paint(context.get());

    cairo_save(canvas);
    clipTo(canvas, box);
    cairo_set_source(canvas, patternOf(patch).get());
    // A thin outline needs more opacity than a fill.
    cairo_paint_with_alpha(canvas, std::min((style == GhostStyle::Outline ? 2 : 1) * ghost.opacity, 1.0));
    cairo_restore(canvas);
}

/// False if a ghost is not flat.
bool paintGhosts(cairo_t* context, const Picture& picture, std::vector<ShownArt> present, const ArtView& view)
{
    std::erase_if(present, [&](const ShownArt& shown) {
        return shown.fade < 1
            || std::ranges::none_of(picture.ghosts, [&](const Ghost& ghost) { return ghost.drawn[shown.node]; });
    });
    Patch2d subject(view.pixels);
    paintArt(contextOn(subject, view.antialiasing).get(), *picture.pose, present, view);
    return std::ranges::all_of(picture.ghosts, [&](const Ghost& ghost) {
        const auto art = artSeen(picture, ghost.pose, ghost.camera, ghost.surfaces, &ghost.drawn);
        if (art && !art->empty()) {
            paintGhost(context, picture, ghost, *art, view, subject);
        }
        return art.has_value();
    });
}

} // namespace

bool isPaintable(const NodePose& node)
{
    const NodeTypeInfo& type = infoOf(node.node->type);
    return type.flat && node.node->materialOf(0) == noMaterial && !(type.figure && node.node->image)
        && !(node.node->mesh && node.node->mesh->colors.size() > 0);
}

std::vector<ShownArt> stackedArt(const Pose& pose, std::vector<int> nodes, std::span<const Surface> surfaces,
                                 const std::function<double(const Surface&)>& depthOf)
{
    std::map<int, Surface> placed;
    for (const int node : nodes) {
        placed[node] = !surfaces.empty() && surfaces[node].mesh ? surfaces[node] : artSurfaceOf(pose, pose.nodes[node]);
    }
    stackShapes(pose, nodes, [&](int node) { return depthOf(placed[node]); });
    std::vector<ShownArt> art;
    for (const int node : nodes) {
        const std::vector<Multiple> copies = multiplesOf(pose, pose.nodes[node]);
        for (const Multiple& copy : copies | std::views::reverse) {
            art.push_back({node, copy.surface, copy.opacity});
        }
        art.push_back({node, placed[node]});
    }
    return art;
}

bool isSmoothedAsPainted(const Picture& picture)
{
    return picture.pose->document->isInPixels() && sceneArt(picture);
}

QImage paintFlat(const Picture& picture, bool antialiased)
{
    const Pose& pose = *picture.pose;
    const auto art = sceneArt(picture);
    if (!art) {
        return {};
    }
    const cairo_antialias_t sampling = picture.lean ? CAIRO_ANTIALIAS_FAST : CAIRO_ANTIALIAS_NONE;
    const ArtView view{pixelView(picture.worldToClip(picture.camera), picture.camera.size),
                       {QPoint(), picture.size()},
                       picture.jitter,
                       antialiased ? CAIRO_ANTIALIAS_GOOD : sampling,
                       picture.lean};
    Patch2d canvas(view.pixels);
    picture.transparent ? void() : canvas.pixels.fill(backgroundOf(pose));
    const CairoContext context = contextOn(canvas, view.antialiasing);
    picture.grid ? paintGrid(context.get(), picture, *picture.grid) : void();
    if (picture.shading == ShadingMode::Silhouette) {
        cairo_push_group(context.get());
        paintArt(context.get(), pose, *art, view);
        tint(context.get(), inkOn(pose.scene.vector(Property::Background)), 1);
        cairo_pop_group_to_source(context.get());
        cairo_paint(context.get());
    } else {
        paintArt(context.get(), pose, *art, view);
    }
    return picture.ghosts.empty() || paintGhosts(context.get(), picture, *art, view) ? std::move(canvas.pixels)
                                                                                     : QImage();
}

} // namespace keyarc
