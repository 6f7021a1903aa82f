#pragma once

#include "core/geometry/Mesh.h"

#include <QHash>
#include <QSet>
#include <QStringList>
#include <map>

namespace keyarc {

/// Finds the files that a model names. A model can name any file on the machine, so those outside its own folder are
/// told apart: their bytes must not go into a scene or an export unasked.
class NamedFiles {
public:
    /// `unwritten` files, by name, stand in for those in the folder.
    NamedFiles(QString folder, QStringList& warnings, std::map<QString, QByteArray> unwritten = {});

    /// The absolute path of an ordinary file, or empty. The name leads from `from`, or else from the model's folder.
    /// Where it leads nowhere, it is tried in any letter case, and without its first folders.
    [[nodiscard]] QString find(const QString& name, const QString& from = {});
    /// Of a file that find() returned. Throws Error.
    [[nodiscard]] QByteArray bytesOf(const QString& path) const;
    /// All that find() has returned.
    [[nodiscard]] QStringList found() const { return m_found.values(); }
    /// Symbolic links are followed.
    [[nodiscard]] bool isOutside(const QString& path) const;
    /// One outside the folder is a link. Null, with a warning, if the file is missing or is no picture.
    [[nodiscard]] std::shared_ptr<const Image> picture(const QString& name, const QString& from = {});
    /// A picture whose bytes the model holds itself.
    [[nodiscard]] std::shared_ptr<const Image> embedded(const QString& name, const QByteArray& bytes);
    void warn(const QString& warning);

private:
    /// Empty unless the steps lead to a file that can be read.
    [[nodiscard]] QString follow(QString path, const QStringList& steps);
    [[nodiscard]] std::shared_ptr<const Image> read(const QString& name, const QString& path);

    QString m_folder;
    QStringList& m_warnings;
    std::map<QString, QByteArray> m_unwritten;
    QHash<QString, QHash<QString, QString>> m_listings; ///< By folder, the names of its entries in any spelling.
    QSet<QString> m_warned;
    QSet<QString> m_found;
    QHash<QString, std::shared_ptr<const Image>> m_pictures; ///< By path.
};

/// Empty unless the file can be read and its content, whatever its name, is a picture.
[[nodiscard]] QByteArray readPicture(const QString& path);

} // namespace keyarc
