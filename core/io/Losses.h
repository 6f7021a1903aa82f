#pragma once

#include "core/bake/Fidelity.h"

#include <QMap>

namespace keyarc {

/// Finds what an export lacks by comparing it, as read back, with its source. It knows nothing of formats, so it also
/// catches what a writer forgets. Transforms and vertices are left to Fidelity, and nodes that were not exported at all
/// to the writer.
class Losses {
public:
    Losses(const Document& source, const Document& copy, const Counterparts& names);

    /// Compares meshes, materials, and the passthrough data kept from imported files.
    void compareContents();
    /// Compares colours, opacity, cameras, lights and the like over the take. `copy` starts at its frame 0.
    void compareLooks(const Take& take, const Evaluator& copy, const Scrutiny& scrutiny);

    /// A sentence for each kind of loss, naming everything that it affects.
    [[nodiscard]] QStringList lines() const;

private:
    void note(const QString& what, const QString& owner);
    void compareCustomProperties(const Node& node, const Node& other);
    void compareMeshes(const Node& node, const Mesh& mesh, const Node& other);
    void compareMaterials(const Material& material, const Material& other);
    void comparePassthrough(const Passthrough& own, std::span<const Passthrough* const> others, const QString& owner);
    void comparePoses(const Pose& pose, const Pose& other, const QString& prefix);
    [[nodiscard]] const Node* counterpartOf(NodeId node, const QHash<NodeId, QString>& names) const;

    const Document& m_source;
    const Document& m_copy;
    const Counterparts& m_names;
    QHash<QString, const Node*> m_copies;
    /// For each node's parts, the index of the copy's part; -1 for none.
    QHash<NodeId, std::vector<int>> m_parts;
    QSet<std::pair<MaterialId, MaterialId>> m_compared;
    QMap<QString, QStringList> m_owners; ///< The names affected, by kind of loss.
    QSet<QString> m_noted;
};

} // namespace keyarc
