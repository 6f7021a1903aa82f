#pragma once

#include "widgets/render/Movie.h"
#include "widgets/render/blur/Accumulation.h"

namespace keyarc {

struct RenderSettings {
    /// A .png, .mp4 or .gif. In a PNG's name, the last run of # becomes the frame.
    QString path;
    std::vector<double> frames;
    Vec2 size{1280, 720};
    NodeId camera = noNode; ///< Overrides the scene's camera and camera cuts.
    Blur blur;
    int antialiasing = 16;
    bool transparent = false;
    ShadingMode shading = ShadingMode::Rendered;
    std::optional<GhostScope> ghosts;
    std::vector<NodeId> ghosted; ///< The selected nodes, for the ghost scopes that use them.

    /// The file that holds this frame.
    [[nodiscard]] QString pathOf(double frame) const;
};

inline const QStringList renderExtensions{"png", "mp4", "gif"};

/// Empty if a render can go to this path, or else the reason why not.
[[nodiscard]] QString faultOfOutput(const QString& path, bool transparent);

/// The frames to render for this range of the clip. A whole cycle ends on its first pose again, so that frame is left
/// out.
[[nodiscard]] FrameRange renderedRange(const Clip& clip, const FrameRange& range);

/// Renders frames to files in short steps. If it is destroyed or throws Error, no file is left half written.
class RenderJob {
public:
    RenderJob(Renderer& renderer, const Document& document, int clip, RenderSettings settings);

    /// Returns false once all is written.
    bool step();
    [[nodiscard]] double progress() const;
    /// Fewer than were requested if the frame rate is too high for a GIF.
    [[nodiscard]] std::size_t frameCount() const { return m_settings.frames.size(); }
    [[nodiscard]] std::size_t framesDone() const { return m_done; }
    /// The last finished frame; null before the first.
    [[nodiscard]] const QImage& latest() const { return m_latest; }

private:
    void beginFrame();

    Renderer& m_renderer;
    RenderSettings m_settings;
    std::shared_ptr<const Evaluator> m_evaluator;
    Lens m_lens;
    std::optional<Movie> m_movie;
    std::optional<Accumulation> m_frame;
    std::size_t m_done = 0;
    QImage m_latest;
};

} // namespace keyarc
