#include "core/base/Error.h"
#include "core/base/Names.h"
#include "core/base/Numbers.h"
#include "core/io/Writers.h"
#include "core/motion/Look.h"
#include "core/motion/Surface.h"

#include <QRegularExpression>

namespace keyarc {
namespace {

/// OBJ ends a name at a space, and reads # and \ itself.
QString word(QString name)
{
    static const QRegularExpression unsafe(R"([\s#\\\p{Cc}\p{Z}])");
    return name.replace(unsafe, "_");
}

void addLine(QByteArray& text, const char* keyword, const Eigen::Ref<const Eigen::VectorXd>& numbers)
{
    text += keyword;
    std::ranges::for_each(numbers, [&](double number) { text += ' ' + formatNumber(number, 7).toLatin1(); });
    text += '\n';
}

class ObjWriter {
public:
    explicit ObjWriter(const Writable& source)
        : m_source(source)
    {
    }

    void add(const Pose& pose, const NodePose& node)
    {
        const Surface surface = surfaceOf(pose, node);
        if (!surface.mesh || surface.mesh->indices.empty()) {
            return;
        }
        const Mesh& mesh = *surface.mesh;
        QString name = word(node.node->name);
        for (int repeat = 2; m_names.contains(name); ++repeat) {
            name = word(node.node->name) + '_' + QString::number(repeat);
        }
        m_names.insert(m_written.names.meshes[node.node->id] = name);
        QByteArray& text = m_written.bytes;
        text += "o " + name.toUtf8() + '\n';
        const Eigen::Matrix3Xd places = surface.worldPositions();
        const Mat3 axes = surface.toWorld.linear();
        const bool mirrored = axes.determinant() < 0;
        const Mat3 cofactors = cofactorsOf(axes);
        std::ranges::for_each(places.colwise(), [&](const auto& place) { addLine(text, "v", place); });
        for (const auto& uv : mesh.uvs.colwise()) {
            addLine(text, "vt", Vec2(uv.x(), 1 - uv.y()));
        }
        for (const auto& normal : surface.normals().colwise()) {
            addLine(text, "vn", (cofactors * normal.cast<double>() * (mirrored ? -1 : 1)).normalized());
        }
        const std::array counts{places.cols(), mesh.uvs.cols(), surface.normals().cols()};
        for (const MeshPart& part : mesh.parts) {
            text += part.indexCount > 0
                ? "usemtl " + materialOf(lookOf(pose, node, mesh, int(&part - mesh.parts.data()))) + '\n'
                : QByteArray();
            for (int first = part.firstIndex; first < part.firstIndex + part.indexCount; first += 3) {
                text += 'f';
                for (const int corner : {0, mirrored ? 2 : 1, mirrored ? 1 : 2}) {
                    addCorner(mesh.indices[first + corner], counts);
                }
                text += '\n';
                ++m_triangles;
            }
        }
        std::ranges::transform(m_offsets, counts, m_offsets.begin(), std::plus());
    }

    Written finish(double frame)
    {
        if (m_triangles == 0) {
            throw Error("the scene has no visible surface on frame " + formatNumber(frame));
        }
        const QString library = m_source.beside.add(word(m_source.baseName), "mtl", m_library);
        m_written.bytes.prepend(m_source.beside.manifest() + "mtllib " + library.toUtf8() + '\n');
        m_written.scrutiny = {{frame, frame}, false};
        m_written.contents =
            QString("frame %1, %2, %3")
                .arg(formatNumber(frame), counted(m_names.size(), "object"), counted(m_triangles, "triangle"));
        return std::move(m_written);
    }

private:
    void addCorner(std::uint32_t vertex, const std::array<Eigen::Index, 3>& counts)
    {
        for (int list = 0; list < (counts[2] > 0 ? 3 : counts[1] > 0 ? 2 : 1); ++list) {
            m_written.bytes += list == 0 ? ' ' : '/';
            m_written.bytes += counts[list] > 0 ? QByteArray::number(m_offsets[list] + vertex + 1) : QByteArray();
        }
    }

    QByteArray materialOf(const Look& look)
    {
        const Image* image = look.map(MapSlot::BaseColor).image.get();
        const Vec4 paint = Vec4(look.color.x(), look.color.y(), look.color.z(), look.alpha * look.opacity);
        QByteArray fields;
        addLine(fields, "Kd", paint.head<3>().unaryExpr(&srgbToLinear));
        addLine(fields, "d", paint.tail<1>());
        const auto [picture, fresh] = m_pictures.try_emplace(image);
        if (const auto file = image && fresh
                ? portableImage({image, nullptr, look.map(MapSlot::BaseColor).upright}, m_source, m_written.lost)
                : std::nullopt) {
            picture->second = !file->link.isEmpty()
                ? file->link
                : m_source.beside.add(word(m_source.baseName) + "-texture-" + QString::number(++m_textures),
                                      file->extension, file->bytes);
        }
        fields += picture->second.isEmpty() ? QByteArray() : "map_Kd " + picture->second.toUtf8() + '\n';
        const auto [material, added] =
            m_materials.try_emplace(fields, "Material_" + QByteArray::number(m_materials.size() + 1));
        m_library += added ? "newmtl " + material->second + '\n' + fields : QByteArray();
        return material->second;
    }

    const Writable& m_source;
    QByteArray m_library; ///< The text of the .mtl file.
    Written m_written;
    QSet<QString> m_names;
    std::array<Eigen::Index, 3> m_offsets{}; ///< The places, texture coordinates and normals so far.
    std::size_t m_triangles = 0;
    int m_textures = 0;
    std::map<QByteArray, QByteArray> m_materials; ///< Names, by their fields.
    std::map<const Image*, QString> m_pictures;
};

} // namespace

Written writeObj(const Writable& source)
{
    const Take& take = source.takes.front();
    const Pose pose = take.plan().evaluate(source.options.frame.value_or(take.clip().start));
    ObjWriter writer(source);
    QStringList others;
    for (const NodePose& node : pose.nodes) {
        source.progress.report(0.8 * double(&node - pose.nodes.data()) / double(pose.nodes.size()));
        if (node.visible) {
            writer.add(pose, node);
        }
        if (!node.node->geometry() || !node.visible) {
            others << node.node->name;
        }
    }
    Written written = writer.finish(pose.frame);
    written.lost << "All motion, since the format holds one frame";
    if (!others.isEmpty()) {
        written.lost << "Joints, and other nodes that draw nothing: " + listed(others);
    }
    return written;
}

} // namespace keyarc
