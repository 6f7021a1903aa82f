#include "core/io/ObjMaterials.h"

#include "core/io/Files.h"
#include "core/io/Imported.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QTextStream>
#include <sstream>

namespace keyarc {

void ObjMaterials::addLibraries(const QString& names)
{
    QStringList paths{m_files.find(names)};
    for (const QString& name : paths.front().isEmpty() ? names.simplified().split(' ') : QStringList()) {
        paths << m_files.find(name);
    }
    paths.removeAll(QString());
    if (paths.isEmpty()) {
        m_files.warn(QString("the material library \"%1\" is missing").arg(names));
    }
    for (const QString& path : std::as_const(paths)) {
        if (!m_libraries.contains(path)) {
            m_libraries.insert(path);
            addLibrary(path);
        }
    }
}

void ObjMaterials::addLibrary(const QString& path)
{
    // tinyobjloader makes a material without a colour black, and knows one spelling of the map.
    static const QRegularExpression opening(R"(^([ \t]*newmtl[ \t].*)$)", QRegularExpression::MultilineOption);
    static const QRegularExpression map(R"(\bmap_kd(?=\s))", QRegularExpression::CaseInsensitiveOption);
    QString text = QTextStream(readBytes(path)).readAll().replace('\r', '\n');
    text.replace(opening, "\\1\nKd 0.6 0.6 0.6");
    std::istringstream lines(text.replace(map, "map_Kd").toStdString());
    std::map<std::string, int> numbers;
    std::vector<tinyobj::material_t> materials;
    tinyobj::LoadMtl(&numbers, &materials, &lines, nullptr, nullptr);
    for (const tinyobj::material_t& material : materials) {
        m_materials.try_emplace(QString::fromStdString(material.name).trimmed(), material, QFileInfo(path).path());
    }
}

Material ObjMaterials::materialFor(const QString& name, bool mapped) const
{
    const auto found = m_materials.find(name);
    if (found == m_materials.end()) {
        return diffuseMaterial(name, Vec3::Constant(0.6), 1, nullptr);
    }
    const auto& [material, folder] = found->second;
    const QString texture = mapped ? QString::fromStdString(material.diffuse_texname) : QString();
    return diffuseMaterial(name, Eigen::Vector3f(material.diffuse).cast<double>(), material.dissolve,
                           texture.isEmpty() ? nullptr : m_files.picture(texture, folder));
}

} // namespace keyarc
