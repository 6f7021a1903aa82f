#include "core/edit/rig/IkEdits.h"

#include "core/base/Error.h"
#include "core/edit/Invariants.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/nodes/Apart.h"
#include "core/edit/nodes/Nodes.h"
#include "core/edit/rig/Bending.h"
#include "core/edit/rig/ConstraintEdits.h"
#include "core/edit/rig/Feet.h"
#include "core/edit/rig/Matching.h"
#include "core/edit/rig/RestPose.h"
#include "core/eval/Excerpt.h"
#include "core/eval/Track.h"
#include "core/eval/rig/Character.h"
#include "core/eval/rig/Reaching.h"
#include "core/rig/TwoBone.h"

namespace keyarc {
namespace {

/// A cache of an evaluator's poses, by frame.
class Poses {
public:
    Poses(Document part, Progress& progress)
        : evaluator(std::move(part), 0)
        , m_progress(progress)
    {
    }

    const Pose& at(double frame)
    {
        m_progress.report(m_progress.fraction());
        if (m_poses.size() > 5000) {
            m_poses.clear();
        }
        const auto found = m_poses.find(frame);
        return found != m_poses.end() ? found->second : m_poses[frame] = evaluator.evaluate(frame);
    }

    const Evaluator evaluator;

private:
    Progress& m_progress;
    std::map<double, Pose> m_poses;
};

/// The node that the link names at rest or in any clip, so that clips share their controls.
NodeId controlOf(const Document& document, NodeId tip, Property link)
{
    auto control = document.node(tip).values.choice<NodeId>(link);
    for (const Shared<Clip>& clip : document.clips) {
        control = control == noNode ? linkOf(document, *clip, tip, link) : control;
    }
    return control;
}

/// If the foot has a surface, its toe and heel are measured from that, which is more accurate than from its joints.
void fitSole(Document& document, const Pose& rest, NodeId tip, NodeId foot)
{
    PropertyValues& values = document.editNode(tip).values;
    if (const auto sole = measuredSole(rest, foot, values.vector(Property::IkToe))) {
        values.setVector(Property::IkToe, sole->toe);
        values.setVector(Property::IkHeel, sole->heel);
    }
}

/// The target is unparented, and the pole is a child of the hips. Both have the world's axes at rest.
void makeControls(Document& document, const EditContext& context, Limb& limb, const Vec3& bend)
{
    const Pose rest = restPose(document);
    const NodeId hub = hubOf(document, *document.clips[context.clip], limb.tip);
    const bool carries = hub != limb.joints.front() && document.isWithin(limb.joints.front(), hub)
        && isInvertible(rest.of(hub).world.linear());
    limb.target = addNode(document, NodeType::Empty, document.node(limb.tip).name + " target");
    if (limb.joints.size() > 1) {
        limb.pole = addNode(document, NodeType::Empty, document.node(limb.tip).name + " pole", carries ? hub : noNode);
        document.editNode(limb.pole).values.setRest(carries ? rest.of(hub).world.inverse() : Affine::Identity());
    }
    PropertyValues& values = document.editNode(limb.tip).values;
    values.setVector(Property::IkOffset, toEuler(rest.worldTurn(rest.of(limb.tip)), EulerOrder::Xyz));
    values.setVector(Property::IkBend, bend);
    const NodePose& top = rest.of(limb.joints.front());
    values.setVector(Property::IkToe,
                     toeOf(document, rest, limb, rest.rotationSpace(top) * (top.rigged().rotation * bend)));
    values.setNumber(Property::IkRotation, 1);
    fitSole(document, rest, limb.tip, limb.tip);
    const Match match = matchIn(restPose(document), limb, false);
    document.editNode(limb.target).values.setVector(Property::Position, match.target.position);
    if (match.pole) {
        document.editNode(limb.pole).values.setVector(Property::Position, match.pole->position);
    }
    for (Shared<Clip>& clip : document.clips) {
        for (const NodeId control : {limb.target, limb.pole == noNode ? limb.target : limb.pole}) {
            clip.edit().fixed[{control, Property::Visible}] = scalarValue(0);
        }
    }
}

int bakeControls(Document& document, const EditContext& context, const Limb& limb, Poses& poses, Progress& progress)
{
    const int clip = context.clip;
    // Near full reach, a small error in the target is a large rotation of the knee, so its tolerance is tight.
    const Pose first = poses.at(poses.evaluator.clip().start);
    const double size = std::max((first.of(limb.tip).origin() - first.of(limb.joints.front()).origin()).norm(), 1e-9);
    const auto matchAt = [&](double frame) { return matchIn(poses.at(frame), limb, isPlanar(first, limb.joints)); };
    const auto within = [&](double tolerance) {
        return Baking{breaksOf(poses.evaluator.clip()), tolerance, true, progress, context.stepped};
    };
    int keys = bakePosition(
        document, clip, limb.target, [&](double frame) { return matchAt(frame).target.position; }, within(2e-5 * size));
    keys += bakeRotation(
        document, clip, limb.target, [&](double frame) { return matchAt(frame).target.rotation; }, within(0.05));
    if (limb.pole != noNode) {
        const auto poleAt = [&](double frame) { return matchAt(frame).pole.value_or(Rigging()).position; };
        keys += bakePosition(document, clip, limb.pole, poleAt, within(5e-4 * size));
    }
    return keys;
}

/// The first whole frame on which a knee or an elbow bends farther against `bend` than IK can.
std::optional<double> firstBentBack(const Limb& limb, const Vec3& bend, Poses& poses)
{
    constexpr double mostFrames = 2000;
    const Clip& clip = poses.evaluator.clip();
    for (int step = 0; limb.joints.size() == 2 && step <= std::min(clip.end - clip.start, mostFrames); ++step) {
        if (const auto bent = bendIn(poses.at(clip.start + step), limb, overstretch); bent && bent->dot(bend) < 0) {
            return clip.start + step;
        }
    }
    return {};
}

bool isUsed(const Document& document, NodeId control)
{
    return std::ranges::any_of(document.nodes, [&](const Shared<Node>& node) { return node->parent == control; })
        || std::ranges::any_of(document.clips, [&](const Shared<Clip>& clip) {
               const Links links(document, *clip);
               return std::ranges::any_of(document.nodes, [&](const Shared<Node>& node) {
                   return std::ranges::count(links.sourcesOf(node->id), control) > 0;
               });
           });
}

/// Deletes the target and the pole if addIk() made them, which is told by their names. One that is still in use is
/// hidden in this clip instead.
void dropControls(Document& document, int clip, const Limb& limb)
{
    for (const auto& [control, suffix] : {std::pair(limb.target, " target"), std::pair(limb.pole, " pole")}) {
        if (const Node* node = document.find(control); !node || !node->fileId.contains(suffix)) {
            continue;
        }
        if (isUsed(document, control) || !document.isEditable(control)) {
            removeAnimation(document, {clip}, keyingSet(document, {clip}, control));
            document.clips[clip].edit().fixed[{control, Property::Visible}] = scalarValue(0);
        } else {
            removeNodes(document, restPose(document), {&control, 1});
        }
    }
}

/// Adds an ankle joint to the shin, gives it the IK, and constrains the foot to it.
AddedIk addIkToLooseFoot(Document& document, const EditContext& context, NodeId foot, NodeId shin,
                         const IkOptions& options, Progress& progress)
{
    const Pose rest = restPose(document);
    const QString name = document.node(foot).name + " ankle";
    const Node* known = document.findByName(name);
    const bool fresh = !known || known->parent != shin;
    const NodeId ankle = !fresh ? known->id : addNode(document, NodeType::Joint, name, shin);
    document.editNode(ankle).values.setRest(rest.of(shin).world.inverse() * rest.of(foot).world);
    constexpr std::array holds{Property::PositionSource, Property::RotationSource};
    // The ankle is first constrained to the foot, so that the target takes the foot's position and motion.
    for (const Property hold : holds) {
        storeForClip(document, context.clip, {foot, hold}, scalarValue(noNode));
        storeForClip(document, context.clip, {ankle, hold}, scalarValue(foot));
    }
    const AddedIk added = addIk(document, context, ankle, options, progress);
    if (fresh) {
        fitSole(document, rest, ankle, foot);
    }
    for (const Property hold : holds) {
        resetInClip(document, context.clip, ankle, hold);
        storeFromNowOn(document, context.clip, {foot, hold}, scalarValue(ankle));
    }
    return added;
}

} // namespace

AddedIk addIk(Document& document, const EditContext& context, NodeId tip, const IkOptions& options, Progress& progress)
{
    const int clip = context.clip;
    const QString name = document.node(tip).name;
    requireEditable(document, clip, tip);
    if (const NodeId shin = shinOver(document, tip); shin != noNode) {
        return addIkToLooseFoot(document, context, tip, shin, options, progress);
    }
    // Existing IK whose blend is always zero serves only plants, and is taken over.
    if (const Address blend{tip, Property::IkBlend};
        linkOf(document, *document.clips[clip], tip, Property::IkTarget) != noNode
        && (document.clips[clip]->animates(blend) || fixedValue(document, *document.clips[clip], blend).x() > 0)) {
        throw Error(QString("“%1” has IK already. Drag its target, or choose Rig ▸ Switch FK and IK").arg(name));
    }
    const ChainGuess chain = guessChain(document, *document.clips[clip], tip);
    Limb limb{tip, controlOf(document, tip, Property::IkTarget), controlOf(document, tip, Property::IkPole),
              chainAbove(document, *document.clips[clip], tip, options.bones.value_or(chain.bones))};
    if (limb.joints.empty()) {
        throw Error(
            QString("“%1” has no parent to turn. Select the end of a chain, such as a foot or a hand").arg(name));
    }
    if (limb.target == noNode) {
        const BendGuess guess =
            guessBend(document, Evaluator(document, clip).evaluate(context.frame, Unkeyed::Show), limb);
        makeControls(document, context, limb, guess.bend * (options.flips && !guess.certain ? -1 : 1));
    }
    const Pose pose = limbPose(document, context, limb);
    Poses poses(excerpt(document, clip, {tip, limb.target, limb.pole}), progress);

    storeFromNowOn(document, clip, {tip, Property::IkTarget}, scalarValue(limb.target));
    storeFromNowOn(document, clip, {tip, Property::IkPole}, scalarValue(limb.pole));
    storeFromNowOn(document, clip, {tip, Property::IkChain}, scalarValue(static_cast<double>(limb.joints.size())));
    resetInClip(document, clip, tip, Property::IkBlend);
    for (const NodeId joint : std::ssize(limb.joints) >= chain.bones ? chain.stiff : std::vector<NodeId>()) {
        // Not quite 1, which would lock the joint and leave the chain to a solver that can pop.
        if (const Address stiffness{joint, Property::Stiffness};
            document.isEditable(joint) && fixedValue(document, *document.clips[clip], stiffness).x() == 0) {
            storeFromNowOn(document, clip, stiffness, scalarValue(0.98));
        }
    }
    const Match match = matchIn(pose, limb, !options.bakes);
    AddressValues values = valuesOf(document, context, limb, match);
    if (match.bend) {
        values.merge(vectorValues(tip, Property::IkBend, *match.bend));
    }
    for (const auto& [address, value] : values) {
        removeAnimation(document, context, {&address, 1});
        document.clips[clip].edit().fixed.erase({address.owner, Property::Visible});
        document.clips[clip].edit().fixed[address] = value;
    }
    requireSoundLinks(document);
    AddedIk added{limb};
    if (options.bakes) {
        // The controls must get the cycle's root motion first, or their keys would be fitted to a jump at its end.
        restoreInvariants(document, Document(document));
        const int keys = bakeControls(document, context, limb, poses, progress);
        added.error = changeOf(poses.evaluator, Evaluator(excerpt(document, clip, {tip}), 0), chainOf(limb), progress);
        added.error.keys = keys;
        if (added.error.frameDegrees > 1) {
            added.bentBack =
                firstBentBack(limb, match.bend.value_or(pose.of(tip).values.vector(Property::IkBend)), poses);
        }
    } else if (document.clips[clip]->cycle) {
        // By this frame the controls have gained part of the root motion, so it is subtracted from their fixed values.
        restoreInvariants(document, Document(document));
        for (const auto& [address, value] : values) {
            const Value gained = playedValue(document, *document.clips[clip], address, context.frame) - value;
            document.clips[clip].edit().fixed[address] = value - gained;
        }
    }
    return added;
}

void removeIk(Document& document, int clip, const Limb& limb)
{
    requireEditable(document, clip, limb.tip);
    std::erase_if(document.clips[clip].edit().plants, [&](const Plant& plant) { return plant.node == limb.tip; });
    for (const PropertyInfo& info : properties()) {
        if (info.topic == Topic::Ik) {
            removeAnimation(document, {clip}, document.addressesOf(limb.tip, info.id));
        }
    }
    for (const Property link : {Property::IkTarget, Property::IkPole}) {
        document.clips[clip].edit().fixed[{limb.tip, link}] = scalarValue(noNode);
    }
    dropControls(document, clip, limb);
}

void removeNodesAndControls(Document& document, int clip, const Pose& pose, std::span<const NodeId> nodes)
{
    const std::vector<Limb> limbs = limbsOf(document, *document.clips[clip]);
    removeNodes(document, pose, nodes);
    std::map<NodeId, Limb> broken; // By each control that is left, and with only that one.
    std::vector<NodeId> remnants;
    for (const Limb& limb : limbs) {
        if (document.find(limb.tip) && document.find(limb.target)) {
            continue;
        }
        if (document.find(limb.tip) && document.isEditable(limb.tip)) {
            storeFromNowOn(document, clip, {limb.tip, Property::IkPole}, scalarValue(noNode));
        }
        for (const auto& [control, own] : {std::pair(limb.target, Limb{limb.tip, limb.target}),
                                           std::pair(limb.pole, Limb{limb.tip, noNode, limb.pole})}) {
            if (document.find(control) && !broken.contains(control)) {
                broken.emplace(remnants.emplace_back(control), own);
            }
        }
    }
    editApart(document, remnants, [&](Document& part, NodeId control) {
        if (part.find(control) && !isUsed(part, control) && part.isEditable(control)) {
            dropControls(part, clip, broken.at(control));
        }
    });
}

} // namespace keyarc
