#include "core/io/PlainText.h"

#include "core/base/Names.h"

#include <QStringDecoder>

namespace keyarc {

QByteArray plainTextOf(const QByteArray& file)
{
    constexpr auto noBreakSpace = "\xC2\xA0";
    const auto marked = QStringConverter::encodingForData(file);
    QByteArray text = marked ? QString(QStringDecoder(*marked)(file)).toUtf8() : file;
    if (text.contains('\0') || text.contains(noBreakSpace)) {
        text.replace('\0', ' ').replace(noBreakSpace, " ");
    }
    qsizetype end = text.size();
    while (end > 0 && QByteArrayView("\x1A\r\n ").contains(text[end - 1])) {
        --end;
    }
    const qsizetype stop = text.indexOf('\x1A', end);
    return stop < 0 ? text : text.first(stop);
}

QString decodedName(QByteArrayView bytes)
{
    return QString::fromUtf8(
        bytes.isValidUtf8() ? bytes
                            : QByteArrayView(bytes.toByteArray().toPercentEncoding(" !\"#$&'()*+,/:;<=>?@[\\]^`{|}")));
}

QString NameDecoder::operator()(QByteArrayView bytes)
{
    return bytes.isValidUtf8() ? decodedName(bytes) : *m_escaped.insert(decodedName(bytes));
}

QStringList NameDecoder::notes() const
{
    QStringList names = m_escaped.values();
    if (names.isEmpty()) {
        return {};
    }
    names.sort();
    return {"some names are not UTF-8, and show % and a code for each byte that cannot be read: " + listed(names)
            + ". Save the file as UTF-8 to keep their letters"};
}

} // namespace keyarc
