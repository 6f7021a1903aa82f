#pragma once

#include "core/ops/Parameter.h"

#include <QDir>

namespace keyarc {

// What operations need from the program that they run in.

/// The core cannot decode pictures, so each program sets these when it starts.
struct PictureCodec {
    /// Reads a picture file and measures it. Throws Error. `warnings` takes what could not be read.
    InputFile (*read)(const QString& path, QStringList& warnings) = nullptr;
    /// Throws Error if the picture cannot be shown.
    void (*check)(const Image& picture) = nullptr;
};

void setPictureCodec(const PictureCodec& codec);
/// Throws Error if none was set.
[[nodiscard]] const PictureCodec& pictureCodec();

/// A folder of the user's own things, such as "scripts", beside the settings. It may not exist.
[[nodiscard]] QDir userFolder(const QString& name);

} // namespace keyarc
