#include "core/ops/Reloading.h"

#include "core/base/Names.h"
#include "core/edit/nodes/MapEdits.h"
#include "core/io/NamedFiles.h"
#include "core/io/pictures/SvgLinks.h"
#include "core/ops/Host.h"

namespace keyarc {
namespace {

/// Empty if it can be shown.
QString decodingFault(const Image& picture)
{
    try {
        pictureCodec().check(picture);
        return {};
    } catch (const Error& error) {
        return error.message();
    }
}

/// What was a link stays one, and so do the links of an SVG that had any. All else is embedded.
void rereadPicture(const SharedImage& old, const QString& path, const QString& folder, RereadPictures& result)
{
    // NamedFiles would look for a namesake, which may be quite another picture.
    if (!QFileInfo(path).isFile()) {
        result.faults << path + " is missing";
        return;
    }
    const SharedImage found = NamedFiles(folder, result.faults).picture(path);
    if (!found) {
        return;
    }
    Image fresh = *found;
    QStringList outside;
    if (!old->link.isEmpty()) {
        fresh.link = fresh.source;
    } else if (linksOfSvg(old->bytes).isEmpty()) {
        outside = linkedFiles(fresh);
        fresh = packed(fresh);
    } else if (!fresh.link.isEmpty()) {
        outside << std::exchange(fresh.link, {});
    }
    if (fresh.bytes == old->bytes && fresh.link == old->link && fresh.source == old->source) {
        return;
    }
    // A file that a paint program has only half written must not cost the scene a good picture.
    if (const QString fault = decodingFault(fresh); !fault.isEmpty() && decodingFault(*old).isEmpty()) {
        result.faults << fault;
        return;
    }
    result.changed[old] = fresh;
    result.outside << outside;
}

} // namespace

const QString& fileOfPicture(const Image& picture)
{
    return picture.link.isEmpty() ? picture.source : picture.link;
}

PictureSources sourcesOfPictures(const Document& document)
{
    PictureSources sources;
    for (const SharedImage& picture : picturesOf(document)) {
        if (!fileOfPicture(*picture).isEmpty()) {
            sources.emplace_back(picture, fileOfPicture(*picture));
        }
    }
    return sources;
}

RereadPictures rereadPictures(const PictureSources& sources, const QString& folder, Progress& progress)
{
    RereadPictures result;
    for (double done = 0; const auto& [picture, path] : sources) {
        progress.report(done++ / double(sources.size()));
        try {
            rereadPicture(picture, path, folder, result);
        } catch (const Error& error) {
            result.faults << error.message();
        }
    }
    result.outside.removeDuplicates();
    return result;
}

QString adoptReread(Document& document, const RereadPictures& reread)
{
    std::map<SharedImage, SharedImage> successors;
    QStringList paths;
    for (const auto& [old, fresh] : reread.changed) {
        successors[old] = adoptReloaded(document, *old, fresh);
        paths << fresh.source;
    }
    replacePictures(document, [&](const SharedImage& old) { return successors.contains(old) ? successors[old] : old; });
    return paths.isEmpty() ? QString()
                           : "Reloaded " + (paths.size() == 1 ? paths.front() : counted(paths.size(), "picture"));
}

} // namespace keyarc
