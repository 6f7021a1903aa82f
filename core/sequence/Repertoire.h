#pragma once

#include "core/sequence/Gait.h"

namespace keyarc {

/// The clips that one character's strips play, each compiled and measured when it is first needed. It does not depend
/// on where the strips lie, so it lasts while they are dragged. It is safe on any thread.
class Repertoire {
public:
    Repertoire(const Document& document, int sequence, NodeId character);

    /// Whether it would be made the same from this document.
    [[nodiscard]] bool suits(const Document& document, int sequence, NodeId character) const;

    /// It has the clips that the strips play, and last the sequence's fixed values.
    [[nodiscard]] const Document& document() const { return m_document; }
    [[nodiscard]] const Cast& cast() const;
    [[nodiscard]] const StripSource& sourceOf(const Strip& strip) const;
    /// The cast must have a hub.
    [[nodiscard]] const Gait& gaitOf(const Strip& strip) const;

private:
    struct Entry {
        std::unique_ptr<StripSource> source;
        std::unique_ptr<Gait> gait;
    };

    NodeId m_character;
    Document m_document;
    std::map<int, bool> m_sources;
    mutable std::recursive_mutex m_mutex;
    mutable std::optional<Cast> m_cast;
    mutable std::map<std::pair<QString, bool>, Entry> m_entries;
};

} // namespace keyarc
