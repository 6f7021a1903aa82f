#pragma once

#include "core/io/NamedFiles.h"

#include <QDir>

/// The pictures that an SVG shows by naming their files. Each function takes any picture, and passes on unchanged one
/// that is no SVG or has no links.
namespace keyarc {

/// The start of the file is enough.
[[nodiscard]] bool isSvg(const QByteArray& bytes);

/// With the pictures from the model's own folder embedded, and absolute paths to the others. Links lead from `from`.
[[nodiscard]] QByteArray withLinksResolved(const QByteArray& svg, NamedFiles& files, const QString& from);
/// As a scene in `folder` saves it, with paths that lead from there, and back.
[[nodiscard]] QByteArray withRelativeLinks(const QByteArray& svg, const QDir& folder);
[[nodiscard]] QByteArray withAbsoluteLinks(const QByteArray& svg, const QDir& folder);
/// The absolute paths that it links to.
[[nodiscard]] QStringList linksOfSvg(const QByteArray& svg);
/// With the pictures at those paths embedded, where they can be read.
[[nodiscard]] QByteArray withLinksEmbedded(const QByteArray& svg);

} // namespace keyarc
