#pragma once

#include "widgets/media/Reels.h"
#include "widgets/output/BurnIn.h"
#include "widgets/output/RenderSettings.h"
#include "widgets/output/SpriteSheet.h"
#include "widgets/render/blur/Accumulation.h"

#include <future>

namespace keyarc {

/// Renders frames to files in short steps. If it is destroyed or throws Error, no file is left half written.
class RenderJob {
public:
    RenderJob(Renderer& renderer, const Document& document, int clip, RenderSettings settings);
    ~RenderJob();

    /// Returns false once all is written.
    bool step();

    [[nodiscard]] double progress() const;
    /// Fewer than were requested if the frame rate is too high for a GIF.
    [[nodiscard]] std::size_t frameCount() const { return m_settings.frames.size(); }
    [[nodiscard]] std::size_t framesDone() const { return m_done; }
    [[nodiscard]] bool hasSound() const { return m_sound.has_value(); }
    /// The last finished frame; null before the first.
    [[nodiscard]] const QImage& latest() const { return m_latest; }

private:
    /// What is known of the frame in hand.
    struct Take {
        Pose pose;
        Camera camera;
        Box2 picture; ///< The pixels that references are fitted into.
        std::vector<std::pair<const NodePose*, QImage>> references;
        std::shared_ptr<std::vector<Ghost>> ghosts = std::make_shared<std::vector<Ghost>>();
        std::optional<Accumulation> samples;
        QImage scene; ///< Null until it has been drawn.
    };

    /// False while the sound is still being mixed.
    [[nodiscard]] bool openMovie();
    /// False while any is still being decoded.
    [[nodiscard]] bool fetchReferences(Take& take);
    void beginScene(Take& take);
    [[nodiscard]] QImage composite(const Take& take) const;
    [[nodiscard]] BurnIn burnInOf(const Pose& pose) const;
    void write(const Take& take);

    Renderer& m_renderer;
    RenderSettings m_settings;
    std::shared_ptr<const Evaluator> m_evaluator;
    Lens m_lens;
    double m_fps;
    Reels m_reels;
    std::optional<ScratchFile> m_sound;
    Progress m_mixingProgress;
    std::future<void> m_mixing;
    std::optional<Movie> m_movie;
    std::optional<SpriteSheet> m_sheet;
    std::optional<Take> m_take;
    std::size_t m_round = 0; ///< The frames in one of the repeats.
    std::size_t m_done = 0;
    QImage m_latest;
};

} // namespace keyarc
