#pragma once

#include "core/base/Progress.h"
#include "core/scene/Document.h"

namespace keyarc {

struct Loaded {
    Document document;
    QStringList warnings; ///< What the file held that was left out.
    /// Files outside the model's folder whose bytes are now in the document, and cannot stay links. They need the
    /// user's consent.
    QStringList outsideData;
    QStringList sideFiles; ///< The paths of the buffers, material libraries and pictures that it named.
    QStringList notes;     ///< What the reader guessed or repaired, with no loss.
};

using ByteSink = std::function<void(QByteArrayView)>;

struct Format {
    QString extension; ///< Lower case, without the dot.
    QString label;
    /// `folder` is where to look for the files that the model refers to. Throws Error.
    Loaded (*read)(const QByteArray& bytes, const QString& folder);
    bool saysUnit = true;
    bool art = false; ///< It is flat art, measured in pixels, which Reload Art can read again.
};

[[nodiscard]] std::span<const Format> formats();
/// The format for the path's extension; null if there is none.
[[nodiscard]] const Format* formatOf(const QString& path);
/// A file of flat art, or a folder, which is read as layers.
[[nodiscard]] bool isArtPath(const QString& path);
[[nodiscard]] bool isNativePath(const QString& path);

/// These throw Error, with a message that begins with the path. A failed write leaves the old file as it was.
[[nodiscard]] Loaded loadFile(const QString& path);
void saveFile(const Document& document, const QString& path);
/// Cancelling also leaves the old file as it was.
void saveFile(const Document& document, const QString& path, Progress& progress);
[[nodiscard]] std::shared_ptr<const Sound> loadSound(const QString& path);
[[nodiscard]] QByteArray readBytes(const QString& path);
void writeBytes(const QString& path, const QByteArray& bytes);

} // namespace keyarc
