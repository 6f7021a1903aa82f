#pragma once

#include <QSet>
#include <QStringList>

namespace keyarc {

/// `wanted` if it is free, or else it with the next free number at its end: "Cube 2".
[[nodiscard]] QString uniqueName(const QString& wanted, const QSet<QString>& taken);

/// Numbers each repeat. A name that stands once, and the first of each repeat, is kept.
[[nodiscard]] QStringList uniqueNames(QStringList names);

/// “A”, “B” and “C”; of more than twelve, those and how many are left.
[[nodiscard]] QString listed(const QStringList& names);
/// "1 key" or "2,400 keys".
[[nodiscard]] QString counted(std::size_t count, const QString& noun);

} // namespace keyarc
