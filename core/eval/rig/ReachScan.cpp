#include "core/eval/rig/ReachScan.h"

#include "core/eval/Excerpt.h"
#include "core/eval/Links.h"
#include "core/eval/rig/Switches.h"

#include <ranges>

namespace keyarc {
namespace {

std::vector<NodeId> tipsOf(const Document& document, int clip)
{
    std::vector<NodeId> tips;
    std::ranges::transform(limbsOf(document, *document.clips[clip]), std::back_inserter(tips), &Limb::tip);
    return tips;
}

/// The most that any joint of the chain turns between two poses, in degrees: as solved, and as keyed.
Vec2 turnsBetween(const Pose& a, const Pose& b, NodeId tip)
{
    Vec2 most = Vec2::Zero();
    for (int at = a.of(tip).parent, left = a.of(tip).reach()->bones; left > 0; at = a.nodes[at].parent, --left) {
        most = most.cwiseMax(Vec2(degreesBetween(a.nodes[at].rigged().rotation, b.nodes[at].rigged().rotation),
                                  degreesBetween(a.nodes[at].values.rotation(), b.nodes[at].values.rotation())));
    }
    return most;
}

} // namespace

ReachScan::ReachScan(const Document& document, int clip)
    : m_tips(tipsOf(document, clip))
    , m_evaluator(excerpt(document, clip, m_tips), 0)
    , m_steps(static_cast<int>(std::min(std::ceil(m_evaluator.clip().end - m_evaluator.clip().start), 20'000.0)))
{
    for (const NodeId tip : m_tips) {
        for (const Switch& change : switchesOf(m_evaluator.clip(), tip)) {
            m_switches.emplace_back(tip, change.frame);
        }
    }
}

void ReachScan::advance()
{
    if (m_step > m_steps) {
        checkSwitch(m_switches.back().first, m_switches.back().second);
        m_switches.pop_back();
        return;
    }
    const Clip& clip = m_evaluator.clip();
    Pose pose = m_evaluator.evaluate(clip.start + (clip.end - clip.start) * m_step / std::max(m_steps, 1));
    for (const NodeId tip : m_tips) {
        const Reach& reach = *pose.of(tip).reach();
        const Reach last = m_step > 0 ? *m_last.of(tip).reach() : Reach();
        if (reach.fallsShort() && last.fallsShort()) {
            const auto isOwn = [&](const ReachMark& mark) {
                return mark.tip == tip && mark.kind == ReachMark::FallsShort;
            };
            std::find_if(m_marks.rbegin(), m_marks.rend(), isOwn)->frames.end = pose.frame;
        } else if (reach.fallsShort()) {
            m_marks.push_back({ReachMark::FallsShort, tip, {pose.frame, pose.frame}});
        }
        if (m_step > 0 && (reach.seed != 0 || last.seed != 0)) {
            findJump(tip, m_last, pose);
        }
    }
    m_last = std::move(pose);
    ++m_step;
}

void ReachScan::checkSwitch(NodeId tip, double frame)
{
    const auto poseAt = [&](double blend) {
        const AddressValues changes{{{tip, Property::IkBlend}, scalarValue(blend)}};
        return m_evaluator.evaluate(frame, &changes);
    };
    const Pose solved = poseAt(1);
    if (chainGap(solved, poseAt(0), tip, solved.of(tip).reach()->bones) > noticedGap) {
        const Clip& clip = m_evaluator.clip();
        const double shown =
            clip.period() > 0 ? frame - std::ceil((frame - clip.end) / clip.period()) * clip.period() : frame;
        m_marks.push_back({ReachMark::Unmatched, tip, {shown, shown}});
    }
}

/// A jump is a joint rotation that does not shrink as the interval is halved, and that no stepped key explains.
void ReachScan::findJump(NodeId tip, Pose before, Pose after)
{
    constexpr double noticed = 2; // Degrees.
    const auto targetOf = [&](const Pose& pose) { return pose.linked(pose.of(tip), Property::IkTarget)->origin(); };
    const double travelled = (targetOf(after) - targetOf(before)).norm();
    for (int step = 0; step < 10; ++step) {
        if (turnsBetween(before, after, tip).x() < noticed) {
            return;
        }
        Pose middle = m_evaluator.evaluate((before.frame + after.frame) / 2);
        (turnsBetween(before, middle, tip).x() > turnsBetween(middle, after, tip).x() ? after : before) =
            std::move(middle);
    }
    const Vec2 turns = turnsBetween(before, after, tip);
    const bool steps = turns.y() > noticed || (targetOf(after) - targetOf(before)).norm() > 0.1 * travelled
        || std::abs(after.of(tip).reach()->blend - before.of(tip).reach()->blend) > 0.1;
    if (turns.x() >= noticed && !steps) {
        m_marks.push_back({ReachMark::Jumps, tip, {after.frame, after.frame}});
    }
}

} // namespace keyarc
