#include "core/io/fbx/Animation.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Parallel.h"

#include <atomic>
#include <ranges>

namespace keyarc::fbx {
namespace {

/// Reads one take.
class StackReader {
public:
    /// `keys` counts those of every take, since a curve may be used many times.
    StackReader(const File& file, AnimationStack& stack, std::atomic<std::int64_t>& keys)
        : m_file(file)
        , m_stack(stack)
        , m_curves(file, stack.start)
        , m_keys(keys)
    {
    }

    void read(const Record& take, std::int64_t stop)
    {
        if (m_stack.object) {
            std::ranges::for_each(m_stack.object->parts("AnimationLayer"),
                                  [&](const Object* layer) { readLayer(*layer); });
        } else {
            m_stack.layers.emplace_back();
            std::ranges::for_each(take.children, [&](const Record& owner) { readLegacyOwner(owner); });
        }
        m_stack.frames = stop > m_stack.start ? m_curves.frameOf(double(stop)) : m_lastKey;
    }

private:
    KeyedCurve curveOf(const Record& record)
    {
        KeyedCurve keyed = m_curves.read(record);
        spend(keyed.curve.keys.size());
        m_lastKey = std::max(m_lastKey, keyed.exists() ? keyed.curve.keys.lastFrame() : 0);
        return keyed;
    }

    void spend(std::int64_t keys)
    {
        m_keys += keys;
        if (m_keys > limits::unpackedNumbers / 10) {
            throw Error(QString("its takes have more keys than the limit of %1").arg(limits::unpackedNumbers / 10));
        }
    }

    /// Components are named "d|X", "d|Y" and "d|Z", or else there is only one.
    static int componentNamed(Text name)
    {
        name.remove_prefix(name.starts_with("d|") ? 2 : 0);
        return name == "Y" ? 1 : name == "Z" ? 2 : 0;
    }

    CurveNode nodeOf(const Object& source, const Vec3& fallback)
    {
        CurveNode node{.values = fallback};
        spend(100);
        for (const ObjectProperty& property : source.properties) {
            if (property.name.starts_with("d|") && property.width > 0) {
                node.values[componentNamed(property.name)] = property.value.x();
            }
        }
        for (const auto& [curve, component] : source.sources) {
            if (curve->kind == "AnimationCurve") {
                node.curves[componentNamed(component)] = curveOf(*curve->record);
            }
        }
        return node;
    }

    void readLayer(const Object& source)
    {
        AnimationLayer layer{source.name,
                             BlendMode(source.choice("BlendMode", 3)),
                             source.number("Mute") != 0,
                             source.number("RotationAccumulationMode") == 0,
                             source.number("ScaleAccumulationMode") == 0,
                             {{}, source.vector("Weight", 100)}};
        if (const Object* weight = source.sourceOf("Weight", "AnimationCurveNode")) {
            layer.weight = nodeOf(*weight, layer.weight.values);
        }
        const bool adds = layer.mode == BlendMode::Add && !m_stack.layers.empty();
        for (const Object* node : source.parts("AnimationCurveNode")) {
            for (const auto& [owner, property] : node->destinations) {
                if (!property.empty() && owner != &source) {
                    const double neutral = property == "Lcl Scaling" && layer.multipliesScale ? 1 : 0;
                    layer.nodes[{owner, property}] =
                        nodeOf(*node, adds ? Vec3::Constant(neutral) : stillValue({owner, property}));
                }
            }
        }
        m_stack.layers.push_back(std::move(layer));
    }

    void readLegacyOwner(const Record& record)
    {
        const Object* owner = m_file.named(record.value().text);
        for (const Record& channel : owner ? std::span(record.children) : std::span<const Record>()) {
            if (channel.name == "Channel" && channel.value().text != "Transform") {
                readLegacyChannel(channel, {owner, channel.value().text});
            }
            for (const Record& part :
                 channel.value().text == "Transform" ? std::span(channel.children) : std::span<const Record>()) {
                if (const Text letter = part.value().text; letter == "T" || letter == "R" || letter == "S") {
                    readLegacyChannel(part,
                                      {owner,
                                       letter == "T"       ? "Lcl Translation"
                                           : letter == "R" ? "Lcl Rotation"
                                                           : "Lcl Scaling"});
                }
            }
        }
    }

    /// A channel is one curve, or has a channel within it for each component.
    void readLegacyChannel(const Record& channel, const PropertyOf& property)
    {
        CurveNode node{.values = stillValue(property)};
        int component = 0;
        const auto readComponent = [&](const Record& curve) {
            if (const Record& value = curve["Default"]; component < 3 && (value.exists() || curve["Key"].exists())) {
                node.values[component] = std::abs(value.value().number) <= limits::number && value.exists()
                    ? value.value().number
                    : node.values[component];
                node.curves[component++] = curveOf(curve);
            }
        };
        readComponent(channel);
        std::ranges::for_each(channel.children, readComponent);
        m_stack.layers.back().nodes[property] = std::move(node);
    }

    const File& m_file;
    AnimationStack& m_stack;
    CurveReader m_curves;
    std::atomic<std::int64_t>& m_keys;
    double m_lastKey = 0;
};

/// The first and last ticks, from wherever the file gives them.
std::pair<std::int64_t, std::int64_t> rangeOf(const Object* stack, const Record& take)
{
    const auto tick = [&](Text name) { return stack && stack->find(name) ? stack->find(name)->integer : 0; };
    const auto listed = [&](Text name) { return std::pair(take[name].value(0).integer, take[name].value(1).integer); };
    const std::array ranges{std::pair(tick("LocalStart"), tick("LocalStop")), listed("LocalTime"),
                            std::pair(tick("ReferenceStart"), tick("ReferenceStop")), listed("ReferenceTime")};
    const auto* given =
        std::ranges::find_if(ranges, [](const auto& range) { return range.first != 0 || range.second != 0; });
    return given == ranges.end() ? ranges.front() : *given;
}

} // namespace

std::vector<AnimationStack> readStacks(const File& file)
{
    static const Record none;
    std::vector<AnimationStack> stacks;
    std::vector<const Record*> takes;
    std::unordered_map<Text, const Record*> listed;
    for (const Record& take : file.root["Takes"].children) {
        if (take.name == "Take" && file.version < 7000) {
            stacks.push_back({take.value().text});
            takes.push_back(&take);
        } else if (take.name == "Take") {
            listed.try_emplace(take.value().text, &take);
        }
    }
    for (const Object& object : file.objects) {
        if (object.kind == "AnimationStack") {
            stacks.push_back({object.name, &object});
            takes.push_back(listed.contains(object.name) ? listed.at(object.name) : &none);
        }
    }
    std::atomic<std::int64_t> keys = 0;
    inParallel(std::ssize(stacks), 1, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        for (std::ptrdiff_t index = first; index < end; ++index) {
            const auto [start, stop] = rangeOf(stacks[index].object, *takes[index]);
            stacks[index].start = start;
            StackReader(file, stacks[index], keys).read(*takes[index], stop);
        }
    });
    return stacks;
}

} // namespace keyarc::fbx
