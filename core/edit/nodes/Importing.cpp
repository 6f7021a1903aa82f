#include "core/edit/nodes/Importing.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/edit/art/Stacking.h"
#include "core/edit/clips/Clips.h"
#include "core/edit/clips/Timing.h"
#include "core/edit/curves/RotationModes.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/nodes/Copying.h"
#include "core/edit/nodes/Nodes.h"
#include "core/edit/nodes/Transforming.h"
#include "core/edit/rig/RestPose.h"
#include "core/eval/Links.h"
#include "core/eval/Track.h"
#include "core/scene/Units.h"
#include "core/sequence/Flattening.h"

#include <QRegularExpression>
#include <ranges>

namespace keyarc {
namespace {

bool isBlank(const Shared<Clip>& clip)
{
    return !clip->hasMotion() && clip->fixed.empty() && clip->unkeyed.empty() && clip->markers.empty()
        && clip->sounds.empty() && clip->drawings.empty() && !clip->cycle;
}

void addCredits(Document& document, const Document& other)
{
    document.credits << other.credits;
    document.credits.removeDuplicates();
}

IdMap copyMaterials(Document& document, const Document& other)
{
    QStringList fileIds;
    IdMap copies;
    for (Shared<Material> material : other.materials) {
        copies.insert(material->id, document.nextMaterialId());
        material.edit().id = document.nextMaterialId();
        document.materials.push_back(std::move(material));
    }
    std::ranges::transform(document.materials, std::back_inserter(fileIds), [](const auto& at) { return at->fileId; });
    fileIds = uniqueNames(fileIds);
    for (const MaterialId id : std::as_const(copies)) {
        document.editMaterial(id).fileId = fileIds[document.indexOfMaterial(id)];
    }
    return copies;
}

/// Copies the passthrough data of the other file and of its materials, with references redirected to the copies.
void copyPassthrough(Document& document, const Document& other, const IdMap& copies)
{
    const auto copyOf = [&](int id) { return copies.value(id); };
    for (const Shared<Material>& material : other.materials) {
        document.editMaterial(copies[material->id]).passthrough = withIdsReplaced(material->passthrough, copyOf);
    }
    QSet<QString> taken;
    std::ranges::for_each(document.passthrough | std::views::keys, [&](const QString& key) { taken.insert(key); });
    for (auto& [key, fragment] : withIdsReplaced(other.passthrough, copyOf)) {
        document.passthrough[*taken.insert(uniqueName(key, taken))] = std::move(fragment);
    }
    document.artFiles.insert(other.artFiles.begin(), other.artFiles.end());
    document.omissions << other.omissions;
    document.omissions.removeDuplicates();
}

/// Matches materials that have the same name and the same parameters.
IdMap materialNamesakes(const Document& document, const Document& other)
{
    QHash<QString, const Material*> own;
    std::ranges::for_each(document.materials, [&](const Shared<Material>& at) { own.insert(at->fileId, &*at); });
    IdMap ids;
    for (const Shared<Material>& material : other.materials) {
        if (const Material* same = own.value(material->fileId); same && same->parameters == material->parameters) {
            ids.insert(material->id, same->id);
        }
    }
    return ids;
}

bool hasNoMotion(const Document& document)
{
    return document.clips.size() == 1 && isBlank(document.clips.front());
}

/// A scene that has no motion takes the rate of the clips that are to come.
void adoptRate(Document& document, double fps)
{
    if (hasNoMotion(document)) {
        setFrameRate(document, fps, true);
    }
}

/// Drops the one clip of a scene that has no motion.
void makeRoomForClips(Document& document)
{
    if (hasNoMotion(document)) {
        document.clips.clear();
    }
}

/// The clip with its nodes replaced by `ids`. What it holds for other nodes, and for the scene, is left out.
Clip carriedOver(const Clip& source, const IdMap& ids)
{
    Clip clip = source;
    const auto isForeign = [](const Address& address) {
        return infoOf(address.property).owner != Owner::Layer && address != timeWarpAddress;
    };
    clip.channels.eraseIf([&](const ChannelId& id) { return isForeign(id.address); });
    std::erase_if(clip.fixed, [&](const auto& entry) { return isForeign(entry.first); });
    clip.unkeyed.clear();
    clip.plants.clear();
    clip.flights.clear();
    clip.warps = {};
    clip.strips = {};
    replaceNamedNodes(clip, [&](NodeId id) { return ids.value(id); });
    clip.passthrough = withIdsReplaced(clip.passthrough, [&](int id) { return ids.value(id); });
    if (const auto& cycle = source.cycle) {
        clip.cycle = ids.contains(cycle->root) ? Cycle{ids[cycle->root], cycle->rootMotion} : Cycle();
    }
    copyMotion(clip, source, ids);
    return clip;
}

Clip fitted(Clip clip, double rates)
{
    return rates == 1 ? clip : stretched(std::move(clip), rates);
}

/// An empty scene takes the other file's unit, and the axes in which an FBX is to go back.
void matchUnits(Document& document, Document& other)
{
    if (document.nodes.empty()) {
        convertUnit(document, other.unit());
        document.scene.setVector(Property::FbxAxes, other.scene.vector(Property::FbxAxes));
    }
    convertUnit(other, document.unit());
}

IdMap namesakes(const Document& document, const Document& other)
{
    const auto bare = [](QString name) {
        static const QRegularExpression prefix("^.*[:|]");
        return name.remove(prefix).replace(' ', '_').toCaseFolded();
    };
    QHash<QString, NodeId> exact;
    QMultiHash<QString, NodeId> loose;
    for (const Shared<Node>& node : document.nodes) {
        exact.insert(node->name, node->id);
        loose.insert(bare(node->name), node->id);
    }
    IdMap ids;
    QSet<NodeId> used;
    for (const bool strict : {true, false}) {
        for (const Shared<Node>& node : other.nodes) {
            const QList<NodeId> alike = loose.values(bare(node->name));
            const NodeId id = strict ? exact.value(node->name, noNode) : (alike.size() == 1 ? alike.front() : noNode);
            if (id != noNode && !used.contains(id) && !ids.contains(node->id) && document.isEditable(id)) {
                used.insert(ids[node->id] = id);
            }
        }
    }
    return ids;
}

/// Drops channels and values that do not fit the matched nodes: lists of another length, and links to unmatched nodes.
void trim(Clip& clip, const Document& document, const Document& other, const IdMap& ids)
{
    const auto misfits = [&](const Address& address, const Value& value) {
        if (!isOnNode(address) || !ids.contains(address.owner)) {
            return false;
        }
        const auto count = [&](const Node& node) { return node.values.channelCount(address.property); };
        const auto linked = static_cast<NodeId>(infoOf(address.property).namesNode() ? value.x() : 0);
        return count(document.node(ids[address.owner])) != count(other.node(address.owner))
            || (address.property == Property::Custom
                && !std::ranges::equal(document.node(ids[address.owner]).custom, other.node(address.owner).custom, {},
                                       &CustomProperty::name, &CustomProperty::name))
            || (linked != noNode && !ids.contains(linked));
    };
    std::erase_if(clip.fixed, [&](const auto& entry) { return misfits(entry.first, entry.second); });
    clip.channels.eraseIf([&](const ChannelId& id) {
        return std::ranges::any_of(clip.channel(id)->curve.keys.all(),
                                   [&](const Key& key) { return misfits(id.address, key.value); });
    });
    clip.unkeyed.clear();
}

/// Adjusts a node whose keys have been copied, so that it moves relative to its parent as the source does. `frame` maps
/// the source's parent space to the target's. This is needed because each file has its own rest matrix, and its own
/// values for what is not keyed.
void reseat(Clip& clip, const Node& target, const Document& other, const Clip& source, NodeId sourceId,
            const Affine& frame)
{
    const auto playedBy = [&](Property property, int index) {
        return fixedValue(other, source, {sourceId, property, index});
    };
    Affine rest;
    for (int index = 0; index < 16; ++index) {
        rest.data()[index] = playedBy(Property::Rest, index).x();
        clip.fixed.erase({target.id, Property::Rest, index});
    }
    const double factor = frame.linear().col(0).norm();
    rest = frame * rest * Eigen::Scaling(1 / factor);
    const Affine change = target.values.rest().inverse() * rest;
    const bool folds = change.linear().isIdentity(1e-6);
    const auto hold = [&](Property property, int index, const Value& value) {
        if (const Address address{target.id, property, index}; !clip.channel({address})) {
            clip.fixed[address] = value;
            if ((value - target.values.get(property, index)).norm() <= 1e-9 * (1 + value.norm())) {
                clip.fixed.erase(address);
            }
        }
    };
    for (int index = 0; index < 16 && !folds; ++index) {
        hold(Property::Rest, index, scalarValue(rest.data()[index]));
    }
    const auto places = [](const PropertyInfo& info) { return info.transform || info.topic == Topic::Axes; };
    for (const PropertyInfo& info : properties() | std::views::filter(places)) {
        for (int index = 0; index < target.values.channelCount(info.id); ++index) {
            Value value = playedBy(info.id, index);
            if (const Address address{target.id, info.id, index}; info.id == Property::Position) {
                const double shift = folds ? change.translation()[index] : 0;
                value.x() = factor * value.x() + shift;
                std::vector<ChannelId> ids;
                std::ranges::copy(clip.channels.of(address) | std::views::keys, std::back_inserter(ids));
                for (const ChannelId& id : ids) {
                    scaleValues(clip.channels.at(id), factor,
                                id.layer == baseLayer || clip.layer(id.layer).overrides ? shift : 0);
                }
            }
            hold(info.id, index, value);
        }
    }
    if (clip.cycle && clip.cycle->root == target.id) {
        clip.cycle->rootMotion *= factor;
    }
}

} // namespace

Arrival importNodes(Document& document, int clip, Document other, ImportedMotion motion)
{
    if (std::ssize(document.nodes) + std::ssize(other.nodes) >= limits::nodes) {
        throw Error(QString("The scene would have more nodes than the limit of %1").arg(limits::nodes));
    }
    matchUnits(document, other);
    std::vector<NodeId> ids;
    std::ranges::transform(other.nodes, std::back_inserter(ids), [](const Shared<Node>& node) { return node->id; });
    const bool addsClips = motion == ImportedMotion::NewClips && !std::ranges::all_of(other.clips, isBlank);
    if (addsClips) {
        adoptRate(document, other.fps);
    }
    const double top = orderOnTop(document);
    IdMap everything = copyMaterials(document, other);
    const IdMap copies = copyNodes(document, other, ids, everything);
    everything.insert(copies);
    copyPassthrough(document, other, everything);
    for (const NodeId copy : copies) {
        stretchDurations(document.nodes[document.indexOf(copy)], document.fps / other.fps);
        if (const Node& node = document.node(copy); node.art && infoOf(node.type).flat) {
            document.editNode(copy).values.setNumber(Property::Order, top + node.values.number(Property::Order));
        }
    }
    addCredits(document, other);
    Arrival arrival{topmost(other, ids), clip};
    std::ranges::for_each(arrival.nodes, [&](NodeId& id) { id = copies[id]; });
    if (motion == ImportedMotion::FirstIntoClip) {
        flattenClip(other, 0);
        Clip first = fitted(*other.clips.front(), document.fps / other.fps);
        first.channels.eraseIf([](const ChannelId& id) { return id.layer != baseLayer; });
        first.unkeyed.clear();
        copyMotion(document.clips[clip].edit(), first, everything);
    } else if (addsClips) {
        makeRoomForClips(document);
        arrival.clip = static_cast<int>(document.clips.size());
        std::vector<Clip> clips;
        clips.reserve(other.clips.size());
        for (const Shared<Clip>& source : other.clips) {
            clips.push_back(carriedOver(fitted(*source, document.fps / other.fps), everything));
        }
        appendClips(document, std::move(clips));
    }
    return arrival;
}

Arrival importClips(Document& document, Document other, Progress& progress)
{
    matchUnits(document, other);
    const IdMap ids = namesakes(document, other);
    Arrival arrival;
    for (const auto nodes = other.nodes; const Shared<Node>& node : nodes) {
        progress.report(double(node->id) / other.nextId());
        const bool keyed = std::ranges::any_of(
            other.clips, [&](const Shared<Clip>& clip) { return !channelsOf(*clip, {&node->id, 1}).empty(); });
        if (ids.contains(node->id)) {
            arrival.matched += keyed ? 1 : 0;
            setRotationMode(other, node->id, document.node(ids[node->id]).values.choice<int>(Property::RotationMode));
        } else if (keyed) {
            arrival.unmatched << node->name;
        }
    }
    if (arrival.matched == 0) {
        throw Error(arrival.unmatched.isEmpty() ? "The file has no keys"
                                                : "No names match. The file animates " + listed(arrival.unmatched));
    }
    addCredits(document, other);
    const IdMap materials = materialNamesakes(document, other);
    const Pose theirs = restPose(other);
    const Pose ours = restPose(document);
    adoptRate(document, other.fps);
    makeRoomForClips(document);
    arrival.clip = static_cast<int>(document.clips.size());
    std::vector<Clip> clips;
    for (const Shared<Clip>& shared : other.clips) {
        Clip source = fitted(*shared, document.fps / other.fps);
        trim(source, document, other, ids);
        Clip clip = carriedOver(source, ids);
        copyMotion(clip, source, materials);
        for (const auto& [from, to] : ids.asKeyValueRange()) {
            const NodeId parent = other.node(from).parent;
            Affine frame = ours.hierarchyWorld(ours.of(to)).inverse() * theirs.hierarchyWorld(theirs.of(from));
            if (!frame.matrix().allFinite() || !isInvertible(frame.linear())
                || !isInvertible(document.node(to).values.rest().linear())) {
                throw Error(QString("“%1” is scaled to nothing at rest").arg(document.node(to).name));
            }
            // Below a matched parent only the unit of length can differ.
            frame = ids.contains(parent) && ids[parent] == document.node(to).parent
                ? Affine(Eigen::Scaling(frame.linear().col(0).norm()) * Affine::Identity())
                : frame;
            reseat(clip, document.node(to), other, source, from, frame);
        }
        std::erase_if(clip.plants, [&](const Plant& plant) {
            return linkOf(document, clip, plant.node, Property::IkTarget) == noNode;
        });
        // IK that only this scene has would hide the keys of its joints.
        for (const Limb& limb : limbsOf(document, clip)) {
            const NodeId tip = ids.key(limb.tip, noNode);
            if (std::ranges::any_of(limb.joints, [&](NodeId id) { return clip.animates(id); })
                && (tip == noNode || linkOf(other, source, tip, Property::IkTarget) == noNode)) {
                clip.fixed[{limb.tip, Property::IkBlend}] = scalarValue(0);
            }
        }
        clips.push_back(std::move(clip));
    }
    appendClips(document, std::move(clips));
    requireSoundLinks(document);
    return arrival;
}

} // namespace keyarc
