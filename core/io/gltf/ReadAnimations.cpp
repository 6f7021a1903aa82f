#include "core/bake/Sampler.h"
#include "core/base/Names.h"
#include "core/io/Events.h"
#include "core/io/gltf/Bindings.h"
#include "core/io/gltf/Keys.h"
#include "core/io/gltf/Reading.h"
#include "core/scene/FrameRate.h"

#include <QJsonDocument>
#include <QRegularExpression>

namespace keyarc::gltf {
namespace {

std::map<int, std::vector<double>> secondsByAccessor(Input& input)
{
    std::map<int, std::vector<double>> all;
    for (int index = 0; index < input.count("animations"); ++index) {
        const Field animation = input.item("animations", index);
        const auto samplers = animation.find("samplers");
        for (int at = 0; samplers && at < samplers->size(); ++at) {
            const int accessor = samplers->at(at).required("input").integer(0, INT_MAX);
            if (const auto [entry, added] = all.try_emplace(accessor); added) {
                input.spend(double(input.accessor(accessor).count));
                const Eigen::MatrixXd times = input.numbers<double>(accessor, 1);
                std::vector<double>& seconds = entry->second;
                seconds.assign(times.data(), times.data() + times.size());
                if (seconds.empty() || std::ssize(seconds) > limits::keysPerChannel
                    || !std::ranges::is_sorted(seconds)) {
                    throw Error(QString("accessor %1: needs 1 to %2 times, in order")
                                    .arg(accessor)
                                    .arg(limits::keysPerChannel));
                }
            }
        }
    }
    return all;
}

std::map<int, SamplerInput> readClocks(Input& input, double stated, double& fps)
{
    const std::map<int, std::vector<double>> seconds = secondsByAccessor(input);
    std::vector<double> all;
    std::ranges::for_each(seconds,
                          [&](const auto& entry) { all.insert(all.end(), entry.second.begin(), entry.second.end()); });
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    fps = stated >= limits::lowestRate && stated <= limits::highestRate ? stated : inferRate(all);

    std::map<int, SamplerInput> clocks;
    for (const auto& [accessor, times] : seconds) {
        SamplerInput& clock = clocks[accessor];
        for (const double time : times) {
            // Keyarc's own exports have times exact to a float, so a key that is merely near a frame is not snapped.
            const double snapped = frameOfTime(time, fps);
            const bool meant = fps == stated && std::abs(snapped - time * fps) > 2.4e-7 * std::abs(snapped);
            clock.frames.push_back(meant ? time * fps : snapped);
        }
        // Exporters write a jump as two keys at one time; the first is moved slightly earlier.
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

/// For each node or material that a channel moves, the addresses that take its numbers in turn.
using Targets = std::vector<std::vector<Address>>;

class AnimationReader {
public:
    AnimationReader(Input& input, const NodeUsers& users, double statedRate)
        : m_input(input)
        , m_document(input.loaded.document)
        , m_users(users)
        , m_clocks(readClocks(input, statedRate, m_document.fps))
    {
    }

    Clip read(const Field& animation, const QString& name)
    {
        Clip clip{.name = name, .start = 0, .end = 0};
        const auto channels = animation.find("channels");
        const auto samplers = animation.find("samplers");
        (void)animation.find("name");
        for (int index = 0; channels && index < channels->size(); ++index) {
            const Field channel = channels->at(index);
            const int at = channel.required("sampler").integer(0, INT_MAX);
            if (!samplers || at >= samplers->size()) {
                throw Error(QString("sampler %1 is used but does not exist").arg(at));
            }
            readChannel(channel, samplers->at(at), clip);
        }
        Json fields = parsed(animation.unread());
        if (const Json& events = peek(fields, "/extras/events"); events.is_array()
            && addEvents(clip, QJsonDocument::fromJson(QByteArray::fromStdString(events.dump())).array(),
                         m_input.loaded.document.fps)) {
            take(fields, "/extras/events");
            fields["extras"].empty() ? void(fields.erase("extras")) : void();
        }
        m_input.keep(std::move(fields), "animations", "animation", clip.passthrough);
        return clip;
    }

private:
    void readChannel(const Field& channel, const Field& sampler, Clip& clip)
    {
        const Field target = channel.required("target");
        const Field path = target.required("path");
        const int node = m_input.link(target, "node", "nodes");
        const int output = sampler.required("output").integer(0, INT_MAX);
        const SamplerInput& clock = m_clocks.at(sampler.required("input").integer(0, INT_MAX));
        const Interpolation interpolation = interpolationOf(sampler);
        QString pointer;
        if (node < 0 && path.utf8() == QByteArrayView("pointer")) {
            pointer = target.required("extensions").required(pointerExtension).required("pointer").text();
        }
        const std::optional<Targets> targets = node >= 0 ? onNode(node, path.utf8()) : atPointer(pointer, output);
        if (!targets) {
            m_input.files.warn(QString("clip \"%1\": a channel for \"%2\" is left out")
                                   .arg(clip.name, pointer.isEmpty() ? path.text() : pointer));
            return;
        }
        if (!channel.unread().empty() || !target.unread().empty() || !sampler.unread().empty()) {
            m_input.files.warn(
                QString("clip \"%1\": the extras and extensions of single channels are left out").arg(clip.name));
        }
        for (const std::vector<Address>& addresses : *targets) {
            if (&addresses != targets->data()) {
                m_input.spend(double(m_input.accessor(output).count) * m_input.accessor(output).width);
            }
            addresses.empty() ? void() : addCurves(addresses, clock, output, interpolation, clip);
        }
        clip.end = std::max(clip.end, std::ceil(clock.frames.back() - 0.01));
    }

    static Interpolation interpolationOf(const Field& sampler)
    {
        const auto named = sampler.find("interpolation");
        const QByteArrayView name = named ? named->utf8() : "LINEAR";
        for (const auto& [known, interpolation] : {std::pair(QByteArrayView("LINEAR"), Interpolation::Linear),
                                                   {"STEP", Interpolation::Step},
                                                   {"CUBICSPLINE", Interpolation::Hermite}}) {
            if (name == known) {
                return interpolation;
            }
        }
        throw Error(QString("\"%1\" is not an interpolation").arg(QString::fromUtf8(name).left(60)));
    }

    [[nodiscard]] std::optional<Targets> onNode(int index, QByteArrayView path) const
    {
        for (const auto& [name, property] : {std::pair(QByteArrayView("translation"), Property::Position),
                                             {"rotation", Property::Orientation},
                                             {"scale", Property::Scale}}) {
            if (path == name) {
                return Targets{m_document.addressesOf(index + 1, property)};
            }
        }
        if (path == QByteArrayView("extensions/KHR_node_visibility/visible")) {
            return Targets{visibilityBinding(index + 1).numbers};
        }
        const bool one = path.startsWith("weights/");
        if (path != QByteArrayView("weights") && !one) {
            return {};
        }
        Targets targets;
        for (const NodeId id : m_users.meshesOfNodes[index]) {
            std::vector<Address>& addresses = targets.emplace_back(m_document.addressesOf(id, Property::Weights));
            std::erase_if(addresses, [&](const Address& at) { return one && at.index != path.sliced(8).toInt(); });
        }
        return targets;
    }

    std::optional<Targets> atPointer(const QString& pointer, int output)
    {
        static const QRegularExpression parts(
            "^/(?:extensions/KHR_lights_punctual/)?(nodes|meshes|materials|cameras|lights)/(\\d{1,9})(/.+)$");
        const QRegularExpressionMatch match = parts.match(pointer);
        const std::string list = match.captured(1).toStdString();
        const int index = match.captured(2).toInt();
        const std::string path = match.captured(3).toStdString();
        if (!match.hasMatch() || index >= m_input.count(list)) {
            return {};
        }
        if (list == "nodes") {
            return onNode(index, QByteArrayView(path).sliced(1));
        }
        Targets targets;
        if (list == "meshes") {
            for (const NodeId id : m_users.meshes.contains(index) ? m_users.meshes.at(index) : std::vector<NodeId>()) {
                targets.push_back(m_document.addressesOf(id, Property::Weights));
            }
            return path == "/weights" ? std::optional(targets) : std::nullopt;
        }
        const auto addBound = [&](const std::vector<FieldBinding>& bindings) {
            const auto found = std::ranges::find(bindings, path, &FieldBinding::path);
            if (found != bindings.end() && infoOf(found->numbers.front().property).keyable) {
                targets.push_back(found->numbers);
            }
        };
        if (list == "materials") {
            Material& material = m_document.materials[index].edit();
            addBound(bindingsOf(material));
            if (targets.empty()) {
                addParameter(material, path, m_input.accessor(output).width);
                addBound(bindingsOf(material));
            }
        } else if (const auto& nodes = list == "cameras" ? m_users.cameras : m_users.lights; nodes.contains(index)) {
            for (const NodeId id : nodes.at(index)) {
                addBound((list == "cameras" ? cameraBindings : lightBindings)(id, m_document.node(id).values));
            }
        }
        // An export makes an orthographic camera's width follow its height.
        return targets.empty() && path != "/orthographic/xmag" ? std::nullopt : std::optional(targets);
    }

    /// Adds a parameter for an animated number that the material leaves at its default.
    static void addParameter(Material& material, const std::string& path, int width)
    {
        const QString name = parameterAt(material, path);
        for (int component = 0; component < width && width <= 4 && !name.isEmpty(); ++component) {
            const QString own = width > 1 ? name + '/' + QString::number(component) : name;
            if (!name.back().isDigit() && material.parameters.size() < limits::materialParameters) {
                material.setParameter(own, parameterDefault(name));
            }
        }
    }

    void addCurves(std::span<const Address> addresses, const SamplerInput& clock, int accessor,
                   Interpolation interpolation, Clip& clip)
    {
        const CurveKind kind = infoOf(addresses.front().property).curveKind();
        const int width = widthOf(kind);
        const auto columns = std::ssize(clock.frames) * (interpolation == Interpolation::Hermite ? 3 : 1);
        const Eigen::MatrixXd output = m_input.numbers<double>(accessor, 0);
        if (output.size() != columns * width * std::ssize(addresses)) {
            throw Error(
                QString("accessor %1: its values do not match its %2 times").arg(accessor).arg(clock.frames.size()));
        }
        const Eigen::Map<const Eigen::MatrixXd> table(output.data(), output.size() / columns, columns);
        for (Eigen::Index row = 0; const Address& address : addresses) {
            const SamplerOutput own = table.middleRows(width * row++, width);
            const bool plain = infoOf(address.property).transform || address.property == Property::Weights;
            clip.channels[{address}] = {{plain ? keysOf(kind, clock, own, interpolation, m_document.fps)
                                               : converted(address, clock, own, interpolation)}};
        }
    }

    /// The sampler's keys, converted to Keyarc's units.
    [[nodiscard]] KeyList converted(const Address& address, const SamplerInput& clock, Eigen::MatrixXd output,
                                    Interpolation interpolation) const
    {
        const PropertyInfo& info = infoOf(address.property);
        const double fps = m_document.fps;
        const auto convert = [&](double number) { return fromGltf(info.id, number, m_document.valuesOf(address)); };
        const bool cubic = interpolation == Interpolation::Hermite;
        if (info.isDiscrete()) {
            const Eigen::MatrixXd flags = output(0, Eigen::seq(cubic ? 1 : 0, Eigen::last, cubic ? 3 : 1));
            return keysOf(CurveKind::Scalar, clock, (flags.array() != 0).cast<double>().matrix().eval(),
                          Interpolation::Step, fps);
        }
        if (convertsLinearly(info.id) || interpolation == Interpolation::Step) {
            for (Eigen::Index column = 0; column < output.cols(); ++column) {
                const bool tangent = cubic && column % 3 != 1;
                output(column) = tangent ? output(column) * (convert(1) - convert(0)) : convert(output(column));
            }
            return keysOf(CurveKind::Scalar, clock, output, interpolation, fps);
        }
        // A straight line in linear light, or in the field of view, is a curve in sRGB or in the focal length.
        const Curve given{keysOf(CurveKind::Scalar, clock, output, interpolation, fps)};
        const auto at = [&](double frame) {
            return Numbers::Constant(1, info.constrain(convert(evaluate(given, frame).x())));
        };
        const double size = info.type == ValueType::Color ? 2 : at(clock.frames.front())[0];
        const Sampler fitted = fitSampler(
            {.at = at, .timing = {clock.frames, clock.frames}, .tolerance = 2e-4 * size, .splines = true, .fps = fps});
        Eigen::MatrixXd values = fitted.values;
        if (fitted.interpolation == Interpolation::Hermite) {
            values.resize(3, values.cols());
            values << fitted.in * fps, fitted.values, fitted.out * fps;
        }
        return keysOf(CurveKind::Scalar, {fitted.frames, KeyList::shareTimes(fitted.frames)},
                      values.reshaped(1, values.size()).eval(), fitted.interpolation, fps);
    }

    Input& m_input;
    Document& m_document;
    const NodeUsers& m_users;
    std::map<int, SamplerInput> m_clocks;
};

} // namespace

void readAnimations(Input& input, const NodeUsers& users, double statedRate)
{
    if (input.count("animations") == 0) {
        return;
    }
    QStringList names;
    for (int index = 0; index < input.count("animations"); ++index) {
        const Field animation = input.item("animations", index);
        const auto name = animation.find("name");
        names << (name && !name->utf8().isEmpty() ? name->text() : "Clip");
    }
    AnimationReader reader(input, users, statedRate);
    std::vector<Shared<Clip>> clips;
    for (const QString& name : uniqueNames(names)) {
        clips.emplace_back(reader.read(input.item("animations", static_cast<int>(clips.size())), name));
    }
    input.loaded.document.clips = std::move(clips);
}

} // namespace keyarc::gltf
