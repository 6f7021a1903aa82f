#include "core/edit/routes/TrailEdits.h"

#include "core/base/Error.h"
#include "core/curve/Shaping.h"
#include "core/edit/Invariants.h"
#include "core/edit/routes/Anchors.h"
#include "core/edit/routes/PathEdits.h"
#include "core/edit/routes/TrailDrivers.h"
#include "core/eval/Excerpt.h"
#include "core/eval/Links.h"
#include "core/eval/Looping.h"

#include <numbers>
#include <utility>

namespace keyarc {
namespace {

/// One to three numbers that the solver may change.
struct Lever {
    std::function<void(Document& part, const Vec3& change)> pull;
    int count = 1;
    double longestStep = HUGE_VAL;
    bool alwaysPulled = false;        ///< Even a change of zero alters the curve's shape.
    std::optional<ChannelId> channel; ///< The only channel that it changes, if it changes keys.
};

/// The segment that leaves key `index`, as a spline with the same slopes at its ends.
Curve splined(Curve curve, int index)
{
    const Segment segment = segmentAt(curve, index);
    if (isCurved(segment.interpolation)) {
        return curve;
    }
    std::array ends{freedKey(curve, index), freedKey(curve, index + 1)};
    ends[0].shape.interpolation = Interpolation::Spline;
    ends[0].shape.out = Handle{1, segment.slope(Side::Out)}.scaled((segment.end - segment.start) / 3);
    ends[1].shape.in = Handle{1, segment.slope(Side::In)}.scaled((segment.start - segment.end) / 3);
    for (Key& key : ends) {
        key.shape.broken = !isInLine(key.shape.in, key.shape.out);
        key.shape.tidy();
    }
    curve.keys = curve.keys.changed({}, ends);
    return curve;
}

void pullHandle(Curve& curve, int index, Side side, const Value& change, bool breaks)
{
    curve = splined(curve, side == Side::In ? index - 1 : index);
    // If the curve is flat on the key's other side, the handles are broken so that it stays flat.
    const int far = index + (side == Side::In ? 1 : -1);
    if (breaks
        || (far >= 0 && far < curve.keys.size() && curve.keys.value(far) == curve.keys.value(index)
            && handleAt(curve, index, opposite(side)).value.isZero(0))) {
        Key key = freedKey(curve, index);
        key.shape.broken = true;
        curve.keys = curve.keys.with(key);
    }
    Handle handle = handleAt(curve, index, side);
    handle.value += change;
    curve.keys = curve.keys.with(keyWithHandle(curve, index, side, handle));
}

/// The keys that move with key `index`, each with its falloff weight. Among keys on every frame, moving one alone would
/// make a pop.
std::map<int, double> sharesAround(const Curve& curve, int index, double falloff)
{
    const KeyList& keys = curve.keys;
    const int last = keys.size() - 1;
    const int from = std::clamp(index - 3, 0, std::max(last - 6, 0));
    const bool dense = last >= 6 && keys.frame(from + 6) - keys.frame(from) < 6.5;
    std::map<int, double> shares{{index, 1}};
    // On a looping curve the falloff wraps round, so that the loop stays closed.
    const bool loops = curve.wraps() || difference(curve.kind(), keys.value(0), keys.value(last)).norm() < 1e-4;
    for (const int round : {-1, 0, 1}) {
        const double centre = keys.frame(index) + round * (keys.lastFrame() - keys.firstFrame());
        for (int other = keys.countUpTo(centre - falloff);
             dense && (loops || round == 0) && other <= last && keys.frame(other) < centre + falloff; ++other) {
            const double share = (1 + std::cos(std::numbers::pi * (keys.frame(other) - centre) / falloff)) / 2;
            shares[other] = std::max(shares[other], share);
        }
    }
    return shares;
}

/// Without a side, it moves the key's value.
Lever keyLever(const TrailHold& hold, const ChannelId& id, const Curve& start, int index, std::optional<Side> side)
{
    const auto pull = [id, index, side, breaks = hold.breaks,
                       shares = sharesAround(start, index, side ? 0 : hold.falloff)](Document& document,
                                                                                     const Vec3& change) {
        Curve curve = playedCurve(*document.clips[0], id);
        if (side) {
            pullHandle(curve, index, *side, vectorValue(change), breaks);
        } else {
            std::vector<Key> keys;
            for (const auto& [at, share] : shares) {
                Key& key = keys.emplace_back(curve.keys.key(at));
                key.value = advanced(curve.kind(), key.value, vectorValue(share * change));
            }
            curve.keys = curve.keys.changed({}, keys);
        }
        replaceKeys(document, 0, id, curve.keys);
    };
    const bool eased =
        side && start.keys.style(side == Side::In ? index - 1 : index).interpolation == Interpolation::Ease;
    return {pull, start.kind() == CurveKind::Rotation ? 3 : 1, infoOf(id.address.property).isAngular() ? 25 : HUGE_VAL,
            eased, id};
}

void addKeyLevers(std::vector<Lever>& levers, const TrailHold& hold, const ChannelId& id)
{
    const Clip& clip = *hold.part.clips.front();
    const TrailGrip& grip = hold.grip;
    const Curve curve = playedCurve(clip, id);
    const auto warp = clip.warpOf(id.address);
    const double frame =
        repeatedFrame(curve, warp && !grip.isKey ? warp->ownAt(grip.frame) : clip.keyFrame(id.address, grip.frame));
    const auto bends = [&](int segment) {
        return segment >= 0 && segment + 1 < curve.keys.size()
            && curve.keys.style(segment).interpolation != Interpolation::Step;
    };
    if (const auto index = curve.keys.indexAt(frame)) {
        if (!grip.handle || bends(*index - (grip.handle == Side::In ? 1 : 0))) {
            levers.push_back(keyLever(hold, id, curve, *index, grip.handle));
        }
    } else if (const int before = curve.keys.countUpTo(frame) - 1; !grip.handle && bends(before)) {
        levers.push_back(keyLever(hold, id, curve, before, Side::Out));
        levers.push_back(keyLever(hold, id, curve, before + 1, Side::In));
    }
}

/// A smooth point stays smooth up to a swing of 45°, and then breaks. Swinging its far handle further would make a loop
/// in the path.
void pullPathHandle(Document& document, NodeId path, int index, PathPoint point, Side side, const Vec3& change)
{
    constexpr double widest = 45;
    const Vec3 handle = point.handle(side) + change;
    const Vec3 far = point.handle(opposite(side));
    const bool smooth = point.kind != PointKind::Broken && point.isSmooth();
    if (const Vec3 turn = smooth && !handle.isZero(0)
            ? toRotationVector(swingBetween(-far.normalized(), handle.normalized(), handle.unitOrthogonal()))
            : Vec3::Zero();
        turn.norm() > widest) {
        point.kind = PointKind::Broken;
        (side == Side::In ? point.out : point.in) = fromRotationVector(widest * turn.normalized()) * far;
    }
    setPathHandle(document, {}, path, index, point, side, handle);
}

void addPathLevers(std::vector<Lever>& levers, const Pose& pose, const NodePose& follower)
{
    const NodePose& path = pose.of(follower.values.choice<NodeId>(Property::RoutePath));
    const std::vector<PathPoint> points = pathPoints(path.values);
    if (points.size() < 2 || !pose.document->isEditable(path.node->id)) {
        return;
    }
    const Route& route = *path.shape;
    const auto [cubic, t] = route.placeAt(follower.pathState->progress * route.length());
    const auto before = static_cast<int>(cubic->from);
    const int after = (before + 1) % static_cast<int>(points.size());
    const double longest = std::max((points[after].place - points[before].place).norm(), 1e-6) / 2;
    if (std::min(t, 1 - t) < 1e-4) {
        const int index = t < 0.5 ? before : after;
        if (pose.document->clips.front()->animates({path.node->id, Property::Points, 3 * index})) {
            throw Error("This point of the path is keyed: select the path to move it");
        }
        const auto pull = [id = path.node->id, index, place = points[index].place](Document& document,
                                                                                   const Vec3& change) {
            for (int axis = 0; axis < 3; ++axis) {
                setValue(document, {}, {id, Property::Points, 3 * index + axis}, scalarValue((place + change)[axis]));
            }
        };
        levers.push_back({pull, 3, longest});
        return;
    }
    for (const auto& [index, side] : {std::pair(before, Side::Out), std::pair(after, Side::In)}) {
        const auto pull = [id = path.node->id, at = index, which = side, point = points[index]](Document& document,
                                                                                                const Vec3& change) {
            pullPathHandle(document, id, at, point, which, change);
        };
        levers.push_back({pull, 3, longest});
    }
}

/// A target whose position has no keys has one place for the whole clip.
void addStillTargetLever(std::vector<Lever>& levers, const Document& part, NodeId target)
{
    const Clip& clip = *part.clips.front();
    const std::vector<Address> axes = part.addressesOf(target, Property::Position);
    if (!part.isEditable(target) || std::ranges::any_of(axes, [&](const Address& at) { return clip.animates(at); })) {
        return;
    }
    const bool flat = part.scene.choice<Space>(Property::Space) == Space::TwoD;
    const auto pull = [axes](Document& document, const Vec3& change) {
        for (const Address& axis : axes) {
            setValue(document, {}, axis,
                     fixedValue(document, *document.clips.front(), axis) + scalarValue(change[axis.index]));
        }
    };
    levers.push_back({pull, flat ? 2 : 3});
}

class Solver {
public:
    explicit Solver(const TrailHold& hold)
        : m_hold(hold)
        , m_part(hold.part)
        , m_tracer(hold.part, hold.node, hold.space)
    {
        const Clip& clip = *m_part.clips.front();
        m_reach = handleReach(clip, hold.drivers, hold.grip);
        if (followsPath(m_part, 0, hold.node)) {
            const Pose pose = m_tracer.evaluator().evaluate(hold.grip.frame);
            addPathLevers(m_levers, pose, pose.of(hold.node));
        }
        if (hold.target != noNode && !hold.grip.handle) {
            addStillTargetLever(m_levers, m_part, hold.target);
        }
        for (const ChannelId& id : hold.drivers) {
            if (id.address.property != Property::Progress && acceptsEdits(m_part, {.layer = id.layer}, id.address)) {
                addKeyLevers(m_levers, hold, id);
            }
        }
        std::ranges::for_each(
            m_levers, [&](const Lever& lever) { m_longest.insert(m_longest.end(), lever.count, lever.longestStep); });
        if (m_levers.empty()) {
            throw Error("Nothing here can bend: it needs unlocked keys on both sides, with no step between them. Set a "
                        "key on each side, and make them splines");
        }
    }

    /// Levenberg-Marquardt from zero change, with minimum-norm steps. Returns the distance left, in pixels.
    double solve(Document& document, const Vec2& pixel) const
    {
        Eigen::VectorXd changes = Eigen::VectorXd::Zero(std::ssize(m_longest));
        Vec2 now = pixelAfter(changes);
        Eigen::Matrix2Xd slopes = slopesAt(changes, now);
        double damping = 1e-9;
        for (int round = 0; round < 40 && (pixel - now).norm() > 0.02 && damping < 1e3 && !slopes.isZero(0); ++round) {
            const Eigen::Matrix2d normal = slopes * slopes.transpose();
            Eigen::VectorXd step = slopes.transpose()
                * (normal + damping * normal.trace() * Eigen::Matrix2d::Identity()).ldlt().solve(pixel - now);
            step /= std::max(step.cwiseAbs()
                                 .cwiseQuotient(Eigen::Map<const Eigen::VectorXd>(m_longest.data(), step.size()))
                                 .maxCoeff(),
                             1.0);
            const Vec2 next = pixelAfter(changes + step);
            const double left = (pixel - next).norm() / (pixel - now).norm();
            if (!(left < 1)) {
                damping = std::max(10 * damping, 1e-3);
                continue;
            }
            changes += step;
            const double gained = (next - std::exchange(now, next)).norm();
            damping /= 5;
            if (gained < 0.005) {
                break;
            }
            slopes = left > 0.1 ? slopesAt(changes, now) : slopes;
        }
        pull(document, changes);
        return (pixel - now).norm();
    }

private:
    /// Applies the changes to the levers or, with `only`, to that channel's levers alone.
    void pull(Document& document, const Eigen::VectorXd& changes, const std::optional<ChannelId>& only = {}) const
    {
        const double noise = 1e-9 * changes.norm();
        for (Eigen::Index first = 0; const Lever& lever : m_levers) {
            Vec3 change = Vec3::Zero();
            change.head(lever.count) = changes.segment(std::exchange(first, first + lever.count), lever.count);
            if ((!only || lever.channel == only) && (lever.alwaysPulled || change.norm() > noise)) {
                lever.pull(document, change);
            }
        }
    }

    [[nodiscard]] Document pulled(const Eigen::VectorXd& changes) const
    {
        Document part = m_part;
        pull(part, changes);
        return part;
    }

    [[nodiscard]] Vec2 pixelAfter(const Eigen::VectorXd& changes) const { return pixelIn(pulled(changes), m_tracer); }

    [[nodiscard]] Vec2 pixelIn(Document part, const Tracer& like) const
    {
        TrailGrip grip = m_hold.grip;
        const Address driver = m_hold.drivers.empty() ? Address{m_hold.node} : m_hold.drivers.front().address;
        if (const Clip& before = *m_part.clips.front(); before.animates({driver.owner, Property::Progress})) {
            restoreInvariants(part, m_part);
            // A retimed key now plays on another frame, where its parent and the camera may be elsewhere.
            if (grip.isKey) {
                grip.frame = part.clips.front()->shownFrame(driver, before.keyFrame(driver, grip.frame));
            }
        }
        const Vec3 point = Tracer(std::move(part), like).pointOf(grip, m_hold.drivers, m_reach);
        return m_hold.camera.project(m_hold.toWorld * point).value_or(Vec2::Constant(1e9));
    }

    [[nodiscard]] Eigen::Matrix2Xd slopesAt(const Eigen::VectorXd& changes, const Vec2& pixel) const
    {
        Eigen::Matrix2Xd slopes(2, changes.size());
        const Tracer now(pulled(changes), m_tracer);
        for (Eigen::Index index = 0; const Lever& lever : m_levers) {
            for (const Eigen::Index end = index + lever.count; index < end; ++index) {
                const double step = 1e-3 * std::min(m_longest[index], 1.0);
                // A long chain has hundreds of levers, so only this lever's channel is recomputed.
                Document part = lever.channel ? now.evaluator().document() : m_part;
                if (const auto& id = lever.channel) {
                    part.clips.front().edit().channels.at(*id) = m_part.clips.front()->channels.at(*id);
                }
                pull(part, changes + step * Eigen::VectorXd::Unit(changes.size(), index), lever.channel);
                const Vec2 moved = pixelIn(std::move(part), now) - pixel;
                slopes.col(index) = moved.norm() > 1e-7 ? Vec2(moved / step) : Vec2::Zero();
            }
        }
        return slopes;
    }

    const TrailHold& m_hold;
    const Document& m_part;
    Tracer m_tracer;
    double m_reach = 0;
    std::vector<Lever> m_levers;
    std::vector<double> m_longest; ///< The longest step for each number of each lever.
};

} // namespace

TrailHold::TrailHold(const Document& document, const EditContext& context, NodeId traced, TrailSpace seenIn,
                     const TrailGrip& held, const Camera& view)
    : part(trailExcerpt(document, context.clip, traced, seenIn, Secondary::Off))
    , node(traced)
    , space(seenIn)
    , grip(held)
    , camera(view)
{
    TrailDrivers found = trailDrivers(document, context.clip, context.layer, traced, seenIn, held.frame);
    drivers = std::move(found.channels);
    target = found.target;
    AddressValues changes;
    if (const AddressValues* waiting = document.clips[context.clip]->unkeyedAt(context.frame)) {
        std::ranges::copy_if(*waiting, std::inserter(changes, changes.end()),
                             [&](const auto& entry) { return part.hasOwnerOf(entry.first); });
    }
    toWorld = trailToWorld(Evaluator(part, 0).evaluate(context.frame, &changes), node, space);
    seenToWorld = toWorld;
    // The keys are solved without physics, so the view of them is moved as physics has moved the grip.
    const Evaluator shown(trailExcerpt(document, context.clip, traced, seenIn), 0);
    if (const Pose pose = shown.evaluate(held.frame); !pose.corrections.empty()) {
        flown = shown.clip().flights.empty() ? std::nullopt : std::optional(shown.document());
        const auto placeIn = [&](const Pose& at) -> Affine {
            return trailToWorld(at, node, space).inverse() * at.of(node).world;
        };
        if (const Affine keyed = placeIn(shown.evaluateKeyed(held.frame)); isInvertible(keyed.linear())) {
            toWorld = toWorld * placeIn(pose) * keyed.inverse();
        }
    }
}

QString shortfallOf(const TrailHold& hold)
{
    QStringList idle;
    for (const ChannelId& id : hold.drivers) {
        std::vector<Lever> levers;
        addKeyLevers(levers, hold, id);
        if (levers.empty() && id.address.property == Property::Position) {
            idle << hold.part.labelOf(id.address);
        }
    }
    return idle.isEmpty() ? "The keys on either side cannot bend the arc that far. Set a key on this frame and drag "
                            "that, or move the body nearer"
                          : "Out of reach: there is no key here on " + idle.join(" or ")
            + ". Set a key on each side, so that it can bend that way";
}

double reshapeTrail(Document& part, const TrailHold& hold, const Vec2& pixel)
{
    const Document start = part;
    const auto aimAt = [&](Document& tried, const Vec2& aim) {
        const double left = Solver(hold).solve(tried = start, aim);
        restoreInvariants(tried, hold.part);
        return left;
    };
    double left = aimAt(part, pixel);
    if (!hold.flown || hold.grip.handle) {
        return left;
    }
    // A body in flight gives way as its limb moves, so the aim is corrected for that, for as long as it helps.
    auto missOf = [&, flown = *hold.flown](const Document& tried) mutable -> Vec2 {
        graft(flown, 0, tried);
        return pixel
            - hold.camera.project(hold.seenToWorld * Tracer(flown, hold.node, hold.space).pointAt(hold.grip.frame))
                  .value_or(pixel);
    };
    Vec2 miss = missOf(part);
    Vec2 aim = pixel;
    for (int pass = 0; pass < 2 && miss.norm() > 1; ++pass) {
        Document tried;
        const double rest = aimAt(tried, aim += miss);
        if (const double before = std::exchange(miss, missOf(tried)).norm(); miss.norm() > 0.7 * before) {
            break;
        }
        part = std::move(tried);
        left = rest;
    }
    return left;
}

} // namespace keyarc
