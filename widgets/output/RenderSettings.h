#pragma once

#include "widgets/output/Movie.h"
#include "widgets/render/Picture.h"

class QPainter;

namespace keyarc {

/// What makes a render a playblast: it is drawn as a view draws it, with the outliner's hiding.
struct ViewLook {
    Lens lens;
    bool throughCamera = false;
    QString title; ///< For the burn-in, where it is not through the camera.
    /// The pixels of the scene camera's picture, if the view shows it.
    std::function<std::optional<Box2>(const Pose&, const Camera&)> picture;
    std::function<std::optional<Grid>(const Pose&)> grid;
    bool references = false; ///< Also shows those that do not render.
    std::function<void(QPainter&, const Pose&, const Camera&, std::span<const Ghost>)> paintOver;
};

struct RenderSettings {
    /// A .png, or a movie. In the name of a PNG that is not a sheet, the last run of # becomes the frame.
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

    int step = 1;    ///< Only every nth frame is drawn. In a movie or a sheet, it lasts until the next.
    int repeats = 1; ///< How many times a movie plays the frames.
    VideoQuality quality = VideoQuality::High;
    bool sound = true;
    bool sheet = false;
    Vec2 pivot{0.5, 0.5};      ///< Of a sheet's frames: a share of the size, from the top left.
    NodeId pivotNode = noNode; ///< Puts the pivot where this node is seen instead.
    bool burnsIn = false;
    QString sceneName; ///< This and the note are for the burn-in.
    QString note;
    std::optional<ViewLook> view;

    [[nodiscard]] bool isSequence() const { return !sheet && !movieFormatOf(path); }
    /// The file that holds this frame.
    [[nodiscard]] QString pathOf(double frame) const;
    /// Every file that it writes.
    [[nodiscard]] QStringList files() const;
    /// Empty if these can be rendered, or else the reason why not.
    [[nodiscard]] QString fault() const;
};

/// The frames to render for this range of the clip. A whole cycle ends on its first pose again, so that frame is left
/// out.
[[nodiscard]] FrameRange renderedRange(const Clip& clip, const FrameRange& range);
/// Throws Error if there are none, or more than the limit.
[[nodiscard]] std::vector<double> framesToRender(const FrameRange& range);
/// With at least this many digits before any point.
[[nodiscard]] QString paddedFrame(double frame, qsizetype digits);

} // namespace keyarc
