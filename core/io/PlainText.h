#pragma once

#include <QSet>
#include <QStringList>

/// Text from formats that do not declare their encoding. UTF-8 is assumed.
namespace keyarc {

/// The file's text without a byte-order mark, and without the Ctrl-Z with which DOS programs end a file. UTF-16 becomes
/// UTF-8, and NULs and no-break spaces become spaces.
[[nodiscard]] QByteArray plainTextOf(const QByteArray& file);

/// In a name that is not UTF-8, each byte beyond ASCII becomes % and its code. So names that differ stay different.
[[nodiscard]] QString decodedName(QByteArrayView bytes);

/// Decodes the names of one import, and remembers those that are not UTF-8.
class NameDecoder {
public:
    QString operator()(QByteArrayView bytes);
    /// For Loaded::notes. Empty if every name was UTF-8.
    [[nodiscard]] QStringList notes() const;

private:
    QSet<QString> m_escaped;
};

/// Whether the byte at `at` is first or follows an ASCII byte. Only then is a `\` or `{` surely that character, since
/// Shift-JIS and similar encodings also use them as the second byte of another.
[[nodiscard]] inline bool followsAscii(QByteArrayView text, qsizetype at)
{
    return at == 0 || static_cast<unsigned char>(text[at - 1]) < 0x80;
}

} // namespace keyarc
