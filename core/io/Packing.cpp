#include "core/io/Packing.h"

#include "core/io/SvgLinks.h"

#include <QFileInfo>

namespace keyarc {
namespace {

using SharedImage = std::shared_ptr<const Image>;

/// Calls `replacement` once for each picture. What shared a picture or a mesh still does.
void replacePictures(Document& document, const std::function<SharedImage(const SharedImage&)>& replacement)
{
    std::map<SharedImage, SharedImage> images{{nullptr, nullptr}};
    const auto imageFor = [&](const SharedImage& image) {
        const auto [entry, added] = images.try_emplace(image);
        return added ? entry->second = replacement(image) : entry->second;
    };
    std::map<std::shared_ptr<const Mesh>, std::shared_ptr<const Mesh>> meshes{{nullptr, nullptr}};
    const auto meshFor = [&](const std::shared_ptr<const Mesh>& mesh) {
        const auto [entry, added] = meshes.try_emplace(mesh, mesh);
        if (added && std::ranges::any_of(mesh->parts, [&](const MeshPart& part) {
                return imageFor(part.texture) != part.texture;
            })) {
            auto copy = std::make_shared<Mesh>(*mesh);
            std::ranges::for_each(copy->parts, [&](MeshPart& part) { part.texture = imageFor(part.texture); });
            entry->second = std::move(copy);
        }
        return entry->second;
    };
    for (Shared<Node>& node : document.nodes) {
        if (imageFor(node->image) != node->image || meshFor(node->mesh) != node->mesh) {
            Node& edited = node.edit();
            edited.image = imageFor(edited.image);
            edited.mesh = meshFor(edited.mesh);
        }
    }
}

} // namespace

QStringList linkedFiles(const Image& image)
{
    QStringList paths = (image.link.isEmpty() ? QStringList() : QStringList(image.link)) + linksOfSvg(image.bytes);
    paths.removeDuplicates();
    return paths;
}

QStringList linkedFiles(const Document& document)
{
    QStringList paths;
    Document unchanged = document;
    replacePictures(unchanged, [&](const SharedImage& image) {
        paths << linkedFiles(*image);
        return image;
    });
    paths.removeDuplicates();
    return paths;
}

QStringList missingLinks(const Document& document)
{
    QStringList paths = linkedFiles(document);
    paths.removeIf([](const QString& path) { return QFileInfo(path).isFile(); });
    return paths;
}

Image packed(const Image& image)
{
    return image.bytes.isEmpty() ? image : Image{image.name, withLinksEmbedded(image.bytes)};
}

void packPictures(Document& document)
{
    replacePictures(document, [](const SharedImage& image) {
        const Image whole = packed(*image);
        return whole.link == image->link && whole.bytes == image->bytes ? image : std::make_shared<Image>(whole);
    });
}

} // namespace keyarc
