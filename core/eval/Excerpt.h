#pragma once

#include "core/eval/Links.h"
#include "core/eval/secondary/SecondaryMotion.h"

#include <set>

namespace keyarc {

/// A document with only these nodes, the nodes that they depend on, and the one clip. It poses them as the full
/// document does but much faster, so trails and their drags work on one.
///
/// `physics` says whether the flights, or those and the springs on joints, come too. An edit that writes keys wants the
/// motion without them, since they are applied to whatever is keyed.
[[nodiscard]] Document excerpt(const Document& document, int clip, std::vector<NodeId> nodes,
                               Secondary physics = Secondary::Off);

/// Cuts many excerpts from one clip, each at a cost that follows its own size. The document must outlive it.
class Excerpter {
public:
    /// `most` is the most physics that will be asked for.
    Excerpter(const Document& document, int clip, Secondary most = Secondary::Off);

    /// These nodes and all that they depend on.
    [[nodiscard]] std::set<NodeId> sourcesOf(std::vector<NodeId> nodes, Secondary physics = Secondary::Off) const;
    /// As excerpt().
    [[nodiscard]] Document of(std::vector<NodeId> nodes, Secondary physics = Secondary::Off) const;

private:
    /// The nodes that decide how a flight or a set of springs moves.
    struct Deciders {
        Secondary physics;
        std::vector<NodeId> nodes;
    };

    const Document& m_document;
    const Clip& m_clip;
    Links m_links;
    std::multimap<NodeId, std::size_t> m_plants;                       ///< Their indices, by node.
    std::multimap<NodeId, std::shared_ptr<const Deciders>> m_deciders; ///< By each node that they move.
};

/// The entries of `changes`, which may be null, whose owners exist in the excerpt `part`.
[[nodiscard]] AddressValues changesWithin(const Document& part, const AddressValues* changes);
/// Writes an excerpt's nodes, their channels and their fixed values back into the full document.
void graft(Document& document, int clip, const Document& part);

} // namespace keyarc
