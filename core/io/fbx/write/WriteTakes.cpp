#include "core/bake/Placement.h"
#include "core/io/fbx/write/WriteCurves.h"

#include <ranges>

namespace keyarc::fbx {
namespace {

using BakedProperty = std::pair<NodeId, Property>;

/// Whatever any take moves is keyed in all of them, so that a player that changes take leaves nothing behind.
class TakeWriter {
public:
    explicit TakeWriter(FbxWriting& writing)
        : m_writing(writing)
        , m_takes(writing.source.takes)
        , m_keepsAll(writing.source.options.switches.everyFrame)
    {
        for (const BakedChannel& channel : writing.baked.channels | std::views::join) {
            m_keyed.insert({channel.node, channel.property});
        }
        std::ranges::transform(m_takes, std::back_inserter(m_driven),
                               [&](const Take& take) { return sampleDriven(take); });
        for (std::size_t index = 0; index < writing.driven.size(); ++index) {
            const Vec3 still = writing.driven[index].at(writing.opening);
            if (std::ranges::any_of(m_driven,
                                    [&](const std::vector<FbxSamples>& all) { return !all[index].holds(still); })) {
                m_moving.push_back(index);
            }
        }
    }

    Element write()
    {
        Element list("Takes");
        const bool none = m_takes.size() == 1 && m_keyed.empty() && isPlaceholder(m_takes.front().clip());
        list.add("Current", none ? QString() : m_takes.front().clip().name);
        for (std::size_t index = 0; index < m_takes.size() && !none; ++index) {
            m_writing.source.progress.report(0.8 + 0.05 * double(index) / double(m_takes.size()));
            const Clip& clip = m_takes[index].clip();
            const std::int64_t stop = ticksOf(clip.end - clip.start, m_writing.document.fps);
            Element& take = list.add("Take", clip.name);
            take.add("FileName", clip.name + ".tak");
            take.add("LocalTime", std::int64_t{0}, stop);
            take.add("ReferenceTime", std::int64_t{0}, stop);
            const Added stack = m_writing.add("AnimationStack", clip.name, "AnimStack", "");
            stack.element.addTime("LocalStart", 0);
            stack.element.addTime("LocalStop", stop);
            stack.element.addTime("ReferenceStart", 0);
            stack.element.addTime("ReferenceStop", stop);
            // Blender adds the layer's name to an action's unless it is the take's.
            const ObjectId layer = m_writing.add("AnimationLayer", clip.name, "AnimLayer", "").id;
            m_writing.connect(layer, stack.id);
            writeCurves(index, CurveWriter(m_writing, layer));
        }
        return list;
    }

private:
    [[nodiscard]] std::vector<FbxSamples> sampleDriven(const Take& take) const
    {
        const Clip& clip = take.clip();
        const bool changes = std::ranges::any_of(clip.channels | std::views::keys, [](const ChannelId& id) {
            return !infoOf(id.address.property).transform && id.address.property != Property::Weights;
        });
        std::vector<FbxSamples> all(m_writing.driven.size());
        Pose pose;
        for (const double frame : changes ? wholeFrames(clip.start, clip.end) : std::vector{clip.start}) {
            m_writing.source.progress.check();
            take.evaluator().evaluateInto(pose, frame, frame);
            for (auto samples = all.begin(); const Driven& driven : m_writing.driven) {
                samples->stepped = driven.stepped;
                (samples++)->add(frame - clip.start, driven.at(pose), false, !m_keepsAll);
            }
        }
        return all;
    }

    void writeCurves(std::size_t index, CurveWriter curves)
    {
        const Take& take = m_takes[index];
        std::map<BakedProperty, const Sampler*> samplers;
        for (const BakedChannel& channel : m_writing.baked.channels[index]) {
            samplers[{channel.node, channel.property}] = &channel.sampler;
        }
        for (const auto& [node, property] : m_keyed) {
            const auto own = m_writing.baked.still.node(node).values.numbers(property);
            const Sampler still{Interpolation::Linear, {take.clip().start}, Numbers::Map(own.data(), std::ssize(own))};
            const Sampler& sampler = samplers.contains({node, property}) ? *samplers[{node, property}] : still;
            if (property != Property::Weights) {
                writeTransform(take, node, property, sampler, curves);
                continue;
            }
            for (int row = 0; const ObjectId channel : m_writing.shapeChannels[node]) {
                const auto percent = [&](Eigen::Index key, const Vec3&) {
                    return Vec3(100 * sampler.values(row, key), 0, 0);
                };
                curves.write({channel, "DeformPercent"}, samplesOf(take, sampler, true, Vec3::Zero(), percent));
                ++row;
            }
        }
        for (const std::size_t driven : m_moving) {
            curves.write(m_writing.driven[driven], reachingTheEnd(take, m_driven[index][driven]));
        }
    }

    /// Some players take a clip's length from its last key.
    static FbxSamples& reachingTheEnd(const Take& take, FbxSamples& samples)
    {
        if (const double length = take.clip().end - take.clip().start;
            samples.frames.back() < length - frameTolerance) {
            samples.add(length, Vec3(samples.values.back()), true, false);
        }
        return samples;
    }

    /// `valueAt` takes a key's index, and the value before it.
    FbxSamples samplesOf(const Take& take, const Sampler& sampler, bool straightens, Vec3 value,
                         const auto& valueAt) const
    {
        FbxSamples samples{.stepped =
                               sampler.interpolation == Interpolation::Step && !sampler.holds(sampler.values.col(0))};
        for (Eigen::Index key = 0; key < sampler.values.cols(); ++key) {
            if (key == 0 || sampler.values.col(key) != sampler.values.col(key - 1)) {
                value = valueAt(key, value);
            }
            samples.add(sampler.frames[key] - take.clip().start, value, m_keepsAll, straightens);
        }
        return reachingTheEnd(take, samples);
    }

    void writeTransform(const Take& take, NodeId node, Property property, const Sampler& sampler,
                        CurveWriter& curves) const
    {
        const Model& model = m_writing.models.at(node);
        const bool turns = property == Property::Orientation;
        const Keyable keyable{model.id,
                              turns                                ? "Lcl Rotation"
                                  : property == Property::Position ? "Lcl Translation"
                                                                   : "Lcl Scaling",
                              3};
        if (const auto own = ownCurves(take, node, turns ? Property::Rotation : property); !own.empty()) {
            return curves.write(keyable, own, take.clip().start);
        }
        const PropertyValues* values = take.document().find(node) ? &take.opening().of(node).values : nullptr;
        const Vec3 near = values && values->usesEuler() ? values->vector(Property::Rotation) : model.angles;
        // Players that blend quaternions do not follow a straight line of angles.
        curves.write(keyable, samplesOf(take, sampler, !turns, near, [&](Eigen::Index key, const Vec3& last) {
                         return model.valueOf(property, sampler.values.col(key), last);
                     }));
    }

    /// Empty unless splines are wanted, and plain keys are all that drives the property.
    [[nodiscard]] std::vector<Curve> ownCurves(const Take& take, NodeId node, Property property) const
    {
        const Model& model = m_writing.models.at(node);
        std::vector<Curve> curves;
        for (int axis = 0; axis < 3 && model.offset; ++axis) {
            int own = axis;
            property == Property::Scale ? void(model.aim.row(axis).cwiseAbs().maxCoeff(&own)) : void();
            const Stack stack(take.document(), take.clip(), {node, property, own});
            Channel channel{
                {KeyList().with({take.clip().start, stack.at(take.clip().start), {Interpolation::Linear}})}};
            for (const Track& track : stack.tracks()) {
                if (track.id.layer != baseLayer || track.noise || track.mutedAt
                    || track.curve.keys.hasAny(Interpolation::Ease)) {
                    return {};
                }
                channel.curve = track.curve;
            }
            scaleValues(channel, 1, property == Property::Position ? (*model.offset)[axis] : 0);
            curves.push_back(channel.curve);
        }
        return curves;
    }

    FbxWriting& m_writing;
    std::span<const Take> m_takes;
    bool m_keepsAll;
    std::set<BakedProperty> m_keyed;
    std::vector<std::vector<FbxSamples>> m_driven; ///< By take, for each of FbxWriting::driven.
    std::vector<std::size_t> m_moving;             ///< Those of them that some take changes.
};

} // namespace

Element writeTakes(FbxWriting& writing)
{
    return TakeWriter(writing).write();
}

} // namespace keyarc::fbx
