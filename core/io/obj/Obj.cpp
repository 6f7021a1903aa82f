#include "core/io/obj/Obj.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/Imported.h"
#include "core/io/obj/ObjMaterials.h"
#include "core/io/obj/ObjMeshes.h"

#include <sstream>
#include <tiny_obj_loader.h>

namespace keyarc {
namespace {

class ObjReader {
public:
    /// With `unwritten` files, it reads as readObjBack() says.
    ObjReader(const QString& folder, const std::map<QString, QByteArray>& unwritten)
        : m_files(folder, m_loaded.warnings, unwritten)
        , m_keepsRuns(!unwritten.empty())
    {
    }

    Loaded read(const QByteArray& bytes)
    {
        parse(screened(bytes));
        if (m_groups.empty()) {
            throw Error("it holds no faces, lines or points");
        }
        normaliseColors();
        for (const ObjGroup& group : m_groups) {
            for (const ObjRun& run : group.runs) {
                m_mapped[run.material] |= m_vertices.serves(run, 1);
            }
        }
        std::ranges::for_each(m_groups, [this](const ObjGroup& group) { addNode(group); });
        nameNodes(m_loaded.document);
        nameMaterials(m_loaded.document);
        m_materials.warnOfUnread();
        m_loaded.sideFiles = m_files.found();
        m_loaded.notes = m_decode.notes();
        return std::move(m_loaded);
    }

private:
    /// What tinyobjloader does not report about a face.
    struct Statement {
        ObjElement kind;
        int smoothing;
    };

    /// Prepares the text for tinyobjloader, which misreads continued lines and comments after numbers. Lines and points
    /// are rewritten as faces. Also collects what its callbacks omit: libraries, vertex colours and smoothing groups.
    std::string screened(const QByteArray& bytes)
    {
        std::istringstream lines(
            plainTextOf(bytes).replace("\r\n", "\n").replace('\r', '\n').replace('\t', ' ').toStdString());
        std::string kept;
        for (std::string whole, more; std::getline(lines, whole);) {
            while (whole.ends_with('\\') && followsAscii(whole, std::ssize(whole) - 1) && std::getline(lines, more)) {
                whole.back() = ' ';
                whole += more;
            }
            QByteArrayView line = QByteArrayView(whole).trimmed();
            if (const qsizetype comment = line.indexOf('#'); comment > 0 && QByteArrayView("vflps").contains(line[0])) {
                line = line.first(comment).trimmed();
            }
            if (line.startsWith("f ") || line.startsWith("l ") || line.startsWith("p ")) {
                m_statements.push_back({static_cast<ObjElement>(QByteArrayView("flp").indexOf(line[0])), m_smoothing});
                kept += 'f';
                line = line.sliced(1);
            } else {
                screenOther(line);
            }
            // A bare "g" needs its space in order to be seen.
            kept.append(line.data(), line.size()).append(" \n");
        }
        return kept;
    }

    void screenOther(QByteArrayView line)
    {
        if (line.startsWith("v ") || line.startsWith("vt ") || line.startsWith("vn ")) {
            screenVertex(line);
        } else if (line.startsWith("s ")) {
            const QByteArrayView group = line.sliced(2).trimmed();
            m_smoothing = group.compare("on") == 0 ? 1 : group.toInt();
        } else if (line.startsWith("mtllib ")) {
            m_materials.addLibraries(m_decode(line.sliced(7).trimmed()));
        } else if (!line.isEmpty() && line[0] != '#') {
            warnIfUnread(line.first(line.contains(' ') ? line.indexOf(' ') : line.size()).toByteArray());
        }
    }

    void warnIfUnread(const QByteArray& keyword)
    {
        constexpr int mostNamed = 8;
        static const QByteArrayList known{"o", "g", "s", "f", "l", "p", "usemtl", "mtllib"};
        static const QByteArrayList freeForm{"vp",   "cstype", "deg",  "bmat", "step", "curv", "curv2", "surf",
                                             "parm", "trim",   "hole", "scrv", "sp",   "end",  "con",   "mg"};
        if (freeForm.contains(keyword)) {
            m_files.warn("its free-form curves and surfaces are not read");
        } else if (!known.contains(keyword) && m_unreadKeywords.size() < mostNamed) {
            m_unreadKeywords.insert(keyword);
            m_files.warn(QString("its lines that begin with \"%1\" are not read").arg(decodedName(keyword).left(40)));
        }
    }

    /// Checks a vertex line, since tinyobjloader reads anything that is not a number as zero.
    void screenVertex(QByteArrayView line)
    {
        if (line[1] != ' ') {
            // Exporters do write "nan" for a normal or a coordinate, and zero serves for those.
            if (line.contains(',')) {
                throw Error(QString("\"%1\" has a comma; the decimal mark is a point").arg(decodedName(line).left(60)));
            }
            return;
        }
        const QByteArrayList words = line.toByteArray().simplified().split(' ');
        const auto isNumeric = [](char c) { return std::string_view("0123456789+-.eE ").find(c) != std::string::npos; };
        if (words.size() < 4 || !std::ranges::all_of(line.sliced(1), isNumeric)) {
            throw Error(QString("\"%1\" is not a vertex of three numbers").arg(decodedName(line).left(60)));
        }
        if (words.size() >= 7) {
            m_vertices.colors.resize(m_vertexCount, Eigen::Vector3f::Constant(NAN));
            m_vertices.colors.emplace_back(words[4].toFloat(), words[5].toFloat(), words[6].toFloat());
        }
        ++m_vertexCount;
    }

    /// Some scanners write vertex colours from 0 to 255.
    void normaliseColors()
    {
        std::vector<Eigen::Vector3f>& colors = m_vertices.colors;
        if (std::ranges::any_of(colors, [](const Eigen::Vector3f& color) { return (color.array() > 8).any(); })) {
            std::ranges::for_each(colors, [](Eigen::Vector3f& color) { color /= 255; });
        }
    }

    static ObjReader& of(void* reader) { return *static_cast<ObjReader*>(reader); }
    static auto& listOf(void* reader, int list) { return of(reader).m_vertices.lists[list]; }

    void parse(const std::string& text)
    {
        tinyobj::callback_t on;
        on.vertex_cb = [](void* self, float x, float y, float z, float) { listOf(self, 0).emplace_back(x, y, z); };
        on.texcoord_cb = [](void* self, float u, float v, float) { listOf(self, 1).emplace_back(u, 1 - v, 0.0F); };
        on.normal_cb = [](void* self, float x, float y, float z) { listOf(self, 2).emplace_back(x, y, z); };
        on.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
            of(self).addElement({corners, std::size_t(count)});
        };
        on.usemtl_cb = [](void* self, const char* name, int) {
            of(self).m_material = of(self).m_decode(QByteArrayView(name).trimmed());
            of(self).m_section += of(self).m_keepsRuns ? 1 : 0;
        };
        on.object_cb = [](void* self, const char* name) {
            of(self).m_objectName = of(self).m_decode(QByteArrayView(name).trimmed());
            of(self).m_groupName.clear();
            of(self).m_groupsOfObject.clear();
        };
        on.group_cb = [](void* self, const char** words, int count) {
            of(self).m_groupName = of(self).m_decode(QByteArrayList(words, words + count).join(' '));
        };
        std::istringstream lines(text);
        tinyobj::LoadObjWithCallback(lines, on, this);
    }

    /// The index of the current object's group with this name, added if it is new. An empty name means the object.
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

    void addElement(std::span<const tinyobj::index_t> corners)
    {
        const int index = groupNamed(m_groupName == m_objectName ? QString() : m_groupName);
        ObjGroup& group = m_groups[index];
        const Statement& statement = m_statements.at(m_elementCount++);
        // A face of two corners is a line, and anything of one is a point.
        const ObjElement least = corners.size() > 2 ? ObjElement::Face
            : corners.size() == 2                   ? ObjElement::Line
                                                    : ObjElement::Point;
        const ObjElement kind = std::max(statement.kind, least);
        const auto [entry, added] = m_runs.try_emplace({index, m_section, kind, m_material}, group.runs.size());
        ObjRun& run = added ? group.runs.emplace_back(ObjRun{kind, m_material}) : group.runs[entry->second];
        run.sizes.push_back(static_cast<int>(corners.size()));
        run.smoothing.push_back(statement.smoothing);
        for (const tinyobj::index_t& given : corners) {
            ObjCorner corner{given.vertex_index, given.texcoord_index, given.normal_index};
            for (int list = 0; list < 3; ++list) {
                // A negative index counts back from the end of the list as read so far.
                const int number = corner[list];
                corner[list] = number < 0 ? static_cast<int>(m_vertices.lists[list].size()) + number : number - 1;
                if (corner[list] < 0 && (number != 0 || list == 0)) {
                    failAtIndex(group, number);
                }
            }
            run.corners.push_back(corner);
        }
    }

    MaterialId materialNamed(const QString& name)
    {
        MaterialId& id = m_materialIds[name];
        if (id == noMaterial) {
            id = appendMaterial(m_loaded.document, m_materials.materialFor(name, m_mapped.value(name)));
        }
        return id;
    }

    void addNode(const ObjGroup& group)
    {
        Document& document = m_loaded.document;
        const NodeType type = group.runs.empty() ? NodeType::Empty : NodeType::Mesh;
        Node node{document.nextId(), {}, group.name, type, group.parent + 1, PropertyValues(type)};
        node.values.setNumber(Property::RotationMode, quaternionMode);
        std::vector<bool> textured;
        for (const ObjRun& run : group.runs) {
            // The usual grey would dim the colours of a scan.
            const bool plain = run.material.isEmpty() && !m_vertices.colors.empty();
            const Material* material =
                document.findMaterial(node.materials.emplace_back(plain ? noMaterial : materialNamed(run.material)));
            textured.push_back(material && std::ranges::any_of(material->maps, [](const TextureMap& map) {
                                   return map.image != nullptr;
                               }));
        }
        if (std::ranges::all_of(node.materials, [](MaterialId id) { return id == noMaterial; })) {
            node.materials.clear();
        }
        node.mesh = type == NodeType::Mesh ? std::make_shared<Mesh>(meshOf(group, m_vertices, textured)) : nullptr;
        document.nodes.emplace_back(std::move(node));
    }

    Loaded m_loaded;
    NamedFiles m_files;
    bool m_keepsRuns;
    NameDecoder m_decode;
    ObjMaterials m_materials{m_files, m_decode};
    QHash<QString, MaterialId> m_materialIds;
    QHash<QString, bool> m_mapped; ///< By material, whether anything that takes it has UVs.

    ObjVertices m_vertices;
    std::size_t m_vertexCount = 0;
    std::vector<Statement> m_statements;
    std::size_t m_elementCount = 0;
    int m_smoothing = 0;
    QSet<QByteArray> m_unreadKeywords;

    std::vector<ObjGroup> m_groups;
    QHash<QString, int> m_groupsOfObject;
    /// Indices within a group, by the group, the section, the kind and the material.
    std::map<std::tuple<int, int, ObjElement, QString>, std::size_t> m_runs;
    int m_section = 0; ///< Runs of different sections stay apart.
    QString m_objectName;
    QString m_groupName;
    QString m_material;
};

} // namespace

Loaded readObj(const QByteArray& bytes, const QString& folder)
{
    return ObjReader(folder, {}).read(bytes);
}

Document readObjBack(const QByteArray& bytes, const QString& folder, const std::map<QString, QByteArray>& unwritten)
{
    return ObjReader(folder, unwritten).read(bytes).document;
}

} // namespace keyarc
