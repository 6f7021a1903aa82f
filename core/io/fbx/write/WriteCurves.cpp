#include "core/io/fbx/write/WriteCurves.h"

#include "core/io/fbx/Conventions.h"

#include <bit>

namespace keyarc::fbx {
namespace {

std::string componentName(const Keyable& property, int component)
{
    return "d|" + (property.width == 1 ? property.name : std::string(1, "XYZ"[component]));
}

/// Two handles' lengths, as shares of their segment, in the bits of one float.
float packedWeights(double out, double in)
{
    const auto steps = [](double share) {
        return std::uint32_t(std::lround(std::clamp(share * weightSteps, 1.0, weightSteps)));
    };
    return std::bit_cast<float>(steps(out) | steps(in) << 16);
}

} // namespace

void FbxSamples::add(double frame, const Vec3& value, bool keepsAll, bool straightens)
{
    if (const std::size_t count = frames.size(); !keepsAll && count > 1) {
        const Vec3& first = values[count - 2];
        const Vec3 onLine = first
            + (value - first)
                * (straightens && !stepped ? (frames.back() - frames[count - 2]) / (frame - frames[count - 2]) : 0);
        const double slack = 1e-12 * value.norm();
        if ((values.back() - onLine).isZero(slack) && ((straightens && !stepped) || (value - first).isZero(slack))) {
            frames.pop_back();
            values.pop_back();
        }
    }
    frames.push_back(frame);
    values.push_back(value);
}

bool FbxSamples::holds(const Vec3& value) const
{
    return std::ranges::all_of(values, [&](const Vec3& own) { return own == value; });
}

CurveWriter::CurveWriter(FbxWriting& writing, ObjectId layer)
    : m_writing(writing)
    , m_layer(layer)
{
}

ObjectId CurveWriter::addNode(const Keyable& property, const Vec3& first)
{
    // three.js knows a transform's curves by these names.
    const std::string name = property.name.starts_with("Lcl ") ? property.name.substr(4, 1) : property.name;
    const Added node = m_writing.add("AnimationCurveNode", QString::fromStdString(name), "AnimCurveNode", "");
    for (int component = 0; component < property.width; ++component) {
        node.element.addProperty(componentName(property, component), "Number", "", "A", first[component]);
    }
    m_writing.connect(node.id, m_layer);
    m_writing.connect(node.id, property.object, property.name);
    return node.id;
}

Element& CurveWriter::addCurve(ObjectId node, const std::string& component, std::span<const double> frames,
                               const std::vector<float>& values, std::span<const Style> styles)
{
    std::vector<std::int64_t> ticks;
    std::ranges::transform(frames, std::back_inserter(ticks),
                           [&](double frame) { return ticksOf(frame, m_writing.document.fps); });
    std::vector<int> flags;
    std::vector<float> data;
    std::vector<int> runs;
    for (std::size_t key = 0; key < styles.size(); ++key) {
        if (key == 0 || styles[key] != styles[key - 1]) {
            flags.push_back(styles[key].flags);
            data.insert(data.end(), styles[key].data.begin(), styles[key].data.end());
            runs.push_back(0);
        }
        ++runs.back();
    }
    runs.back() += int(frames.size() - styles.size()); // The last style serves the keys that are left.
    const Added curve = m_writing.add("AnimationCurve", {}, "AnimCurve", "");
    curve.element.add("Default", double(values.front()));
    curve.element.add("KeyVer", 4008);
    curve.element.add("KeyTime", ticks);
    curve.element.add("KeyValueFloat", values);
    curve.element.add("KeyAttrFlags", flags);
    curve.element.add("KeyAttrDataFloat", data);
    curve.element.add("KeyAttrRefCount", runs);
    m_writing.connect(curve.id, node, component);
    m_writing.keyCount += frames.size();
    return curve.element;
}

void CurveWriter::write(const Keyable& property, const FbxSamples& samples)
{
    const ObjectId node = addNode(property, samples.values.front());
    const Style style{samples.stepped ? keyFlag::constant : keyFlag::linear,
                      {0, 0, packedWeights(1.0 / 3, 1.0 / 3), 0}};
    for (int component = 0; component < property.width; ++component) {
        std::vector<float> values;
        std::ranges::transform(samples.values, std::back_inserter(values),
                               [&](const Vec3& value) { return float(value[component]); });
        addCurve(node, componentName(property, component), samples.frames, values, {&style, 1});
    }
}

CurveWriter::Style CurveWriter::styleOf(const Curve& curve, int key) const
{
    const Interpolation interpolation = curve.keys.style(key).interpolation;
    Style style{interpolation == Interpolation::Step ? keyFlag::constant : keyFlag::linear,
                {0, 0, packedWeights(1.0 / 3, 1.0 / 3), 0}};
    if (!isCurved(interpolation)) {
        return style;
    }
    style.flags = keyFlag::cubic | keyFlag::user | keyFlag::broken;
    if (key + 1 < curve.keys.size()) {
        const Segment segment = segmentAt(curve, key);
        const double fps = m_writing.document.fps;
        const Vec2 shares = Vec2(segment.out.frames, -segment.in.frames) / (segment.end - segment.start);
        style.flags |= shares.isConstant(1.0 / 3, 1e-6) ? 0 : keyFlag::weightedOut | keyFlag::weightedNextIn;
        style.data = {float(fps * segment.slope(Side::Out).x()), float(fps * segment.slope(Side::In).x()),
                      packedWeights(shares[0], shares[1]), 0};
    }
    return style;
}

void CurveWriter::write(const Keyable& property, std::span<const Curve> curves, double start)
{
    const ObjectId node =
        addNode(property, Vec3::NullaryExpr([&](Eigen::Index at) { return evaluate(curves[at], start).x(); }));
    for (int component = 0; const Curve& curve : curves) {
        std::vector<double> frames;
        std::vector<float> values;
        std::vector<Style> styles;
        for (int key = 0; key < curve.keys.size(); ++key) {
            frames.push_back(curve.keys.frame(key) - start);
            values.push_back(float(curve.keys.value(key).x()));
            styles.push_back(styleOf(curve, key));
        }
        Element& element = addCurve(node, componentName(property, component++), frames, values, styles);
        for (const auto& [name, mode] :
             {std::pair("Pre-Extrapolation", curve.before), {"Post-Extrapolation", curve.after}}) {
            if (mode != Extrapolation::Constant) {
                Element& extrapolation = element.add(name);
                extrapolation.add("Type", extrapolationLetters[static_cast<int>(mode)]);
                extrapolation.add("Repetition", -1);
            }
        }
    }
}

} // namespace keyarc::fbx
