#include "core/bake/Take.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/eval/Excerpt.h"
#include "core/eval/Holds.h"
#include "core/eval/Links.h"
#include "core/eval/Looping.h"
#include "core/eval/Track.h"
#include "core/eval/physics/FlightPath.h"
#include "core/eval/physics/SpringSet.h"

#include <ranges>

namespace keyarc {
namespace {

/// Adds the frames on which the channel's keys play, including their repeats within the clip's range.
void addKeyFrames(std::vector<double>& frames, const Clip& clip, const ChannelId& id, const Channel& channel)
{
    const Curve curve = playedCurve(clip, id, channel);
    const std::vector<double> own = curve.keys.frames();
    const auto middle = std::ssize(frames);
    frames.insert(frames.end(), own.begin(), own.end());
    const auto repeats = [](Extrapolation mode) {
        return mode != Extrapolation::Constant && mode != Extrapolation::Linear;
    };
    if (own.size() > 1 && (repeats(curve.before) || repeats(curve.after))) {
        const double span = own.back() - own.front();
        if ((clip.end - clip.start) / span * std::ssize(own) > limits::keysPerChannel) {
            throw Error(QString("clip \"%1\" repeats a channel more often than the limit of %2 keys allows")
                            .arg(clip.name)
                            .arg(limits::keysPerChannel));
        }
        for (auto lap = std::llround(cyclesAt(curve.keys, clip.start)); lap <= cyclesAt(curve.keys, clip.end); ++lap) {
            const Extrapolation mode = lap < 0 ? curve.before : curve.after;
            const bool backwards = mode == Extrapolation::Oscillate && lap % 2 != 0;
            for (std::size_t key = 0; key < own.size() && lap != 0 && repeats(mode); ++key) {
                frames.push_back(lap * span + (backwards ? own.front() + own.back() - own[key] : own[key]));
            }
        }
        std::sort(frames.begin() + middle, frames.end());
    }
    std::inplace_merge(frames.begin(), frames.begin() + middle, frames.end());
    frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
}

auto channelsOf(const Clip& clip, int owner, Property property)
{
    return clip.channels.between({{owner, property}}, {{owner, property, INT_MAX}});
}

bool hasImportedKeys(const KeyList& keys)
{
    const Interpolation cubic = keys.kind() == CurveKind::Rotation ? Interpolation::Hermite : Interpolation::Spline;
    const Interpolation first = keys.style(0).interpolation;
    for (int index = 0; index < keys.size(); ++index) {
        const KeyShape& style = keys.style(index);
        const Value value = keys.value(index);
        if (style.interpolation != first || value.cast<float>().cast<double>() != value
            || (first != Interpolation::Linear && (first != cubic || style.tangent != Tangent::Free))) {
            return false;
        }
    }
    return true;
}

/// Baked files key scales that differ from 1 only by rounding, which does not count.
bool isEverScaled(const Clip& clip, const NodePose& node)
{
    const auto scales = [](const ChannelMap::Entry& entry) {
        const KeyList& keys = entry.second.curve.keys;
        return entry.second.noise || entry.first.layer != baseLayer
            || std::ranges::any_of(std::views::iota(0, keys.size()),
                                   [&](int key) { return std::abs(keys.value(key).x() - 1) > 1e-5; });
    };
    return !node.wholeScale().isOnes(1e-5)
        || std::ranges::any_of(channelsOf(clip, node.node->id, Property::Scale), scales);
}

std::vector<bool> rescaledNodes(const Clip& clip, const Pose& pose)
{
    std::vector<bool> rescaled(pose.nodes.size());
    for (const int index : parentsFirst(*pose.document)) {
        const NodePose& node = pose.nodes[index];
        rescaled[index] = node.values.flag(Property::InheritScale) && node.parent >= 0
            && (rescaled[node.parent] || isEverScaled(clip, pose.nodes[node.parent]));
    }
    return rescaled;
}

/// The clip's ends, and those of these ascending frames that lie between.
std::vector<double> withinRange(const std::vector<double>& frames, const Clip& clip)
{
    std::vector<double> kept{clip.start};
    std::ranges::copy_if(frames, std::back_inserter(kept), [&](double frame) {
        return frame > kept.back() + frameTolerance && frame < clip.end - frameTolerance;
    });
    if (clip.end > clip.start) {
        kept.push_back(clip.end);
    }
    return kept;
}

/// Switches off the IK of limbs that stay in FK, and curls if nothing is curled, so that their joints keep their keys.
Document withoutIdleRigs(Document document, int clip)
{
    const Shared<Clip> old = document.clips[clip];
    const auto isZero = [&](const Address& address) {
        return !old->animates(address) && fixedValue(document, *old, address).x() == 0;
    };
    for (const Limb& limb : limbsOf(document, *old)) {
        if (isZero({limb.tip, Property::IkBlend}) && std::ranges::count(old->plants, limb.tip, &Plant::node) == 0) {
            document.clips[clip].edit().fixed[{limb.tip, Property::IkTarget}] = scalarValue(noNode);
        }
    }
    std::vector<NodeId> curling;
    for (const Shared<Node>& node : document.nodes) {
        node->values.flag(Property::CurlShare) ? curling.push_back(node->id) : void();
    }
    if (!curling.empty()
        && std::ranges::all_of(document.nodes, [&](const auto& node) { return isZero({node->id, Property::Curl}); })) {
        std::ranges::for_each(
            curling, [&](NodeId id) { document.clips[clip].edit().fixed[{id, Property::CurlShare}] = scalarValue(0); });
    }
    return document;
}

} // namespace

Take::Take(const Document& document, int clip, bool inPlace)
    : m_evaluator(withoutIdleRigs(document, clip), clip)
    , m_parts(std::make_shared<Excerpter>(m_evaluator.document(), clip, Secondary::On))
    , m_opening(m_evaluator.evaluate(m_evaluator.clip().start))
    , m_followsRoot(document.nodes.size())
    , m_rescaled(rescaledNodes(m_evaluator.clip(), m_opening))
    , m_inPlace(inPlace)
{
    const Clip& source = m_evaluator.clip();
    if (source.end - source.start > limits::exportedFrames) {
        throw Error(QString("clip \"%1\" is longer than the limit of %2 frames for an export")
                        .arg(source.name)
                        .arg(limits::exportedFrames));
    }
    for (const Limb& limb : limbsOf(document, source)) {
        m_rigged.insert(limb.joints.begin(), limb.joints.end());
        m_rigged.insert({limb.tip, limb.target});
    }
    const auto correct = [&](const auto& part) {
        std::ranges::copy(part.tops(), std::inserter(m_corrected, m_corrected.end()));
    };
    std::ranges::for_each(fliersOf(this->document(), source, Links(this->document(), source)), correct);
    std::ranges::for_each(springSetsOf(this->document(), source), correct);
    if (source.cycle && source.period() > 0 && document.find(source.cycle->root)) {
        m_rootMotion = m_opening.positionSpace(m_opening.of(source.cycle->root)) * source.cycle->rootMotion;
        const Pose closing = m_evaluator.evaluate(source.end);
        for (std::size_t index = 0; index < m_followsRoot.size(); ++index) {
            const Vec3 moved = closing.nodes[index].origin() - m_opening.nodes[index].origin();
            m_followsRoot[index] = (moved - m_rootMotion).norm() < moved.norm();
        }
    }
}

Vec3 Take::shiftOf(int node, double frame) const
{
    return m_inPlace && clip().period() > 0 ? Vec3(rootMotionOf(node) * (clip().start - frame) / clip().period())
                                            : Vec3::Zero();
}

bool Take::isHeld(NodeId node) const
{
    return m_evaluator.holds() && m_evaluator.holds()->holds(node);
}

double Take::shownFrame(NodeId node, double frame) const
{
    return isHeld(node) ? m_evaluator.holds()->shownFrame(node, frame) : frame;
}

bool Take::changes(int owner, Property property) const
{
    return std::ranges::any_of(channelsOf(clip(), owner, property), [](const auto& entry) {
        return entry.second.noise || entry.first.layer != baseLayer || !entry.second.curve.keys.isLevel();
    });
}

bool Take::isAsImported(NodeId node, Property property) const
{
    if (!document().find(node) || isHeld(node)) {
        return false;
    }
    std::vector<double> frames;
    return std::ranges::all_of(document().addressesOf(node, property), [&](const Address& address) {
        const Channel* channel = clip().channel({address});
        if (!channel) {
            return false;
        }
        const KeyList keys = playedCurve(clip(), {address}, *channel).keys;
        frames = frames.empty() ? keys.frames() : frames;
        return keys.frames() == frames && hasImportedKeys(keys);
    });
}

Timing Take::timingOf(NodeId node, std::initializer_list<Property> properties) const
{
    Timing timing;
    for (const Property property : properties) {
        for (const auto& [id, channel] : channelsOf(clip(), node, property)) {
            addKeyFrames(timing.keys, clip(), id, channel);
            timing.keyed = timing.keyed && !channel.noise && id.layer == baseLayer;
        }
    }
    if (isHeld(node) && !timing.keys.empty()) {
        timing.keys = wholeFrames(clip().start, clip().end);
        timing.keyed = false;
    }
    timing.marks = timing.keys = withinRange(timing.keys, clip());
    return timing;
}

std::shared_ptr<const Evaluator> Take::evaluatorOf(std::vector<NodeId> nodes) const
{
    return std::make_shared<Evaluator>(m_evaluator.narrowedTo(*m_parts, std::move(nodes)));
}

std::set<NodeId> Take::sourcesOf(NodeId node) const
{
    return m_parts->sourcesOf({node}, Secondary::On);
}

std::vector<double> Take::marksOf(const Evaluator& part) const
{
    std::vector<double> frames;
    for (const Plant& plant : part.clip().plants) {
        frames.insert(frames.end(), {plant.start - plant.easeIn, plant.start, plant.end, plant.end + plant.easeOut});
    }
    std::ranges::copy(flightEdgesOf(part.clip()), std::back_inserter(frames));
    for (const Flight& flight : part.clip().flights) {
        for (const double frame : flight.spin ? spinFramesOf(flight) : std::vector<double>()) {
            frames.push_back(frame
                             + clip().roundsTo({frame, frame}, (clip().start + clip().end) / 2) * clip().period());
        }
    }
    // A spring goes on swinging where nothing has keys, and a held pose changes there.
    const bool sprung = !springSetsOf(part.document(), part.clip()).empty() || m_evaluator.holds();
    for (int frame = 0; sprung && frame < clip().end - clip().start; ++frame) {
        frames.push_back(clip().start + frame);
    }
    std::ranges::sort(frames);
    for (const auto& [id, channel] : part.clip().channels) {
        addKeyFrames(frames, part.clip(), id, channel);
    }
    return withinRange(frames, clip());
}

} // namespace keyarc
