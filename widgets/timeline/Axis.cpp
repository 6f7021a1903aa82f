#include "widgets/timeline/Axis.h"

#include <algorithm>
#include <cmath>

namespace keyarc {

void Axis::zoom(double factor, double pixel)
{
    const double fixed = numberAt(pixel);
    // Limited so that neighbouring pixels are always different numbers.
    scale = std::copysign(std::clamp(std::abs(scale) * factor, 1e-13, 1e9 / std::max(std::abs(fixed), 1.0)), scale);
    origin = fixed - pixel / scale;
}

void Axis::fit(double first, double last, double fromPixel, double toPixel, double least)
{
    const double span = std::max({last - first, least, 1e-6 * std::abs(first)});
    scale = (fromPixel == toPixel ? 1 : toPixel - fromPixel) / span;
    origin = (first + last - span) / 2 - fromPixel / scale;
}

} // namespace keyarc
