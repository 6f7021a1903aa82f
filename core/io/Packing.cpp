#include "core/io/Packing.h"

#include "core/io/pictures/SvgLinks.h"

#include <QFileInfo>
#include <ranges>

namespace keyarc {

void replacePictures(Document& document, const std::function<SharedImage(const SharedImage&)>& replacement)
{
    std::map<SharedImage, SharedImage> images{{nullptr, nullptr}};
    bool changed = false;
    const auto replace = [&](SharedImage& image) {
        const auto [entry, added] = images.try_emplace(image);
        entry->second = added ? replacement(image) : entry->second;
        changed = changed || entry->second != image;
        image = entry->second;
    };
    const auto replaceWithin = [&](Passthrough& passthrough) {
        for (Fragment& fragment : passthrough | std::views::values) {
            for (Reference& reference : fragment.references) {
                reference.list == "images" ? replace(reference.file) : void();
            }
        }
    };
    // An object with no picture to replace stays shared with the document's earlier states.
    const auto visit = [&](auto& shared, const auto& replaceOwn) {
        auto copy = *shared;
        changed = false;
        replaceOwn(copy);
        replaceWithin(copy.passthrough);
        if (changed) {
            shared.edit() = std::move(copy);
        }
    };
    for (Shared<Node>& node : document.nodes) {
        if (node->image || !node->passthrough.empty()) {
            visit(node, [&](Node& own) { replace(own.image); });
        }
    }
    for (Shared<Material>& material : document.materials) {
        visit(material, [&](Material& own) { std::ranges::for_each(own.maps, replace, &TextureMap::image); });
    }
    std::ranges::for_each(document.clips, [&](Shared<Clip>& clip) { visit(clip, [](Clip&) {}); });
    replaceWithin(document.passthrough);
}

std::vector<SharedImage> picturesOf(const Document& document)
{
    std::vector<SharedImage> pictures;
    Document unchanged = document;
    replacePictures(unchanged, [&](const SharedImage& image) { return pictures.emplace_back(image); });
    return pictures;
}

QStringList linkedFiles(const Image& image)
{
    QStringList paths = (image.link.isEmpty() ? QStringList() : QStringList(image.link)) + linksOfSvg(image.bytes);
    paths.removeDuplicates();
    return paths;
}

QStringList linkedFiles(const Document& document)
{
    QStringList paths;
    std::ranges::for_each(picturesOf(document), [&](const SharedImage& image) { paths << linkedFiles(*image); });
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
    return image.bytes.isEmpty() ? image
                                 : Image{image.name, withLinksEmbedded(image.bytes), {}, image.source, image.gltfNotes};
}

void packPictures(Document& document)
{
    replacePictures(document, [](const SharedImage& image) {
        const Image whole = packed(*image);
        return whole.link == image->link && whole.bytes == image->bytes ? image : std::make_shared<Image>(whole);
    });
}

} // namespace keyarc
