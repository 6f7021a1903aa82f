#pragma once

#include "core/base/Progress.h"
#include "core/ops/Parameter.h"
#include "core/view/References.h"

#include <QDir>

namespace keyarc {

// What operations need from the program that they run in.

/// The core cannot decode pictures or video, so each program sets these when it starts.
struct PictureCodec {
    /// Reads a picture file and measures it. Throws Error. `warnings` takes what could not be read.
    InputFile (*read)(const QString& path, QStringList& warnings) = nullptr;
    /// Throws Error if the picture cannot be shown.
    void (*check)(const Image& picture) = nullptr;
    /// For a Node::footage. Throws Error if it cannot be shown.
    FootageTimes (*measure)(const QString& link, Progress& progress) = nullptr;
    /// A video's sound, without its pictures. Throws Error if it has none.
    Sound (*soundOf)(const QString& video, Progress& progress) = nullptr;
};

void setPictureCodec(const PictureCodec& codec);
/// Throws Error if none was set.
[[nodiscard]] const PictureCodec& pictureCodec();

/// A folder of the user's own things, such as "scripts", beside the settings. It may not exist.
[[nodiscard]] QDir userFolder(const QString& name);

} // namespace keyarc
