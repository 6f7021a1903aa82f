#include "core/base/Error.h"
#include "core/base/Names.h"
#include "core/base/Numbers.h"
#include "core/eval/surface/Surface.h"
#include "core/io/obj/ObjLibrary.h"

namespace keyarc {
namespace {

/// An OBJ holds one UV set: that of the first map.
int objUvSetOf(std::span<const Look> looks)
{
    for (const Look& look : looks) {
        const auto* const map =
            std::ranges::find_if(look.maps, [](const PlacedMap& at) { return at.image != nullptr; });
        if (map != look.maps.end()) {
            return map->uvSet;
        }
    }
    return 0;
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
        if (!surface.mesh || std::ranges::all_of(surface.mesh->parts, &MeshPart::isEmpty)) {
            return;
        }
        const Mesh& mesh = *surface.mesh;
        QString name = objWord(node.node->name);
        for (int repeat = 2; m_names.contains(name); ++repeat) {
            name = objWord(node.node->name) + '_' + QString::number(repeat);
        }
        m_names.insert(m_written.names.meshes[node.node->id] = name);
        m_written.bytes += "o " + name.toUtf8() + '\n';
        std::vector<Look> looks(mesh.parts.size());
        std::ranges::generate(looks, [&, part = 0]() mutable { return lookOf(pose, node, mesh, part++); });
        const int uvSet = objUvSetOf(looks);
        const bool mirrored = surface.toWorld.linear().determinant() < 0;
        const Counts counts = addVertices(surface, uvSet, mirrored);
        for (std::size_t index = 0; index < looks.size(); ++index) {
            if (const MeshPart& part = mesh.parts[index]; !part.isEmpty()) {
                m_written.bytes += "usemtl " + m_library.add(looks[index], *node.node, uvSet).toUtf8() + '\n';
                const bool uvs = counts[1] > 0 && !part.lacks.contains(QString("TEXCOORD_%1").arg(uvSet));
                addTriangles(mesh, part, uvs, counts[2] > 0 && !part.lacks.contains("NORMAL"), mirrored);
                addLinesAndPoints(part, uvs);
            }
        }
        std::ranges::transform(m_offsets, counts, m_offsets.begin(), std::plus());
    }

    Written finish(double frame)
    {
        if (m_names.isEmpty()) {
            throw Error("the scene has no visible surface on frame " + formatNumber(frame));
        }
        const QString library = m_library.finish();
        m_written.bytes.prepend(m_source.beside.manifest() + "mtllib " + library.toUtf8() + '\n');
        m_written.scrutiny = {{frame, frame}, false};
        m_written.contents = "frame " + formatNumber(frame) + ", " + counted(m_names.size(), "object");
        for (const auto& [count, noun] : {std::pair(m_triangles, "triangle"), {m_lines, "line"}, {m_points, "point"}}) {
            m_written.contents += count > 0 ? ", " + counted(count, noun) : QString();
        }
        return std::move(m_written);
    }

private:
    using Counts = std::array<Eigen::Index, 3>; ///< Of positions, texture coordinates and normals.

    Counts addVertices(const Surface& surface, int uvSet, bool mirrored)
    {
        QByteArray& text = m_written.bytes;
        const Eigen::Matrix4Xf& colors = surface.mesh->colors;
        Eigen::MatrixXd places(colors.size() > 0 ? 6 : 3, surface.positions().cols());
        places.topRows<3>() = surface.worldPositions();
        if (colors.size() > 0) {
            places.bottomRows<3>() = colors.topRows<3>().cast<double>().unaryExpr(&linearToSrgb);
        }
        std::ranges::for_each(places.colwise(), [&](const auto& place) { addObjLine(text, "v", place); });
        const Eigen::Matrix2Xf uvs = uvSetOf(*surface.mesh, uvSet);
        for (const auto& uv : uvs.colwise()) {
            addObjLine(text, "vt", Vec2(uv.x(), 1 - uv.y()));
        }
        const Mat3 cofactors = cofactorsOf(surface.toWorld.linear());
        for (const auto& normal : surface.normals().colwise()) {
            addObjLine(text, "vn", (cofactors * normal.cast<double>() * (mirrored ? -1 : 1)).normalized());
        }
        return {places.cols(), uvs.cols(), surface.normals().cols()};
    }

    void addTriangles(const Mesh& mesh, const MeshPart& part, bool uvs, bool normals, bool mirrored)
    {
        for (int first = part.firstIndex; first < part.firstIndex + part.indexCount; first += 3, ++m_triangles) {
            const std::uint32_t* corners = &mesh.indices[first];
            addElement('f', {corners[0], corners[mirrored ? 2 : 1], corners[mirrored ? 1 : 2]}, uvs, normals);
        }
    }

    /// In OBJ a line has no normals, and a point has only a position.
    void addLinesAndPoints(const MeshPart& part, bool uvs)
    {
        for (std::size_t first = 0; first < part.lines.size(); first += 2, ++m_lines) {
            addElement('l', {part.lines[first], part.lines[first + 1]}, uvs, false);
        }
        for (const std::uint32_t point : part.points) {
            addElement('p', {point}, false, false);
            ++m_points;
        }
    }

    void addElement(char keyword, std::initializer_list<std::uint32_t> vertices, bool uvs, bool normals)
    {
        QByteArray& text = m_written.bytes;
        text += keyword;
        for (const std::uint32_t vertex : vertices) {
            for (int list = 0; list < (normals ? 3 : uvs ? 2 : 1); ++list) {
                text += list == 0 ? ' ' : '/';
                text += list != 1 || uvs ? QByteArray::number(m_offsets[list] + vertex + 1) : QByteArray();
            }
        }
        text += '\n';
    }

    const Writable& m_source;
    Written m_written;
    ObjLibrary m_library{m_source, m_written.lost};
    QSet<QString> m_names;
    Counts m_offsets{};
    std::size_t m_triangles = 0;
    std::size_t m_lines = 0;
    std::size_t m_points = 0;
};

} // namespace

Written writeObj(const Writable& source)
{
    const Take& take = source.takes.front();
    const Pose pose = take.evaluator().evaluate(source.options.frame.value_or(take.clip().start));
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
    const auto moves = [](const Shared<Clip>& clip) { return clip->hasMotion() || !clip->fixed.empty(); };
    if (std::ranges::any_of(take.document().clips, moves)) {
        written.lost << "All motion, since the format holds one frame";
    }
    if (!others.isEmpty()) {
        written.lost << "Joints, and other nodes that draw nothing: " + listed(others);
    }
    return written;
}

} // namespace keyarc
