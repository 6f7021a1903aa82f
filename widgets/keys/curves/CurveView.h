#pragma once

#include "widgets/keys/KeyView.h"
#include "widgets/keys/curves/ValueGrid.h"

namespace keyarc {

/// Graphs the shown channels, and edits their keys and handles with the mouse.
class CurveView : public KeyView {
    Q_OBJECT

public:
    CurveView(SceneEditor& editor, const SoundTrack& sound, const KeyOptions& options, Channels& channels);

    [[nodiscard]] std::vector<ChannelId> shownChannels() const override { return m_channels.shownChannels(); }
    void frameKeys(bool all) override;
    void select(const KeySelection& keys, SelectMode mode) override;
    [[nodiscard]] std::vector<Plot> plots() const override;
    [[nodiscard]] bool hasValues() const override { return true; }
    [[nodiscard]] bool showsOwnFrames() const override { return true; }
    /// The quaternion line that was last clicked, if it is still shown.
    [[nodiscard]] int activeLine() const override;
    [[nodiscard]] std::function<std::vector<double>(double)> heightsOf(const ChannelId& id) const override;

    void pan(const Vec2& offset) override;
    void zoom(const Vec2& factors, const Vec2& pixel) override;
    /// Fits the values in the frames that are in view, and leaves time alone.
    void frameValues();

    [[nodiscard]] QSize sizeHint() const override { return {700, 230}; }

signals:
    void activeLineChanged();

protected:
    KeySelection grabKeys(const Vec2& pixel) override;
    [[nodiscard]] KeySelection keysIn(const Box2& pixels) const override;
    [[nodiscard]] Box2 selectionBounds() const override;
    std::unique_ptr<Drag> otherDragAt(const Pointer& press) override;
    [[nodiscard]] KeySelection keysNear(const Vec2& pixel) const override;
    [[nodiscard]] QString idleHint() const override;
    void prepare() override;
    void paintKeys(QPainter& painter) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Extent {
        std::shared_ptr<const Graph> graph;
        Box2 box;
    };

    /// The line's bounds, in frames and its own values. They are not updated during a gesture.
    [[nodiscard]] const Box2& extentOf(const LineId& id) const;
    /// Converts a box from the plot's own values to those of the value axis.
    [[nodiscard]] Box2 onAxis(const Plot& plot, const Box2& box) const;
    void fitValues(const Box2& box);
    void fitGains();
    [[nodiscard]] Gains shownGains() const;

    Channels& m_channels;
    Axis m_value{1, -100};
    Gains m_gains;
    bool m_unframed = true;
    bool m_follows = true; ///< The user has not navigated since everything was framed.
    bool m_edited = false;
    int m_activeLine = 0;
    mutable std::map<LineId, Extent> m_extents;
};

} // namespace keyarc
