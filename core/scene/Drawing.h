#pragma once

#include "core/base/Shared.h"
#include "core/geometry/Types.h"

#include <QStringList>
#include <map>
#include <vector>

namespace keyarc {

/// How long a stroke shows: on its own frame, until the next drawing that is held, or always.
enum class StrokeSpan { Frame, Held, Clip };
inline const QStringList strokeSpanNames{"frame", "held", "clip"};

constexpr double widestStroke = 100;

/// A line or a typed note over the view. It is never rendered.
struct Stroke {
    /// Never empty. In world space or, with `inPicture`, in heights of the camera's picture, right and up from its
    /// centre.
    std::vector<Vec3> points;
    std::vector<double> pressures; ///< 0 to 1 for each point; empty for an even line.
    bool inPicture = false;
    Vec3 color{1, 0.25, 0.25}; ///< sRGB.
    double width = 3;          ///< Pixels, in a picture 720 high.
    StrokeSpan span = StrokeSpan::Frame;
    QString text; ///< If there is any, it is written at the first point in place of the line.

    bool operator==(const Stroke&) const = default;
};

/// The strokes that were made on one frame. It is never empty.
using Drawing = std::vector<Stroke>;
using Drawings = std::map<double, Shared<Drawing>>;

/// Drawings that land on one frame are merged.
[[nodiscard]] Drawings movedDrawings(const Drawings& drawings, const auto& frameFor)
{
    Drawings moved;
    for (const auto& [frame, drawing] : drawings) {
        if (const auto [entry, added] = moved.try_emplace(frameFor(frame), drawing); !added) {
            Drawing& merged = entry->second.edit();
            merged.insert(merged.end(), drawing->begin(), drawing->end());
        }
    }
    return moved;
}

} // namespace keyarc
