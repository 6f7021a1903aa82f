#include "library/keyarc/keyarc.h"

#include "core/base/Limits.h"
#include "core/eval/Evaluator.h"
#include "core/io/Files.h"

#include <stdexcept>

namespace keyarc {
namespace {

bool isWithin(double number, double limit)
{
    return std::abs(number) <= limit;
}

KeyShape shapeOf(const Keyframe& key)
{
    switch (key.shape) {
    case Keyframe::Shape::CatmullRom: return {.tangent = Tangent::CatmullRom};
    case Keyframe::Shape::Tcb: return {.tangent = Tangent::Tcb, .tcb = {key.tension, key.continuity, key.bias}};
    case Keyframe::Shape::Flat: return {.tangent = Tangent::Flat};
    case Keyframe::Shape::Linear: return {Interpolation::Linear};
    case Keyframe::Shape::Step: return {Interpolation::Step};
    default: return {};
    }
}

} // namespace

struct Scene::Contents {
    Loaded loaded;
    std::vector<Evaluator> evaluators; ///< By clip.
};

Scene::Scene(const std::string& path)
{
    auto contents = std::make_shared<Contents>(Contents{loadFile(QString::fromStdString(path))});
    for (int clip = 0; clip < std::ssize(contents->loaded.document.clips); ++clip) {
        contents->evaluators.emplace_back(contents->loaded.document, clip);
    }
    m_contents = std::move(contents);
}

std::vector<std::string> Scene::warnings() const
{
    std::vector<std::string> texts;
    std::ranges::transform(m_contents->loaded.warnings, std::back_inserter(texts), &QString::toStdString);
    return texts;
}

double Scene::framesPerSecond() const
{
    return m_contents->loaded.document.fps;
}

std::vector<std::string> Scene::nodeNames() const
{
    std::vector<std::string> names;
    std::ranges::transform(m_contents->loaded.document.nodes, std::back_inserter(names),
                           [](const Shared<Node>& node) { return node->name.toStdString(); });
    return names;
}

std::vector<ClipRange> Scene::clips() const
{
    std::vector<ClipRange> ranges;
    std::ranges::transform(m_contents->loaded.document.clips, std::back_inserter(ranges), [](const Shared<Clip>& clip) {
        return ClipRange{clip->name.toStdString(), clip->start, clip->end};
    });
    return ranges;
}

std::vector<Matrix> Scene::pose(double frame, std::size_t clip) const
{
    if (clip >= m_contents->evaluators.size()) {
        throw std::out_of_range("the scene has no clip " + std::to_string(clip));
    }
    if (!isWithin(frame, limits::frame)) {
        throw std::out_of_range("the frame is not a number within ±1e8");
    }
    std::vector<Matrix> matrices;
    for (const Pose posed = m_contents->evaluators[clip].evaluate(frame); const NodePose& node : posed.nodes) {
        Mat4::Map(matrices.emplace_back().data()) = node.world.matrix();
    }
    return matrices;
}

double interpolate(const std::vector<Keyframe>& keys, double frame)
{
    if (keys.empty() || !isWithin(frame, limits::frame)) {
        throw std::invalid_argument(keys.empty() ? "a curve needs a key" : "the frame is not a number within ±1e8");
    }
    std::vector<Key> own;
    for (const Keyframe& key : keys) {
        const auto fail = [&](const char* cause) {
            throw std::invalid_argument("key " + std::to_string(own.size()) + cause);
        };
        if (!isWithin(key.frame, limits::frame) || !isWithin(key.value, limits::number) || !isWithin(key.tension, 1)
            || !isWithin(key.continuity, 1) || !isWithin(key.bias, 1)) {
            fail(" holds a number that is out of range");
        }
        if (!own.empty() && key.frame - own.back().frame <= frameTolerance) {
            fail(" does not come after the one before it");
        }
        own.push_back({key.frame, scalarValue(key.value), shapeOf(key)});
    }
    return evaluate(Curve{KeyList(CurveKind::Scalar, own)}, frame).x();
}

} // namespace keyarc
