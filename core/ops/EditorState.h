#pragma once

#include "core/edit/keys/KeySelection.h"
#include "core/scene/Document.h"

namespace keyarc {

struct Selection {
    std::vector<NodeId> nodes; ///< The last is the active one.
    KeySelection keys;
    std::vector<int> points; ///< The active node's control points or, with a shape, its vertices. They ascend.
    int plant = -1;          ///< An index into the clip's plants, in place of any keys.
    int flight = -1;         ///< Likewise into its flights.
    int shape = -1;          ///< The active node's shape key that is being edited.
    StripId strip;           ///< A track of the clip, and perhaps one of its strips.
    QStringList clips;       ///< Those chosen in the clip browser, by name.

    [[nodiscard]] bool contains(NodeId id) const { return std::ranges::find(nodes, id) != nodes.end(); }
    [[nodiscard]] NodeId active() const { return nodes.empty() ? noNode : nodes.back(); }
    bool operator==(const Selection&) const = default;
};

/// What an undo step restores.
struct EditorState {
    Document document;
    Selection selection;
    int clip = 0;
    int layer = baseLayer; ///< The one that takes new keys.
};

enum class SelectMode { Replace, Add, Remove, Toggle };

} // namespace keyarc
