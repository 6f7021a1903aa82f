#pragma once

#include "widgets/editor/Jobs.h"
#include "widgets/render/blur/Accumulation.h"
#include "widgets/viewport/Pace.h"

#include <QTimer>

namespace keyarc {

/// A view's picture under one method of blur: a draft at once and then, in steps between events, the finished one.
class LivePicture : public QObject {
    Q_OBJECT

public:
    struct Request {
        Shot shot; ///< Its evaluator is needed only for blur.
        Pose pose;
        Blur blur;
        Finish finish;
        double milliseconds = 0; ///< That the draft may take.
        bool refines = true;
        bool coarsens = true; ///< False where single vertices matter.
        bool focuses = false; ///< The finished picture has the depth of field of the scene's camera.
    };

    explicit LivePicture(Renderer& renderer);

    /// Throws Error if it cannot be drawn.
    void draft(Request request);
    /// Gives up refining a picture that is out of date.
    void stop();

    [[nodiscard]] const QImage& image() const { return m_image; }
    /// The rows that the last draft had before it was enlarged.
    [[nodiscard]] int draftHeight() const { return m_draftHeight; }
    [[nodiscard]] bool isFinished() const { return m_finished; }
    /// "draft", "40%" or "64 samples".
    [[nodiscard]] QString state() const;

signals:
    void improved();

private:
    void drawSharp(int level);
    void drawBlurred(int level);
    void refine();

    Renderer& m_renderer;
    Request m_request;
    Pace m_pace;
    /// The blur, nodes, ghosts, pixels and shading that it knows.
    std::tuple<Blur, std::size_t, std::size_t, double, ShadingMode> m_paced;
    QImage m_image;
    int m_draftHeight = 0;
    bool m_finished = false;
    bool m_lean = false; ///< The image is a lean draft of a sharp picture.
    int m_times = 0;     ///< Of the finished picture.
    QTimer m_timer;
    std::optional<Pending<ShutterSamples>> m_shutter;
    std::optional<Accumulation> m_accumulation;
    int m_shown = 0; ///< The samples in the image.
};

} // namespace keyarc
