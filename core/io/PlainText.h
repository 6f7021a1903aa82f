#pragma once

#include <QSet>
#include <QStringList>

/// The text of formats that do not say how they are encoded. It is taken for UTF-8.
namespace keyarc {

/// Without a byte-order mark, and without the Ctrl-Z with which DOS programs end a file. UTF-16 becomes UTF-8,
/// and NULs and no-break spaces become spaces.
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

/// Shift-JIS and its kin use `\` and `{` as the second byte of a character. Only after ASCII are they surely not.
[[nodiscard]] inline bool followsAscii(QByteArrayView text, qsizetype at)
{
    return at == 0 || static_cast<unsigned char>(text[at - 1]) < 0x80;
}

} // namespace keyarc
