#pragma once

#include <QStringList>
#include <vector>

/// The files behind a Node::footage.
namespace keyarc {

struct FootagePicture {
    QString path;
    double number; ///< In a sequence, the one in its name. Otherwise its place, from 0.
};

[[nodiscard]] const QStringList& imageExtensions();

/// The pictures that a link names, in order. A folder's are sorted as people count, so "2" comes before "10". Empty
/// for a video, or for what is missing.
[[nodiscard]] std::vector<FootagePicture> picturesOf(const QString& link);
[[nodiscard]] bool footageExists(const QString& link);
/// The link to the numbered sequence that this picture is one of or, if it has no fellows, the path itself.
[[nodiscard]] QString sequenceOf(const QString& path);

} // namespace keyarc
