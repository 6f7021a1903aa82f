#pragma once

#include "widgets/render/Materials.h"
#include "widgets/render/MeshBuffers.h"
#include "widgets/render/Textures.h"

#include <Qt3DCore/QGeometryView>
#include <Qt3DCore/QTransform>

namespace keyarc {

/// Keeps one Qt3D entity for each batch of a picture, reusing entities and buffers from one picture to the next.
class Stage {
public:
    Stage(Qt3DCore::QEntity* root, Qt3DRender::QAbstractTexture* shadowAtlas);

    /// Sets up the entities for these batches. True if that created an effect, which Qt3D needs a frame to accept.
    [[nodiscard]] bool show(const Picture& picture, const Lighting& lighting, const std::vector<Batch>& batches,
                            Blending blending);
    void hide();
    /// Frees the entities that the last few pictures did not use, since even a hidden one slows every frame.
    void startPicture();

private:
    struct Actor {
        Qt3DCore::QEntity* entity = nullptr;
        Qt3DCore::QTransform* turn = nullptr; ///< Its Z is the order of drawing.
        Qt3DCore::QGeometryView* view = nullptr;
        Qt3DCore::QBuffer* instances = nullptr;
        Qt3DRender::QParameter* numbers = nullptr;
        bool used = false;
        std::int64_t lastPicture = 0;
    };
    /// An actor's buffers and shader never change, because Qt3D would keep stale vertex arrays if they did.
    struct Role {
        std::array<Qt3DCore::QBuffer*, 3> vertices{}; ///< Current, then at shutter open and close for velocity blur.
        MeshBuffers::Elements elements;
        Qt3DRender::QEffect* effect = nullptr;
        std::array<Qt3DRender::QAbstractTexture*, mapSlotCount> textures{};
        std::array<Qt3DCore::QBuffer*, mapSlotCount> uvs{};
        Qt3DCore::QBuffer* tangents = nullptr;

        auto operator<=>(const Role&) const = default;
    };
    struct Model {
        Model(const Mesh& mesh, Qt3DCore::QEntity* root);

        Qt3DCore::QEntity* holder;
        MeshBuffers buffers;
        std::multimap<Role, Actor> actors;
    };

    Role roleFor(Model& model, const Batch& batch, const Lighting& lighting);
    static Actor makeActor(Model& model, Primitive primitive, const Role& role);
    void dropUnreachable();

    Qt3DCore::QEntity* m_root;
    std::int64_t m_picture = 0;
    Materials m_materials;
    Textures m_textures;
    std::map<std::shared_ptr<const Mesh>, Model> m_models;
};

} // namespace keyarc
