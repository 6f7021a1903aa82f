#include "widgets/render/Stage.h"

#include <Qt3DCore/QAttribute>
#include <Qt3DCore/QGeometry>
#include <Qt3DRender/QGeometryRenderer>
#include <Qt3DRender/QMaterial>
#include <ranges>

using namespace Qt3DRender;
using Qt3DCore::QAttribute;

namespace keyarc {
namespace {

/// Interleaved floats, named in their order in the buffer. They are for each vertex, unless an instance has a size.
void addAttributes(Qt3DCore::QGeometry* geometry, Qt3DCore::QBuffer* buffer,
                   const std::vector<std::pair<QString, uint>>& layout, uint instanceBytes = 0)
{
    uint vertexBytes = 0;
    std::ranges::for_each(layout, [&](const auto& attribute) { vertexBytes += attribute.second * sizeof(float); });
    const uint stride = instanceBytes > 0 ? instanceBytes : vertexBytes;
    uint offset = 0;
    for (const auto& [name, floats] : layout) {
        auto* attribute = new QAttribute(buffer, name, QAttribute::Float, floats, 1, offset, stride);
        attribute->setDivisor(instanceBytes > 0 ? 1 : 0);
        geometry->addAttribute(attribute);
        offset += floats * sizeof(float);
    }
}

} // namespace

Stage::Model::Model(const Mesh& mesh, Qt3DCore::QEntity* root)
    : holder(new Qt3DCore::QEntity(root))
    , buffers(mesh, holder)
{
}

Stage::Stage(Qt3DCore::QEntity* root, QAbstractTexture* shadowAtlas)
    : m_root(root)
    , m_materials(root, shadowAtlas)
    , m_textures(root)
{
}

void Stage::hide()
{
    for (Model& model : m_models | std::views::values) {
        std::ranges::for_each(model.actors, [](auto& entry) { entry.second.entity->setEnabled(false); });
    }
}

bool Stage::show(const Picture& picture, const Lighting& lighting, const std::vector<Batch>& batches, Blending blending)
{
    const std::size_t effects = m_materials.effectCount();
    dropUnreachable();
    for (Model& model : m_models | std::views::values) {
        std::ranges::for_each(model.actors, [](auto& entry) { entry.second.used = false; });
    }
    m_materials.prepare(picture, lighting, blending);

    for (int order = 0; order < std::ssize(batches); ++order) {
        const Batch& batch = batches[order];
        Model& model = m_models.try_emplace(batch.surface.mesh, *batch.surface.mesh, m_root).first->second;
        const Role role = roleFor(model, batch, lighting);
        const auto [first, last] = model.actors.equal_range(role);
        const auto idle = std::find_if(first, last, [](const auto& entry) { return !entry.second.used; });
        Actor& actor =
            (idle != last ? idle : model.actors.emplace(role, makeActor(model, batch.primitive, role)))->second;

        actor.lastPicture = m_picture;
        actor.turn->setTranslation({0, 0, static_cast<float>(order) - 1e6F});
        actor.instances->setData(bytesOf(batch.instances));
        actor.numbers->setValue(batch.paint->numbers);
        // Six indices are whole triangles and whole lines.
        const auto indexAt = [&](double share) {
            return share < 1 ? int(share * role.elements.count) / 6 * 6 : role.elements.count;
        };
        const int firstIndex = indexAt(batch.share[0]);
        actor.view->setIndexBufferByteOffset(firstIndex * int(sizeof(std::uint32_t)));
        actor.view->setVertexCount(indexAt(batch.share[1]) - firstIndex);
        actor.used = indexAt(batch.share[1]) > firstIndex; // To Qt3D, a count of none means all.
        actor.view->setInstanceCount(static_cast<int>(batch.instances.size()));
    }
    for (Model& model : m_models | std::views::values) {
        std::ranges::for_each(model.actors, [](auto& entry) { entry.second.entity->setEnabled(entry.second.used); });
    }
    return m_materials.effectCount() > effects;
}

void Stage::startPicture()
{
    constexpr int patience = 8; // Pictures.
    ++m_picture;
    for (Model& model : m_models | std::views::values) {
        std::erase_if(model.actors, [&](const auto& entry) {
            const bool idle = m_picture - entry.second.lastPicture > patience;
            if (idle) {
                delete entry.second.entity;
            }
            return idle;
        });
    }
}

Stage::Role Stage::roleFor(Model& model, const Batch& batch, const Lighting& lighting)
{
    MeshBuffers& buffers = model.buffers;
    Role role{{buffers.vertices(batch.surface.deformed)},
              buffers.elements(batch.part, batch.primitive, batch.mostTriangles)};
    if (batch.pass == Pass::Velocity) {
        role.vertices = {role.vertices[0], buffers.vertices(batch.ends[0]), buffers.vertices(batch.ends[1])};
    }
    unsigned features = batch.paint->features;
    for (int index = 0; index < mapSlotCount; ++index) {
        const auto slot = static_cast<MapSlot>(index);
        if ((features & featureOf(slot)) == 0) {
            continue;
        }
        role.textures[index] =
            batch.pass == Pass::Floor ? m_textures.of(lighting.contact) : m_textures.of(*batch.paint, slot);
        if (role.textures[index]) {
            role.uvs[index] = buffers.uvs(batch.paint->maps[index].uvSet);
        } else {
            features &= ~featureOf(slot);
        }
    }
    role.tangents = (features & feature::tangents) != 0 ? buffers.tangents() : nullptr;
    role.effect = m_materials.effectFor(batch, features);
    return role;
}

Stage::Actor Stage::makeActor(Model& model, Primitive primitive, const Role& role)
{
    Actor actor{new Qt3DCore::QEntity, new Qt3DCore::QTransform, new Qt3DCore::QGeometryView, new Qt3DCore::QBuffer,
                new QParameter("material[0]", QVariant())};
    auto* material = new QMaterial;
    material->setEffect(role.effect);
    material->addParameter(actor.numbers);

    auto* geometry = new Qt3DCore::QGeometry;
    addAttributes(geometry, role.vertices[0], {{"position", 3}, {"normal", 3}});
    if (role.vertices[1]) {
        addAttributes(geometry, role.vertices[1], {{"openPosition", 3}, {"openNormal", 3}});
        addAttributes(geometry, role.vertices[2], {{"closePosition", 3}, {"closeNormal", 3}});
    }
    addAttributes(geometry, model.buffers.colors(), {{"paint", 4}});
    if (role.tangents) {
        addAttributes(geometry, role.tangents, {{"tangent", 4}});
    }
    for (int slot = 0; slot < mapSlotCount; ++slot) {
        if (role.textures[slot]) {
            addAttributes(geometry, role.uvs[slot], {{QString("uv%1").arg(slot), 2}});
            material->addParameter(new QParameter(QString("map%1").arg(slot), role.textures[slot]));
        }
    }
    // Every attribute is a node that Qt3D visits on each frame, so those of velocity are left out elsewhere.
    std::vector<std::pair<QString, uint>> layout{{"row0", 4}, {"row1", 4},  {"row2", 4}, {"color", 4},
                                                 {"tint", 4}, {"plane", 4}, {"style", 4}};
    if (role.vertices[1]) {
        layout.insert(layout.end(),
                      {{"openX", 4}, {"openY", 4}, {"openW", 4}, {"closeX", 4}, {"closeY", 4}, {"closeW", 4}});
    }
    addAttributes(geometry, actor.instances, layout, sizeof(Instance));
    auto* indices = new QAttribute(role.elements.indices, QAttribute::UnsignedInt, 1, role.elements.count,
                                   role.elements.first * sizeof(std::uint32_t));
    indices->setAttributeType(QAttribute::IndexAttribute);
    geometry->addAttribute(indices);

    actor.view->setGeometry(geometry);

    using View = Qt3DCore::QGeometryView;
    actor.view->setPrimitiveType(std::array{View::Triangles, View::Lines, View::Lines, View::Points}[int(primitive)]);
    auto* renderer = new QGeometryRenderer;
    renderer->setView(actor.view);
    // Explicit bounds save Qt3D a pass over the vertices, and make it sort the entity by its transform alone.
    renderer->setMinPoint({-0.25F, -0.25F, -0.25F});
    renderer->setMaxPoint({0.25F, 0.25F, 0.25F});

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
    for (QAbstractTexture* texture : m_textures.takeUnreachable()) {
        for (Model& model : m_models | std::views::values) {
            std::erase_if(model.actors, [&](const auto& entry) {
                const bool wearsIt = std::ranges::count(entry.first.textures, texture) > 0;
                if (wearsIt) {
                    delete entry.second.entity;
                }
                return wearsIt;
            });
        }
        delete texture;
    }
}

} // namespace keyarc
