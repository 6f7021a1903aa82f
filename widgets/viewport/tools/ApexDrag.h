#pragma once

#include "core/view/Camera.h"
#include "widgets/controls/DragSurface.h"

namespace keyarc {

/// One of the clip's flights, as the viewport shows it.
struct ShownFlight {
    int index = 0;
    const FlightPath* path = nullptr; ///< It lasts as long as the editor's evaluator.
    Vec3 shift = Vec3::Zero();        ///< In a cycle, to the round that is nearest the playhead.

    [[nodiscard]] Vec3 apex() const;
};

/// The few flights of the selection that are nearest the playhead.
[[nodiscard]] std::vector<ShownFlight> shownFlights(const SceneEditor& editor);
/// The index of the flight whose apex is under the pixel, or -1.
[[nodiscard]] int apexAt(const SceneEditor& editor, const Camera& camera, const Vec2& pixel);
/// Raises or lowers that apex. Null if there is none.
[[nodiscard]] std::unique_ptr<Drag> apexDragAt(SceneEditor& editor, const Camera& camera, const Vec2& pixel);

} // namespace keyarc
