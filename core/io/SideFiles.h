#pragma once

#include <QByteArray>
#include <QDir>
#include <QJsonObject>
#include <QStringList>
#include <map>

namespace keyarc {

/// Whether both exist and are one file, through any links and spellings.
[[nodiscard]] bool isSameFile(const QString& first, const QString& second);

/// The object as a file, with a "checksum" of the rest of it.
[[nodiscard]] QByteArray signedJson(QJsonObject object);

/// The files that go beside an export. The main file lists each with a checksum, or it holds its own, so a later export
/// to the same path can tell its own earlier output, which it may replace, from anything else.
class SideFiles {
public:
    /// `inputs` are never replaced, whoever wrote them.
    SideFiles(const QString& mainPath, QStringList inputs);

    /// Returns the file's name: "stem.extension" or, if that may not be replaced, "stem-2.extension" and so on.
    QString add(const QString& stem, const QString& extension, const QByteArray& bytes);
    /// What the folder's file of this name holds, if signedJson() made it and no one has changed it. Otherwise empty.
    [[nodiscard]] QJsonObject signedObject(const QString& name) const;
    [[nodiscard]] QStringList names() const;
    [[nodiscard]] const std::map<QString, QByteArray>& files() const { return m_files; }
    /// The path relative to the main file's folder.
    [[nodiscard]] QString pathTo(const QString& path) const
    {
        return QDir(m_folder.canonicalPath()).relativeFilePath(path);
    }
    /// The comment lines with which the main file must begin.
    [[nodiscard]] QByteArray manifest() const;
    /// Writes the main file and all the others. Throws Error, naming a file, and then leaves the folder as it was.
    void commit(const QByteArray& mainBytes) const;

private:
    [[nodiscard]] bool isFree(const QString& name) const;

    QString m_mainPath;
    QDir m_folder;
    QStringList m_inputs;
    QByteArrayList m_oldManifest;
    std::map<QString, QByteArray> m_files;
};

} // namespace keyarc
