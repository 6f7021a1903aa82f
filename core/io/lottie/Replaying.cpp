#include "core/io/lottie/Replaying.h"

#include "core/io/lottie/Recording.h"

namespace keyarc::lottie {
namespace {

/// A path gives the X and Y of its points.
Row numbersOf(const Json& value)
{
    const Json& own = value.is_array() && !value.empty() && value.front().is_object() ? value.front() : value;
    if (!own.is_object()) {
        return own.is_array() ? own.get<Row>() : Row{own.get<double>()};
    }
    Row row;
    std::ranges::for_each(
        own["v"], [&](const Json& point) { row.insert(row.end(), {point[0].get<double>(), point[1].get<double>()}); });
    return row;
}

Row playedAt(const Json& property, double time)
{
    const Json& keys = property["k"];
    if (property["a"] == 0) {
        return numbersOf(keys);
    }
    const auto next = std::upper_bound(keys.begin() + 1, keys.end(), time,
                                       [](double at, const Json& key) { return at < key["t"].get<double>(); });
    const Json& key = *std::prev(next);
    Row row = numbersOf(key["s"]);
    if (!key.contains("h")) {
        const auto handle = [&](const char* side, double from) {
            return Handle{key[side]["x"].get<double>() - from, scalarValue(key[side]["y"].get<double>() - from)};
        };
        const Segment easing{
            .interpolation = Interpolation::Spline, .to = scalarValue(1), .out = handle("o", 0), .in = handle("i", 1)};
        const double share =
            easing.at((time - key["t"].get<double>()) / ((*next)["t"].get<double>() - key["t"].get<double>())).x();
        std::ranges::transform(row, numbersOf((*next)["s"]), row.begin(),
                               [share](double from, double to) { return std::lerp(from, to, share); });
    }
    return row;
}

class Player {
public:
    explicit Player(const Json& file)
    {
        addLayers(file["layers"]);
        for (const Json& asset : file["assets"]) {
            asset.contains("layers") ? addLayers(asset["layers"]) : void();
        }
    }

    /// In pixels. A picture gives its corners, and a layer that is unseen gives none.
    [[nodiscard]] std::vector<std::vector<Vec2>> pointsOf(int index, double time) const
    {
        const Json& layer = *m_layers.at(index);
        std::vector<std::vector<Vec2>> paths;
        const Affine2 matrix = matrixOf(layer, time);
        if (playedAt(layer["ks"]["o"], time).front() == 0) {
            return paths;
        }
        if (layer["ty"] == 2) {
            const Vec2 size = 2 * Vec2(playedAt(layer["ks"]["a"], time).data());
            return {{matrix * Vec2(0, size.y()), matrix * Vec2(size.x(), 0)}};
        }
        // Groups within the first have transforms that cancel.
        const Json* items = &layer["shapes"];
        while (!items->empty() && items->front()["ty"] == "gr") {
            items = &items->front()["it"];
        }
        for (const Json& item : *items) {
            const Row row = item["ty"] == "sh" ? playedAt(item["ks"], time) : Row();
            row.empty() ? void() : void(paths.emplace_back());
            for (std::size_t at = 0; at < row.size(); at += 2) {
                paths.back().push_back(matrix * Vec2(&row[at]));
            }
        }
        return paths;
    }

private:
    void addLayers(const Json& layers)
    {
        std::ranges::for_each(layers, [this](const Json& layer) { m_layers[layer["ind"].get<int>()] = &layer; });
    }

    [[nodiscard]] Affine2 matrixOf(const Json& start, double time) const
    {
        Affine2 matrix = Affine2::Identity();
        for (const Json* layer = &start; layer;
             layer = layer->contains("parent") ? m_layers.at((*layer)["parent"].get<int>()) : nullptr) {
            const Json& own = (*layer)["ks"];
            const auto vector = [&](const char* name) { return Vec2(playedAt(own[name], time).data()); };
            const Vec2 position = own["p"].contains("s")
                ? Vec2(playedAt(own["p"]["x"], time).front(), playedAt(own["p"]["y"], time).front())
                : vector("p");
            matrix = Eigen::Translation2d(position) * Eigen::Rotation2Dd(toRadians(playedAt(own["r"], time).front()))
                * Eigen::Scaling(Vec2(vector("s") / 100)) * Eigen::Translation2d(-vector("a")) * matrix;
        }
        return matrix;
    }

    std::map<int, const Json*> m_layers;
};

/// Each point goes through the whole view, so that what perspective does to a tilted shape counts as an error.
std::vector<std::vector<Vec2>> truePointsOf(const Pose& pose, const NodePose& node, const ViewMatrix& view)
{
    const auto seen = [&](const Affine& toWorld, const Vec2& point) -> Vec2 {
        return (view * (toWorld * Vec3(point.x(), point.y(), 0)).homogeneous()).hnormalized();
    };
    if (node.node->image) {
        const Surface surface = surfaceOf(pose, node);
        const auto corner = [&](double side) {
            return surface.deformed ? MeshWarp(surface, view)(Vec2::Constant(side))
                                    : seen(surface.toWorld, Vec2::Constant(side));
        };
        return {{corner(-0.5), corner(0.5)}};
    }
    Affine2 fit;
    const bool bends = mayBend(*node.node);
    const Affine toWorld = node.world
        * Eigen::Translation3d(node.node->type == NodeType::Outline ? Vec3::Zero()
                                                                    : Vec3(-node.values.vector(Property::Pivot)));
    std::vector<std::vector<Vec2>> paths;
    for (const Subpath& subpath : bends ? seenFigure(pose, node, view, fit, true) : figureOf(*node.node, node.values)) {
        std::ranges::transform(subpath.knots, std::back_inserter(paths.emplace_back()),
                               [&](const Knot& knot) { return bends ? knot.point : seen(toWorld, knot.point); });
    }
    return paths;
}

} // namespace

Worst worstPointOf(const QByteArray& bytes, const std::map<int, int>& nodes, const Take& take, Progress& progress)
{
    constexpr int mostLooks = 300;
    const Json file = Json::parse(bytes.begin(), bytes.end());
    const Player player(file);
    const Filming filming(take);
    const auto halves = static_cast<int>(2 * (take.clip().end - take.clip().start));
    Worst worst;
    for (int half = 0; half <= halves; half += 1 + halves / mostLooks * 2) {
        progress.report(0.85 + 0.14 * half / (halves + 1));
        const Pose pose = filming.poseAt(take.clip().start + half / 2.0);
        const ViewMatrix view = filming.viewOf(pose);
        for (const auto& [layer, index] : nodes) {
            const auto played = player.pointsOf(layer, half / 2.0);
            const auto wanted = played.empty() ? played : truePointsOf(pose, pose.nodes[index], view);
            for (std::size_t path = 0; path < std::min(played.size(), wanted.size()); ++path) {
                for (std::size_t point = 0; point < std::min(played[path].size(), wanted[path].size()); ++point) {
                    if (const double error = (played[path][point] - wanted[path][point]).norm(); error > worst.amount) {
                        worst = {error, pose.nodes[index].node->name, take.clip().name, pose.frame};
                    }
                }
            }
        }
    }
    return worst;
}

} // namespace keyarc::lottie
