#include "core/sequence/Repertoire.h"

namespace keyarc {
namespace {

bool isPlayedFor(const StripTrack& track, NodeId character)
{
    return track.character == character && !track.muted;
}

/// Keeps only what a Repertoire depends on. Above all, it drops the sequence's earlier motion, which would keep every
/// one before it alive.
Document playedPart(Document document, int sequence, NodeId character)
{
    const Shared<Clip> own = document.clips[sequence];
    Clip settings{.name = own->name, .fixed = own->fixed};
    std::set<QString> names;
    for (const StripTrack& track : own->tracks) {
        settings.tracks.push_back({track.character});
        for (const Strip& strip : isPlayedFor(track, character) ? track.strips : std::vector<Strip>()) {
            names.insert(strip.clip);
        }
    }
    std::erase_if(document.clips, [&](const Shared<Clip>& clip) { return names.erase(clip->name) == 0; });
    document.clips.emplace_back(std::move(settings));
    return document;
}

std::map<int, bool> sourcesOf(const Document& part, const Clip& sequence, NodeId character)
{
    std::map<int, bool> sources;
    for (const StripTrack& track : sequence.tracks) {
        for (const Strip& strip : isPlayedFor(track, character) ? track.strips : std::vector<Strip>()) {
            sources[part.indexOfClip(strip.clip)] |= strip.mirrored;
        }
    }
    return sources;
}

} // namespace

Repertoire::Repertoire(const Document& document, int sequence, NodeId character)
    : m_character(character)
    , m_document(playedPart(document, sequence, character))
    , m_sources(sourcesOf(m_document, *document.clips[sequence], character))
{
}

const Cast& Repertoire::cast() const
{
    const std::scoped_lock lock(m_mutex);
    return m_cast ? *m_cast : m_cast.emplace(m_document, *m_document.clips.back(), m_character, m_sources);
}

bool Repertoire::suits(const Document& document, int sequence, NodeId character) const
{
    const Document part = playedPart(document, sequence, character);
    const auto motionOf = [](const Shared<Clip>& clip) { return clip->strips.motion.get(); };
    return character == m_character && part.fps == m_document.fps && part.scene == m_document.scene
        && part.nodes == m_document.nodes && part.materials == m_document.materials && part.clips == m_document.clips
        && std::ranges::equal(part.clips, m_document.clips, {}, motionOf, motionOf)
        && sourcesOf(part, *document.clips[sequence], character) == m_sources;
}

const StripSource& Repertoire::sourceOf(const Strip& strip) const
{
    const std::scoped_lock lock(m_mutex);
    Entry& entry = m_entries[{strip.clip, strip.mirrored}];
    if (!entry.source) {
        entry.source = std::make_unique<StripSource>(m_document, m_document.indexOfClip(strip.clip),
                                                     *m_document.clips.back(), cast(), strip.mirrored);
    }
    return *entry.source;
}

const Gait& Repertoire::gaitOf(const Strip& strip) const
{
    const std::scoped_lock lock(m_mutex);
    Entry& entry = m_entries[{strip.clip, strip.mirrored}];
    if (!entry.gait) {
        entry.gait = std::make_unique<Gait>(sourceOf(strip), cast());
    }
    return *entry.gait;
}

} // namespace keyarc
