#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/geometry/FlatMesh.h"
#include "core/io/Writers.h"
#include "core/io/art/ArtParts.h"
#include "core/io/lottie/Recording.h"
#include "core/io/lottie/Replaying.h"
#include "core/pictures/Tracing.h"

namespace keyarc {
namespace lottie {
namespace {

enum LayerType { PrecompositionLayer = 0, ImageLayer = 2, NullLayer = 3, ShapeLayer = 4 };

/// The layers of the file, or of one of its precompositions. All have the picture's own space.
struct Composition {
    std::vector<Json> layers; ///< From the bottom up.
    std::map<int, int> nulls; ///< By node, or -1 for the camera, the `ind` of the layer that moves as it does.
};

class LottieWriter {
public:
    explicit LottieWriter(const Writable& source)
        : m_source(source)
        , m_take(source.takes.front())
        , m_pose(m_take.opening())
        , m_size(Filming(m_take).size())
        , m_times(m_take)
        , m_fitter(m_times)
        , m_recording(m_take, m_times, addPictures(), source.progress)
        , m_tolerance(std::max(source.options.tolerance.distance * m_recording.pixelsPerUnit(), 0.25))
        , m_frames(std::max(m_take.clip().end - m_take.clip().start + (m_take.clip().cycle ? 0 : 1), 1.0))
    {
    }

    Written write()
    {
        std::vector<int> shapes;
        std::vector<const Series*> active;
        for (const StackEntry& entry : m_recording.stack()) {
            if (isDrawn(entry.node)) {
                shapes.push_back(entry.node);
                active.push_back(&entry.active);
            }
        }
        if (shapes.empty()) {
            throw Error("a Lottie holds flat shapes, text and pictures, and the clip shows none");
        }
        const Json layers = layersFor(layersOf(m_pose, shapes, m_recording.isolation()), active, -1);
        // Players that came before the specification go by "v", and read their assets in order.
        const Json file{{"v", "5.7.0"},
                        {"ver", 10000},
                        {"nm", m_take.clip().name.toStdString()},
                        {"fr", m_take.document().fps},
                        {"ip", 0},
                        {"op", rounded(m_frames)},
                        {"w", int(m_size.x())},
                        {"h", int(m_size.y())},
                        {"ddd", 0},
                        {"assets", m_assets},
                        {"layers", layers},
                        {"markers", markers()}};
        noteOtherLosses();

        Written written{.bytes = QByteArray::fromStdString(file.dump()),
                        .contents = counted(m_drawn.size(), "layer") + ", " + counted(std::lround(m_frames), "frame"),
                        .lost = m_lost + m_losses.lines()};
        written.pixels = {worstPointOf(written.bytes, m_drawn, m_take, m_source.progress), m_tolerance};
        return written;
    }

private:
    /// Returns the size of each picture's node in pixels.
    std::map<int, Vec2> addPictures()
    {
        std::map<int, Vec2> sizes;
        std::map<const Image*, Vec2> known;
        for (int index = 0; const NodePose& node : m_pose.nodes) {
            if (const Image* image = node.node->image.get(); image && !known.contains(image)) {
                const auto portable =
                    image->link.isEmpty() ? portableImage({image, nullptr, true}, m_source, m_lost) : std::nullopt;
                const auto raster = portable ? rasterOf(portable->bytes) : std::nullopt;
                known[image] = raster ? Vec2(raster->width, raster->height) : Vec2::Ones();
                if (raster) {
                    m_pictures[image] = {{"id", "image_" + std::to_string(m_pictures.size())},
                                         {"w", raster->width},
                                         {"h", raster->height},
                                         {"u", ""},
                                         {"p",
                                          "data:image/" + portable->extension.toStdString() + ";base64,"
                                              + portable->bytes.toBase64().toStdString()},
                                         {"e", 1}};
                } else if (!image->link.isEmpty()) {
                    m_losses.add("These linked pictures, which File ▸ Pack Linked Pictures embeds", image->link);
                }
            }
            node.node->image ? void(sizes[index] = known[node.node->image.get()]) : void();
            ++index;
        }
        return sizes;
    }

    [[nodiscard]] bool isDrawn(int node) const
    {
        const Image* image = m_pose.nodes[node].node->image.get();
        return m_recording.of(node).shown && (!image || m_pictures.contains(image));
    }

    /// rlottie wants "ty" first, and a "ddd".
    Json layerOf(LayerType type, const QString& name, const Json& transform, int parent = 0)
    {
        Json layer{{"ty", type}, {"ddd", 0}, {"ind", ++m_layerCount}, {"nm", name.toStdString()}};
        parent > 0 ? void(layer["parent"] = parent) : void();
        layer.update({{"ks", transform}, {"ip", 0}, {"op", rounded(m_frames)}, {"st", 0}});
        return layer;
    }

    [[nodiscard]] QString nameOf(int node) const { return node < 0 ? "View" : m_pose.nodes[node].node->name; }

    /// Errors add up along a chain, and an angle's grows with the distance.
    [[nodiscard]] MotionBudget budgetOf(int node) const
    {
        const NodeRecord& record = m_recording.of(node);
        const double pixels = m_tolerance / (4 * record.depth);
        const double zoom = node < 0 ? 1 : m_recording.of(m_pose.nodes[node].parent).zoom;
        const double stretch =
            node < 0 ? 1 : stretchingOf(m_pose.nodes[node].values.rest().linear().topLeftCorner<2, 2>()).scale.x();
        const double own = node < 0 ? record.zoom : std::max(record.zoom / std::max(zoom * stretch, 1e-9), 1e-3);
        return {pixels / std::max(zoom * stretch, 0.01), pixels / std::max(record.reach, 10.0) * std::min(own, 1.0)};
    }

    /// The node's transforms, the outermost first.
    const std::vector<Json>& transformsOf(int node)
    {
        const auto [entry, added] = m_transforms.try_emplace(node);
        const NodeRecord& record = m_recording.of(node);
        if (const NodePose* own = node < 0 ? m_pose.camera() : &m_pose.nodes[node]; added) {
            const NodeId id = own ? own->node->id : noNode;
            const KeyHints all = hintsOf(m_take, id);
            const MotionHints hints = node < 0 || !record.keyed
                ? MotionHints{all, all, all, all}
                : MotionHints{hintsOf(m_take, id, {Property::Position}, 0),
                              hintsOf(m_take, id, {Property::Position}, 1),
                              hintsOf(m_take, id, {Property::Rotation}, 2), hintsOf(m_take, id, {Property::Scale})};
            entry->second = record.rest ? record.rest->transforms(m_fitter, budgetOf(node)) : std::vector<Json>();
            std::ranges::move(record.motion.transforms(m_fitter, budgetOf(node), hints),
                              std::back_inserter(entry->second));
        }
        return entry->second;
    }

    int addNulls(Composition& composition, int node, std::span<const Json> transforms, int parent)
    {
        for (const Json& transform : transforms) {
            parent = composition.layers.emplace_back(layerOf(NullLayer, nameOf(node), transform, parent))["ind"];
        }
        return parent;
    }

    int nullOf(Composition& composition, int node)
    {
        std::vector<int> chain;
        for (int at = node; !composition.nulls.contains(at) && (chain.empty() || chain.back() >= 0);
             at = at < 0 ? at : m_pose.nodes[at].parent) {
            chain.push_back(at);
        }
        for (const int at : chain | std::views::reverse) {
            composition.nulls[at] =
                addNulls(composition, at, transformsOf(at), at < 0 ? 0 : composition.nulls[m_pose.nodes[at].parent]);
        }
        return composition.nulls[node];
    }

    Json shapeLayer(Composition& composition, int node)
    {
        const NodeRecord& record = m_recording.of(node);
        const Node& source = *m_pose.nodes[node].node;
        const std::span own(transformsOf(record.carrier));
        Json layer = record.carrier != node
            ? layerOf(ShapeLayer, source.name, restingTransform(), nullOf(composition, record.carrier))
            : layerOf(ShapeLayer, source.name, own.back(),
                      addNulls(composition, node, own.first(own.size() - 1),
                               nullOf(composition, m_pose.nodes[node].parent)));
        QStringList lost;
        const double zoom = std::max(m_recording.of(record.carrier).zoom, 0.01);
        layer["shapes"] =
            record.shape.items(m_fitter, m_tolerance / (mayBend(source) ? 2 : 4) / zoom, m_take, source.id, lost);
        record.bent&& record.shape.isStroked() ? void(lost << "The changing width of a stroke that bends") : void();
        std::ranges::for_each(lost, [&](const QString& what) { m_losses.add(what, source.name); });
        m_drawn[layer["ind"]] = node;
        return layer;
    }

    Json pictureLayer(Composition& composition, int node)
    {
        const NodeRecord& record = m_recording.of(node);
        const Node& source = *m_pose.nodes[node].node;
        const double zoom = std::max(m_recording.of(record.carrier).zoom, 0.01);
        std::vector<Json> own = record.picture.transforms(
            m_fitter, {m_tolerance / 8 / zoom, m_tolerance / 8 / zoom / record.pictureSize.norm()},
            {{}, {}, {}, hintsOf(m_take, source.id, {Property::Size})});
        own.back()["a"] = fixed({rounded(record.pictureSize.x() / 2), rounded(record.pictureSize.y() / 2)});
        Json layer = layerOf(
            ImageLayer, source.name, own.back(),
            addNulls(composition, node, std::span(own).first(own.size() - 1), nullOf(composition, record.carrier)));
        const Json& asset = m_pictures.at(source.image.get());
        m_embedded.insert(source.image.get()).second ? m_assets.push_back(asset) : void();
        layer["refId"] = asset["id"];
        addMeshMasks(layer, source, record.pictureSize);
        record.bent ? m_losses.add("The bending of pictures, which move stiffly instead", source.name) : void();
        m_drawn[layer["ind"]] = node;
        if (!m_pose.nodes[node].values.vector(Property::Color).isOnes(0)
            || m_take.changes(source.id, Property::Color)) {
            m_losses.add("The tint of pictures", source.name);
        }
        return layer;
    }

    /// A mesh that has been edited may cut the picture.
    static void addMeshMasks(Json& layer, const Node& node, const Vec2& size)
    {
        const auto alpha = node.mesh && !node.mesh->indices.empty() ? AlphaMap::of(node.image) : nullptr;
        std::multimap<double, Json, std::greater<>> bySize;
        for (const Contour& contour :
             alpha && alpha->isCutBy(node.mesh) ? FlatMesh::of(node.mesh)->contours() : std::vector<Contour>()) {
            Json points = Json::array();
            double area = 0;
            for (Vec2 last = contour.back(); const Vec2& point : contour) {
                points.push_back({rounded((point.x() + 0.5) * size.x()), rounded((0.5 - point.y()) * size.y())});
                area += last.x() * point.y() - last.y() * point.x();
                last = point;
            }
            const Json handles(std::vector<std::array<int, 2>>(contour.size()));
            bySize.emplace(std::abs(area),
                           Json{{"mode", area > 0 ? "a" : "s"},
                                {"inv", false},
                                {"o", fixed(100)},
                                {"x", fixed(0)},
                                {"pt", fixed({{"c", true}, {"v", points}, {"i", handles}, {"o", handles}})}});
        }
        for (const Json& mask : bySize | std::views::values) {
            layer["hasMask"] = true;
            layer["masksProperties"].push_back(mask);
        }
    }

    std::string addAsset(Json layers)
    {
        std::string id = "comp_" + std::to_string(m_assets.size());
        m_assets.push_back({{"id", id}, {"layers", std::move(layers)}});
        return id;
    }

    Json precompositionLayer(const QString& name, const std::string& id)
    {
        Json layer = layerOf(PrecompositionLayer, name, restingTransform());
        layer.update({{"refId", id}, {"w", int(m_size.x())}, {"h", int(m_size.y())}});
        return layer;
    }

    static Json listOf(const Composition& composition)
    {
        return std::vector(composition.layers.rbegin(), composition.layers.rend());
    }

    /// Empty for a matte that is being made, which would hold itself.
    std::string matteAsset(int matte)
    {
        if (const auto [entry, added] = m_mattes.try_emplace(matte); added && m_matteDepth < limits::artNesting) {
            std::vector<int> shapes = m_recording.shapesOf(matte);
            std::erase_if(shapes, [this](int shape) { return !isDrawn(shape); });
            ++m_matteDepth;
            entry->second = addAsset(layersFor(layersOf(m_pose, shapes, m_recording.isolation(), matte), {}, matte));
            --m_matteDepth;
        }
        return m_mattes[matte];
    }

    Json opacityOf(int node, int matte, const Series* active) const
    {
        const Series& own = m_recording.of(node).opacities.at(matte);
        Series shown;
        for (int sample = 0; active && sample <= std::max(own.lastChange(), active->lastChange()); ++sample) {
            shown.set(sample, own.at(sample).front() * active->at(sample).front());
        }
        KeyHints hints;
        for (int at = node; at >= 0; at = m_pose.nodes[at].parent) {
            hints.merge(hintsOf(m_take, m_pose.nodes[at].node->id, {Property::Opacity}));
        }
        return m_fitter.property(active ? shown : own, 0.2, hints);
    }

    Json contentOf(Composition& composition, const ArtLayer& art, std::span<const Series* const> active, int matte)
    {
        const NodeRecord& record = m_recording.of(art.node);
        if (art.item < 0) {
            return precompositionLayer(nameOf(art.node), addAsset(layersFor(art.members, active, matte)));
        }
        const NodePose& node = m_pose.nodes[art.node];
        const auto layerIn = [&](Composition& home) {
            return node.node->image ? pictureLayer(home, art.node) : shapeLayer(home, art.node);
        };
        // Without a precomposition, some players fade a shape's fill and its stroke apart, and rlottie draws nothing
        // of a layer that has a matte.
        const bool fades = record.opacities.at(matte).any([](double opacity) { return opacity > 0 && opacity < 100; });
        if ((fades && record.shape.isFilled() && record.shape.isStroked()) || matteOf(m_pose, node) >= 0) {
            Composition own;
            Json layer = layerIn(own);
            own.layers.push_back(std::move(layer));
            return precompositionLayer(nameOf(art.node), addAsset(listOf(own)));
        }
        return layerIn(composition);
    }

    /// `active` says, by ArtLayer::item, when each shape is in that place of the stack. It may be empty.
    Json layersFor(std::span<const ArtLayer> arts, std::span<const Series* const> active, int matte)
    {
        Composition composition;
        for (const ArtLayer& art : arts) {
            m_source.progress.report(0.7);
            const NodePose& node = m_pose.nodes[art.node];
            Json layer = contentOf(composition, art, active, matte);
            layer["ks"]["o"] =
                opacityOf(art.node, matte, art.item >= 0 && !active.empty() ? active[art.item] : nullptr);
            if (node.values.flag(Property::Compositing)) {
                layer["bm"] = node.values.choice<int>(Property::Compositing);
                m_losses.add(
                    "Blend modes, in players that keep to Lottie 1.0. They are written, and lottie-web shows them",
                    node.node->name);
            }
            const int source = matteOf(m_pose, node);
            const std::string asset = source < 0 ? std::string() : matteAsset(source);
            if (asset.empty()) {
                composition.layers.push_back(std::move(layer));
                continue;
            }
            // Older players take the layer above as the matte.
            Json above = precompositionLayer(nameOf(source), asset);
            above["td"] = 1;
            layer["tt"] = std::array{1, 2, 3, 1}[node.values.choice<int>(Property::MatteKind)];
            layer["tp"] = above["ind"];
            composition.layers.insert(composition.layers.end(), {std::move(layer), std::move(above)});
        }
        return listOf(composition);
    }

    [[nodiscard]] Json markers() const
    {
        Json list = Json::array();
        for (const auto& [frame, marker] : m_take.clip().markers) {
            list.push_back(
                {{"cm", marker.name.toStdString()}, {"tm", rounded(frame - m_take.clip().start)}, {"dr", 0}});
        }
        return list;
    }

    void noteOtherLosses()
    {
        for (const NodePose& node : m_pose.nodes) {
            const Node& source = *node.node;
            const bool flat = infoOf(source.type).flat;
            source.geometry() && !flat && node.renders ? m_losses.add("What is not flat", source.name) : void();
            flat && !source.materials.empty() ? m_losses.add("Materials", source.name) : void();
            flat&& node.values.flag(Property::SmearLength) && node.values.flag(Property::Multiples)
                ? m_losses.add("Multiples", source.name)
                : void();
            node.values.flag(Property::FStop) ? m_losses.add("Depth of field", source.name) : void();
            source.custom.empty() ? void() : m_losses.add("Custom properties", source.name);
        }
        for (const TimeMarker& marker : m_take.clip().markers | std::views::values) {
            marker.payload.value_or(QString()).isEmpty()
                ? void()
                : m_losses.add("The payloads of events, which become markers", marker.name);
        }
    }

    const Writable& m_source;
    const Take& m_take;
    const Pose& m_pose;
    Vec2 m_size;
    QStringList m_lost;
    ArtWarnings m_losses;
    std::map<const Image*, Json> m_pictures;
    SampleTimes m_times;
    KeyFitter m_fitter;
    Recording m_recording;
    double m_tolerance; ///< Pixels. Nothing finer than a quarter can be seen.
    double m_frames;

    Json m_assets = Json::array();
    std::set<const Image*> m_embedded;
    std::map<int, std::vector<Json>> m_transforms;
    std::map<int, std::string> m_mattes;
    int m_matteDepth = 0;
    std::map<int, int> m_drawn;
    int m_layerCount = 0;
};

} // namespace
} // namespace lottie

Written writeLottie(const Writable& source)
{
    return lottie::LottieWriter(source).write();
}

} // namespace keyarc
