#pragma once

#include "core/geometry/Mesh.h"

#include <QHash>
#include <QSet>
#include <QStringList>
#include <map>

namespace keyarc {

/// Finds the files that a model refers to. A model can name any file on the machine, so those outside its own folder
/// are told apart: their bytes must not go into a scene or an export unasked. Every reader goes through this class, so
/// none decides for itself what may be embedded.
class NamedFiles {
public:
    /// `unwritten` files, by name, stand in for those in the folder.
    NamedFiles(QString folder, QStringList& warnings, std::map<QString, QByteArray> unwritten = {});

    /// The absolute path of a regular file, or empty. `name` is relative to `from`, or else to the model's folder. If
    /// no such file exists, it is tried in any letter case, and with its leading folders removed.
    [[nodiscard]] QString find(const QString& name, const QString& from = {});
    /// Reads a file that find() returned. Throws Error.
    [[nodiscard]] QByteArray bytesOf(const QString& path) const;
    /// All that find() has returned.
    [[nodiscard]] QStringList found() const { return m_found.values(); }
    /// Whether the file is outside the model's folder, after following symbolic links.
    [[nodiscard]] bool isOutside(const QString& path) const;
    /// A picture outside the folder is linked, not embedded. Null, with a warning, if it is missing or not a picture.
    [[nodiscard]] std::shared_ptr<const Image> picture(const QString& name, const QString& from = {});
    /// A picture whose bytes the model holds itself.
    [[nodiscard]] std::shared_ptr<const Image> embedded(const QString& name, const QByteArray& bytes);
    void warn(const QString& warning);

private:
    /// Appends the path components `steps` to `path`, in any letter case. Empty unless that gives a readable file.
    [[nodiscard]] QString follow(QString path, const QStringList& steps);
    [[nodiscard]] std::shared_ptr<const Image> read(const QString& name, const QString& path);

    QString m_folder;
    QStringList& m_warnings;
    std::map<QString, QByteArray> m_unwritten;
    /// By folder, its entries' names, keyed by their case-folded form.
    QHash<QString, QHash<QString, QString>> m_listings;
    QSet<QString> m_warned;
    QSet<QString> m_found;
    QHash<QString, std::shared_ptr<const Image>> m_pictures; ///< By path.
};

/// Empty unless the file can be read and its content, whatever its name, is a picture.
[[nodiscard]] QByteArray readPicture(const QString& path);

} // namespace keyarc
