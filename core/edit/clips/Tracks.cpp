#include "core/edit/clips/Tracks.h"

#include "core/eval/rig/Character.h"

namespace keyarc {
namespace {

/// Whether the track is the character's own or, for the track of all else, plays a clip that moves it.
bool isTrackOf(const Document& document, const Clip& clip, int track, NodeId character)
{
    const auto isFor = [&](const StripTrack& other) {
        return other.character != noNode
            && (document.isWithin(character, other.character) || document.isWithin(other.character, character));
    };
    const StripTrack& own = clip.tracks[track];
    if (own.character != noNode || std::ranges::any_of(clip.tracks, isFor)) {
        return isFor(own);
    }
    const std::vector<NodeId> nodes = document.branches({&character, 1});
    return std::ranges::any_of(own.strips, [&](const Strip& strip) {
        const Clip& source = *document.clips[document.indexOfClip(strip.clip)];
        return std::ranges::any_of(nodes, [&](NodeId id) { return source.animates(id); });
    });
}

} // namespace

std::vector<NodeId> charactersIn(const Document& document, std::span<const int> clips)
{
    CharacterRoots finder(document, *document.clips[clips.front()]);
    std::set<NodeId> tops;
    for (const Shared<Node>& node : document.nodes) {
        const auto moves = [&](int clip) { return document.clips[clip]->animates(node->id); };
        if (node->type == NodeType::Joint && std::ranges::any_of(clips, moves)) {
            tops.insert(finder.of(node->id));
        }
    }
    // A skeleton may have several root joints, such as its hips and its feet. What holds all those of a skin is its
    // top.
    for (const Shared<Node>& node : document.nodes) {
        std::set<NodeId> roots;
        for (const NodeId joint : node->skin ? std::span(node->skin->joints) : std::span<const NodeId>()) {
            for (const Node* at = document.find(joint); at != nullptr; at = document.find(at->parent)) {
                tops.contains(at->id) ? void(roots.insert(at->id)) : void();
            }
            tops.contains(noNode) ? void(roots.insert(noNode)) : void();
        }
        if (roots.size() > 1) {
            NodeId top = *roots.begin();
            while (top != noNode
                   && !std::ranges::all_of(roots, [&](NodeId root) { return document.isWithin(root, top); })) {
                top = document.node(top).parent;
            }
            std::ranges::for_each(roots, [&](NodeId root) { tops.erase(root); });
            tops.insert(top);
        }
    }
    return {tops.begin(), tops.end()};
}

std::optional<int> lowestTrackOf(const Document& document, const Clip& clip, NodeId character)
{
    for (int track = 0; track < std::ssize(clip.tracks); ++track) {
        if (isTrackOf(document, clip, track, character)) {
            return track;
        }
    }
    return {};
}

int addTrackFor(Document& document, int clip, NodeId character)
{
    const auto lowest = lowestTrackOf(document, *document.clips[clip], character);
    return addTrack(document, clip, lowest ? document.clips[clip]->tracks[*lowest].character : character);
}

int addTrack(Document& document, int clip, NodeId character)
{
    std::vector<StripTrack>& tracks = document.clips[clip].edit().tracks;
    tracks.push_back({character});
    return static_cast<int>(tracks.size()) - 1;
}

NodeId onlyCharacterIn(const Document& document, int clip)
{
    const std::vector<NodeId> characters = charactersIn(document, std::array{clip});
    return characters.size() == 1 ? characters.front() : noNode;
}

bool suitsTrack(const Document& document, const Clip& clip, int track, NodeId character)
{
    const StripTrack& own = clip.tracks[track];
    if (character == noNode || isTrackOf(document, clip, track, character)) {
        return true;
    }
    const auto lowest = lowestTrackOf(document, clip, character);
    return own.character == noNode
        && (lowest ? clip.tracks[*lowest].character == noNode
                   : std::ranges::all_of(own.strips, [&](const Strip& strip) {
                         return charactersIn(document, std::array{document.indexOfClip(strip.clip)}).empty();
                     }));
}

} // namespace keyarc
