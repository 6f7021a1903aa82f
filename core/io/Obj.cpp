#include "core/io/Obj.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/geometry/Polygon.h"
#include "core/io/Imported.h"
#include "core/io/ObjMaterials.h"

#include <QTextStream>
#include <sstream>

namespace keyarc {
namespace {

/// A corner's place, texture coordinate and normal, counted from 0; -1 for none.
using ObjCorner = std::array<int, 3>;

struct ObjGroup {
    QString name;
    int parent = -1; ///< The group that stands for its object.
    std::vector<ObjCorner> corners;
    std::vector<int> faceSizes;
    std::vector<std::pair<std::size_t, QString>> materials; ///< Each with the first face that has it.
};

class ObjReader {
public:
    explicit ObjReader(const QString& folder)
        : m_files(folder, m_loaded.warnings)
    {
    }

    Loaded read(const QByteArray& bytes)
    {
        parse(screened(bytes));
        if (m_groups.empty()) {
            throw Error("it holds no faces");
        }
        for (const ObjGroup& group : m_groups) {
            const NodeType type = group.corners.empty() ? NodeType::Empty : NodeType::Mesh;
            Node node{m_loaded.document.nextId(), {}, group.name, type, group.parent + 1, PropertyValues(type)};
            node.values.setNumber(Property::RotationMode, quaternionMode);
            node.mesh = type == NodeType::Mesh ? std::make_shared<Mesh>(meshOf(group, node.materials)) : nullptr;
            m_loaded.document.nodes.emplace_back(std::move(node));
        }
        nameNodes(m_loaded.document);
        nameMaterials(m_loaded.document);
        m_loaded.sideFiles = m_files.found();
        m_loaded.warnings.removeDuplicates();
        return std::move(m_loaded);
    }

private:
    /// The text without continued lines and comments after numbers, which tinyobjloader misreads. What its callbacks do
    /// not pass on is taken here: the names of libraries, vertex colours, and the presence of lines.
    std::string screened(const QByteArray& bytes)
    {
        QByteArray text = QTextStream(bytes).readAll().toUtf8().replace("\r\n", "\n").replace('\r', '\n');
        std::istringstream lines(text.replace("\\\n", " ").replace('\t', ' ').toStdString());
        std::string kept;
        for (std::string whole; std::getline(lines, whole);) {
            QByteArrayView line = QByteArrayView(whole).trimmed();
            if (const qsizetype comment = line.indexOf('#'); comment > 0 && (line[0] == 'v' || line[0] == 'f')) {
                line.truncate(comment);
            }
            if (line.startsWith("v ")) {
                screenVertex(line);
            } else if (line.startsWith("mtllib ")) {
                m_materials.addLibraries(QString::fromUtf8(line.sliced(7).trimmed()));
            } else if (line.startsWith("l ") || line.startsWith("p ")) {
                m_files.warn("its points and lines are not drawn");
            }
            // A bare "g" needs its space in order to be seen.
            kept.append(line.data(), line.size()).append(" \n");
        }
        return kept;
    }

    /// tinyobjloader takes what is not a number for zero.
    void screenVertex(QByteArrayView line)
    {
        const QByteArrayList words = line.toByteArray().simplified().split(' ');
        const auto isNumeric = [](char c) { return std::string_view("0123456789+-.eE ").find(c) != std::string::npos; };
        if (words.size() < 4 || !std::ranges::all_of(line.sliced(1), isNumeric)) {
            throw Error(QString("\"%1\" is not a vertex of three numbers").arg(QString::fromUtf8(line).left(60)));
        }
        if (words.size() >= 7) {
            m_colors.resize(m_vertexCount, Eigen::Vector4f::Ones());
            m_colors.emplace_back(words[4].toFloat(), words[5].toFloat(), words[6].toFloat(), 1.0F);
        }
        ++m_vertexCount;
    }

    static ObjReader& of(void* reader) { return *static_cast<ObjReader*>(reader); }

    void parse(const std::string& text)
    {
        tinyobj::callback_t on;
        on.vertex_cb = [](void* self, float x, float y, float z, float) { of(self).m_lists[0].emplace_back(x, y, z); };
        on.texcoord_cb = [](void* self, float u, float v, float) { of(self).m_lists[1].emplace_back(u, 1 - v, 0.0F); };
        on.normal_cb = [](void* self, float x, float y, float z) { of(self).m_lists[2].emplace_back(x, y, z); };
        on.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
            of(self).addFace({corners, std::size_t(count)});
        };
        on.usemtl_cb = [](void* self, const char* name, int) { of(self).m_material = QString(name).trimmed(); };
        on.object_cb = [](void* self, const char* name) {
            of(self).m_objectName = QString(name).trimmed();
            of(self).m_groupName.clear();
            of(self).m_groupsOfObject.clear();
        };
        on.group_cb = [](void* self, const char** words, int count) {
            of(self).m_groupName = QStringList(words, words + count).join(' ');
        };
        std::istringstream lines(text);
        tinyobj::LoadObjWithCallback(lines, on, this);
    }

    /// Of the object in hand. The object itself has no name here.
    int groupNamed(const QString& name)
    {
        if (!m_groupsOfObject.contains(name)) {
            const int parent = name.isEmpty() || m_objectName.isEmpty() ? -1 : groupNamed({});
            if (std::ssize(m_groups) >= limits::nodes) {
                throw Error(QString("has more objects than the limit of %1").arg(limits::nodes));
            }
            m_groupsOfObject.insert(name, static_cast<int>(m_groups.size()));
            m_groups.push_back({!name.isEmpty() ? name : (m_objectName.isEmpty() ? "Object" : m_objectName), parent});
        }
        return m_groupsOfObject.value(name);
    }

    void addFace(std::span<const tinyobj::index_t> corners)
    {
        ObjGroup& group = m_groups[groupNamed(m_groupName == m_objectName ? QString() : m_groupName)];
        if (corners.size() < 3) {
            m_files.warn("its points and lines are not drawn");
            return;
        }
        if (group.materials.empty() || group.materials.back().second != m_material) {
            group.materials.emplace_back(group.faceSizes.size(), m_material);
        }
        group.faceSizes.push_back(static_cast<int>(corners.size()));
        for (const tinyobj::index_t& given : corners) {
            ObjCorner corner{given.vertex_index, given.texcoord_index, given.normal_index};
            for (int list = 0; list < 3; ++list) {
                // A negative number counts back from the last so far.
                const int number = corner[list];
                corner[list] = number < 0 ? static_cast<int>(m_lists[list].size()) + number : number - 1;
                if (corner[list] < 0 && (number != 0 || list == 0)) {
                    failAt(group, number);
                }
            }
            group.corners.push_back(corner);
        }
    }

    [[noreturn]] static void failAt(const ObjGroup& group, int number)
    {
        throw Error(QString("a face of \"%1\" has the index %2, which is out of range")
                        .arg(group.name, QString::number(number)));
    }

    /// Gives each corner a vertex.
    template <class Array>
    void gather(const ObjGroup& group, int list, Array& array) const
    {
        // Some exporters number coordinates and normals that they do not write.
        if (list > 0 && (m_lists[list].empty() || std::ranges::all_of(group.corners, [&](const ObjCorner& corner) {
                             return corner[list] < 0;
                         }))) {
            return;
        }
        array.setZero(array.rows(), std::ssize(group.corners));
        for (int vertex = 0; const ObjCorner& corner : group.corners) {
            if (corner[list] >= std::ssize(m_lists[list])) {
                failAt(group, corner[list] + 1);
            }
            if (corner[list] >= 0) {
                array.col(vertex) = m_lists[list][corner[list]].head<Array::RowsAtCompileTime>();
            }
            ++vertex;
        }
    }

    [[nodiscard]] Mesh meshOf(const ObjGroup& group, std::vector<MaterialId>& materials)
    {
        Mesh mesh;
        gather(group, 0, mesh.positions);
        gather(group, 1, mesh.uvs);
        gather(group, 2, mesh.normals);
        mesh.colors.setOnes(4, m_colors.empty() ? 0 : mesh.positions.cols());
        for (Eigen::Index vertex = 0; vertex < mesh.colors.cols(); ++vertex) {
            if (const int place = group.corners[vertex][0]; place < std::ssize(m_colors)) {
                mesh.colors.col(vertex) = m_colors[place];
            }
        }
        std::vector<Vec3> face;
        std::uint32_t first = 0;
        auto material = group.materials.begin();
        for (std::size_t index = 0; index < group.faceSizes.size(); ++index) {
            if (material != group.materials.end() && material->first == index) {
                const auto [known, added] = m_materialIds.try_emplace({material++->second, mesh.uvs.size() > 0});
                if (const auto& [name, mapped] = known->first; added) {
                    known->second = appendMaterial(m_loaded.document, m_materials.materialFor(name, mapped));
                }
                materials.push_back(known->second);
                mesh.parts.push_back({static_cast<int>(mesh.indices.size())});
            }
            face.clear();
            for (int corner = 0; corner < group.faceSizes[index]; ++corner) {
                face.emplace_back(mesh.positions.col(first + corner).cast<double>());
            }
            for (const int corner : triangulate(face)) {
                mesh.indices.push_back(first + corner);
                ++mesh.parts.back().indexCount;
            }
            first += group.faceSizes[index];
        }
        mesh = welded(mesh);
        validate(mesh);
        return mesh;
    }

    Loaded m_loaded;
    NamedFiles m_files;
    ObjMaterials m_materials{m_files};
    std::array<std::vector<Eigen::Vector3f>, 3> m_lists; ///< In the order of an ObjCorner.
    std::vector<Eigen::Vector4f> m_colors;               ///< Up to the last vertex that has one.
    std::size_t m_vertexCount = 0;
    std::vector<ObjGroup> m_groups;
    QHash<QString, int> m_groupsOfObject;
    std::map<std::pair<QString, bool>, MaterialId> m_materialIds;
    QString m_objectName;
    QString m_groupName;
    QString m_material;
};

} // namespace

Loaded readObj(const QByteArray& bytes, const QString& folder)
{
    return ObjReader(folder).read(bytes);
}

} // namespace keyarc
