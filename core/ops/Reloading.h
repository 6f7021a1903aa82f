#pragma once

#include "core/base/Progress.h"
#include "core/io/Packing.h"

namespace keyarc {

struct RereadPictures {
    std::map<SharedImage, Image> changed;
    QStringList outside; ///< The files outside the scene's folder whose bytes those now hold.
    QStringList faults;
};

/// Pictures, each with the file to read it from.
using PictureSources = std::vector<std::pair<SharedImage, QString>>;

/// Where a picture came from; empty if it had no file of its own.
[[nodiscard]] const QString& fileOfPicture(const Image& picture);
[[nodiscard]] PictureSources sourcesOfPictures(const Document& document);

/// `folder` is the scene's. A picture that cannot be read is named in the faults.
[[nodiscard]] RereadPictures rereadPictures(const PictureSources& sources, const QString& folder, Progress& progress);

/// Puts the changed pictures in the document, and returns what to tell the user; empty if there were none.
QString adoptReread(Document& document, const RereadPictures& reread);

} // namespace keyarc
