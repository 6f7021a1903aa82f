#include "core/edit/motion/LibraryPoses.h"

#include "core/base/Error.h"
#include "core/curve/Fitting.h"
#include "core/edit/clips/MirroredClip.h"
#include "core/edit/clips/PlainClips.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/motion/Retargeting.h"
#include "core/edit/nodes/Importing.h"
#include "core/edit/nodes/Subset.h"
#include "core/edit/rig/HumanoidRig.h"
#include "core/edit/rig/Matching.h"
#include "core/eval/rig/Character.h"
#include "core/sequence/Sequence.h"
#include "core/sequence/StripSource.h"

namespace keyarc {
namespace {

const QString posedSet = "Pose";

/// The nodes that a selection stands for. A limb's control stands for its joints.
std::set<NodeId> posedNodes(const Document& document, const Clip& clip, std::span<const NodeId> nodes)
{
    std::vector<NodeId> chosen(nodes.begin(), nodes.end());
    const bool isTop =
        nodes.size() == 1 && (document.node(nodes[0]).skin || characterRoot(document, clip, nodes[0]) == nodes[0]);
    if (nodes.empty() || isTop) {
        std::ranges::copy(characterOf(document, clip, nodes), std::back_inserter(chosen));
    }
    std::set<NodeId> posed(chosen.begin(), chosen.end());
    for (const Limb& limb : limbsOf(document, clip)) {
        if (posed.erase(limb.target) + posed.erase(limb.pole) > 0) {
            posed.insert(limb.joints.begin(), limb.joints.end());
            posed.insert(limb.tip);
        }
    }
    return posed;
}

/// The clip with what is shown but not keyed on this frame as its only values there.
Document asShown(Document document, int clip, double frame)
{
    const Shared<Clip> old = document.clips[clip];
    if (const AddressValues* changes = old->unkeyedAt(frame)) {
        Clip& edited = document.clips[clip].edit();
        edited.channels.eraseIf(
            [&](const ChannelId& id) { return changes->contains(id.address) && !old->stripsPlay(id.address); });
        std::ranges::for_each(*changes, [&](const auto& change) { edited.fixed[change.first] = change.second; });
    }
    return document;
}

std::optional<Humanoid> humanoidWith(const Document& document, const std::set<NodeId>& nodes)
{
    for (const Humanoid& map : humanoidsOf(document)) {
        const NodeId top = skeletonTop(document, map);
        if (std::ranges::any_of(nodes, [&](NodeId id) { return document.isWithin(id, top); })) {
            return map;
        }
    }
    return {};
}

/// An entry as a clip of the scene's own character.
struct BorrowedEntry {
    Document document;
    int clip = 0;
    std::set<NodeId> nodes;
    bool retargeted = false;
};

BorrowedEntry borrow(const Document& document, int clip, Document entry, const std::set<NodeId>& wanted,
                     Progress& progress)
{
    std::set<NodeId> posed;
    if (const auto listed = entry.sets.find(posedSet); listed != entry.sets.end()) {
        posed.insert(listed->second.begin(), listed->second.end());
    } else {
        posed = posedNodes(entry, *entry.clips.front(), {});
    }
    entry.clips = {Shared(plainClip(entry, 0, progress))};
    BorrowedEntry borrowed{document};
    // A scene with no motion would give up its one clip, and its rate, to the entry's.
    borrowed.document.clips.push_back(document.clips[clip]);
    const auto ours = humanoidWith(document, wanted);
    const auto theirs = humanoidWith(entry, posed);
    borrowed.retargeted = ours && theirs && !areOneSkeleton(document, *ours, entry, *theirs);
    if (!ours || !theirs || !borrowed.retargeted) {
        borrowed.clip = importClips(borrowed.document, entry, progress).clip;
        for (const Limb& limb : limbsOf(document, *borrowed.document.clips[borrowed.clip])) {
            borrowed.document.clips[borrowed.clip].edit().fixed[{limb.tip, Property::IkBlend}] = scalarValue(0);
        }
        for (const NodeId id : posed) {
            const Node* namesake = document.findByName(entry.node(id).name);
            const HumanBone bone = ours && theirs ? theirs->boneOf(id) : HumanBone::None;
            borrowed.nodes.insert(ours && bone != HumanBone::None ? (*ours)[bone] : (namesake ? namesake->id : noNode));
        }
        return borrowed;
    }
    const Clip& own = *entry.clips.front();
    const double length = (own.end - own.start) * document.fps / entry.fps;
    entry.clips.front().edit().end = std::max(own.end, own.start + std::ceil(entry.fps / 4));
    const RetargetSettings settings{.up = UpAxis::Y, .contacts = false, .tolerance = captureTolerance / 4};
    borrowed.clip =
        retarget(borrowed.document, measureCharacter(document, clip, *ours), entry, *theirs, 0, settings, progress)
            .clip;
    Clip& made = borrowed.document.clips[borrowed.clip].edit();
    made.end = made.start + std::round(length);
    for (const NodeId id : posed) {
        borrowed.nodes.insert(theirs->boneOf(id) == HumanBone::None ? noNode : (*ours)[theirs->boneOf(id)]);
    }
    // Joints that the two maps do not share go with the nearest one above them that they do.
    for (const NodeId id : document.branches(std::array{ours->hips()})) {
        NodeId above = id;
        while (above != ours->hips()
               && (ours->boneOf(above) == HumanBone::None || (*theirs)[ours->boneOf(above)] == noNode)) {
            above = document.node(above).parent;
        }
        borrowed.nodes.insert(borrowed.nodes.contains(above) && document.node(id).type == NodeType::Joint ? id
                                                                                                          : noNode);
    }
    return borrowed;
}

void keyPose(Document& document, const EditContext& context, const Cast& cast, LocalPose pose, const BodyMask& mask)
{
    for (int index = 0; index < std::ssize(cast.nodes); ++index) {
        const CastNode& node = cast.nodes[index];
        if (mask.weights.contains(node.id)) {
            AddressValues values = turnValues(document, context, node.id, pose.turn(index));
            values.merge(node.moves ? vectorValues(node.id, Property::Position, pose.local(index).position)
                                    : AddressValues());
            values.merge(node.scales ? vectorValues(node.id, Property::Scale, pose.local(index).scale)
                                     : AddressValues());
            keyValues(document, context, values);
        }
    }
    for (std::size_t index = 0; index < cast.numbers.size(); ++index) {
        if (mask.weights.contains(cast.numbers[index].owner)) {
            setKey(document, context, cast.numbers[index], pose.numbers()[index]);
        }
    }
    for (const Limb& limb : activeLimbs(document, *document.clips[context.clip])) {
        if (mask.weights.contains(limb.joints.back())) {
            matchIkToFk(document, context, limb);
        }
    }
}

} // namespace

Document libraryEntryOf(const Document& document, int clip, std::span<const NodeId> nodes, const FrameRange& range,
                        Progress& progress)
{
    const Clip& own = *document.clips[clip];
    const std::set<NodeId> posed = posedNodes(document, own, nodes);
    if (posed.empty()) {
        throw Error("Select a character, or the nodes that the pose is of");
    }
    if (range.end < range.start || range.end - range.start > longestLibraryMotion) {
        throw Error(QString("A motion in the library runs forward, for up to %1 frames").arg(longestLibraryMotion));
    }
    Document entry = range.start == range.end ? asShown(document, clip, range.start) : document;
    if (const auto map = humanoidWith(document, posed)) {
        storeHumanoid(entry, *map);
    }
    Clip solved = solvedClip(entry, clip, false, progress, range);
    solved.markers.clear();
    solved.sounds.clear();
    solved.drawings.clear();
    // Every posed node gets a key, so that a pose at rest still has a clip to be read from.
    for (const NodeId id : posed) {
        const Address address{id, Property::Position};
        solved.channels.add(
            {address},
            {{KeyList(CurveKind::Scalar, std::array{Key{range.start, fixedValue(entry, solved, address)}})}});
    }
    entry.clips = {Shared(solved)};
    entry.sets = {{posedSet, {posed.begin(), posed.end()}}};
    entry.delivery.reset();
    std::set<NodeId> roots;
    CharacterRoots finder(document, own);
    std::ranges::for_each(posed, [&](NodeId id) { roots.insert(finder.of(id)); });
    return withoutMeshes(withOnlyBranches(entry, std::vector(roots.begin(), roots.end())), [&](const Node& node) {
        return posed.contains(node.id) && node.values.length(Property::Weights) > 0;
    });
}

UsedPose applyLibraryEntry(Document& document, const EditContext& context, const Document& entry,
                           std::span<const NodeId> nodes, const PoseUse& use, Progress& progress)
{
    const Shared<Clip> own = document.clips[context.clip];
    std::set<NodeId> wanted = posedNodes(document, *own, nodes);
    if (wanted.empty()) {
        throw Error("Select the character to pose");
    }
    if (const Clip& clip = *entry.clips.front(); clip.end - clip.start > longestLibraryMotion) {
        throw Error(QString("It is longer than the library’s limit of %1 frames. Import it as a clip")
                        .arg(longestLibraryMotion));
    }
    BorrowedEntry borrowed =
        borrow(asShown(document, context.clip, context.frame), context.clip, entry, wanted, progress);
    const Document& scene = borrowed.document;
    Clip settings{.fixed = own->fixed};
    std::erase_if(settings.fixed, [](const auto& value) {
        return infoOf(value.first.property).keyable && !infoOf(value.first.property).namesNode();
    });
    const NodeId character = characterRoot(document, *own, *wanted.begin());
    const bool oneCharacter = std::ranges::all_of(wanted, [&](NodeId id) { return document.isWithin(id, character); });
    settings.tracks = {{oneCharacter ? character : noNode}};
    const Cast cast(scene, settings, settings.tracks[0].character,
                    {{context.clip, false}, {borrowed.clip, use.mirrored}});
    std::map<NodeId, NodeId> partners;
    if (use.mirrored && cast.hub >= 0) {
        requireMirrorable(scene, borrowed.clip);
        partners = mirrorPartners(scene, settings, cast.nodes[cast.hub].id);
    }
    BodyMask mask;
    for (const NodeId id : borrowed.nodes) {
        if (const NodeId taker = partners.contains(id) ? partners[id] : id;
            wanted.contains(taker) && document.isEditable(taker)) {
            mask.weights[taker] = 1;
        }
    }
    if (mask.weights.empty()) {
        throw Error("The entry poses none of the selected nodes. Select nothing, to apply all of it");
    }
    const StripSource present(scene, context.clip, settings, cast, false);
    const StripSource stored(scene, borrowed.clip, settings, cast, use.mirrored);
    const Clip& motion = stored.clip();
    Rigid placement;
    if (cast.hub >= 0) {
        const Rigid here = present.read(context.frame, context.frame).world(cast.hub);
        const Rigid there = stored.read(motion.start, motion.start).world(cast.hub);
        // A pose may twist the hips, so only a plain difference in heading is taken for the way that either faces.
        const double degrees = cast.humanoid ? yawBetween(there.turn, here.turn) : 0;
        placement = Rigid{.place = onFloor(here.place - there.place)}
            * yawAbout(there.place, std::abs(degrees) > 35 ? degrees : 0);
    }
    std::vector<double> frames = keyFrames(motion, channelsOf(motion, {}));
    frames.insert(frames.end(), {motion.start, motion.end});
    std::ranges::for_each(frames,
                          [&](double& frame) { frame = std::clamp(std::round(frame), motion.start, motion.end); });
    frames = settledFrames(frames);
    for (double done = 0; const double frame : frames) {
        progress.report(done++ / static_cast<double>(frames.size()));
        EditContext at = context;
        at.frame += frame - motion.start;
        LocalPose pose = present.read(at.frame, at.frame);
        LocalPose target = stored.read(frame, frame);
        target.move(placement);
        pose.blend(target, use.amount, mask);
        keyPose(document, at, cast, pose, mask);
    }
    return {static_cast<int>(mask.weights.size()), motion.end - motion.start, borrowed.retargeted};
}

} // namespace keyarc
