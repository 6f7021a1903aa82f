#include "core/base/Names.h"

#include <QHash>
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

} // namespace keyarc
