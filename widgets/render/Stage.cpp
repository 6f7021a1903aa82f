#include "widgets/render/Stage.h"

#include "core/geometry/Coarsening.h"

#include <Qt3DCore/QAttribute>
#include <Qt3DCore/QGeometry>
#include <Qt3DRender/QGeometryRenderer>
#include <Qt3DRender/QMaterial>
#include <ranges>

using namespace Qt3DRender;
using Qt3DCore::QAttribute;

namespace keyarc {
namespace {

using SixFloats = Eigen::Matrix<float, 6, Eigen::Dynamic>;

template <class T>
QByteArray bytesOf(const T& array)
{
    return {reinterpret_cast<const char*>(array.data()), qsizetype(array.size() * sizeof(*array.data()))};
}

QByteArray interleaved(const Points& positions, const Points& normals)
{
    SixFloats both = SixFloats::Zero(6, positions.cols());
    both.topRows<3>() = positions;
    if (normals.size() > 0) {
        both.bottomRows<3>() = normals;
    }
    return bytesOf(both);
}

QByteArray paintOf(const Mesh& mesh)
{
    SixFloats paint = SixFloats::Ones(6, mesh.positions.cols());
    if (mesh.uvs.size() > 0) {
        paint.topRows<2>() = mesh.uvs;
    }
    if (mesh.colors.size() > 0) {
        paint.middleRows<3>(2) =
            mesh.colors.topRows<3>().unaryExpr([](float light) { return float(linearToSrgb(light)); });
        paint.row(5) = mesh.colors.row(3);
    }
    return bytesOf(paint);
}

/// Interleaved floats, named in their order in the buffer.
void addAttributes(Qt3DCore::QGeometry* geometry, Qt3DCore::QBuffer* buffer,
                   const std::vector<std::pair<QString, uint>>& layout, uint divisor)
{
    uint stride = 0;
    std::ranges::for_each(layout, [&](const auto& attribute) { stride += attribute.second * sizeof(float); });
    uint offset = 0;
    for (const auto& [name, floats] : layout) {
        auto* attribute = new QAttribute(buffer, name, QAttribute::Float, floats, 1, offset, stride);
        attribute->setDivisor(divisor);
        geometry->addAttribute(attribute);
        offset += floats * sizeof(float);
    }
}

} // namespace

Stage::Stage(Qt3DCore::QEntity* root)
    : m_root(root)
    , m_materials(root)
{
}

void Stage::hide()
{
    for (Model& model : m_models | std::views::values) {
        std::ranges::for_each(model.actors, [](auto& entry) { entry.second.entity->setEnabled(false); });
    }
}

bool Stage::show(const Picture& picture, const std::vector<Batch>& batches, bool coarse)
{
    const std::size_t effects = m_materials.effectCount();
    dropUnreachable();
    for (Model& model : m_models | std::views::values) {
        std::ranges::for_each(model.vertices, [](VertexBuffer& vertices) { vertices.used = false; });
        std::ranges::for_each(model.actors, [](auto& entry) { entry.second.used = false; });
    }
    m_materials.setUniforms(picture);

    for (int order = 0; order < std::ssize(batches); ++order) {
        const Batch& batch = batches[order];
        Model& model = modelFor(batch.surface.mesh);
        const Role role{verticesFor(model, batch), batch.part, m_materials.effectFor(batch), textureFor(batch),
                        coarse && coarsen(model, *batch.surface.mesh)};
        const auto [first, last] = model.actors.equal_range(role);
        const auto idle = std::find_if(first, last, [](const auto& entry) { return !entry.second.used; });
        Actor& actor = (idle != last ? idle : model.actors.emplace(role, makeActor(model, batch, role)))->second;
        actor.used = true;
        actor.turn->setTranslation({0, 0, static_cast<float>(order) - 1e6F});
        actor.instances->setData(bytesOf(batch.instances));
        actor.view->setInstanceCount(static_cast<int>(batch.instances.size()));
    }
    for (Model& model : m_models | std::views::values) {
        std::ranges::for_each(model.actors, [](auto& entry) { entry.second.entity->setEnabled(entry.second.used); });
    }
    return m_materials.effectCount() > effects;
}

Stage::Model& Stage::modelFor(const std::shared_ptr<const Mesh>& mesh)
{
    Model& model = m_models[mesh];
    if (!model.holder) {
        model.holder = new Qt3DCore::QEntity(m_root);
        model.paint = new Qt3DCore::QBuffer(model.holder);
        model.paint->setData(paintOf(*mesh));
        model.indices = new Qt3DCore::QBuffer(model.holder);
        model.indices->setData(bytesOf(mesh->indices));
    }
    return model;
}

bool Stage::coarsen(Model& model, const Mesh& mesh)
{
    constexpr int wanted = 12'000; // Triangles.
    if (!model.coarseIndices && std::ssize(mesh.indices) / 3 > std::ptrdiff_t{2} * wanted) {
        Triangles triangles = coarsened(mesh, wanted);
        model.coarseIndices = new Qt3DCore::QBuffer(model.holder);
        model.coarseIndices->setData(bytesOf(triangles.indices));
        model.coarseParts = std::move(triangles.parts);
    }
    return model.coarseIndices != nullptr;
}

Qt3DCore::QBuffer* Stage::verticesFor(Model& model, const Surface& surface)
{
    auto found = std::ranges::find(model.vertices, surface.deformed, &VertexBuffer::holds);
    if (found == model.vertices.end()) {
        found = std::ranges::find_if(model.vertices, [](const VertexBuffer& at) { return at.holds && !at.used; });
        if (found == model.vertices.end()) {
            found = model.vertices.insert(found, {new Qt3DCore::QBuffer(model.holder)});
        }
        found->holds = surface.deformed;
        found->buffer->setData(interleaved(surface.positions(), surface.normals()));
    }
    found->used = true;
    return found->buffer;
}

std::array<Qt3DCore::QBuffer*, 3> Stage::verticesFor(Model& model, const Batch& batch)
{
    const auto atEnd = [&](int end) {
        return batch.pass == Pass::Velocity ? verticesFor(model, Surface{batch.surface.mesh, batch.ends[end]})
                                            : nullptr;
    };
    return {verticesFor(model, batch.surface), atEnd(0), atEnd(1)};
}

QAbstractTexture* Stage::textureFor(const Batch& batch)
{
    if (!batch.texture) {
        return nullptr;
    }
    const bool opaque = !batch.flat && batch.instances.front().style.y() == 0;
    QAbstractTexture*& texture = m_textures[batch.texture][2 * int(batch.flat) + int(opaque)];
    if (!texture) {
        texture = makeTexture(*batch.texture, opaque, !batch.flat, m_root);
    }
    return texture;
}

Stage::Actor Stage::makeActor(const Model& model, const Batch& batch, const Role& role)
{
    const auto [vertices, partIndex, effect, texture, coarse] = role;
    const MeshPart& part = (coarse ? model.coarseParts : batch.surface.mesh->parts)[partIndex];
    Actor actor{new Qt3DCore::QEntity, new Qt3DCore::QTransform, new Qt3DCore::QGeometryView, new Qt3DCore::QBuffer};

    auto* geometry = new Qt3DCore::QGeometry;
    addAttributes(geometry, vertices[0], {{"position", 3}, {"normal", 3}}, 0);
    if (batch.pass == Pass::Velocity) {
        addAttributes(geometry, vertices[1], {{"openPosition", 3}, {"openNormal", 3}}, 0);
        addAttributes(geometry, vertices[2], {{"closePosition", 3}, {"closeNormal", 3}}, 0);
    }
    addAttributes(geometry, model.paint, {{"uv", 2}, {"paint", 4}}, 0);
    addAttributes(geometry, actor.instances,
                  {{"row0", 4},
                   {"row1", 4},
                   {"row2", 4},
                   {"color", 4},
                   {"tint", 4},
                   {"plane", 4},
                   {"style", 4},
                   {"openX", 4},
                   {"openY", 4},
                   {"openW", 4},
                   {"closeX", 4},
                   {"closeY", 4},
                   {"closeW", 4}},
                  1);
    auto* indices = new QAttribute(coarse ? model.coarseIndices : model.indices, QAttribute::UnsignedInt, 1,
                                   part.indexCount, part.firstIndex * sizeof(std::uint32_t));
    indices->setAttributeType(QAttribute::IndexAttribute);
    geometry->addAttribute(indices);

    actor.view->setGeometry(geometry);
    actor.view->setVertexCount(part.indexCount);
    actor.view->setPrimitiveType(batch.pass == Pass::Grid ? Qt3DCore::QGeometryView::Lines
                                                          : Qt3DCore::QGeometryView::Triangles);
    auto* renderer = new QGeometryRenderer;
    renderer->setView(actor.view);
    // Given bounds spare Qt3D a pass over the vertices, and put the entity where its transform says for sorting.
    renderer->setMinPoint({-0.25F, -0.25F, -0.25F});
    renderer->setMaxPoint({0.25F, 0.25F, 0.25F});

    auto* material = new QMaterial;
    material->setEffect(effect);
    if (texture) {
        material->addParameter(new QParameter("picture", texture));
    }
    actor.entity->addComponent(actor.turn);
    actor.entity->addComponent(renderer);
    actor.entity->addComponent(material);
    actor.entity->setParent(model.holder);
    return actor;
}

/// Frees the meshes and pictures that no document holds any longer.
void Stage::dropUnreachable()
{
    std::erase_if(m_models, [](const auto& entry) {
        const bool unreachable = entry.first.use_count() == 1;
        if (unreachable) {
            delete entry.second.holder;
        }
        return unreachable;
    });
    for (auto image = m_textures.begin(); image != m_textures.end();) {
        if (image->first.use_count() > 1) {
            ++image;
            continue;
        }
        for (QAbstractTexture* texture : image->second | std::views::values) {
            for (Model& model : m_models | std::views::values) {
                std::erase_if(model.actors, [&](const auto& entry) {
                    const bool wearsIt = std::get<QAbstractTexture*>(entry.first) == texture;
                    if (wearsIt) {
                        delete entry.second.entity;
                    }
                    return wearsIt;
                });
            }
            delete texture;
        }
        image = m_textures.erase(image);
    }
}

} // namespace keyarc
