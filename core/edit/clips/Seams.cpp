#include "core/edit/clips/Seams.h"

#include "core/curve/EulerArcs.h"
#include "core/edit/clips/Timing.h"
#include "core/edit/keys/Keying.h"

#include <ranges>

namespace keyarc {
namespace {

constexpr int fewestCapturedKeys = 12;
constexpr double seamEaseSeconds = 0.15; // On each side of the seam.

/// Whether the keys run through the whole range, and are too many to be poses that were set one by one for it.
bool isCaptured(const Clip& clip, const ChannelId& id, const Channel& channel)
{
    const KeyList& keys = channel.curve.keys;
    return !infoOf(id.address.property).isDiscrete() && id.address.property != Property::Progress
        && keys.size() >= fewestCapturedKeys && keys.firstFrame() <= clip.start + 1 && keys.lastFrame() >= clip.end - 1
        && keys.countUpTo(clip.end) - keys.countUpTo(clip.start) >= 3 && !keys.hasAny(Interpolation::Step);
}

/// As difference(), but a rotation is in the parent's space, where those at different times can be compared.
Value changeInParent(CurveKind kind, const Value& from, const Value& to)
{
    if (kind != CurveKind::Rotation) {
        return to - from;
    }
    return vectorValue(toRotationVector(alignedWith(toQuat(to) * toQuat(from).conjugate(), Quat::Identity())));
}

/// The keys with their seam closed; empty if it is closed already. `rootMotion` is what the channel should
/// gain on each repeat. An angle may also gain whole turns.
std::optional<KeyList> withSeamClosed(const KeyList& keys, const Clip& clip, double fps, double rootMotion,
                                      bool isAngle)
{
    const CurveKind kind = keys.kind();
    const Curve curve{keys, Extrapolation::Linear, Extrapolation::Linear};
    const auto change = [&](double from, double to) {
        return changeInParent(kind, evaluate(curve, from), evaluate(curve, to));
    };
    const double period = clip.period();
    const double step = std::min(1.0, period / 8);
    const Value leaving = change(clip.start, clip.start + step);
    const Value arriving = change(clip.end - step, clip.end);
    Value mismatch = change(clip.start, clip.end) - scalarValue(rootMotion);
    mismatch.x() -= isAngle ? 360 * std::round(mismatch.x() / 360) : 0;
    if (mismatch.norm() <= 1e-5 + 1e-3 * std::max(leaving.norm(), arriving.norm())) {
        return {};
    }
    const double ease = std::clamp(seamEaseSeconds * fps, 2 * step, std::max(period / 4, 2 * step));
    const auto bump = [&](double since) {
        return since > 0 && since < ease ? since * std::pow(1 - since / ease, 2) : 0;
    };
    const auto correction = [&](double frame) -> Value {
        const double share = std::max(1 - std::abs(frame - clip.end) / period, 0.0);
        return (arriving - leaving) / 2 * (bump(frame - clip.start) + bump(clip.end - frame)) / bump(step)
            - share * mismatch;
    };
    std::vector<Key> changed;
    for (int index = keys.countUpTo(clip.start); index < keys.countUpTo(clip.end + period); ++index) {
        Key& key = changed.emplace_back(keys.key(index));
        const Value here = correction(key.frame);
        if (kind == CurveKind::Rotation) {
            key.value = (fromRotationVector(here.head<3>()) * Quat(key.value)).coeffs();
            key.shape.angles.setZero();
        } else {
            key.value += here;
            for (Handle* handle : {&key.shape.in, &key.shape.out}) {
                handle->value += correction(key.frame + handle->frames) - here;
            }
        }
    }
    return keys.changed({}, changed);
}

class SeamSpreader {
public:
    SeamSpreader(const Document& document, int clip)
        : m_document(document)
        , m_index(clip)
        , m_clip(*document.clips[clip])
    {
    }

    /// The new keys of each channel that needs them.
    std::map<ChannelId, KeyList> spread()
    {
        for (const auto& [id, channel] : m_clip.channels) {
            if (m_keys.contains(id) || !maySpread(id) || spreadAsOneTurn(id)) {
                continue;
            }
            const double rootMotion = id.layer == baseLayer ? m_clip.rootMotionOf(id.address) : 0;
            if (auto keys = withSeamClosed(channel.curve.keys, m_clip, m_document.fps, rootMotion,
                                           infoOf(id.address.property).isTurn())) {
                m_keys.emplace(id, *std::move(keys));
            }
        }
        return std::move(m_keys);
    }

private:
    [[nodiscard]] bool maySpread(const ChannelId& id) const
    {
        return isEditable(m_document, m_index, id) && isCaptured(m_clip, id, m_clip.channels.at(id));
    }

    /// Spreads a node's three Euler channels as one rotation. Near gimbal lock the angles differ by far more than their
    /// poses do, and spreading each separately would twist the whole cycle. Returns false, and does nothing, unless
    /// `id` is the first of three channels that need this.
    bool spreadAsOneTurn(const ChannelId& id)
    {
        if (id.address.property != Property::Rotation || id.address.index != 0) {
            return false;
        }
        const auto idOf = [&](int axis) { return ChannelId{{id.address.owner, Property::Rotation, axis}, id.layer}; };
        const auto curveOf = [&](int axis) -> const Curve& { return m_clip.channels.at(idOf(axis)).curve; };
        const std::vector<double> frames = curveOf(0).keys.frames();
        for (int axis = 0; axis < 3; ++axis) {
            if (!maySpread(idOf(axis)) || !curveOf(axis).keys.hasOnly(Interpolation::Linear)
                || curveOf(axis).keys.frames() != frames) {
                return false;
            }
        }
        const auto anglesAt = [&](double frame) {
            return Vec3(evaluate(curveOf(0), frame).x(), evaluate(curveOf(1), frame).x(),
                        evaluate(curveOf(2), frame).x());
        };
        const EulerOrder order = m_document.node(id.address.owner).values.angleOrder();
        const Vec3 apart = (anglesAt(m_clip.end) - anglesAt(m_clip.start)).unaryExpr([](double degrees) {
            return std::remainder(degrees, 360);
        });
        if (apart.norm() <= 1
                + 2
                    * degreesBetween(fromEuler(anglesAt(m_clip.start), order),
                                     fromEuler(anglesAt(m_clip.end), order))) {
            return false;
        }
        std::vector<Key> turns;
        turns.reserve(frames.size());
        for (const double frame : frames) {
            turns.push_back({frame, fromEuler(anglesAt(frame), order).coeffs(), {Interpolation::Linear}});
        }
        const KeyList open(CurveKind::Rotation, turns);
        const KeyList closed = withSeamClosed(open, m_clip, m_document.fps, 0, false).value_or(open);
        std::vector<EulerKey> poses;
        poses.reserve(frames.size());
        for (int index = 0; index < closed.size(); ++index) {
            poses.push_back({frames[index], toEuler(toQuat(closed.value(index)), order, anglesAt(frames[index]))});
        }
        const std::vector<EulerKey> arcs = alongShortestArcs(poses, order);
        for (int axis = 0; axis < 3; ++axis) {
            std::vector<Key> keys;
            std::ranges::transform(arcs, std::back_inserter(keys), [&](const EulerKey& key) {
                return Key{key.frame, scalarValue(key.degrees[axis]), {Interpolation::Linear}};
            });
            m_keys.insert_or_assign(idOf(axis), KeyList(CurveKind::Scalar, keys));
        }
        return true;
    }

    const Document& m_document;
    int m_index;
    const Clip& m_clip;
    std::map<ChannelId, KeyList> m_keys;
};

} // namespace

int spreadSeam(Document& document, int clip)
{
    if (document.clips[clip]->period() <= 0) {
        return 0;
    }
    const std::map<ChannelId, KeyList> spread = SeamSpreader(document, clip).spread();
    for (const auto& [id, keys] : spread) {
        Channel& channel = document.clips[clip].edit().channels.at(id);
        channel.frozen = channel.frozen.value_or(channel.curve);
        channel.curve.keys = keys;
    }
    return static_cast<int>(spread.size());
}

void restoreSeam(Document& document, int clip)
{
    if (document.clips[clip]->period() <= 0) {
        return;
    }
    Document before = document;
    for (const auto& [id, channel] : document.clips[clip]->channels) {
        if (channel.frozen) {
            before.clips[clip].edit().channels.at(id).curve = *channel.frozen;
        }
    }
    for (const auto& [id, keys] : SeamSpreader(before, clip).spread()) {
        if (const Channel& now = document.clips[clip]->channels.at(id); now.frozen && now.curve.keys == keys) {
            Channel& channel = document.clips[clip].edit().channels.at(id);
            channel.curve.keys = before.clips[clip]->channels.at(id).curve.keys;
            channel.frozen.reset();
        }
    }
}

void withSeamRespread(Document& document, int clip, const std::function<void(Clip&)>& change)
{
    restoreSeam(document, clip);
    Clip& edited = document.clips[clip].edit();
    const Clip old = edited;
    change(edited);
    for (int axis = 0; axis < 3 && edited.cycle && old.cycle && edited.period() > 0; ++axis) {
        const ChannelId id{{old.cycle->root, Property::Position, axis}};
        const double rootMotion = old.cycle->rootMotion[axis];
        if (const Channel* channel = edited.channel(id); channel && isCaptured(old, id, *channel)
            && std::abs(measuredRootMotion(old, old.cycle->root)[axis] - rootMotion) < 1e-3 * std::abs(rootMotion)) {
            edited.cycle->rootMotion[axis] = measuredRootMotion(edited, old.cycle->root)[axis];
        }
    }
    spreadSeam(document, clip);
}

} // namespace keyarc
