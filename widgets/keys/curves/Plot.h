#pragma once

#include "widgets/keys/curves/Channels.h"
#include "widgets/timeline/TimeView.h"

namespace keyarc {

/// One line of a graph, with its mapping to pixels.
struct Plot {
    LineId id;
    std::shared_ptr<const Graph> graph;
    Axis time;
    Axis value;
    bool editable = true;
    bool muted = false;
    std::optional<double> cycleStart; ///< From this frame to the first key, a cycle plays the end of the curve.

    [[nodiscard]] Vec2 pixelOf(double frame, double number) const
    {
        return {time.pixelOf(frame), value.pixelOf(number)};
    }
    [[nodiscard]] Vec2 keyPixel(int index) const
    {
        return pixelOf(graph->frames()[index], graph->values(id.line)[index]);
    }
    [[nodiscard]] Vec2 handlePixel(int index, Side side) const;
    /// The half-open range of indices of the keys that lie between two pixel columns.
    [[nodiscard]] std::pair<int, int> keysBetween(double left, double right) const;
};

struct HandleRef {
    int plot = 0;
    int index = 0;
    Side side = Side::In;
};

/// The handles of selected keys that shape a segment. None when so many keys are selected that they would be clutter.
[[nodiscard]] std::vector<HandleRef> shownHandles(std::span<const Plot> plots, const KeySelection& selection);

struct KeyRef {
    int plot = 0;
    int index = 0;
};

// Picking ignores plots that cannot be edited.
[[nodiscard]] std::optional<KeyRef> keyAt(std::span<const Plot> plots, const KeySelection& selection,
                                          const Vec2& pixel);
[[nodiscard]] std::optional<HandleRef> handleAt(std::span<const Plot> plots, const KeySelection& selection,
                                                const Vec2& pixel);
[[nodiscard]] std::optional<int> plotAt(std::span<const Plot> plots, const Vec2& pixel);
[[nodiscard]] KeySelection keysIn(std::span<const Plot> plots, const Box2& pixels);
/// The bounding box of the selected keys, in pixels.
[[nodiscard]] Box2 boundsOf(std::span<const Plot> plots, const KeySelection& selection);

} // namespace keyarc
