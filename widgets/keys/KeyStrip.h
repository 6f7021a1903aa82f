#pragma once

#include "core/curve/Curve.h"
#include "core/scene/Warp.h"
#include "widgets/timeline/Axis.h"

#include <QList>
#include <QPainter>

namespace keyarc {

/// What the dope sheet needs to know of one channel.
struct KeyTimes {
    KeyTimes(const Curve& curve, const Warp* warp);

    std::vector<double> frames;
    std::vector<Vec2> moving; ///< From movingSpans().
};

/// One row of the dope sheet: any number of channels, gathered by pixel column so that the cost of drawing does not
/// depend on how many keys they have.
class KeyStrip {
public:
    KeyStrip(const Axis& time, int width);

    void add(const KeyTimes& times, const QList<double>& selected, bool editable);
    /// `middle` is the Y of the row's centre line, in pixels.
    void paint(QPainter& painter, int middle, double radius) const;

    /// The ranges of pixel columns, from key to key, over which no channel changes value.
    [[nodiscard]] std::vector<std::pair<int, int>> holds() const;

private:
    enum Mark : std::uint8_t { Plain = 1, Selected = 2, Locked = 4, Moving = 8, AnyKey = Plain | Selected | Locked };

    /// Frames outside the view are clamped to the outermost columns.
    [[nodiscard]] int columnOf(double frame) const;

    Axis m_time;
    std::vector<std::uint8_t> m_columns;
};

} // namespace keyarc
