#pragma once

#include "core/base/Progress.h"
#include "core/eval/art/ArtLayers.h"
#include "core/eval/art/MeshWarp.h"
#include "core/io/lottie/LayerMotion.h"
#include "core/io/lottie/ShapeMotion.h"

namespace keyarc::lottie {

/// The scene's camera on its picture. Without one, it frames what the clip starts with.
class Filming {
public:
    explicit Filming(const Take& take);

    [[nodiscard]] Pose poseAt(double frame) const;
    [[nodiscard]] ViewMatrix viewOf(const Pose& pose) const;
    /// Farther things are larger.
    [[nodiscard]] static double depthOf(const Pose& pose, const Vec3& point);
    [[nodiscard]] const Vec2& size() const { return m_size; }

private:
    const Take& m_take;
    Vec2 m_size;
    Box3 m_framed;
};

/// The figure of a shape as a view sees it, through its deformers if `deforms`. One that may bend is cut finely enough
/// for that. `fit` is set to the nearest affine map from figure space.
[[nodiscard]] Figure seenFigure(const Pose& pose, const NodePose& node, const ViewMatrix& view, Affine2& fit,
                                bool deforms);

/// All that one node does. Its layer's space is its own, with Y down and in about the picture's pixels.
struct NodeRecord {
    bool needed = false;
    bool shown = false; ///< It is flat, and is seen at some time.
    bool bent = false;  ///< Its vertices move other than rigidly.
    int carrier = -1;   ///< The node in whose space its shape lies. For a skin, that is a joint.
    std::optional<LayerMotion> rest;
    LayerMotion motion;
    bool keyed = true; ///< Its own keys give its motion.
    ShapeMotion shape;
    LayerMotion picture;
    Vec2 pictureSize = Vec2::Ones();
    std::map<int, Series> opacities; ///< In per cent, by the matte that it is drawn in, or -1.
    double zoom = 0;                 ///< The most pixels that a unit of its layer covers.
    double reach = 0;                ///< The farthest, in pixels, that what it carries lies from it.
    int depth = 1;                   ///< The nodes in the longest chain through it that move.
};

/// One place in the stack. A shape has several if its order changes.
struct StackEntry {
    int node = -1;
    Series active;
};

/// Plays a clip once, and keeps what each node does.
class Recording {
public:
    /// `pictureSizes` has the pixels of each picture's node.
    Recording(const Take& take, const SampleTimes& times, const std::map<int, Vec2>& pictureSizes, Progress& progress);

    [[nodiscard]] const NodeRecord& of(int node) const { return node < 0 ? m_root : m_nodes[node]; }
    /// From the bottom up.
    [[nodiscard]] const std::vector<StackEntry>& stack() const { return m_stack; }
    [[nodiscard]] const std::vector<int>& shapesOf(int matte) const { return m_mattes.at(matte); }
    [[nodiscard]] const Isolation& isolation() const { return m_isolates; }
    [[nodiscard]] double pixelsPerUnit() const { return m_scale; }

private:
    void findNeeds();
    void recordMotion(int sample, const Pose& pose, int index);
    void recordLook(int sample, const Pose& pose, const ViewMatrix& view, int index);
    void recordOpacities(int sample, const Pose& pose, std::span<const int> shapes, int matte);
    void recordStack(int sample, const Pose& pose);
    void measure(const Pose& pose);
    [[nodiscard]] const Affine2& layerOf(int node) const { return node < 0 ? m_rootLayer : m_layers[node]; }
    [[nodiscard]] Affine2 ownMatrix(const Affine& matrix) const;

    const Take& m_take;
    Filming m_filming;
    Isolation m_isolates;
    double m_scale = 1;
    Affine2 m_toNode; ///< From a layer's space to its node's.
    NodeRecord m_root;
    std::vector<NodeRecord> m_nodes;
    std::vector<int> m_shapes; ///< Those that are not mattes.
    std::map<int, std::vector<int>> m_mattes;
    std::vector<StackEntry> m_stack;
    std::vector<int> m_order;
    /// To pixels, at the sample in hand.
    Affine2 m_rootLayer;
    std::vector<Affine2> m_layers;
};

} // namespace keyarc::lottie
