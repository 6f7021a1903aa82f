#pragma once

#include <QTemporaryFile>

namespace keyarc {

/// A temporary file that other programs can open, but that is in no folder. So nothing is left of it, however this
/// program ends.
class ScratchFile : public QTemporaryFile {
public:
    /// Throws Error if it cannot be made.
    ScratchFile();

    /// Valid while this object lives.
    [[nodiscard]] QString path() const;
};

} // namespace keyarc
