#pragma once

#include "core/eval/surface/Look.h"
#include "core/io/Writers.h"

namespace keyarc {

/// Replaces spaces, # and \ with _, since a space ends an object's or a file's name in OBJ and the others are syntax.
[[nodiscard]] QString objWord(QString name);
void addObjLine(QByteArray& text, const char* keyword, const Eigen::Ref<const Eigen::VectorXd>& numbers);

/// The .mtl of an export, and the pictures that go beside it.
class ObjLibrary {
public:
    ObjLibrary(const Writable& source, QStringList& lost);

    /// Returns the name for usemtl. Maps that read another UV set than `uvSet`, the one in the OBJ, are left out.
    QString add(const Look& look, const Node& node, int uvSet);
    /// Puts the .mtl among the side files, and returns its name.
    QString finish();

private:
    [[nodiscard]] QByteArray mapsOf(const Look& look, int uvSet);
    /// Empty if the picture cannot be written.
    const QString& fileOf(const PlacedMap& map);
    [[nodiscard]] bool hasAlpha(const Image& image, const QString& file);

    const Writable& m_source;
    const Document& m_document;
    QStringList& m_lost;
    QByteArray m_text;
    std::map<std::pair<MaterialId, QByteArray>, QString> m_materials; ///< Names, by their source and statements.
    QSet<QString> m_names;
    QSet<QString> m_reserved; ///< The names of the document's materials, which no tinted copy may take.
    std::map<std::pair<const Image*, bool>, QString> m_files; ///< By picture, and whether it is upright.
    QHash<QString, bool> m_alphas;                            ///< By file.
    int m_pictureCount = 0;
};

} // namespace keyarc
