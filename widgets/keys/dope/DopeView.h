#pragma once

#include "widgets/keys/KeyStrip.h"
#include "widgets/keys/KeyView.h"
#include "widgets/keys/dope/DopeTree.h"

namespace keyarc {

/// The dope sheet's keys, in rows that line up with the tree beside it.
class DopeView : public KeyView {
    Q_OBJECT

public:
    DopeView(SceneEditor& editor, const SoundTrack& sound, const KeyOptions& options, DopeTree& tree);

    [[nodiscard]] std::vector<ChannelId> shownChannels() const override { return m_tree.channels(); }
    void frameKeys(bool all) override;
    void select(const KeySelection& keys, SelectMode mode) override;
    [[nodiscard]] std::function<std::vector<double>(double)> heightsOf(const ChannelId& id) const override;
    void pan(const Vec2& offset) override;

    /// The rows in view, with their positions in this widget's pixels.
    [[nodiscard]] std::vector<DopeRow> rows() const { return rowsBetween(rulerHeight, height()); }
    [[nodiscard]] KeyStrip stripOf(const DopeRow& row) const;

    [[nodiscard]] QSize sizeHint() const override { return {700, 230}; }

signals:
    /// A flight's bar was double-clicked, and is now selected.
    void flightOpened();

protected:
    KeySelection grabKeys(const Vec2& pixel) override;
    [[nodiscard]] KeySelection keysIn(const Box2& pixels) const override;
    [[nodiscard]] Box2 selectionBounds() const override;
    std::unique_ptr<Drag> otherDragAt(const Pointer& press) override;
    void hover(const Pointer& pointer) override;
    [[nodiscard]] QString idleHint() const override;
    void prepare() override;
    void paintKeys(QPainter& painter) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    [[nodiscard]] std::vector<DopeRow> rowsBetween(double top, double bottom) const;
    [[nodiscard]] std::span<const ChannelId> channelsIn(const DopeRow& row) const;
    [[nodiscard]] KeySelection editableKeys(const DopeRow& row, double first, double last) const;

    DopeTree& m_tree;
    bool m_unframed = true;
    mutable PlayedCache<KeyTimes> m_times;
};

} // namespace keyarc
