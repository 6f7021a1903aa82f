#pragma once

#include "core/io/NamedFiles.h"

#include <QDir>

/// The picture files that an SVG links to. librsvg draws an SVG with no base address, and so opens no file itself:
/// links must be embedded first. Each function takes any picture, and returns it unchanged if it is not an SVG or has
/// no links.
namespace keyarc {

/// The start of the file is enough.
[[nodiscard]] bool isSvg(const QByteArray& bytes);

/// Embeds the pictures from the model's own folder, and makes the other links absolute. Links are relative to `from`.
[[nodiscard]] QByteArray withLinksResolved(const QByteArray& svg, NamedFiles& files, const QString& from);
/// Makes the links relative to `folder`, for saving a scene there, or absolute again, for loading it.
[[nodiscard]] QByteArray withRelativeLinks(const QByteArray& svg, const QDir& folder);
[[nodiscard]] QByteArray withAbsoluteLinks(const QByteArray& svg, const QDir& folder);
/// The absolute paths that it links to.
[[nodiscard]] QStringList linksOfSvg(const QByteArray& svg);
/// Embeds each linked picture that can be read.
[[nodiscard]] QByteArray withLinksEmbedded(const QByteArray& svg);

} // namespace keyarc
