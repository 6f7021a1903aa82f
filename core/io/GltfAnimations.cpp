#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/io/GltfModel.h"
#include "core/scene/FrameRate.h"

namespace keyarc::gltf {
namespace {

/// The times of one input accessor, which many channels may share.
struct Clock {
    std::vector<double> seconds;
    std::vector<double> frames;
    KeyList::Times times;
};

std::map<int, Clock> readClocks(const tinygltf::Model& model, double& fps)
{
    std::map<int, Clock> clocks;
    std::vector<double> all;
    for (const auto& animation : model.animations) {
        for (const auto& sampler : animation.samplers) {
            if (const auto [clock, added] = clocks.try_emplace(sampler.input); added) {
                const Eigen::MatrixXd input = readAccessor(model, sampler.input, 1);
                std::vector<double>& seconds = clock->second.seconds;
                seconds.assign(input.data(), input.data() + input.size());
                if (seconds.empty() || std::ssize(seconds) > limits::keysPerChannel
                    || !std::ranges::is_sorted(seconds)) {
                    throw Error(QString("accessor %1: needs 1 to %2 times, in order")
                                    .arg(sampler.input)
                                    .arg(limits::keysPerChannel));
                }
                all.insert(all.end(), seconds.begin(), seconds.end());
            }
        }
    }
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    // Keyarc's own exports say their rate, since fitted keys fall between frames.
    const tinygltf::Value& extras = model.asset.extras;
    const double stated = extras.Has("fps") && extras.Get("fps").IsNumber() ? extras.Get("fps").GetNumberAsDouble() : 0;
    fps = stated >= limits::lowestRate && stated <= limits::highestRate ? stated : inferRate(all);

    for (auto& [accessor, clock] : clocks) {
        for (const double time : clock.seconds) {
            // The times in those exports are good to a float, so a key that is only near a frame stays off it.
            const double snapped = frameOfTime(time, fps);
            const bool meant = fps == stated && std::abs(snapped - time * fps) > 2.4e-7 * std::abs(snapped);
            clock.frames.push_back(meant ? time * fps : snapped);
        }
        // Exporters write a jump as two keys at one time; the first moves just ahead of it.
        for (auto index = std::ssize(clock.frames) - 2; index >= 0; --index) {
            if (clock.frames[index + 1] - clock.frames[index] < 4 * frameTolerance) {
                clock.frames[index] = clock.frames[index + 1] - 1e-4;
            }
        }
        if (std::max(-clock.frames.front(), clock.frames.back()) > limits::frame) {
            throw Error(QString("accessor %1: a time is beyond frame %2").arg(accessor).arg(limits::frame));
        }
        clock.times = KeyList::shareTimes(clock.frames);
    }
    return clocks;
}

/// Some rows of an accessor.
using SamplerOutput = Eigen::Ref<const Eigen::MatrixXd>;

/// `output` has three columns for each key: the tangent in, the value and the tangent out.
template <CurveKind Kind>
KeyList cubicKeys(const Clock& clock, const SamplerOutput& output, double fps)
{
    constexpr bool rotation = Kind == CurveKind::Rotation;
    constexpr int width = widthOf(Kind);
    using Numbers = Eigen::Matrix<double, width, 1>;
    const auto column = [&](Eigen::Index at) { return Numbers(output.col(at).head<width>()); };
    const auto& frames = clock.frames;
    const auto last = std::ssize(frames) - 1;
    Eigen::Matrix<double, width, Eigen::Dynamic> values(width, last + 1);
    Eigen::Matrix<double, 1 + width, Eigen::Dynamic> handles(1 + width, 2 * (last + 1));
    std::vector<KeyShape> shapes{{rotation ? Interpolation::Hermite : Interpolation::Spline, Tangent::Free}};
    for (Eigen::Index index = 0; index <= last; ++index) {
        const Numbers value = column(3 * index + 1);
        if (rotation && value.squaredNorm() < 1e-18) {
            throw Error("a rotation key is all zeros");
        }
        const auto setHandle = [&](Side side, const Numbers& perSecond, double length) {
            auto handle = handles.col(2 * index + int(side));
            handle[0] = length;
            if constexpr (rotation) {
                handle.template tail<width>() = hermiteHandle(value, perSecond * (length / fps));
            } else {
                handle[1] = perSecond[0] * (length / fps);
            }
        };
        const double before = index > 0 ? frames[index] - frames[index - 1] : 0;
        const double after = index < last ? frames[index + 1] - frames[index] : before;
        // The outer tangents of the ends shape nothing, and exporters leave them at zero.
        const Numbers in = column(index > 0 ? 3 * index : 2);
        const Numbers out = column(index < last ? 3 * index + 2 : 3 * index);
        values.col(index) = value;
        setHandle(Side::In, in, -(index > 0 ? before : after) / 3);
        setHandle(Side::Out, out, after / 3);
        if ((in - out).squaredNorm() > 1e-8 * in.squaredNorm()) {
            shapes.resize(frames.size(), KeyShape(shapes.front()));
            shapes[index].broken = true;
        }
    }
    return {Kind, clock.times, std::span(values.data(), values.size()), shapes,
            std::span(handles.data(), handles.size())};
}

KeyList makeKeys(CurveKind kind, const Clock& clock, const SamplerOutput& output, const std::string& interpolation,
                 double fps)
{
    if (interpolation == "CUBICSPLINE") {
        return (kind == CurveKind::Rotation ? cubicKeys<CurveKind::Rotation>
                                            : cubicKeys<CurveKind::Scalar>)(clock, output, fps);
    }
    const KeyShape shape{interpolation == "STEP" ? Interpolation::Step : Interpolation::Linear};
    const Eigen::MatrixXd values = output;
    return {kind, clock.times, std::span(values.data(), values.size()), {&shape, 1}};
}

void readChannel(const tinygltf::Model& model, const tinygltf::AnimationSampler& sampler, const Clock& clock,
                 const std::vector<Address>& addresses, double fps, Clip& clip)
{
    if (sampler.interpolation != "LINEAR" && sampler.interpolation != "STEP"
        && sampler.interpolation != "CUBICSPLINE") {
        throw Error(QString("\"%1\" is not an interpolation").arg(sampler.interpolation.c_str()));
    }
    const CurveKind kind = infoOf(addresses.front().property).curveKind();
    const int width = widthOf(kind);
    const auto columns = std::ssize(clock.frames) * (sampler.interpolation == "CUBICSPLINE" ? 3 : 1);
    const Eigen::MatrixXd output = readAccessor(model, sampler.output, 0);
    if (output.size() != columns * width * std::ssize(addresses)) {
        throw Error(
            QString("accessor %1: its values do not match its %2 times").arg(sampler.output).arg(clock.frames.size()));
    }
    const Eigen::Map<const Eigen::MatrixXd> table(output.data(), output.size() / columns, columns);
    for (const Address& address : addresses) {
        clip.channels[{address}] = {
            {makeKeys(kind, clock, table.middleRows(address.index * width, width), sampler.interpolation, fps)}};
    }
}

} // namespace

void readAnimations(const tinygltf::Model& model, std::span<const NodeId> ids, Document& document,
                    QStringList& warnings)
{
    if (model.animations.empty()) {
        return;
    }
    const std::map<std::string, Property> paths{{"translation", Property::Position},
                                                {"rotation", Property::Orientation},
                                                {"scale", Property::Scale},
                                                {"weights", Property::Weights}};
    const std::map<int, Clock> clocks = readClocks(model, document.fps);
    QStringList names;
    for (const auto& animation : model.animations) {
        names << (animation.name.empty() ? "Clip" : QString::fromStdString(animation.name));
    }
    names = uniqueNames(names);

    document.clips.clear();
    for (const auto& animation : model.animations) {
        Clip clip{.name = names[std::ssize(document.clips)], .start = 0, .end = 0};
        for (const auto& channel : animation.channels) {
            const auto path = paths.find(channel.target_path);
            if (path == paths.end() || channel.target_node < 0) {
                warnings << QString("clip \"%1\": a channel for \"%2\" is left out")
                                .arg(clip.name, channel.target_path.c_str());
                continue;
            }
            (void)item(model.nodes, channel.target_node, "node");
            const NodeId node = ids[channel.target_node];
            const auto addresses = node == noNode ? std::vector<Address>() : document.addressesOf(node, path->second);
            if (!addresses.empty()) {
                const auto& sampler = item(animation.samplers, channel.sampler, "sampler");
                const Clock& clock = clocks.at(sampler.input);
                readChannel(model, sampler, clock, addresses, document.fps, clip);
                clip.end = std::max(clip.end, std::ceil(clock.frames.back() - 0.01));
            }
        }
        document.clips.emplace_back(std::move(clip));
    }
}

} // namespace keyarc::gltf
