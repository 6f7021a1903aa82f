#pragma once

#include <QHash>
#include <QSet>
#include <QStringList>

namespace keyarc {

/// Returns `wanted` if it is free, or else that name with the next free number at its end: "Cube 2".
[[nodiscard]] QString uniqueName(const QString& wanted, const QSet<QString>& taken);

/// Hands out names as uniqueName() does, each in constant time however many are alike.
class NamePool {
public:
    explicit NamePool(QSet<QString> taken = {})
        : m_taken(std::move(taken))
    {
    }

    /// A name that was free, and no longer is.
    [[nodiscard]] QString take(const QString& wanted);

private:
    QSet<QString> m_taken;
    QHash<QString, int> m_lastNumbers; ///< By the name without its number.
};

/// Adds a number to each repeated name. The first occurrence of a name is unchanged.
[[nodiscard]] QStringList uniqueNames(QStringList names);

/// Formats names as “A”, “B” and “C”. After twelve, it gives only the number of the rest.
[[nodiscard]] QString listed(const QStringList& names);
/// ". Did you mean “X”?" for the name that is most like `wanted`, if any is near. Otherwise it is empty.
[[nodiscard]] QString suggestion(const QString& wanted, const QStringList& names);

/// "1 key" or "2,400 keys".
[[nodiscard]] QString counted(std::size_t count, const QString& noun);

} // namespace keyarc
