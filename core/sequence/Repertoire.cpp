#include "core/sequence/Repertoire.h"

namespace keyarc {
namespace {

QMap<QString, bool> sourcesOf(const Clip& sequence, NodeId character)
{
    QMap<QString, bool> sources;
    for (const StripTrack& track : sequence.tracks) {
        if (track.character == character && !track.muted) {
            std::ranges::for_each(track.strips, [&](const Strip& strip) { sources[strip.clip] |= strip.mirrored; });
        }
    }
    return sources;
}

} // namespace

Repertoire::Repertoire(std::shared_ptr<const PlayedClips> played, const Clip& sequence, NodeId character)
    : m_played(std::move(played))
    , m_character(character)
    , m_sources(sourcesOf(sequence, character))
{
}

const Cast& Repertoire::cast() const
{
    const std::scoped_lock lock(m_mutex);
    if (!m_cast) {
        m_part = m_character == noNode ? document() : m_played->partFor(m_character, m_sources.keys());
        std::map<int, bool> sources;
        for (const auto& [name, mirrored] : m_sources.asKeyValueRange()) {
            sources[m_part.indexOfClip(name)] = mirrored;
        }
        return m_cast.emplace(m_part, *m_part.clips.back(), m_character, sources);
    }
    return *m_cast;
}

bool Repertoire::suits(const PlayedClips& played, const Clip& sequence) const
{
    const Document& was = document();
    const Document& now = played.document();
    const auto isUnchanged = [&](const QString& name) {
        const Shared<Clip>& before = was.clips[was.indexOfClip(name)];
        const Shared<Clip>& after = now.clips[now.indexOfClip(name)];
        return before == after && before->strips.motion == after->strips.motion;
    };
    return sourcesOf(sequence, m_character) == m_sources && now.fps == was.fps && now.scene == was.scene
        && now.nodes == was.nodes && now.materials == was.materials && now.clips.back() == was.clips.back()
        && std::ranges::all_of(m_sources.keys(), isUnchanged);
}

const StripSource& Repertoire::sourceOf(const Strip& strip) const
{
    const std::scoped_lock lock(m_mutex);
    Entry& entry = m_entries[{strip.clip, strip.mirrored}];
    if (!entry.source) {
        const Cast& own = cast();
        entry.source = std::make_unique<StripSource>(m_part, m_part.indexOfClip(strip.clip), *m_part.clips.back(), own,
                                                     strip.mirrored);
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
