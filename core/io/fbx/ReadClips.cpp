#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/curve/Fitting.h"
#include "core/io/Events.h"
#include "core/io/fbx/Reading.h"

#include <QJsonDocument>
#include <ranges>

namespace keyarc::fbx {
namespace {

using BindingsByInput = std::multimap<PropertyOf, std::size_t>;

/// Turns one take into a clip, through the bindings.
class ClipReader {
public:
    ClipReader(FbxReading& reading, const AnimationStack& stack)
        : m_reading(reading)
        , m_stack(stack)
        , m_clip{.name = stack.name.empty() ? "Take" : reading.text(stack.name), .start = 0, .end = stack.frames}
    {
        for (int index = 0; const AnimationLayer& layer : stack.layers) {
            for (const auto& [property, node] : layer.nodes) {
                m_layered.try_emplace(property, property).first->second.add({index, &layer, &node});
            }
            ++index;
        }
    }

    Clip read(const BindingsByInput& bindings)
    {
        std::set<std::size_t> touched;
        for (const PropertyOf& property : m_layered | std::views::keys) {
            const auto [first, last] = bindings.equal_range(property);
            std::for_each(first, last, [&](const auto& entry) { touched.insert(entry.second); });
        }
        m_reading.spend(100 * std::ssize(touched));
        std::ranges::for_each(touched, [&](std::size_t index) { play(m_reading.bindings[index]); });
        std::ranges::sort(m_clip.layers, {}, &Layer::id);
        readSounds();
        if (const auto events = m_reading.events.find(m_stack.name); events != m_reading.events.end()) {
            addEvents(m_clip, QJsonDocument::fromJson(m_reading.file.unescaped(events->second)).array(),
                      m_reading.file.fps);
        }
        return std::move(m_clip);
    }

private:
    [[nodiscard]] const Layered* layeredOf(const FbxInput& input) const
    {
        const auto found = m_layered.find(input.property);
        return found == m_layered.end() ? nullptr : &found->second;
    }

    [[nodiscard]] std::vector<double> inputsAt(const Binding& binding, double frame) const
    {
        std::vector<double> values;
        values.reserve(binding.inputs.size());
        for (const FbxInput& input : binding.inputs) {
            values.push_back(layeredOf(input) ? layeredOf(input)->at(frame)[input.component] : input.value);
        }
        return values;
    }

    void play(const Binding& binding)
    {
        std::vector<std::size_t> varying;
        for (std::size_t index = 0; const FbxInput& input : binding.inputs) {
            layeredOf(input) && layeredOf(input)->varies(input.component) ? varying.push_back(index) : void();
            ++index;
        }
        // Keys that hold one value are the animator's too.
        const std::size_t leader = varying.empty() ? 0 : varying.front();
        const FbxInput& input = binding.inputs[leader];
        const Layered* layered = layeredOf(input);
        std::vector<double> values =
            binding.inputs.size() == 1 && layered ? std::vector<double>(1) : inputsAt(binding, 0);
        const auto valueFor = [&](double own) {
            values[leader] = own;
            return binding.formula(values);
        };
        if (!layered) {
            return hold(binding.address, binding.formula(values));
        }
        const double shift = valueFor(0);
        const double factor = valueFor(1) - shift;
        const auto fits = [&](double own) {
            return std::abs(valueFor(own) - shift - factor * own) <= 1e-9 * (std::abs(shift) + std::abs(factor * own));
        };
        if (infoOf(binding.address.property).isDiscrete()) {
            step(binding, *layered, valueFor);
        } else if (varying.size() <= 1 && layered->isSum(m_stack.frames) && fits(0.3) && fits(50)) {
            copy(binding.address, *layered, input, factor, shift);
        } else if (varying.empty()) {
            hold(binding.address, binding.formula(inputsAt(binding, 0)));
        } else {
            bake(binding);
        }
    }

    void hold(const Address& address, double value)
    {
        value = infoOf(address.property).constrain(value);
        if (std::abs(value - m_reading.document.stored(address).x()) > 1e-9 + 1e-6 * std::abs(value)) {
            m_clip.fixed[address] = scalarValue(value);
        }
    }

    void addChannel(const ChannelId& id, const Curve& curve, double factor, double shift)
    {
        m_reading.spend(curve.keys.size());
        scaleValues(m_clip.channels[id] = {curve}, factor, shift);
    }

    /// Keeps the file's keys and layers.
    void copy(const Address& address, const Layered& layered, const FbxInput& input, double factor, double shift)
    {
        const int component = input.component;
        if (const CurveNode* base = layered.base(); base && base->curves[component].exists()) {
            addChannel({address}, base->curves[component].curve, factor, shift);
        } else if (base) {
            hold(address, shift + factor * base->values[component]);
        }
        for (const auto& [id, layer, node] : layered.above()) {
            if (const KeyedCurve& own = node->curves[component]; own.exists() || node->values[component] != 0) {
                addLayer(id, *layer);
                addChannel({address, id},
                           own.exists() ? own.curve : Curve{KeyList().with({0, scalarValue(node->values[component])})},
                           factor, 0);
            }
        }
    }

    void addLayer(int id, const AnimationLayer& layer)
    {
        if (m_layers.insert(id).second) {
            m_clip.layers.push_back(
                {id, layer.name.empty() ? QString("Layer %1").arg(id) : m_reading.text(layer.name), layer.muted});
            const Address weight{id, Property::LayerWeight};
            layer.weight.curves[0].exists() ? addChannel({weight}, layer.weight.curves[0].curve, 0.01, 0)
                                            : hold(weight, layer.weight.values.x() / 100);
        }
    }

    /// For a value that cannot lie between its keys.
    void step(const Binding& binding, const Layered& layered, const std::function<double(double)>& valueFor)
    {
        std::vector<double> frames;
        layered.addBreaks(m_stack.frames, frames);
        m_reading.spend(100 * std::ssize(frames));
        const auto valueAt = [&](double frame) {
            return infoOf(binding.address.property).constrain(valueFor(layered.at(frame).x()));
        };
        std::vector<Key> keys;
        for (const double frame : settledFrames(std::move(frames))) {
            // Baked files key it on every frame.
            if (const Value value = scalarValue(valueAt(frame)); keys.empty() || value != keys.back().value) {
                keys.push_back({frame, value, {Interpolation::Step}});
            }
        }
        keys.size() > 1 ? void(m_clip.channels[{binding.address}] = {{KeyList(CurveKind::Scalar, keys)}})
                        : hold(binding.address, valueAt(0));
    }

    /// Fits keys to what Keyarc has no keys or layers for.
    void bake(const Binding& binding)
    {
        std::vector<double> breaks{0, m_stack.frames};
        std::ranges::for_each(binding.inputs, [&](const FbxInput& input) {
            layeredOf(input) ? layeredOf(input)->addBreaks(m_stack.frames, breaks) : void();
        });
        breaks = settledFrames(std::move(breaks));
        if (breaks.back() - breaks.front() > limits::exportedFrames) {
            throw Error(QString("a curve that must be baked is longer than the limit of %1 frames")
                            .arg(limits::exportedFrames));
        }
        const PropertyInfo& info = infoOf(binding.address.property);
        std::int64_t cost = 100;
        std::ranges::for_each(binding.inputs, [&](const FbxInput& input) {
            cost += layeredOf(input) ? 100 * std::ssize(layeredOf(input)->above()) : 0;
        });
        const Motion motion{.at = [&](double frame, const Value&) {
            m_reading.spend(cost);
            const double value = binding.formula(inputsAt(binding, frame));
            return scalarValue(std::isfinite(value) ? info.constrain(value) : 0);
        }};
        double size = 0;
        std::ranges::for_each(breaks, [&](double frame) { size = std::max(size, std::abs(motion.at(frame, {}).x())); });
        const double tolerance = info.isTurn() ? 0.005 : std::max(5e-5 * size, 1e-9);
        m_clip.channels[{binding.address}] = {{fitKeys(motion, breaks, Value::Zero(), tolerance).keys}};
        m_reading.remarks["keys were fitted to %1, since Keyarc has no curve or layer of the file's kind"]
            << m_reading.document.ownerNameOf(binding.address) + ": " + info.label;
    }

    void readSounds()
    {
        for (const Object* track :
             m_stack.object ? m_stack.object->parts("AudioLayer") : std::vector<const Object*>()) {
            for (const Object* audio : track->parts("Audio")) {
                const QByteArray bytes = (*audio->record)["Content"].content();
                m_reading.spend(bytes.size());
                if (bytes.isEmpty() || bytes.size() > limits::soundBytes
                    || std::ssize(m_clip.sounds) == limits::sounds) {
                    m_reading.leftOut["the sounds %1 are not read, since they are not embedded or pass a limit"]
                        << m_reading.text(audio->name);
                    continue;
                }
                const QString file = m_reading.text(audio->text("RelPath")).replace('\\', '/').section('/', -1);
                m_clip.sounds.push_back(
                    {std::make_shared<Sound>(Sound{file.isEmpty() ? m_reading.text(audio->name) : file, bytes}),
                     CurveReader(m_reading.file, m_stack.start)
                         .frameOf(audio->number("Offset") - audio->number("ClipIn"))});
            }
        }
    }

    FbxReading& m_reading;
    const AnimationStack& m_stack;
    Clip m_clip;
    std::map<PropertyOf, Layered> m_layered;
    std::set<int> m_layers;
};

/// Names what moves in the file and not in the scene.
void noteUnplayed(FbxReading& reading, const BindingsByInput& bindings)
{
    // These repeat what another property says.
    static const std::set<Text> repeated{"FieldOfView",     "FieldOfViewX", "FieldOfViewY",     "FocalLength",
                                         "FilmAspectRatio", "Position",     "InterestPosition", "UpVector"};
    std::set<const Object*> read;
    for (const Object* model : reading.models) {
        read.insert({model, reading.file.attributeOf(*model)});
    }
    std::ranges::for_each(reading.materials, [&](const auto& entry) { read.insert(entry.first.front()); });
    QStringList names;
    for (const auto& [object, property] : reading.changing) {
        if ((read.contains(object) || object->kind == "Texture") && !bindings.contains({object, property})
            && !repeated.contains(property)) {
            names << reading.text(property);
        }
    }
    if (names.sort(); !names.isEmpty()) {
        reading.leftOut["the keys on the properties %1 are not read"] = names;
    }
}

} // namespace

void readClips(FbxReading& reading)
{
    BindingsByInput bindings;
    for (std::size_t index = 0; index < reading.bindings.size(); ++index) {
        std::ranges::for_each(reading.bindings[index].inputs,
                              [&](const FbxInput& input) { bindings.emplace(input.property, index); });
    }
    std::vector<Shared<Clip>> clips;
    QStringList names;
    for (const AnimationStack& stack : reading.stacks) {
        names << clips.emplace_back(ClipReader(reading, stack).read(bindings))->name;
    }
    for (auto clip = clips.begin(); const QString& name : uniqueNames(names)) {
        (clip++)->edit().name = name;
    }
    if (!clips.empty()) {
        reading.document.clips = std::move(clips);
    }
    noteUnplayed(reading, bindings);
}

} // namespace keyarc::fbx
