#include "core/io/gltf/write/AnimationWriter.h"

#include "core/io/Events.h"

#include <QJsonDocument>
#include <ranges>

namespace keyarc::gltf {
namespace {

/// Key times in seconds, rounded down, so that a player that samples a step key's own frame gets the new value.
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

/// For a clip that moves nothing. Its keys hold the joints in their pose, or else the first node in its place.
std::vector<BakedChannel> poseChannels(const Document& still, const Clip& clip)
{
    const auto frames = clip.end > clip.start ? std::vector{clip.start, clip.end} : std::vector{clip.start};
    std::vector<BakedChannel> channels;
    const auto hold = [&](const Node& node, Property property) {
        const auto numbers = node.values.numbers(property);
        const Numbers value = Eigen::Map<const Numbers>(numbers.data(), std::ssize(numbers));
        channels.push_back({node.id, property, {Interpolation::Step, frames, value.replicate(1, std::ssize(frames))}});
    };
    for (const Shared<Node>& node : still.nodes) {
        if (node->type == NodeType::Joint) {
            hold(*node, Property::Position);
            hold(*node, Property::Orientation);
        }
    }
    channels.empty() ? hold(*still.nodes.front(), Property::Position) : void();
    return channels;
}

} // namespace

Product AnimationWriter::simplified(const Product& product) const
{
    const Document& document = m_source.takes.front().document();
    Product result{product.constant};
    for (const Address& factor : product.factors) {
        const bool varies = std::ranges::any_of(m_source.takes, [&](const Take& take) {
            return take.clip().animates(factor) || fixedValue(document, take.clip(), factor) != document.stored(factor);
        });
        varies ? result.factors.push_back(factor) : void(result.constant *= document.stored(factor).x());
    }
    return result;
}

std::vector<DrivenField> AnimationWriter::fieldsOf(const std::vector<FieldBinding>& bindings,
                                                   const PropertyValues& owner) const
{
    std::vector<DrivenField> fields;
    for (const FieldBinding& binding : bindings) {
        DrivenField& field = fields.emplace_back(DrivenField{binding, {}, &owner});
        for (const Address& address : binding.numbers) {
            field.numbers.push_back(address.owner == 0 ? Product{owner.get(address.property, address.index).x()}
                                                       : simplified({1, {address}}));
        }
    }
    return fields;
}

std::vector<double> AnimationWriter::atRest(const DrivenField& field) const
{
    std::vector<double> numbers;
    for (const auto& [constant, factors] : field.numbers) {
        double value = constant;
        std::ranges::for_each(factors,
                              [&](const Address& at) { value *= m_source.takes.front().document().stored(at).x(); });
        numbers.push_back(toGltf(field.binding.numbers[numbers.size()].property, value, *field.owner));
    }
    return numbers;
}

std::vector<DrivenField> AnimationWriter::write(std::vector<DrivenField> fields, Json& object) const
{
    std::erase_if(fields, [&](const DrivenField& field) {
        const FieldBinding& binding = field.binding;
        const bool still = std::ranges::all_of(field.numbers, [](const Product& at) { return at.factors.empty(); });
        const std::vector<double> numbers = atRest(field);
        // An imported value outside its property's range is still in the object, and stays unless it was edited.
        std::vector<double> said = numbersIn(object, binding);
        for (std::size_t at = 0; at < said.size(); ++at) {
            const PropertyInfo& info = infoOf(binding.numbers[at].property);
            said[at] = toGltf(info.id, info.constrain(fromGltf(info.id, said[at], *field.owner)), *field.owner);
        }
        const auto isNear = [](double a, double b) { return std::abs(a - b) <= 1e-12 * std::abs(a); };
        if (still && std::ranges::equal(numbers, said, isNear)) {
            return true;
        }
        take(object, binding.path);
        if (!still || !std::ranges::equal(numbers, binding.defaults, isNear)) {
            Json& written = object[Pointer(binding.path)];
            for (const double number : numbers) {
                // Drops the last digits, which are rounding noise from converting units on import and export.
                const Json value = infoOf(binding.numbers.front().property).type == ValueType::Flag
                    ? Json(number != 0)
                    : numberOf(QString::number(number, 'g', 14).toDouble());
                binding.isList ? written.push_back(value) : void(written = value);
            }
        }
        return still;
    });
    return fields;
}

void AnimationWriter::animate(const std::string& pointer, std::vector<DrivenField> fields)
{
    for (DrivenField& field : fields) {
        field.binding.path.insert(0, pointer);
        m_animated.push_back(std::move(field));
    }
}

std::optional<Sampler> AnimationWriter::fitted(const Take& take, const DrivenField& field) const
{
    const Clip& clip = take.clip();
    std::vector<std::vector<Stack>> stacks;
    Timing timing{{clip.start, clip.end}};
    bool keyed = false;
    for (const Product& product : field.numbers) {
        stacks.emplace_back();
        for (const Address& factor : product.factors) {
            stacks.back().emplace_back(take.document(), clip, factor);
            const Timing own = take.timingOf(factor.owner, {factor.property});
            timing.keys.insert(timing.keys.end(), own.keys.begin(), own.keys.end());
            timing.keyed = timing.keyed && own.keyed && product.factors.size() == 1;
            keyed = keyed || clip.animates(factor);
        }
    }
    std::ranges::sort(timing.keys);
    const auto isSame = [](double a, double b) { return b - a <= frameTolerance; };
    timing.keys.erase(std::unique(timing.keys.begin(), timing.keys.end(), isSame), timing.keys.end());
    timing.marks = timing.keys;
    const auto at = [&](double frame) {
        m_source.progress.report(0.8);
        Numbers numbers(stacks.size());
        for (Eigen::Index index = 0; index < numbers.size(); ++index) {
            double value = field.numbers[index].constant;
            std::ranges::for_each(stacks[index], [&](const Stack& stack) { value *= stack.at(frame).x(); });
            numbers[index] = toGltf(field.binding.numbers[index].property, value, *field.owner);
        }
        return numbers;
    };
    // The tolerance is a thousandth of the largest value, which in a colour is under one level of 255.
    double largest = 1e-6;
    std::ranges::for_each(timing.keys,
                          [&](double frame) { largest = std::max(largest, at(frame).lpNorm<Eigen::Infinity>()); });
    Sampler sampler = fitSampler({.at = at,
                                  .timing = timing,
                                  .tolerance = 1e-3 * largest,
                                  .splines = m_source.options.switches.splines,
                                  .everyFrame = m_source.options.switches.everyFrame,
                                  .fps = take.document().fps});
    const std::vector<double> rest = atRest(field);
    return keyed || !sampler.holds(Numbers::Map(rest.data(), std::ssize(rest))) ? std::optional(std::move(sampler))
                                                                                : std::nullopt;
}

Json AnimationWriter::samplerOf(const Sampler& sampler, const Clip& clip, Property property)
{
    const double fps = m_source.takes.front().document().fps;
    const std::vector<float> seconds = secondsOf(sampler.frames, clip.start, fps);
    m_keys += sampler.frames.size();
    Json written{{"input", m_output.addFloats(Eigen::MatrixXf::Map(seconds.data(), 1, std::ssize(seconds)), 0, true)},
                 {"interpolation", sampler.interpolation == Interpolation::Step ? "STEP" : "LINEAR"}};
    Eigen::MatrixXd values = sampler.values;
    if (infoOf(property).type == ValueType::Flag) {
        const Eigen::Matrix<std::uint8_t, 1, Eigen::Dynamic> flags = (values.row(0).array() > 0.5).cast<std::uint8_t>();
        written["interpolation"] = "STEP";
        written["output"] = m_output.addFlags({flags.data(), std::size_t(flags.size())});
        return written;
    }
    if (sampler.interpolation == Interpolation::Hermite) {
        written["interpolation"] = "CUBICSPLINE";
        values.resize(3 * values.rows(), values.cols());
        values << sampler.in * fps, sampler.values, sampler.out * fps;
    }
    const Eigen::MatrixXf output = values.reshaped(sampler.values.rows(), Eigen::AutoSize).cast<float>();
    written["output"] = m_output.addFloats(output, 0, false, property == Property::Weights);
    return written;
}

void AnimationWriter::addClips(const BakedScene& baked, const std::function<int(NodeId)>& indexOf)
{
    static const std::map<Property, const char*> paths{{Property::Position, "translation"},
                                                       {Property::Orientation, "rotation"},
                                                       {Property::Scale, "scale"},
                                                       {Property::Weights, "weights"}};
    if (baked.still.nodes.empty()
        || (m_source.takes.size() == 1 && baked.channels.front().empty()
            && isPlaceholder(m_source.takes.front().clip()))) {
        return;
    }
    for (std::size_t index = 0; const Take& take : m_source.takes) {
        const Clip& clip = take.clip();
        Json samplers = Json::array();
        Json channels = Json::array();
        const auto add = [&](const Sampler& sampler, Property property, Json target) {
            channels.push_back({{"sampler", samplers.size()}, {"target", std::move(target)}});
            samplers.push_back(samplerOf(sampler, clip, property));
        };
        const auto addBaked = [&](const BakedChannel& channel) {
            const int node = indexOf(channel.node);
            if (channel.property != Property::Weights || m_output.list("nodes")[node].contains("mesh")) {
                add(channel.sampler, channel.property, {{"node", node}, {"path", paths.at(channel.property)}});
            }
        };
        std::ranges::for_each(baked.channels[index++], addBaked);
        for (const DrivenField& field : m_animated) {
            if (const auto sampler = fitted(take, field)) {
                Json target{{"path", "pointer"}};
                target["extensions"][pointerExtension]["pointer"] = field.binding.path;
                add(*sampler, field.binding.numbers.front().property, std::move(target));
                m_pointerKeys += sampler->frames.size();
            }
        }
        if (channels.empty()) {
            std::ranges::for_each(poseChannels(baked.still, clip), addBaked);
        }
        Json animation = m_output.resolved(clip.passthrough, "animation");
        animation["name"] = clip.name.toStdString();
        if (const QJsonArray events = eventsOf(clip, take.document().fps);
            !events.isEmpty() && (!animation.contains("extras") || animation["extras"].is_object())) {
            animation["extras"]["events"] = parsed(QJsonDocument(events).toJson().toStdString());
        }
        animation["samplers"] = std::move(samplers);
        animation["channels"] = std::move(channels);
        m_output.add("animations", std::move(animation));
    }
}

} // namespace keyarc::gltf
