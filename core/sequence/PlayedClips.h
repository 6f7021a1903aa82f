#pragma once

#include "core/eval/Excerpt.h"

#include <mutex>

namespace keyarc {

/// The clips that a sequence plays, from which each character's part is cut at a cost that follows its own size. It is
/// safe on any thread.
class PlayedClips {
public:
    PlayedClips(Document document, int sequence);

    /// It has those clips, and last the sequence's fixed values. It has none of the sequence's earlier motion, which
    /// would keep every one before it alive.
    [[nodiscard]] const Document& document() const { return m_document; }
    /// The same, with only the character, its meshes and what they depend on, and of the played clips only `clips`.
    [[nodiscard]] Document partFor(NodeId character, const QStringList& clips) const;

private:
    [[nodiscard]] const Excerpter& excerpterOf(int clip) const;
    /// The character's branch, the meshes that are skinned to it, and what deforms those.
    [[nodiscard]] std::vector<NodeId> bodyOf(NodeId character) const;

    Document m_document;
    mutable std::mutex m_mutex;
    mutable std::map<int, Excerpter> m_excerpters;
    mutable std::multimap<NodeId, NodeId> m_children;
    mutable std::multimap<NodeId, NodeId> m_skinned; ///< By joint.
};

} // namespace keyarc
