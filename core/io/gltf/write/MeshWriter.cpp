#include "core/io/gltf/write/MeshWriter.h"

namespace keyarc::gltf {
namespace {

/// Each joint once, the heaviest first, since many engines read only four.
std::vector<std::pair<float, std::uint16_t>> influencesOn(const Mesh& mesh, Eigen::Index vertex)
{
    std::vector<std::pair<float, std::uint16_t>> influences;
    for (Eigen::Index row = 0; row < mesh.weights.rows(); ++row) {
        const std::pair influence(mesh.weights(row, vertex), mesh.joints(row, vertex));
        if (const auto same =
                std::ranges::find(influences, influence.second, &decltype(influences)::value_type::second);
            influence.first > 0) {
            (same == influences.end() ? influences.emplace_back(0, influence.second) : *same).first += influence.first;
        }
    }
    std::ranges::sort(influences, std::greater());
    return influences.empty() ? decltype(influences){{1, mesh.joints(0, vertex)}} : influences;
}

std::span<const std::uint32_t> cornersOf(const Mesh& mesh, const MeshPart& part)
{
    return part.indexCount > 0 ? std::span(mesh.indices).subspan(part.firstIndex, part.indexCount)
                               : std::span(part.lines.empty() ? part.points : part.lines);
}

/// A half-open range of vertices.
using VertexRun = std::pair<Eigen::Index, Eigen::Index>;

/// For each part, the vertices to write with it. Parts whose vertices overlap share one run.
std::vector<VertexRun> runsOf(const Mesh& mesh)
{
    std::vector<VertexRun> runs;
    for (const MeshPart& part : mesh.parts) {
        const auto corners = cornersOf(mesh, part);
        runs.push_back(part.isEmpty() ? VertexRun()
                                      : VertexRun(std::ranges::min(corners), std::ranges::max(corners) + 1));
    }
    std::map<Eigen::Index, Eigen::Index> merged;
    std::vector<VertexRun> sorted = runs;
    std::ranges::sort(sorted);
    for (const auto& [first, end] : sorted) {
        Eigen::Index& last =
            !merged.empty() && first < merged.rbegin()->second ? merged.rbegin()->second : merged[first];
        last = std::max(last, end);
    }
    for (VertexRun& run : runs) {
        run = merged.size() == 1 ? VertexRun(0, mesh.positions.cols())
                                 : VertexRun(*std::prev(merged.upper_bound(run.first)));
    }
    return runs;
}

/// glTF wants normals and tangents of length 1, and a tangent's fourth number to be its sign.
Eigen::MatrixXf directionsOf(Eigen::MatrixXf values)
{
    for (auto column : values.colwise()) {
        if (const float length = column.head<3>().norm(); length > 1e-15F) {
            column.head<3>() /= std::abs(length - 1) > 1e-4F ? length : 1;
        } else if (values.rows() == 3) {
            column = Eigen::Vector3f::UnitZ();
        }
    }
    if (values.rows() == 4) {
        values.row(3) = values.row(3).unaryExpr([](float side) { return side < 0 ? -1.0F : 1.0F; });
    }
    return values;
}

/// How many UV sets a material's textures need, counting from set 0.
int uvSetsFor(const Json& fields)
{
    constexpr int most = 8;
    int sets = 0;
    for (const auto& [name, member] : fields.items()) {
        if (member.is_object() && name != "extras") {
            const Json& set = peek(member, "/texCoord");
            const int own = isIndex(set) ? std::min(set.get<int>(), most - 1) + 1 : 1;
            sets = std::max({sets, name.ends_with("Texture") ? own : 0, uvSetsFor(member)});
        }
    }
    return sets;
}

/// glTF forbids a map without its UV set. The editor reads such a map at (0, 0).
void addMissingUvs(Output& output, Json& attributes, int sets)
{
    const Eigen::Index count = output.list("accessors")[attributes["POSITION"].get<int>()]["count"];
    for (int set = 0; set < sets; ++set) {
        if (Json& uvs = attributes["TEXCOORD_" + std::to_string(set)]; uvs.is_null()) {
            uvs = output.addFloats(Eigen::MatrixXf::Zero(2, count), vertexData);
        }
    }
}

} // namespace

void MeshWriter::addInfluences(const Mesh& mesh, Eigen::Index first, Eigen::Index count, Json& attributes)
{
    const Eigen::Index rows = (mesh.weights.rows() + 3) / 4 * 4;
    Eigen::MatrixXf weights = Eigen::MatrixXf::Zero(rows, count);
    decltype(mesh.joints) joints = decltype(mesh.joints)::Zero(rows, count);
    for (Eigen::Index vertex = 0; vertex < count; ++vertex) {
        for (int row = 0; const auto& influence : influencesOn(mesh, first + vertex)) {
            std::tie(weights(row, vertex), joints(row, vertex)) = influence;
            ++row;
        }
        weights.col(vertex) /= weights.col(vertex).sum();
    }
    for (int set = 0; 4 * set < rows && !weights.row(4 * set).isZero(0); ++set) {
        attributes["JOINTS_" + std::to_string(set)] = m_output.addJoints(joints.middleRows(4 * set, 4));
        attributes["WEIGHTS_" + std::to_string(set)] = m_output.addFloats(weights.middleRows(4 * set, 4), vertexData);
    }
}

Json MeshWriter::verticesOf(const Mesh& mesh, const QStringList& lacks, Eigen::Index first, Eigen::Index count)
{
    Json attributes;
    const auto add = [&](Json& object, const QString& name, const Eigen::Ref<const Eigen::MatrixXf>& all) {
        if (all.size() > 0 && !lacks.contains(name)) {
            const auto values = all.middleCols(first, count);
            Json& accessor = object[name.section('#', 0, 0).toStdString()];
            if (&object != &attributes) {
                accessor = m_output.addDisplacements(values, name == "POSITION");
            } else if (name == "NORMAL" || name == "TANGENT") {
                accessor = m_output.addFloats(directionsOf(values), vertexData);
            } else {
                accessor = m_output.addFloats(values, vertexData, name == "POSITION");
            }
        }
    };
    add(attributes, "POSITION", mesh.positions);
    const bool smooth = mesh.normals.size() > 0 && !mesh.normals.middleCols(first, count).isZero(0);
    smooth ? add(attributes, "NORMAL", mesh.normals) : void();
    add(attributes, "TEXCOORD_0", mesh.uvs);
    add(attributes, "COLOR_0", mesh.colors);
    std::ranges::for_each(mesh.attributes, [&](const VertexAttribute& own) { add(attributes, own.name, own.values); });
    if (mesh.joints.size() > 0 && !lacks.contains("JOINTS_0")) {
        addInfluences(mesh, first, count, attributes);
    }

    // Players expect the same attributes of every target.
    std::map<QString, Eigen::Index> widths;
    for (const MorphTarget& morph : mesh.morphs) {
        widths["NORMAL"] = std::max<Eigen::Index>(widths["NORMAL"], smooth && morph.normals.size() > 0 ? 3 : 0);
        std::ranges::for_each(morph.attributes,
                              [&](const VertexAttribute& own) { widths[own.name] = own.values.rows(); });
    }
    Json primitive;
    for (const MorphTarget& morph : mesh.morphs) {
        Json target;
        add(target, "POSITION", morph.positions);
        for (const auto& [name, width] : widths) {
            if (const Eigen::MatrixXf* own = findAttribute(morph.attributes, name)) {
                add(target, name, *own);
            } else if (name == "NORMAL" && width > 0 && morph.normals.size() > 0) {
                add(target, name, morph.normals);
            } else if (width > 0 && !lacks.contains(name)) {
                target[name.section('#', 0, 0).toStdString()] =
                    m_output.addFloats(Eigen::MatrixXf::Zero(width, count), vertexData);
            }
        }
        primitive["targets"].push_back(std::move(target));
    }
    primitive["attributes"] = std::move(attributes);
    return primitive;
}

const Json& MeshWriter::primitivesOf(const Mesh& mesh, bool skinned)
{
    const auto [entry, added] = m_primitives.try_emplace({&mesh, skinned});
    if (!added) {
        return entry->second;
    }
    const std::vector<VertexRun> runs = runsOf(mesh);
    std::map<std::pair<VertexRun, QStringList>, Json> vertices;
    for (std::size_t index = 0; const MeshPart& part : mesh.parts) {
        const auto [first, end] = runs[index];
        Json& primitive = entry->second[index++];
        if (part.isEmpty()) {
            continue;
        }
        QStringList lacks = part.lacks;
        skinned ? void(lacks.removeAll("JOINTS_0")) : void();
        Json& shared = vertices[{{first, end}, lacks}];
        primitive = shared = shared.is_null() ? verticesOf(mesh, lacks, first, end - first) : shared;
        std::vector<std::uint32_t> corners;
        std::ranges::transform(cornersOf(mesh, part), std::back_inserter(corners),
                               [origin = first](std::uint32_t corner) { return corner - origin; });
        primitive["indices"] = m_output.addIndices(corners);
        if (part.indexCount == 0) {
            primitive["mode"] = part.lines.empty() ? 0 : 1;
        }
    }
    return entry->second;
}

int MeshWriter::meshOf(const Node& node, const std::function<int(std::size_t)>& materialOf)
{
    const Mesh& mesh = *node.mesh;
    Json object = m_output.resolved(node.passthrough, "mesh");
    const Json kept = take(object, "/primitives");
    const Json& bare = primitivesOf(mesh, node.skin != nullptr);
    for (std::size_t part = 0; part < mesh.parts.size(); ++part) {
        if (Json primitive = bare[part]; !primitive.is_null()) {
            if (const int material = materialOf(part); material >= 0) {
                primitive["material"] = material;
                addMissingUvs(m_output, primitive["attributes"], uvSetsFor(m_output.list("materials")[material]));
            }
            part < kept.size() ? primitive.update(kept[part]) : void();
            object["primitives"].push_back(std::move(primitive));
        }
    }
    if (!object.contains("primitives")) {
        return -1;
    }
    for (const MorphTarget& morph : mesh.morphs) {
        if (Json& extras = object["extras"]; extras.is_null() || extras.is_object()) {
            extras["targetNames"].push_back(morph.name.toStdString());
        }
    }
    const int count = static_cast<int>(m_output.list("meshes").size());
    object["name"] = mesh.name.toStdString();
    const int index = m_output.addOnce("meshes", std::move(object));
    // The first node that uses the mesh gives it its default weights, and a name if it has none.
    if (Json& written = m_output.list("meshes")[index]; index == count) {
        written["name"] = (mesh.name.isEmpty() ? node.name : mesh.name).toStdString();
        if (const auto weights = node.values.numbers(Property::Weights); !weights.empty()) {
            std::ranges::transform(weights, std::back_inserter(written["weights"]), numberOf);
        }
    }
    return index;
}

int MeshWriter::skinOf(const Node& node, const Document& still, const std::function<int(NodeId)>& indexOf)
{
    const Skin& skin = *node.skin;
    Json object = m_output.resolved(node.passthrough, "skin");
    std::vector<float> matrices;
    for (std::size_t slot = 0; slot < skin.joints.size(); ++slot) {
        object["joints"].push_back(indexOf(skin.joints[slot]));
        matrices.insert(matrices.end(), skin.inverseBinds[slot].data(), skin.inverseBinds[slot].data() + 16);
    }
    object["inverseBindMatrices"] =
        m_output.addFloats(Eigen::MatrixXf::Map(matrices.data(), 16, std::ssize(skin.joints)));
    // The imported skeleton root is valid only while every joint is still below it.
    if (object.contains("skeleton")) {
        const std::vector<Reference>& references = node.passthrough.at("skin").references;
        const auto root = std::ranges::find(references, "/skeleton", &Reference::at);
        const NodeId id = root == references.end() ? noNode : root->id.value_or(noNode);
        if (id == noNode
            || !std::ranges::all_of(skin.joints, [&](NodeId joint) { return still.isWithin(joint, id); })) {
            object.erase("skeleton");
        }
    }
    return m_output.addOnce("skins", std::move(object));
}

} // namespace keyarc::gltf
