#pragma once

#include "core/humanoid/Humanoid.h"

#include <QWidget>

namespace keyarc {

/// A figure seen from the front, with a dot for each bone of a humanoid: filled where the map has it, and hollow where
/// it does not.
class BodyDiagram : public QWidget {
    Q_OBJECT

public:
    explicit BodyDiagram(QWidget* parent = nullptr);

    /// The document gives the names for the tool tips.
    void setMap(const Document& document, const Humanoid& map);
    /// The bone that is being mapped is ringed, and those that are selected in the scene are highlighted.
    void setCurrent(HumanBone bone);
    void setSelected(const QList<HumanBone>& bones);

    /// Empty for a bone that has no dot, such as a chain.
    [[nodiscard]] std::optional<QPoint> pointOf(HumanBone bone) const;

    [[nodiscard]] QSize sizeHint() const override { return {250, 300}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {160, 110}; }

signals:
    void clicked(keyarc::HumanBone bone, Qt::KeyboardModifiers modifiers);

protected:
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] QTransform toWidget() const;
    [[nodiscard]] HumanBone boneAt(const QPoint& point) const;

    QMap<HumanBone, QString> m_names;
    HumanBone m_current = HumanBone::None;
    QList<HumanBone> m_selected;
};

} // namespace keyarc
