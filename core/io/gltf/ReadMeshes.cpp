#include "core/io/gltf/Compression.h"
#include "core/io/gltf/Reading.h"

#include <numeric>
#include <ranges>

namespace keyarc::gltf {
namespace {

using Arrays = std::map<QString, Eigen::MatrixXf>;
using Corners = std::vector<std::uint32_t>;

/// The vertices of a primitive, or of several that share them.
struct VertexBlock {
    Eigen::Index first = 0;
    Eigen::Index count = 0;
    std::vector<Arrays> arrays{1}; ///< The base attributes, and then each morph target's.
    Corners dracoTriangles;
};

enum Mode { PointList, LineList, LineLoop, LineStrip, TriangleList, TriangleStrip, TriangleFan };

/// Strips, fans and loops become lists.
Corners listOf(Corners corners, int mode)
{
    if (mode == PointList || mode == LineList || mode == TriangleList) {
        corners.resize(corners.size() - corners.size() % (mode == TriangleList ? 3 : mode + 1));
        return corners;
    }
    Corners list;
    for (std::size_t at = mode < TriangleList ? 1 : 2; at < corners.size(); ++at) {
        if (mode == TriangleStrip) {
            list.insert(list.end(), {corners[at - 2 + at % 2], corners[at - 1 - at % 2], corners[at]});
        } else if (mode == TriangleFan) {
            list.insert(list.end(), {corners[0], corners[at - 1], corners[at]});
        } else {
            list.insert(list.end(), {corners[at - 1], corners[at]});
        }
    }
    if (mode == LineLoop && corners.size() > 1) {
        list.insert(list.end(), {corners.back(), corners.front()});
    }
    return list;
}

class MeshReader {
public:
    explicit MeshReader(Input& input)
        : m_input(input)
    {
    }

    ReadMesh read(int number)
    {
        const Field source = m_input.item("meshes", number);
        const auto name = source.find("name");
        const auto weights = source.find("weights");
        m_mesh.name = name ? name->text() : QString();
        m_read.weights = weights ? weights->numbers() : std::vector<double>();
        Json primitives = Json::array();
        const auto list = source.find("primitives");
        for (int index = 0; list && index < list->size(); ++index) {
            if (const Field primitive = list->at(index); primitive.required("attributes").find("POSITION")) {
                primitives.push_back(add(primitive));
            } else {
                m_input.files.warn(
                    QString("a primitive of mesh \"%1\" has no positions, and is left out").arg(m_mesh.name));
            }
        }
        joinBlocks();
        Json fields = parsed(source.unread());
        m_input.rank(fields, number);
        nameMorphs(fields);
        if (!std::ranges::all_of(primitives, &Json::empty)) {
            fields["primitives"] = std::move(primitives);
        }
        m_input.keep(std::move(fields), "meshes", "mesh", m_read.passthrough);
        validate(m_mesh);
        m_read.mesh = std::make_shared<Mesh>(std::move(m_mesh));
        if (std::ranges::count(m_read.materials, noMaterial) == std::ssize(m_read.materials)) {
            m_read.materials.clear();
        }
        return std::move(m_read);
    }

private:
    /// Adds the primitive as a part of the mesh, and returns its unread fields.
    Json add(const Field& primitive)
    {
        const Field attributes = primitive.required("attributes");
        const auto targets = primitive.find("targets");
        const auto given = primitive.find("mode");
        int mode = given ? given->integer(PointList, TriangleFan) : TriangleList;
        const int indices = m_input.link(primitive, "indices", "accessors");
        const int material = m_input.link(primitive, "material", "materials");
        Json left = parsed(primitive.unread());
        const Json draco = take(left, "/extensions/KHR_draco_mesh_compression");
        prune(left);

        const auto [known, added] = m_blockNumbers.try_emplace(
            attributes.printed() + (targets ? targets->printed() : "") + draco.dump(), m_blocks.size());
        if (added) {
            addBlock(attributes, targets, draco);
        }
        const VertexBlock& block = m_blocks[known->second];
        mode = block.dracoTriangles.empty() ? mode : TriangleList;
        Corners corners = listOf(cornersOf(block, indices), mode);
        std::ranges::for_each(corners, [&](std::uint32_t& corner) { corner += block.first; });
        MeshPart& part = m_mesh.parts.emplace_back(MeshPart{static_cast<int>(m_mesh.indices.size())});
        if (mode >= TriangleList) {
            part.indexCount = static_cast<int>(corners.size());
            m_mesh.indices.insert(m_mesh.indices.end(), corners.begin(), corners.end());
        } else {
            (mode == PointList ? part.points : part.lines) = std::move(corners);
        }
        m_partBlocks.push_back(known->second);
        m_read.materials.push_back(material < 0 ? noMaterial : firstMaterial + material);
        return left;
    }

    void addBlock(const Field& attributes, const std::optional<Field>& targets, const Json& draco)
    {
        VertexBlock block{m_blocks.empty() ? 0 : m_blocks.back().first + m_blocks.back().count};
        DracoMesh decoded;
        if (!draco.is_null()) {
            decoded = decodeDraco(m_input.viewBytes(m_input.link(peek(draco, "/bufferView"), "bufferViews")));
            block.dracoTriangles = std::move(decoded.triangles);
        }
        attributes.eachMember([&](std::string_view name, const Field& index) {
            const Json& id = peek(draco, (Pointer("/attributes") / std::string(name)).to_string());
            const auto packed = isIndex(id) ? decoded.attributes.find(id.get<int>()) : decoded.attributes.end();
            if (packed == decoded.attributes.end()) {
                store(block.arrays.front(), name, m_input.numbers<float>(index.integer(0, INT_MAX), 0));
            } else {
                const AccessorLayout& layout = m_input.accessor(index.integer(0, INT_MAX));
                const auto scale = static_cast<float>(fullScaleOf(layout.componentType));
                store(block.arrays.front(), name,
                      layout.normalized ? Eigen::MatrixXf((packed->second / scale).cwiseMax(-1)) : packed->second);
            }
        });
        for (int target = 0; targets && target < targets->size(); ++target) {
            Arrays& arrays = block.arrays.emplace_back();
            targets->at(target).eachMember([&](std::string_view name, const Field& index) {
                store(arrays, name, m_input.numbers<float>(index.integer(0, INT_MAX), 0));
            });
        }
        block.count = block.arrays.front()["POSITION"].cols();
        for (const Arrays& arrays : block.arrays) {
            for (const auto& [name, values] : arrays) {
                if (values.cols() != block.count) {
                    throw Error(QString("the attribute %1 does not match its mesh's vertices").arg(name));
                }
            }
        }
        m_blocks.push_back(std::move(block));
    }

    void store(Arrays& arrays, std::string_view given, Eigen::MatrixXf values)
    {
        QString name = QString::fromUtf8(QByteArrayView(given));
        const Eigen::Index rows = values.rows();
        const auto is = [&](const char* start) { return name.startsWith(QLatin1StringView(start)); };
        if (((name == "POSITION" || name == "NORMAL") && rows != 3) || (is("TEXCOORD_") && rows != 2)
            || ((is("JOINTS_") || is("WEIGHTS_")) && rows != 4) || (is("COLOR_") && rows != 3 && rows != 4)) {
            throw Error(QString("the attribute %1 has %2 components").arg(name).arg(rows));
        }
        // Primitives may give one custom name to arrays of different widths.
        if (is("_") && m_customWidths.try_emplace(name, rows).first->second != rows) {
            name += '#' + QString::number(rows);
        }
        arrays[name] = std::move(values);
    }

    Corners cornersOf(const VertexBlock& block, int indices)
    {
        Corners corners = block.dracoTriangles;
        if (corners.empty() && indices < 0) {
            corners.resize(block.count);
            std::iota(corners.begin(), corners.end(), 0);
        } else if (corners.empty()) {
            const Eigen::MatrixXd numbers = m_input.numbers<double>(indices, 1);
            corners.resize(numbers.size());
            std::ranges::transform(numbers.reshaped(), corners.begin(), [](double number) {
                return number >= 0 && number < UINT32_MAX ? static_cast<std::uint32_t>(number) : UINT32_MAX;
            });
        }
        if (!corners.empty() && std::ranges::max(corners) >= block.count) {
            throw Error(QString("accessor %1 names a vertex that its mesh does not have").arg(indices));
        }
        return corners;
    }

    /// Joins each attribute's arrays over all the blocks. `set` is 0 for the base mesh, and counts morph targets from
    /// 1.
    Arrays joined(std::size_t set)
    {
        const Eigen::Index count = m_blocks.back().first + m_blocks.back().count;
        std::map<QString, Eigen::Index> widths{{"POSITION", 3}};
        const auto having = [set](const VertexBlock& block) { return set < block.arrays.size(); };
        for (const VertexBlock& block : m_blocks | std::views::filter(having)) {
            for (const auto& [name, values] : block.arrays[set]) {
                widths[name] = std::max(widths[name], set == 0 && name == "COLOR_0" ? 4 : values.rows());
            }
        }
        Arrays all;
        for (const auto& [name, width] : widths) {
            m_input.spend(double(width * count));
            all[name].setConstant(width, count, set == 0 && name.startsWith("COLOR_") ? 1 : 0);
        }
        for (VertexBlock& block : m_blocks | std::views::filter(having)) {
            for (auto& [name, values] : block.arrays[set]) {
                all[name].block(0, block.first, values.rows(), block.count) = values;
                values = Eigen::MatrixXf();
            }
        }
        return all;
    }

    static std::vector<VertexAttribute> attributesOf(Arrays arrays)
    {
        std::vector<VertexAttribute> attributes;
        for (auto& [name, values] : arrays) {
            attributes.push_back({name, std::move(values)});
        }
        return attributes;
    }

    template <class Array>
    static void takeArray(Arrays& arrays, const QString& name, Array&& array)
    {
        if (const auto found = arrays.extract(name)) {
            array = found.mapped();
        }
    }

    void joinBlocks()
    {
        if (m_blocks.empty()) {
            return;
        }
        Arrays own = joined(0);
        for (std::size_t part = 0; part < m_mesh.parts.size(); ++part) {
            const Arrays& has = m_blocks[m_partBlocks[part]].arrays.front();
            std::ranges::copy_if(own | std::views::keys, std::back_inserter(m_mesh.parts[part].lacks),
                                 [&](const QString& name) { return !has.contains(name); });
        }
        takeArray(own, "POSITION", m_mesh.positions);
        takeArray(own, "NORMAL", m_mesh.normals);
        takeArray(own, "TEXCOORD_0", m_mesh.uvs);
        takeArray(own, "COLOR_0", m_mesh.colors);
        takeInfluences(own);
        m_mesh.attributes = attributesOf(std::move(own));
        const std::size_t sets = std::ranges::max(
            m_blocks | std::views::transform([](const VertexBlock& block) { return block.arrays.size(); }));
        for (std::size_t set = 1; set < sets; ++set) {
            Arrays arrays = joined(set);
            MorphTarget& morph = m_mesh.morphs.emplace_back();
            takeArray(arrays, "POSITION", morph.positions);
            takeArray(arrays, "NORMAL", morph.normals);
            morph.attributes = attributesOf(std::move(arrays));
        }
    }

    void takeInfluences(Arrays& own)
    {
        int sets = 0;
        while (own.contains(QString("JOINTS_%1").arg(sets))) {
            ++sets;
        }
        Eigen::MatrixXf joints = Eigen::MatrixXf::Zero(4 * sets, sets > 0 ? m_mesh.positions.cols() : 0);
        m_mesh.weights = joints;
        for (int set = 0; set < sets; ++set) {
            takeArray(own, QString("JOINTS_%1").arg(set), joints.middleRows(4 * set, 4));
            takeArray(own, QString("WEIGHTS_%1").arg(set), m_mesh.weights.middleRows(4 * set, 4));
        }
        if (!(joints.array() >= 0 && joints.array() <= 65535).all()) {
            throw Error("a vertex names a joint that cannot exist");
        }
        m_mesh.joints = joints.cast<std::uint16_t>();
        for (auto weights : m_mesh.weights.colwise()) {
            weights[0] += weights.sum() > 0 ? 0 : 1 - weights.sum();
            weights /= weights.sum();
        }
    }

    void nameMorphs(Json& fields)
    {
        const Json names = m_mesh.morphs.empty() ? Json() : take(fields, "/extras/targetNames");
        if (!names.is_null() && fields["extras"].empty()) {
            fields.erase("extras");
        }
        for (std::size_t index = 0; index < m_mesh.morphs.size(); ++index) {
            const QString name = names.is_array() && index < names.size() ? textOf(names[index]) : QString();
            m_mesh.morphs[index].name = name.isEmpty() ? QString("Target %1").arg(index + 1) : name;
        }
    }

    Input& m_input;
    ReadMesh m_read;
    Mesh m_mesh;
    std::vector<VertexBlock> m_blocks;
    std::map<std::string, std::size_t> m_blockNumbers; ///< By the text that names their accessors.
    std::vector<std::size_t> m_partBlocks;
    std::map<QString, Eigen::Index> m_customWidths;
};

} // namespace

ReadMesh readMesh(Input& input, int index)
{
    return MeshReader(input).read(index);
}

} // namespace keyarc::gltf
