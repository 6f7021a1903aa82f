#pragma once

#include "core/sequence/Gait.h"
#include "core/sequence/PlayedClips.h"

#include <QMap>

namespace keyarc {

/// The clips that one character's strips play, each compiled and measured when it is first needed. It does not depend
/// on where the strips lie, so it lasts while they are dragged. It is safe on any thread.
class Repertoire {
public:
    Repertoire(std::shared_ptr<const PlayedClips> played, const Clip& sequence, NodeId character);

    /// Whether it would be made the same from these.
    [[nodiscard]] bool suits(const PlayedClips& played, const Clip& sequence) const;

    /// As PlayedClips::document().
    [[nodiscard]] const Document& document() const { return m_played->document(); }
    [[nodiscard]] const Cast& cast() const;
    [[nodiscard]] const StripSource& sourceOf(const Strip& strip) const;
    /// The cast must have a hub.
    [[nodiscard]] const Gait& gaitOf(const Strip& strip) const;

private:
    struct Entry {
        std::unique_ptr<StripSource> source;
        std::unique_ptr<Gait> gait;
    };

    std::shared_ptr<const PlayedClips> m_played;
    NodeId m_character;
    QMap<QString, bool> m_sources; ///< The clips' names, each with whether any strip mirrors it.
    mutable std::recursive_mutex m_mutex;
    mutable Document m_part; ///< The character's own. It is cut when the cast is made.
    mutable std::optional<Cast> m_cast;
    mutable std::map<std::pair<QString, bool>, Entry> m_entries;
};

} // namespace keyarc
