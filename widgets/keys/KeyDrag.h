#pragma once

#include "widgets/keys/KeyView.h"

namespace keyarc {

struct KeyGesture {
    KeyMotion motion = KeyMotion::Move;
    Vec2 press = Vec2::Zero();
    std::optional<int> axis; ///< 0 for time only, 1 for value only.
    KeySelection grabbed;    ///< The keys under the press. They become selected once the mouse moves.
    // For scaling:
    Vec2 arm = Vec2::Zero(); ///< The pixel that follows the mouse.
    double pivotFrame = 0;
    double pivotHeight = 0; ///< Pixels.
};

/// Moves, duplicates or scales the selected keys, and marks those that they would replace.
class KeyDrag : public EditDrag {
public:
    KeyDrag(KeyView& view, KeyGesture gesture);

    void start() override;
    void move(const Pointer& pointer) override;
    void key(const QKeyEvent& event) override;
    void paint(QPainter& painter) const override;
    [[nodiscard]] QString hint() const override;

private:
    /// Gives a line's new value from its old one.
    using ValueMap = std::function<double(const Plot&, double)>;

    void translate(const Pointer& pointer);
    void scale(const Pointer& pointer);
    void apply(const TimeMap& time, const ValueMap& values, double stretch);

    KeyView& m_view;
    KeyGesture m_gesture;
    std::multimap<ChannelId, Plot> m_plots; ///< The plots whose values the drag changes.
    ChannelId m_lead;                       ///< The channel of the key that snaps and is shown in the readout.
    double m_leadFrame = 0;
    TypedAmount m_typed;
    KeySelection m_collisions;
    QString m_readout;
};

} // namespace keyarc
