#pragma once

#include "widgets/controls/DragSurface.h"
#include "widgets/viewport/LivePicture.h"
#include "widgets/viewport/Navigator.h"
#include "widgets/viewport/ViewOptions.h"
#include "widgets/viewport/blur/BlurReport.h"
#include "widgets/viewport/review/ReferenceStore.h"

namespace keyarc {

/// The rendered part of a view: the scene and its ghosts, sharp or blurred, on one or both sides of a wipe, and the
/// references behind and over it.
class Screen : public QObject {
    Q_OBJECT

public:
    Screen(DragSurface& view, const SceneEditor& editor, const ViewOptions& options, const Navigator& navigator,
           Renderer& renderer, ReferenceStore& references);

    [[nodiscard]] ShadingMode shading() const { return m_shading; }
    void setShading(ShadingMode mode);
    /// The scene must be drawn again.
    void invalidate();
    /// The selection has changed.
    void reselect();
    void paint(QPainter& painter, bool dragged);
    /// The wipe, the blur's captions and its report.
    void paintNotes(QPainter& painter) const;

    /// The ghosts as last painted. Empty between an edit and the repaint that follows it.
    [[nodiscard]] std::span<const Ghost> ghosts() const;
    [[nodiscard]] const QString& failure() const { return m_failure; }
    /// What is wrong with the references as last painted, or that they are late.
    [[nodiscard]] const QStringList& referenceNotes() const { return m_referenceNotes; }
    [[nodiscard]] bool isFinished() const;
    [[nodiscard]] int draftHeight() const { return m_sides[0].draftHeight(); }
    /// See LivePicture::redrawn().
    [[nodiscard]] QRect redrawn() const { return m_sides[0].redrawn(); }
    [[nodiscard]] const BlurReport& report() const { return m_report; }

    [[nodiscard]] bool isOnWipe(const Vec2& pixel) const;
    [[nodiscard]] std::unique_ptr<Drag> wipeDrag(const Pointer& press);

private:
    /// The blur on each side of the wipe, from left to right. There is no blur while rigging, since nothing moves.
    [[nodiscard]] std::vector<Blur> blurs() const;
    [[nodiscard]] QRectF areaOf(std::size_t side) const;
    [[nodiscard]] double budget(bool blurred, bool dragged) const;
    [[nodiscard]] std::vector<const NodePose*> references() const;
    void paintReferences(QPainter& painter, bool behind);
    void draft(bool dragged);
    void requestReport();
    void paintWipe(QPainter& painter) const;
    void paintReport(QPainter& painter) const;

    DragSurface& m_view;
    const SceneEditor& m_editor;
    const ViewOptions& m_options;
    const Navigator& m_navigator;
    ReferenceStore& m_references;
    QStringList m_referenceNotes;
    std::array<LivePicture, 2> m_sides;
    BlurReport m_report;
    std::shared_ptr<const std::vector<Ghost>> m_ghosts = std::make_shared<std::vector<Ghost>>();
    ShadingMode m_shading = ShadingMode::Rendered;
    QString m_failure;
    Vec2 m_drawnSize = Vec2::Zero(); ///< In device pixels; zero once out of date.
    double m_wipe = 0.5;             ///< A share of the width.
};

} // namespace keyarc
