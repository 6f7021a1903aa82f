#include "core/io/Imported.h"

#include "core/base/Names.h"
#include "core/pictures/PictureBytes.h"

namespace keyarc {
namespace {

template <class SomeMesh, class Visit>
void forEachArray(SomeMesh& mesh, const Visit& visit)
{
    forEachVertexArray(mesh, visit);
    if (mesh.joints.size() > 0) {
        visit(mesh.joints);
        visit(mesh.weights);
    }
}

} // namespace

void nameNodes(Document& document)
{
    QStringList names;
    std::ranges::transform(document.nodes, std::back_inserter(names), [](const auto& node) { return node->name; });
    names = uniqueNames(names);
    for (int index = 0; index < names.size(); ++index) {
        Node& node = document.nodes[index].edit();
        node.fileId = node.name = names[index];
    }
}

void chooseAngleOrders(Document& document)
{
    std::vector<Quat> turns;
    for (Shared<Node>& node : document.nodes) {
        turns.assign(1, node->values.rotation());
        for (const Shared<Clip>& clip : document.clips) {
            const Channel* channel = clip->channel({{node->id, Property::Orientation}});
            const int count = channel ? channel->curve.keys.size() : 0;
            for (int index = 0; index < count; index += 1 + count / 64) {
                turns.push_back(toQuat(channel->curve.keys.value(index)));
            }
        }
        node.edit().values.setNumber(Property::AngleOrder, static_cast<int>(safestOrder(turns)));
    }
}

AlphaMode alphaModeFor(const Image& opacity, const Image* baseColor)
{
    const auto raster = rasterOf(opacity.bytes);
    if (raster && &opacity == baseColor && !raster->hasAlpha) {
        return AlphaMode::Opaque;
    }
    return !raster || isCutOut(*raster) ? AlphaMode::Mask : AlphaMode::Blend;
}

MaterialId appendMaterial(Document& document, Material material)
{
    material.id = document.nextMaterialId();
    return document.materials.emplace_back(std::move(material))->id;
}

void nameMaterials(Document& document)
{
    QStringList ids;
    for (const Shared<Material>& material : document.materials) {
        ids << (material->title().isEmpty() ? "Material" : material->title());
    }
    ids = uniqueNames(ids);
    for (int index = 0; index < ids.size(); ++index) {
        document.materials[index].edit().fileId = ids[index];
    }
}

Mesh welded(const Mesh& mesh)
{
    QHash<QByteArray, std::uint32_t> known;
    std::vector<Eigen::Index> kept;
    std::vector<std::uint32_t> numbers;
    for (Eigen::Index vertex = 0; vertex < mesh.positions.cols(); ++vertex) {
        QByteArray all;
        forEachArray(mesh, [&](const auto& array) {
            all.append(reinterpret_cast<const char*>(&array(0, vertex)), array.rows() * qsizetype(sizeof(array(0, 0))));
        });
        if (!known.contains(all)) {
            known.insert(all, static_cast<std::uint32_t>(kept.size()));
            kept.push_back(vertex);
        }
        numbers.push_back(known[all]);
    }
    Mesh result = mesh;
    forEachArray(result, [&](auto& array) { array = array(Eigen::all, kept).eval(); });
    const auto renumber = [&](std::uint32_t& index) { index = numbers[index]; };
    std::ranges::for_each(result.indices, renumber);
    for (MeshPart& part : result.parts) {
        std::ranges::for_each(part.lines, renumber);
        std::ranges::for_each(part.points, renumber);
    }
    return result;
}

} // namespace keyarc
