#include "core/base/Names.h"

#include <QHash>
#include <QLocale>
#include <QRegularExpression>
#include <numeric>
#include <utility>

namespace keyarc {
namespace {

QString numbered(const QString& stem, int& number, const QSet<QString>& taken)
{
    QString name;
    do {
        name = stem + ' ' + QString::number(++number);
    } while (taken.contains(name));
    return name;
}

QString stemOf(QString name)
{
    static const QRegularExpression endingNumber(R"( \d+$)");
    return name.remove(endingNumber);
}

/// Levenshtein's: how many letters must be added, removed or replaced.
int editDistance(const QString& from, const QString& to)
{
    std::vector<int> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const QChar letter : from) {
        int diagonal = row[0]++;
        for (qsizetype at = 1; at <= to.size(); ++at) {
            const int replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
            diagonal = std::exchange(row[at], std::min({replaced, row[at] + 1, row[at - 1] + 1}));
        }
    }
    return row.back();
}

} // namespace

QString uniqueName(const QString& wanted, const QSet<QString>& taken)
{
    int number = 1;
    return taken.contains(wanted) ? numbered(stemOf(wanted), number, taken) : wanted;
}

QString NamePool::take(const QString& wanted)
{
    if (!m_taken.contains(wanted)) {
        return *m_taken.insert(wanted);
    }
    const QString stem = stemOf(wanted);
    int& number = m_lastNumbers[stem];
    number = std::max(number, 1);
    return *m_taken.insert(numbered(stem, number, m_taken));
}

QStringList uniqueNames(QStringList names)
{
    QSet<QString> taken(names.cbegin(), names.cend());
    QHash<QString, int> lastNumber;
    lastNumber.reserve(names.size());
    for (QString& name : names) {
        int& number = lastNumber[name];
        if (number == 0) {
            number = 1;
        } else {
            name = numbered(name, number, taken);
            taken.insert(name);
        }
    }
    return names;
}

QString listed(const QStringList& names)
{
    constexpr int most = 12;
    QStringList parts;
    std::ranges::transform(names.mid(0, most), std::back_inserter(parts),
                           [](const QString& name) { return "“" + name + "”"; });
    if (names.size() > most) {
        parts << QString("%1 more").arg(names.size() - most);
    }
    return parts.size() < 2 ? parts.value(0) : parts.first(parts.size() - 1).join(", ") + " and " + parts.back();
}

QString suggestion(const QString& wanted, const QStringList& names)
{
    constexpr int longest = 100;
    const QString typed = wanted.left(longest).toCaseFolded();
    QString best;
    auto least = typed.size() / 3 + 1;
    for (const QString& name : names) {
        const QString other = name.left(longest).toCaseFolded();
        // A prefix, such as a rig's namespace, is easily left off.
        const bool ends = typed.size() > 2 && other.size() > typed.size() && other.endsWith(typed);
        if (const int distance = ends ? 1 : editDistance(typed, other); distance < least) {
            least = distance;
            best = name;
        }
    }
    return best.isEmpty() ? best : ". Did you mean “" + best + "”?";
}

QString counted(std::size_t count, const QString& noun)
{
    return QLocale(QLocale::English).toString(qulonglong{count}) + ' '
        + (count == 1             ? noun
               : noun == "vertex" ? "vertices"
                                  : noun + 's');
}

} // namespace keyarc
