#pragma once

#include "widgets/editor/Jobs.h"
#include "widgets/render/blur/Accumulation.h"
#include "widgets/viewport/Pace.h"

#include <QTimer>

namespace keyarc {

/// A view's picture under one method of blur: a quick draft, which is then refined in steps between events.
///
/// A draft's detail follows its measured cost. Without blur, it gives up shadows, highlights and fine maps first, then
/// antialiasing, then the triangles of large meshes, and then resolution. Where little has changed since the last
/// draft, only that part is drawn again.
class LivePicture : public QObject {
    Q_OBJECT

public:
    struct Request {
        Shot shot; ///< Its evaluator is needed only for blur.
        Pose pose;
        Blur blur;
        Finish finish;
        double milliseconds = 0; ///< The time budget for the draft.
        bool refines = true;
        bool coarsens = true; ///< Whether drafts may thin large meshes. False where single vertices matter.
        bool focuses = false; ///< The finished picture has the depth of field of the scene's camera.
    };

    explicit LivePicture(Renderer& renderer);

    /// Throws Error if it cannot be drawn.
    void draft(Request request);
    /// Gives up refining a picture that is out of date.
    void stop();

    [[nodiscard]] const QImage& image() const { return m_image; }
    /// The height in pixels of the last draft, before it was scaled up.
    [[nodiscard]] int draftHeight() const { return m_draftHeight; }
    [[nodiscard]] bool isFinished() const { return m_finished; }
    /// The pixels of the last draft that were drawn. The others were kept from the one before.
    [[nodiscard]] QRect redrawn() const { return m_redrawn; }
    /// "draft", "40%" or "64 samples".
    [[nodiscard]] QString state() const;

signals:
    void improved();

private:
    /// A sharp draft, with all that its picture refers to.
    struct Draft {
        Pose pose;
        std::shared_ptr<const std::vector<Ghost>> ghosts;
        std::vector<Surface> surfaces;
        Picture picture;
        int level = 0;
        bool retouched = false;
        QImage image;
    };

    [[nodiscard]] Picture pictureAt(const Draft& draft, int level) const;
    /// Returns the level that it drew in full, or none if it only retouched the last draft.
    std::optional<int> drawSharp();
    int drawBlurred();
    /// The level that the pace asks for, or a coarse one if the whole of these triangles would take far too long.
    [[nodiscard]] int levelFor(double triangles) const;
    void refine();

    Renderer& m_renderer;
    Request m_request;
    Pace m_pace;
    /// The blur, node count, presence of ghosts, pixel count and shading for which m_pace's measurements are valid.
    std::tuple<Blur, std::size_t, std::size_t, double, ShadingMode> m_paced;
    QImage m_image;
    int m_draftHeight = 0;
    QRect m_redrawn;
    bool m_finished = false;
    std::unique_ptr<Draft> m_draft;
    bool m_overran = false; ///< The last draft took longer than its budget.
    bool m_lean = false;    ///< The image is a lean draft of a sharp picture.
    Renderer::Steps m_sharpening;
    int m_times = 0; ///< The number of shutter times in the finished picture.
    QTimer m_timer;
    std::optional<Pending<ShutterSamples>> m_shutter;
    std::optional<Accumulation> m_accumulation;
    int m_shown = 0; ///< The number of samples in m_image.
};

} // namespace keyarc
