#include "widgets/render/flat/Compositing.h"

#include "core/base/Limits.h"
#include "core/eval/art/ArtLayers.h"
#include "widgets/render/flat/FigurePainting.h"
#include "widgets/render/flat/PicturePainting.h"

namespace keyarc {
namespace {

cairo_operator_t operatorOf(const NodePose& node)
{
    const int mode = node.values.choice<int>(Property::Compositing);
    const int last = CAIRO_OPERATOR_HSL_LUMINOSITY - CAIRO_OPERATOR_MULTIPLY + 1;
    if (mode < 1 || mode > last) {
        return mode < 1 ? CAIRO_OPERATOR_OVER : CAIRO_OPERATOR_ADD;
    }
    return static_cast<cairo_operator_t>(CAIRO_OPERATOR_MULTIPLY + mode - 1);
}

void keepBrightness(QImage& pixels)
{
    for (QRgb& pixel : std::span(reinterpret_cast<QRgb*>(pixels.bits()), pixels.sizeInBytes() / sizeof(QRgb))) {
        pixel = qRgba(0, 0, 0, (54 * qRed(pixel) + 183 * qGreen(pixel) + 19 * qBlue(pixel) + 128) / 256);
    }
}

/// The mattes of one picture, by their nodes and whether their brightness is wanted.
struct Mattes {
    std::map<std::pair<int, bool>, Patch2d> painted;
    std::vector<int> inProgress;
    qsizetype bytes = 0;
};

class Compositor {
public:
    /// Groups above `top` are ignored.
    Compositor(const Pose& pose, std::span<const ShownArt> art, const ArtView& view, Mattes& mattes, int top = -1)
        : m_pose(pose)
        , m_art(art)
        , m_view(view)
        , m_mattes(mattes)
        , m_top(top)
    {
        std::vector<int> nodes;
        m_placed.reserve(art.size());
        for (const ShownArt& shown : art) {
            nodes.push_back(shown.node);
            m_box |= m_placed.emplace_back(pose.nodes[shown.node], shown.surface, view).box;
        }
        m_layers = layersOf(pose, nodes, m_isolates, top);
    }

    [[nodiscard]] QRect box() const { return m_box; }

    [[nodiscard]] bool blends() const
    {
        return std::ranges::any_of(m_layers, [&](const ArtLayer& layer) {
            return operatorOf(m_pose.nodes[layer.node]) != CAIRO_OPERATOR_OVER;
        });
    }

    void paint(cairo_t* context)
    {
        std::ranges::for_each(m_layers, [&](const ArtLayer& layer) { paintLayer(context, layer); });
    }

private:
    [[nodiscard]] QRect boxOf(const ArtLayer& layer) const
    {
        QRect box = layer.item >= 0 ? m_placed[layer.item].box : QRect();
        std::ranges::for_each(layer.members, [&](const ArtLayer& member) { box |= boxOf(member); });
        return box;
    }

    void paintContent(cairo_t* context, const ArtLayer& layer, double opacity)
    {
        const NodePose& node = m_pose.nodes[layer.node];
        if (layer.item < 0) {
            std::ranges::for_each(layer.members, [&](const ArtLayer& member) { paintLayer(context, member); });
        } else if (infoOf(node.node->type).figure) {
            paintFigure(context, m_placed[layer.item], node.values, opacity);
        } else {
            paintPicture(context, m_placed[layer.item], node, m_view, opacity);
        }
    }

    void paintLayer(cairo_t* context, const ArtLayer& layer)
    {
        const NodePose& node = m_pose.nodes[layer.node];
        const QRect box = boxOf(layer);
        const double opacity =
            opacityInLayer(m_pose, layer.node, m_isolates, m_top) * (layer.item < 0 ? 1 : m_art[layer.item].fade);
        if (box.isEmpty() || opacity <= 0) {
            return;
        }
        const int matte = matteOf(m_pose, node);
        const bool paintsTwice = infoOf(node.node->type).figure && node.values.flag(Property::Filled)
            && node.values.flag(Property::StrokeWidth);
        if (layer.item >= 0 && matte < 0 && operatorOf(node) == CAIRO_OPERATOR_OVER && (opacity >= 1 || !paintsTwice)) {
            paintContent(context, layer, opacity);
            return;
        }
        cairo_save(context);
        clipTo(context, box);
        cairo_push_group(context);
        paintContent(context, layer, 1);
        if (matte >= 0) {
            applyMatte(context, matte, node.values.choice<MatteKind>(Property::MatteKind));
        }
        cairo_pop_group_to_source(context);
        cairo_set_operator(context, operatorOf(node));
        cairo_paint_with_alpha(context, opacity);
        cairo_restore(context);
    }

    void applyMatte(cairo_t* context, int source, MatteKind kind)
    {
        // A matte that is matted by itself, however indirectly, is left whole the second time round.
        if (std::ranges::count(m_mattes.inProgress, source) > 0
            || std::ssize(m_mattes.inProgress) >= limits::artNesting) {
            return;
        }
        const Patch2d matte = patchOf(source, kind == MatteKind::Luminance);
        cairo_save(context);
        cairo_set_source(context, patternOf(matte).get());
        cairo_set_operator(context, kind == MatteKind::Inverted ? CAIRO_OPERATOR_DEST_OUT : CAIRO_OPERATOR_DEST_IN);
        cairo_paint(context);
        cairo_restore(context);
    }

    Patch2d patchOf(int source, bool brightness)
    {
        if (const auto known = m_mattes.painted.find({source, brightness}); known != m_mattes.painted.end()) {
            return known->second;
        }
        std::vector<int> shapes = shapesOfMatte(m_pose, source);
        std::erase_if(shapes, [&](int shape) { return !m_pose.nodes[shape].visible; });
        stackShapes(m_pose, shapes, [](int) { return 0.0; });
        std::vector<ShownArt> art;
        art.reserve(shapes.size());
        for (const int shape : shapes) {
            art.push_back({shape, artSurfaceOf(m_pose, m_pose.nodes[shape])});
        }
        Compositor compositor(m_pose, art, m_view, m_mattes, source);
        Patch2d patch(compositor.box());
        m_mattes.inProgress.push_back(source);
        compositor.paint(contextOn(patch, m_view.antialiasing).get());
        m_mattes.inProgress.pop_back();
        brightness ? keepBrightness(patch.pixels) : void();

        constexpr qsizetype keptBytes = 256 << 20;
        if (m_mattes.bytes += patch.pixels.sizeInBytes(); m_mattes.bytes > keptBytes) {
            m_mattes.painted.clear();
            m_mattes.bytes = patch.pixels.sizeInBytes();
        }
        return m_mattes.painted[{source, brightness}] = patch;
    }

    const Pose& m_pose;
    std::span<const ShownArt> m_art;
    const ArtView& m_view;
    Mattes& m_mattes;
    int m_top;
    Isolation m_isolates = [this](int group) { return hasEffects(m_pose.nodes[group]); };
    std::vector<PlacedArt> m_placed;
    std::vector<ArtLayer> m_layers;
    QRect m_box;
};

} // namespace

Surface artSurfaceOf(const Pose& pose, const NodePose& node)
{
    return mayBend(*node.node) ? surfaceOf(pose, node)
                               : Surface{.toWorld = node.world * meshToNode(node.node->type, node.values)};
}

QRect paintArt(cairo_t* context, const Pose& pose, std::span<const ShownArt> art, const ArtView& view)
{
    Mattes mattes;
    Compositor compositor(pose, art, view, mattes);
    if (compositor.blends()) {
        cairo_push_group(context);
        compositor.paint(context);
        cairo_pop_group_to_source(context);
        cairo_paint(context);
    } else {
        compositor.paint(context);
    }
    return compositor.box();
}

} // namespace keyarc
