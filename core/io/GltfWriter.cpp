#include "core/bake/BakedScene.h"
#include "core/base/Names.h"
#include "core/geometry/Rotation.h"
#include "core/io/GltfOutput.h"
#include "core/view/Camera.h"

#include <ranges>
#include <sstream>

namespace keyarc {
namespace {

using Extra = tinygltf::Value;

/// Rounded down, so that a player that asks for a key's own frame is past the key, and has taken its step.
std::vector<float> secondsOf(std::span<const double> frames, double start, double fps)
{
    std::vector<float> times;
    times.reserve(frames.size());
    for (const double frame : frames) {
        const double exact = (frame - start) / fps;
        const auto time = static_cast<float>(exact);
        times.push_back(time > exact * (1 + 1e-12) ? std::nextafter(time, 0.0F) : time);
    }
    for (auto index = std::ssize(times) - 2; index > 0; --index) {
        times[index] = std::min(times[index], std::nextafter(times[index + 1], 0.0F));
    }
    return times;
}

/// What is keyed, or set clip by clip, though glTF holds one value of it.
QStringList frozenIn(std::span<const Take> takes)
{
    using enum Property;
    constexpr std::array frozen{Color,     Opacity,   Order,     Projection,  FocalLength, Height,     Near,   Far,
                                LightType, Intensity, SpotAngle, StrokeColor, Camera,      Background, Ambient};
    QStringList lost;
    const Document& document = takes.front().document();
    for (const Take& take : takes) {
        const auto check = [&](const Address& address) {
            const PropertyInfo& info = infoOf(address.property);
            const auto firstValue = [&](const Take& of) {
                return (info.owner == Owner::Node ? of.opening().of(address.owner).values : of.opening().scene)
                    .get(address.property, address.index);
            };
            if (std::ranges::count(frozen, address.property) > 0
                && (take.changes(address.owner, address.property) || firstValue(take) != firstValue(takes.front()))) {
                lost << (address.property == Camera
                             ? QString("The camera cuts of “%1”").arg(take.clip().name)
                             : QString("Changes to the %1 of “%2”; it keeps its first value")
                                   .arg(info.label.toLower(),
                                        info.owner == Owner::Node ? document.node(address.owner).name : "the scene"));
            }
        };
        std::ranges::for_each(take.clip().channels | std::views::keys, check, &ChannelId::address);
        std::ranges::for_each(take.clip().fixed | std::views::keys, check);
    }
    QStringList flat;
    for (const NodePose& node : takes.front().opening().nodes) {
        if (infoOf(node.node->type).flat && node.values.flag(Order)) {
            flat << node.node->name;
        }
    }
    if (!flat.isEmpty()) {
        lost << "The stacking order of " + listed(flat) + "; set shapes that overlap apart along Z";
    }
    return lost;
}

class SceneWriter {
public:
    SceneWriter(const Writable& source, const BakedScene& baked)
        : m_source(source)
        , m_baked(baked)
        , m_meshes(m_output, source)
    {
    }

    Written write(bool binary)
    {
        const Document& still = m_baked.still;
        model().asset.generator = "Keyarc";
        model().asset.copyright = m_source.takes.front().document().credits.join('\n').toStdString();
        model().asset.extras = Extra(Extra::Object{{"fps", Extra(still.fps)}});
        model().defaultScene = 0;
        model().scenes.emplace_back().name = "Scene";
        model().nodes.resize(still.nodes.size());
        for (int index = 0; index < std::ssize(still.nodes); ++index) {
            m_source.progress.report(0.8);
            addNode(*still.nodes[index], model().nodes[index]);
            const int parent = still.indexOf(still.nodes[index]->parent);
            (parent < 0 ? model().scenes.front().nodes : model().nodes[parent].children).push_back(index);
        }
        const bool moves = m_baked.channels.size() > 1 || !m_baked.channels.front().empty();
        for (std::size_t take = 0; take < m_baked.channels.size() && moves && !still.nodes.empty(); ++take) {
            addAnimation(m_source.takes[take].clip(), m_baked.channels[take]);
        }

        std::ostringstream stream;
        tinygltf::TinyGLTF writer;
        writer.SetImageWriter(nullptr, nullptr);
        writer.WriteGltfSceneToStream(&model(), stream, !binary, binary);
        Written written{QByteArray::fromStdString(std::move(stream).str())};
        for (const Shared<Node>& node : m_source.takes.front().document().nodes) {
            written.names.nodes[node->id] = node->name;
        }
        for (const auto& [node, holder] : m_baked.holders.asKeyValueRange()) {
            written.names.meshes[node] = still.node(holder).name;
        }
        written.contents = QStringList{counted(still.nodes.size(), "node"), counted(model().animations.size(), "clip"),
                                       counted(m_keys, "key")}
                               .join(", ");
        written.lost = m_baked.lost + frozenIn(m_source.takes) + m_output.lost;
        return written;
    }

private:
    tinygltf::Model& model() { return m_output.model; }

    void addNode(const Node& node, tinygltf::Node& written)
    {
        const auto unlessDefault = [&](Property property) {
            const auto numbers = node.values.numbers(property);
            return std::ranges::equal(numbers, infoOf(property).defaults) ? std::vector<double>()
                                                                          : std::vector(numbers.begin(), numbers.end());
        };
        written.name = node.name.toStdString();
        written.translation = unlessDefault(Property::Position);
        written.rotation = unlessDefault(Property::Orientation);
        written.scale = unlessDefault(Property::Scale);
        written.mesh = node.mesh ? m_meshes.meshOf(node) : -1;
        if (written.mesh >= 0) {
            const auto weights = node.values.numbers(Property::Weights);
            written.weights.assign(weights.begin(), weights.end());
            written.skin = node.skin ? skinOf(*node.skin) : -1;
        } else if (node.type == NodeType::Camera) {
            written.camera = static_cast<int>(model().cameras.size());
            describeCamera(node, model().cameras.emplace_back());
        } else if (node.type == NodeType::Light) {
            written.extensions["KHR_lights_punctual"] =
                Extra(Extra::Object{{"light", Extra(static_cast<int>(model().lights.size()))}});
            describeLight(node, model().lights.emplace_back());
            m_output.use("KHR_lights_punctual");
        }
    }

    void describeCamera(const Node& node, tinygltf::Camera& camera) const
    {
        const Vec2 size = pictureSize(m_baked.still.scene);
        const Camera lens = cameraOf({&node, -1, node.values}, size);
        camera.name = node.name.toStdString();
        camera.type = lens.orthographic ? "orthographic" : "perspective";
        camera.orthographic.ymag = lens.height / 2;
        camera.orthographic.xmag = lens.height / 2 * size.x() / size.y();
        camera.perspective.yfov = 2 * std::atan(lens.height / 2);
        camera.perspective.aspectRatio = size.x() / size.y();
        camera.orthographic.znear = camera.perspective.znear = lens.nearClip;
        camera.orthographic.zfar = camera.perspective.zfar = std::max(lens.farClip, 2 * lens.nearClip);
    }

    static void describeLight(const Node& node, tinygltf::Light& light)
    {
        light.name = node.name.toStdString();
        light.type = std::array{"directional", "point", "spot"}[node.values.choice<int>(Property::LightType)];
        std::ranges::transform(node.values.numbers(Property::Color), std::back_inserter(light.color), srgbToLinear);
        // What lights white paper to white is pi lux.
        light.intensity = std::numbers::pi * node.values.number(Property::Intensity);
        light.spot.outerConeAngle = toRadians(std::clamp(node.values.number(Property::SpotAngle) / 2, 0.01, 89.99));
    }

    int skinOf(const Skin& skin)
    {
        const auto [entry, added] = m_skins.try_emplace(&skin, static_cast<int>(model().skins.size()));
        if (added) {
            tinygltf::Skin& written = model().skins.emplace_back();
            Eigen::MatrixXf matrices(16, skin.joints.size());
            for (std::size_t slot = 0; slot < skin.joints.size(); ++slot) {
                written.joints.push_back(m_baked.still.indexOf(skin.joints[slot]));
                matrices.col(Eigen::Index(slot)) = skin.inverseBinds[slot].matrix().reshaped().cast<float>();
            }
            written.inverseBindMatrices = m_output.addFloats(matrices, TINYGLTF_TYPE_MAT4);
        }
        return entry->second;
    }

    void addAnimation(const Clip& clip, std::vector<BakedChannel> channels)
    {
        std::erase_if(channels, [&](const BakedChannel& channel) {
            return channel.property == Property::Weights && model().nodes[m_baked.still.indexOf(channel.node)].mesh < 0;
        });
        if (channels.empty()) {
            // An animation needs a channel, which also gives it its length.
            const Node& first = *m_baked.still.nodes.front();
            const auto frames = clip.end > clip.start ? std::vector{clip.start, clip.end} : std::vector{clip.start};
            channels.push_back({first.id,
                                Property::Position,
                                {Interpolation::Step, frames,
                                 first.values.vector(Property::Position).replicate(1, std::ssize(frames))}});
        }
        tinygltf::Animation& animation = model().animations.emplace_back();
        animation.name = clip.name.toStdString();
        for (const BakedChannel& channel : channels) {
            static const std::map<Property, std::pair<const char*, int>> paths{
                {Property::Position, {"translation", TINYGLTF_TYPE_VEC3}},
                {Property::Orientation, {"rotation", TINYGLTF_TYPE_VEC4}},
                {Property::Scale, {"scale", TINYGLTF_TYPE_VEC3}},
                {Property::Weights, {"weights", TINYGLTF_TYPE_SCALAR}}};
            tinygltf::AnimationChannel& written = animation.channels.emplace_back();
            written.sampler = static_cast<int>(animation.samplers.size());
            written.target_node = m_baked.still.indexOf(channel.node);
            written.target_path = paths.at(channel.property).first;
            animation.samplers.push_back(samplerOf(channel.sampler, clip.start, paths.at(channel.property).second));
        }
    }

    tinygltf::AnimationSampler samplerOf(const Sampler& sampler, double start, int type)
    {
        const double fps = m_baked.still.fps;
        const auto [clock, added] = m_clocks.try_emplace(secondsOf(sampler.frames, start, fps));
        if (added) {
            clock->second = m_output.addFloats(Eigen::RowVectorXf::Map(clock->first.data(), std::ssize(clock->first)),
                                               TINYGLTF_TYPE_SCALAR, 0, true);
        }
        tinygltf::AnimationSampler written;
        written.input = clock->second;
        written.interpolation = sampler.interpolation == Interpolation::Step ? "STEP" : "LINEAR";
        Eigen::MatrixXd values = sampler.values;
        if (sampler.interpolation == Interpolation::Hermite) {
            written.interpolation = "CUBICSPLINE";
            values.resize(3 * values.rows(), values.cols());
            values << sampler.in * fps, sampler.values, sampler.out * fps;
        }
        written.output = m_output.addFloats(values.cast<float>(), type);
        m_keys += sampler.frames.size();
        return written;
    }

    const Writable& m_source;
    const BakedScene& m_baked;
    gltf::Output m_output;
    gltf::MeshWriter m_meshes;
    std::map<const Skin*, int> m_skins;
    std::map<std::vector<float>, int> m_clocks;
    std::size_t m_keys = 0;
};

} // namespace

Written writeGltf(const Writable& source, bool binary)
{
    BakedScene baked = bakeScene(source.takes, source.options.tolerance, source.options.splines, source.progress);
    if (!source.options.controls) {
        dropControls(baked, source.takes.front().document());
    }
    return SceneWriter(source, baked).write(binary);
}

} // namespace keyarc
