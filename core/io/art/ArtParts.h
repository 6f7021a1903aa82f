#pragma once

#include "core/eval/art/Figures.h"
#include "core/io/Files.h"
#include "core/pictures/PictureBytes.h"

/// What the readers of art files share. File space is in pixels, with Y up, from the picture's top left.
namespace keyarc {

/// A shape, a picture or a group of an art file.
struct ArtPart {
    NodeType type = NodeType::Group;
    QString name;
    bool named = false; ///< The name is the artist's.
    PropertyValues values{type};
    Affine2 place = Affine2::Identity(); ///< To file space. Its axes are square to each other.
    Box2 bounds;                         ///< In file space, without strokes.
    std::shared_ptr<const Image> image;
    std::shared_ptr<const Mesh> mesh;
    std::shared_ptr<const Lettering> lettering;
    std::vector<ArtPart> children; ///< From the bottom up.
    std::vector<ArtPart> matte;    ///< One, or none.
    bool clipped = false;          ///< It shows only within the nearest part below it that is not clipped.

    void add(ArtPart child);
};

/// The pixels that are not clear, as a picture with a traced mesh. `corner` is the raster's top left in file space, and
/// `pixel` the size of its pixels there. A clear raster gives an empty group.
[[nodiscard]] ArtPart layerPart(const QString& name, const Raster& raster, const Vec2& corner, double pixel = 1);

/// Counts what a file has made so far, and throws Error at a limit.
class ArtBudget {
public:
    void addPart(int depth = 0);
    void addPoints(std::size_t count);
    void addPixels(std::int64_t width, std::int64_t height);

private:
    int m_parts = 0;
    std::size_t m_points = 0;
    std::int64_t m_pixels = 0;
};

/// An empty 2D scene in pixels, whose camera shows a picture of this size.
[[nodiscard]] Document flatScene(const Vec2& size);

/// A 2D scene of the root's children, whose camera shows `page`. Its nodes' links name no file yet.
[[nodiscard]] Document sceneOfArt(const ArtPart& root, const Box2& page);

/// Names the file in the links that sceneOfArt() made.
void linkArt(Document& document, const QString& path);

/// Collects warnings of one kind into one line, which names the parts.
class ArtWarnings {
public:
    void add(const QString& what, const QString& part) { m_parts[what] << part; }
    [[nodiscard]] QStringList lines() const;

private:
    std::map<QString, QStringList> m_parts;
};

} // namespace keyarc
