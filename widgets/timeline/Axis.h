#pragma once

namespace keyarc {

/// Maps numbers to pixels along one direction.
struct Axis {
    double origin = 0; ///< The number at pixel 0.
    double scale = 10; ///< Pixels for each unit; negative where numbers rise up the screen.

    [[nodiscard]] double pixelOf(double number) const { return (number - origin) * scale; }
    [[nodiscard]] double numberAt(double pixel) const { return origin + pixel / scale; }
    void pan(double pixels) { origin -= pixels / scale; }
    /// Zooms about `pixel`, which keeps its number.
    void zoom(double factor, double pixel);
    /// Maps `first` and `last` to these pixels, after widening their range to at least `least`.
    void fit(double first, double last, double fromPixel, double toPixel, double least);
};

} // namespace keyarc
