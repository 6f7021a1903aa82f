#include "core/io/obj/ObjMaterials.h"

#include "core/base/Names.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace keyarc {
namespace {

/// Normalises a name, since an accent may be precomposed in the .obj and combining in the .mtl, or the reverse.
QString mtlKeyOf(const QString& name)
{
    return name.normalized(QString::NormalizationForm_C);
}

} // namespace

void ObjMaterials::addLibraries(const QString& names)
{
    static const QRegularExpression afterLibrary(R"((?<=\.mtl|\.mtl")\s+)", QRegularExpression::CaseInsensitiveOption);
    const auto isThere = [&](const QString& name) { return !m_files.find(name).isEmpty(); };
    QStringList libraries = names.split(afterLibrary);
    if (const QStringList words = names.simplified().split(' ');
        std::ranges::none_of(libraries, isThere) && std::ranges::any_of(words, isThere)) {
        libraries = words;
    }
    for (const QString& name : std::as_const(libraries)) {
        if (const QString path = m_files.find(name); path.isEmpty()) {
            m_files.warn(QString("the material library \"%1\" is missing").arg(name));
            m_missesLibrary = true;
        } else if (!m_libraries.contains(path)) {
            m_libraries.insert(path);
            addLibrary(path);
        }
    }
}

void ObjMaterials::addLibrary(const QString& path)
{
    for (const MtlEntry& entry : parseMtl(m_files.bytesOf(path), QFileInfo(path).path())) {
        m_entries.try_emplace(mtlKeyOf(m_decode(entry.name)), entry); // The first definition of a name wins.
        // Record even the pictures that are not read as side files, so that no output replaces them.
        for (const QByteArray& name : picturesNamedBy(entry)) {
            (void)m_files.find(decodedName(name), entry.folder);
        }
    }
}

Material ObjMaterials::materialFor(const QString& name, bool mapped)
{
    const auto found = m_entries.find(mtlKeyOf(name));
    if (found == m_entries.end() && !name.isEmpty() && !m_libraries.isEmpty() && !m_missesLibrary) {
        m_unread["no material library defines %1"] << name;
    }
    QStringList unread;
    Material material =
        materialOf(found == m_entries.end() ? MtlEntry() : found->second, mapped, m_files, m_decode, unread);
    material.name = name;
    unread.removeDuplicates();
    for (const QString& warning : std::as_const(unread)) {
        m_unread[warning] << name;
    }
    return material;
}

void ObjMaterials::warnOfUnread()
{
    for (const auto& [warning, names] : m_unread) {
        m_files.warn(warning.arg(listed(names)));
    }
}

} // namespace keyarc
