#pragma once

#include "widgets/keys/curves/Plot.h"

#include <QFocusEvent>

namespace keyarc {

enum class ScalePivot { OppositeEdge, Centre, Playhead };

/// Options shared by the curve editor and the dope sheet. They are not part of the document.
struct KeyOptions {
    bool scaleBox = true;
    ScalePivot pivot = ScalePivot::OppositeEdge;
    bool handlesTogether = false; ///< Dragging a handle moves those on the same side of every selected key.
    bool normalised = false;
    bool velocity = false;
    bool acceleration = false;
};

enum class KeyMotion { Move, Duplicate, Scale };

/// Selects, moves and scales keys with the mouse, in the same way whether they are drawn on curves or in rows.
class KeyView : public TimeView {
    Q_OBJECT

public:
    KeyView(SceneEditor& editor, const SoundTrack& sound, const KeyOptions& options);

    [[nodiscard]] virtual std::vector<ChannelId> shownChannels() const = 0;
    /// Fits the selected keys or, if there are none or `all` is set, everything.
    virtual void frameKeys(bool all) = 0;
    virtual void select(const KeySelection& keys, SelectMode mode) = 0;
    /// The lines whose values can be dragged.
    [[nodiscard]] virtual std::vector<Plot> plots() const { return {}; }
    [[nodiscard]] virtual bool hasValues() const { return false; }
    /// Which of a quaternion's lines a change of value applies to.
    [[nodiscard]] virtual int activeLine() const { return 0; }
    /// Returns a function from a frame to the pixel heights at which the channel is drawn. There are several for a
    /// quaternion, or for a channel that also appears in summary rows.
    [[nodiscard]] virtual std::function<std::vector<double>(double frame)> heightsOf(const ChannelId& id) const = 0;

    /// Moves, duplicates or scales the selected keys as the mouse moves, with no button down.
    void startMotion(KeyMotion motion);
    /// The pixel of the scale box's handle that lies in this direction from its middle, if it has one.
    [[nodiscard]] std::optional<Vec2> boxHandle(const Vec2& direction) const;

signals:
    void activated();
    /// The view's left edge has moved to this X, because the list beside it was resized.
    void indented(int pixels);

protected:
    [[nodiscard]] const KeyOptions& options() const { return m_options; }

    /// The key under a press.
    virtual KeySelection grabKeys(const Vec2& pixel) = 0;
    [[nodiscard]] virtual KeySelection keysIn(const Box2& pixels) const = 0;
    /// In pixels; empty if no selected key is shown.
    [[nodiscard]] virtual Box2 selectionBounds() const = 0;
    /// A drag of something other than a key, if the press is on one.
    virtual std::unique_ptr<Drag> otherDragAt(const Pointer&) { return {}; }
    /// What a click selects where there is no key.
    [[nodiscard]] virtual KeySelection keysNear(const Vec2&) const { return {}; }
    virtual void paintKeys(QPainter& painter) = 0;

    /// Whether the clip's range has changed since the last call, and the whole of the old range was in view.
    [[nodiscard]] bool outgrewRange();

    std::unique_ptr<Drag> contentDragAt(const Pointer& press) final;
    void paintContent(QPainter& painter) final;
    void hover(const Pointer& pointer) override;
    void focusInEvent(QFocusEvent* event) override;
    void moveEvent(QMoveEvent*) override { emit indented(x()); }

private:
    [[nodiscard]] std::optional<Vec2> boxHandleAt(const Vec2& pixel) const;
    [[nodiscard]] std::unique_ptr<Drag> scaleDrag(const Pointer& press, const Vec2& direction);

    const KeyOptions& m_options;
    Box2 m_bounds; ///< As last painted.
    FrameRange m_range;
};

} // namespace keyarc
