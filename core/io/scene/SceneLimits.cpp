#include "core/io/scene/SceneLimits.h"

#include "core/base/Error.h"
#include "core/io/scene/SceneFile.h"

#include <numeric>
#include <ranges>
#include <unordered_set>

namespace keyarc {
namespace {

/// These throw Error with only the fault; within() adds the part's name. NaN fails every check.
void requireNumber(double number)
{
    if (!(std::abs(number) <= limits::number)) {
        throw Error(QString("the number %1, past the limit of ±%2").arg(number).arg(limits::number));
    }
}

void requireFrame(double frame)
{
    if (!(std::abs(frame) <= limits::frame)) {
        throw Error(QString("frame %1, past the limit of ±%2").arg(frame).arg(limits::frame));
    }
}

template <class Array>
void requireNumbers(const Array& array)
{
    using Number = std::remove_cvref_t<decltype(*array.data())>;
    // The sum is quicker, and nearly always settles it.
    if (!(Eigen::Map<const Eigen::ArrayX<Number>>(array.data(), array.size()).abs().sum() <= limits::number)) {
        std::for_each_n(array.data(), array.size(), requireNumber);
    }
}

void checkMesh(const Mesh& mesh)
{
    validate(mesh);
    forEachVertexArray(mesh, [](const auto& array) { requireNumbers(array); });
    requireNumbers(mesh.weights);
    if (mesh.joints.rows() > 256) {
        throw Error("more than the limit of 256 joints on a vertex");
    }
}

void checkNode(const Node& node, const Node* old, std::unordered_set<const Mesh*>& checked)
{
    for (const PropertyInfo& info : properties()) {
        if (info.owner == Owner::Node) {
            requireNumbers(node.values.numbers(info.id));
        }
    }
    if (node.skin && (!old || old->skin != node.skin)) {
        std::ranges::for_each(node.skin->inverseBinds, [](const Affine& bind) { requireNumbers(bind.matrix()); });
    }
    if (node.mesh && (!old || old->mesh != node.mesh) && checked.insert(node.mesh.get()).second) {
        checkMesh(*node.mesh);
    }
}

void checkKeys(const KeyList& keys, const KeyList* old)
{
    if (keys.empty() || (old && old->isSharedWith(keys))) {
        return;
    }
    if (keys.size() > limits::keysPerChannel) {
        throw Error(QString("%1 keys, past the limit of %2").arg(keys.size()).arg(limits::keysPerChannel));
    }
    requireFrame(keys.firstFrame());
    requireFrame(keys.lastFrame());
    // An edit of a few keys leaves the others in order, so only a list that is made afresh is read through.
    if (const std::vector<double> frames = old ? std::vector<double>() : keys.frames();
        std::ranges::adjacent_find(frames, std::greater_equal()) != frames.end()) {
        throw Error("two keys on one frame");
    }
    for (int chunk = 0; chunk < keys.chunkCount(); ++chunk) {
        if (!old || chunk >= old->chunkCount() || old->numbersIn(chunk).data() != keys.numbersIn(chunk).data()) {
            requireNumbers(keys.numbersIn(chunk));
            requireNumbers(keys.handlesIn(chunk));
        }
    }
}

void checkChannel(const Channel& channel, const Channel* old)
{
    checkKeys(channel.curve.keys, old ? &old->curve.keys : nullptr);
    if (channel.frozen) {
        checkKeys(channel.frozen->keys, old && old->frozen ? &old->frozen->keys : nullptr);
    }
    requireFrame(channel.offset);
    requireFrame(channel.mutedAt.value_or(0));
    requireNumber(channel.noise ? channel.noise->amount : 0);
}

/// Checks everything in the clip but its channels.
void checkClip(const Clip& clip)
{
    const auto requireValues = [](const AddressValues& values) {
        std::ranges::for_each(values | std::views::values, requireNumbers<Value>);
    };
    const FrameRange played = clip.playedRange();
    std::ranges::for_each(std::array{clip.start, clip.end, played.start, played.end}, requireFrame);
    std::ranges::for_each(clip.sounds, requireFrame, &SoundStrip::start);
    std::ranges::for_each(clip.drawings | std::views::keys, requireFrame);
    if (std::ssize(clip.sounds) > limits::sounds) {
        throw Error(QString("more sounds than the limit of %1").arg(limits::sounds));
    }
    std::ranges::for_each(clip.markers | std::views::keys, requireFrame);
    std::ranges::for_each(clip.ghosts, requireFrame);
    std::ranges::for_each(clip.unkeyed | std::views::keys, requireFrame);
    std::ranges::for_each(clip.unkeyed | std::views::values, requireValues);
    requireValues(clip.fixed);
    for (const Plant& plant : clip.plants) {
        std::ranges::for_each(std::array{plant.start, plant.end, plant.easeIn, plant.easeOut}, requireFrame);
        requireNumbers(plant.position);
        requireNumbers(plant.rotation);
    }
    for (const Flight& flight : clip.flights) {
        std::ranges::for_each(std::array{flight.start, flight.end, flight.easeIn, flight.easeOut}, requireFrame);
    }
    for (const StripTrack& track : clip.tracks) {
        std::ranges::for_each(track.strips, requireNumbers<Vec3>, &Strip::offset);
    }
    if (clip.cycle) {
        requireNumbers(clip.cycle->rootMotion);
        std::ranges::for_each(clip.cycle->followers | std::views::values, requireNumbers<Vec3>);
    }
}

/// Puts the name of the part before the fault that `check` finds.
void within(const auto& name, const auto& check)
{
    try {
        check();
    } catch (const Error& error) {
        throw Error(QString("“%1” would have %2").arg(name(), error.message()));
    }
}

/// A quick upper bound on the file's size, in bytes.
std::int64_t sizeBound(const Document& document)
{
    constexpr std::int64_t entry = 512; // A key or a value as text, or the head of a channel.
    std::int64_t bytes = 0;
    std::unordered_set<const void*> counted{nullptr};
    const auto addFile = [&](const auto& file) {
        bytes += counted.insert(file.get()).second ? entry + file->bytes.size() / 3 * 4 : 0;
    };
    const auto addPassthrough = [&](const Passthrough& passthrough) {
        for (const Fragment& fragment : passthrough | std::views::values) {
            bytes += 2 * fragment.json.size() + entry * (1 + std::ssize(fragment.references));
            std::ranges::for_each(fragment.references, addFile, &Reference::file);
        }
    };
    const auto addKeys = [&](const KeyList& keys, bool discrete) {
        static const KeyList none;
        bytes += entry + (discrete || keys.size() < 64 ? entry * keys.size() : 2 * std::int64_t(keys.bytesNotIn(none)));
    };
    for (const Shared<Node>& node : document.nodes) {
        bytes += entry * (8 + node->values.pointCount() + (node->skin ? std::ssize(node->skin->joints) : 0));
        addFile(node->image);
        bytes += node->lettering
            ? std::transform_reduce(
                  node->lettering->glyphs.begin(), node->lettering->glyphs.end(), entry, std::plus(),
                  [&](const auto& glyph) { return entry + 128 * std::int64_t(knotCount(glyph.figure)); })
            : 0;
        addPassthrough(node->passthrough);
        if (const Mesh* mesh = node->mesh.get(); counted.insert(mesh).second) {
            std::int64_t numbers = 2 * mesh->weights.size() + std::ssize(mesh->indices);
            forEachVertexArray(*mesh, [&](const auto& array) { numbers += array.size() + entry; });
            for (const MeshPart& part : mesh->parts) {
                numbers += entry + std::ssize(part.lines) + std::ssize(part.points);
            }
            bytes += 6 * numbers;
        }
    }
    addPassthrough(document.passthrough);
    for (const Shared<Material>& material : document.materials) {
        bytes += entry * (8 + material->parameters.size());
        std::ranges::for_each(material->maps, addFile, &TextureMap::image);
        addPassthrough(material->passthrough);
    }
    for (const Shared<Clip>& clip : document.clips) {
        std::ranges::for_each(clip->sounds, addFile, &SoundStrip::sound);
        for (const Shared<Drawing>& drawing : clip->drawings | std::views::values) {
            for (const Stroke& stroke : *drawing) {
                bytes += entry + 48 * std::ssize(stroke.points) + 6 * stroke.text.size();
            }
        }
        addPassthrough(clip->passthrough);
        bytes += entry
            * std::int64_t(1 + clip->fixed.size() + clip->markers.size() + clip->sounds.size() + clip->plants.size()
                           + clip->flights.size());
        for (const AddressValues& changes : clip->unkeyed | std::views::values) {
            bytes += entry * std::ssize(changes);
        }
        for (const auto& [id, channel] : clip->channels) {
            const bool discrete = infoOf(id.address.property).isDiscrete();
            addKeys(channel.curve.keys, discrete);
            if (channel.frozen) {
                addKeys(channel.frozen->keys, discrete);
            }
        }
    }
    return bytes;
}

} // namespace

void requireFewReferences(const Document& document)
{
    const auto typeOf = [](const Shared<Node>& node) { return node->type; };
    if (std::ranges::count(document.nodes, NodeType::Reference, typeOf) > limits::referenceNodes) {
        throw Error(QString("A scene may have at most %1 references").arg(limits::referenceNodes));
    }
}

void requireWithinLimits(const Document& document, const Document& before)
{
    if (std::ssize(document.nodes) > limits::nodes) {
        throw Error(QString("The scene would have more nodes than the limit of %1").arg(limits::nodes));
    }
    requireFewReferences(document);
    std::unordered_set<const Mesh*> checked;
    for (const Shared<Node>& node : document.nodes) {
        if (const Node* old = before.find(node->id); old != &*node) {
            within([&] { return node->name; }, [&] { checkNode(*node, old, checked); });
        }
    }
    for (std::size_t index = 0; index < document.clips.size(); ++index) {
        const Clip& clip = *document.clips[index];
        const Clip* old = index < before.clips.size() ? &*before.clips[index] : nullptr;
        if (old == &clip) {
            continue;
        }
        within([&] { return clip.name; }, [&] { checkClip(clip); });
        for (const ChannelMap::Entry& entry : clip.channels) {
            within([&] { return document.titleOf(entry.first.address); },
                   [&] { checkChannel(entry.second, old ? old->channel(entry.first) : nullptr); });
        }
    }
}

void requireSavableSize(const Document& document, const Document& before, std::int64_t mostBytes)
{
    // Only a scene that may be near the limit is written out to be measured.
    if (const std::int64_t bound = sizeBound(document); bound > mostBytes && bound > sizeBound(before)) {
        std::int64_t bytes = 0;
        writeScene(document, [&](QByteArrayView piece) {
            if (bytes += piece.size(); bytes > mostBytes) {
                throw Error(QString("The scene's file would be larger than the limit of %1 MiB").arg(mostBytes >> 20));
            }
        });
    }
}

void requireSavable(const Document& document, const Document& before)
{
    requireWithinLimits(document, before);
    requireSavableSize(document, before);
}

} // namespace keyarc
