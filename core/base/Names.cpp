#include "core/base/Names.h"

#include <QHash>
#include <QLocale>
#include <QRegularExpression>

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

} // namespace

QString uniqueName(const QString& wanted, const QSet<QString>& taken)
{
    static const QRegularExpression endingNumber(R"( \d+$)");
    int number = 1;
    return taken.contains(wanted) ? numbered(QString(wanted).remove(endingNumber), number, taken) : wanted;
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

QString counted(std::size_t count, const QString& noun)
{
    return QLocale(QLocale::English).toString(qulonglong{count}) + ' '
        + (count == 1             ? noun
               : noun == "vertex" ? "vertices"
                                  : noun + 's');
}

} // namespace keyarc
