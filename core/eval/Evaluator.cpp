#include "core/eval/Evaluator.h"

#include "core/base/Error.h"
#include "core/base/Parallel.h"
#include "core/eval/Excerpt.h"
#include "core/eval/Holds.h"
#include "core/eval/PoseLayout.h"
#include "core/eval/physics/Physics.h"
#include "core/eval/secondary/Past.h"

#include <ranges>

namespace keyarc {

Evaluator::Evaluator(Document document, int clip, Secondary secondary)
    : Evaluator(std::move(document), clip, secondary, nullptr)
{
}

Evaluator::Evaluator(Document document, int clip, const Evaluator& earlier)
    : Evaluator(std::move(document), clip, earlier.m_secondary, &earlier)
{
}

Evaluator::Evaluator(Document document, int clip, Secondary secondary, const Evaluator* earlier, const Physics* whole)
    : m_document(std::make_shared<Document>(std::move(document)))
    , m_clip(&*m_document->clips.at(clip))
    , m_secondary(secondary)
    , m_layout(earlier && haveOneLayout(*m_document, *m_clip, earlier->document(), earlier->clip())
                   ? earlier->m_layout
                   : std::make_shared<PoseLayout>(layoutOf(*m_document, *m_clip)))
    , m_sampler(*m_document, *m_clip, secondary == Secondary::On, earlier ? &earlier->m_sampler : nullptr)
    , m_placer(*m_document, *m_clip, *m_layout)
    , m_secondaryMotion(*m_document, clip, *m_layout, secondary)
{
    if ((secondary != Secondary::Off && !m_layout->fliers.empty())
        || (secondary == Secondary::On && !m_layout->springs.empty())) {
        const auto physics = std::make_shared<Physics>(*m_document, clip, *m_layout, secondary, whole);
        earlier && earlier->m_physics ? physics->inherit(*earlier->m_physics) : void();
        m_physics = physics;
    }
    if (secondary == Secondary::On && m_layout->smears) {
        m_past = std::make_shared<Past>(m_document, clip);
    }
    // The constraints ask for the frames of their keys, so the time warp is set only after them.
    m_placer.prepare([this](double frame) { return evaluate(frame); },
                     [this](double frame) { return evaluateKeyed(frame); });
    if (m_clip->channel({timeWarpAddress})) {
        m_timeWarp.emplace(*m_document, *m_clip, timeWarpAddress);
    }
    if (secondary == Secondary::On && m_clip->holdsPoses) {
        PoseHolds holds(*m_document, *m_clip);
        m_holds = holds.isEmpty() ? nullptr : std::make_shared<PoseHolds>(std::move(holds));
    }
}

Evaluator Evaluator::narrowedTo(const Excerpter& parts, std::vector<NodeId> nodes) const
{
    Evaluator part = unheldPartOf(parts, std::move(nodes));
    part.m_holds = m_holds;
    return part;
}

Evaluator Evaluator::unheldPartOf(const Excerpter& parts, std::vector<NodeId> nodes) const
{
    Document part = parts.of(nodes, std::min(m_secondary, Secondary::Flights));
    // A smear has an evaluator of its own, which borrows nothing.
    if (m_secondary != Secondary::On
        || std::ranges::any_of(part.nodes, [](const auto& node) { return node->values.flag(Property::SmearLength); })) {
        return {parts.of(std::move(nodes), m_secondary), 0, m_secondary};
    }
    for (const SpringSet& set : m_layout->springs) {
        const std::size_t before = nodes.size();
        std::ranges::for_each(set.joints, [&](const SpringSet::Joint& joint) {
            part.find(joint.node) ? nodes.push_back(joint.child) : void();
        });
        nodes.insert(nodes.end(), set.colliders.begin(),
                     nodes.size() > before ? set.colliders.end() : set.colliders.begin());
    }
    if (!m_layout->springs.empty()) {
        part = parts.of(std::move(nodes), Secondary::Flights);
        part.clips.front().edit().sprung = true;
    }
    return {std::move(part), 0, m_secondary, nullptr, m_physics.get()};
}

Pose Evaluator::evaluate(double frame, Unkeyed unkeyed) const
{
    return evaluate(frame, unkeyed == Unkeyed::Show ? m_clip->unkeyedAt(frame) : nullptr);
}

Pose Evaluator::evaluate(double frame, const AddressValues* changes) const
{
    return evaluateWithin(frame, frame, changes);
}

Pose Evaluator::evaluateWithin(double frame, double time, const AddressValues* changes) const
{
    Pose pose;
    evaluateInto(pose, frame, time, changes);
    return pose;
}

void Evaluator::evaluateInto(Pose& pose, double frame, double time, const AddressValues* changes) const
{
    sample(pose, frame, time, changes);
    place(pose, changes);
    if (m_holds) {
        m_holds->apply(pose, m_layout->order, [&](double shown) {
            Pose earlier;
            sample(earlier, shown, shown, changes);
            place(earlier, changes);
            return earlier;
        });
    }
}

void Evaluator::place(Pose& pose, const AddressValues* changes) const
{
    m_placer.place(pose, changes, m_secondaryMotion);
    if (m_physics) {
        m_physics->apply(pose, [&](int index) { m_placer.placeAgain(pose, index, changes, m_secondaryMotion); });
    }
}

Pose Evaluator::evaluateKeyed(double frame, const AddressValues* changes) const
{
    Pose pose;
    sample(pose, frame, frame, changes);
    m_placer.place(pose, changes, m_secondaryMotion);
    pose.past.reset();
    return pose;
}

const FlightPath& Evaluator::flightPath(int index) const
{
    if (!m_physics) {
        throw Error("The clip is played without its flights");
    }
    return m_physics->pathOf(index);
}

void Evaluator::sample(Pose& pose, double frame, double time, const AddressValues* changes) const
{
    if (pose.layout == m_layout) {
        std::ranges::for_each(m_layout->special, [&](int index) { pose.nodes[index] = m_layout->fixed.nodes[index]; });
    } else {
        pose = m_layout->fixed;
        pose.layout = m_layout;
    }
    if (pose.document != m_document) {
        pose.document = m_document;
    }
    if (pose.past != m_past) {
        pose.past = m_past;
    }
    pose.corrections.clear();
    pose.frame = time;
    pose.exposed = frame;
    pose.warpedTime =
        m_timeWarp ? KeyTime{m_timeWarp->at(time, frame).x(), m_timeWarp->at(frame).x()} : KeyTime{time, frame};
    pose.rootMotion =
        m_clip->period() > 0 ? Vec3(m_placer.rootMotion() * (time - m_clip->start) / m_clip->period()) : Vec3::Zero();
    m_sampler.sample(pose, m_layout->fixed, changes);
    if (changes && !changes->empty()) {
        // The changes may affect nodes that the layout treats as static.
        pose.layout.reset();
        assign(pose, document(), *changes);
    }
}

void Evaluator::evaluateEach(std::span<const double> frames,
                             const std::function<void(std::size_t, const Pose&)>& visit) const
{
    constexpr std::ptrdiff_t worthAThread = 4000; // In units of the cost of placing one plain node.
    constexpr std::ptrdiff_t specialCost = 20;
    const auto cost = 1 + std::ssize(m_layout->moving) + specialCost * std::ssize(m_layout->special);
    if (m_physics && !frames.empty()) {
        // Physics shares out its own work, which it could not do from within one of these threads.
        std::ranges::for_each(std::array{frames[frames.size() / 2], frames.back()},
                              [&](double at) { (void)evaluate(at); });
    }
    inParallel(std::ssize(frames), std::max(worthAThread / cost, std::ptrdiff_t{2}),
               [&](std::ptrdiff_t first, std::ptrdiff_t end) {
                   Pose pose;
                   for (std::ptrdiff_t index = first; index < end; ++index) {
                       evaluateInto(pose, frames[index], frames[index]);
                       visit(index, pose);
                   }
               });
}

} // namespace keyarc
