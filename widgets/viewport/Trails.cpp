#include "widgets/viewport/Trails.h"

#include "core/edit/routes/TrailDrivers.h"
#include "core/eval/ChangedFrames.h"
#include "core/eval/secondary/Sway.h"

namespace keyarc {

Trails::Trails(const SceneEditor& editor, const ViewOptions& options)
    : m_editor(editor)
    , m_options(options)
{
}

std::vector<NodeId> Trails::tracedNodes() const
{
    const std::size_t most = m_editor.isResting() ? 0 : 12;
    std::vector<NodeId> ids;
    if (m_options.trails) {
        ids.assign(m_editor.selection().nodes.rbegin(), m_editor.selection().nodes.rend());
    }
    for (const Shared<Node>& node : m_editor.document().nodes) {
        if (node->values.flag(Property::TrailKept) && !(m_options.trails && m_editor.selection().contains(node->id))) {
            ids.push_back(node->id);
        }
    }
    ids.resize(std::min(ids.size(), most));
    std::erase_if(ids, [&](NodeId id) { return m_editor.document().isHidden(id); });
    return ids;
}

const std::vector<Trails::Shown>& Trails::shown() const
{
    const Document& document = m_editor.document();
    const TrailSpace space = m_options.trailSpace;
    const FrameRange range = trailRange(m_editor.clip(), m_editor.frame());
    std::vector<Shown> all;
    for (const NodeId id : tracedNodes()) {
        Document part = trailExcerpt(document, m_editor.clipIndex(), id, space);
        std::vector<ChannelId> drivers =
            trailDrivers(document, m_editor.clipIndex(), m_editor.layer(), id, space, m_editor.frame()).channels;
        const auto waves = [](const Shared<Node>& node) { return isWaving(node->values); };
        if (part.clips.front()->channels.empty() && !part.clips.front()->strips.motion
            && part.clips.front()->flights.empty() && std::ranges::none_of(part.nodes, waves)) {
            continue;
        }
        const auto old =
            std::ranges::find_if(m_shown, [&](const Shown& one) { return one.trail.node == id && one.space == space; });
        if (old != m_shown.end() && old->range == range && old->trail.drivers == drivers
            && old->tracer.evaluator().document() == part) {
            all.push_back(std::move(*old));
        } else {
            const FrameRange changed =
                old == m_shown.end() ? FrameRange() : changedFrames(old->tracer.evaluator().document(), part);
            Shown fresh{old == m_shown.end() ? Tracer(std::move(part), id, space)
                                             : Tracer(std::move(part), old->tracer),
                        space, range};
            fresh.trail = traceTrail(fresh.tracer, id, std::move(drivers), fresh.range,
                                     old == m_shown.end() ? Trail() : old->trail, changed);
            all.push_back(std::move(fresh));
        }
        findHandles(all.back());
    }
    return m_shown = std::move(all);
}

void Trails::findHandles(Shown& shown) const
{
    constexpr std::size_t most = 16;
    shown.handles.clear();
    shown.selected.clear();
    for (const Trail::Mark& dot : shown.trail.dots) {
        const auto isSelected = [&](const ChannelId& id) {
            return contains(m_editor.selection().keys, id, m_editor.clip().keyFrame(id.address, dot.grip.frame));
        };
        if (!dot.grip.isKey || std::ranges::none_of(shown.trail.drivers, isSelected)) {
            continue;
        }
        shown.selected.push_back(dot.grip.frame);
        if (shown.handles.size() < most) {
            std::ranges::copy(handlesOf(shown.tracer, shown.trail, dot.grip.frame), std::back_inserter(shown.handles));
        }
    }
}

std::optional<Vec2> Trails::pixelOf(const Hit& hit, const Camera& camera) const
{
    for (const Shown& one : shown()) {
        const auto& marks = hit.grip.handle ? one.handles : one.trail.dots;
        if (const auto mark = std::ranges::find(marks, hit.grip, &Trail::Mark::grip);
            one.trail.node == hit.node && mark != marks.end()) {
            return camera.project(trailToWorld(m_editor.pose(), hit.node, one.space) * mark->point);
        }
    }
    return {};
}

std::optional<Trails::Hit> Trails::hitAt(const Camera& camera, const Vec2& pixel, NodeId eye) const
{
    std::optional<Hit> best;
    constexpr double keyReach = 8.5; // Pixels.
    double nearest = 5.5;
    for (const Shown& one : shown()) {
        const Affine toWorld = trailToWorld(m_editor.pose(), one.trail.node, one.space);
        const auto seen = [&](const Vec3& point) {
            return camera.project(toWorld * point).value_or(Vec2::Constant(1e9));
        };
        for (const auto* marks : {&one.trail.dots, &one.handles}) {
            for (const auto& [grip, point] : *marks) {
                const Vec2 place = seen(point);
                if (grip.handle && (place - seen(one.tracer.pointAt(grip.frame))).norm() < keyReach) {
                    continue; // The handle is hidden under its key.
                }
                // Dots crowd round a key where the motion is slow, so any key or handle in reach wins over them.
                const double pixels = (place - pixel).norm();
                const double cost = pixels - ((grip.isKey || grip.handle) && pixels < keyReach ? keyReach : 0)
                    + 1e-4 * std::abs(grip.frame - m_editor.frame());
                if (cost < nearest && one.trail.node != eye) {
                    nearest = cost;
                    best = {one.trail.node, grip};
                }
            }
        }
    }
    return best;
}

KeySelection Trails::selectedKeys() const
{
    KeySelection keys;
    for (const Shown& one : shown()) {
        KeySelection marked;
        for (const ChannelId& id : one.trail.drivers) {
            for (const double frame : one.selected) {
                marked[id] << m_editor.clip().keyFrame(id.address, frame);
            }
        }
        keys = united(keys, existing(m_editor.clip(), marked));
    }
    return keys;
}

QString Trails::caption() const
{
    if (m_options.trailSpace == TrailSpace::World || shown().empty()) {
        return {};
    }
    if (m_options.trailSpace == TrailSpace::InPlace) {
        const auto& cycle = m_editor.clip().cycle;
        return cycle && cycle->root != noNode ? "Trails in place"
                                              : "Trails in world space, since the clip has no root motion";
    }
    if (m_options.trailSpace == TrailSpace::Camera) {
        return m_editor.pose().camera() ? "Trails in camera space" : "Trails in world space, since there is no camera";
    }
    const auto& dots = m_shown.front().trail.dots;
    const bool still =
        std::ranges::all_of(dots, [&](const Trail::Mark& dot) { return dot.point.isApprox(dots.front().point, 1e-5); });
    return still ? "Trails in parent space, where this point does not move" : "Trails in parent space";
}

} // namespace keyarc
