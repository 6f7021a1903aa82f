#pragma once

#include "widgets/render/Materials.h"

#include <Qt3DCore/QBuffer>
#include <Qt3DCore/QEntity>
#include <Qt3DCore/QGeometryView>
#include <Qt3DCore/QTransform>

namespace keyarc {

/// Keeps one Qt3D entity for each batch of a picture, reusing entities and buffers from one picture to the next.
class Stage {
public:
    explicit Stage(Qt3DCore::QEntity* root);

    /// True if that took a new effect, which Qt3D needs a frame to accept.
    [[nodiscard]] bool show(const Picture& picture, const std::vector<Batch>& batches, bool coarse);
    void hide();

private:
    struct Actor {
        Qt3DCore::QEntity* entity = nullptr;
        Qt3DCore::QTransform* turn = nullptr; ///< Its Z is the order of drawing.
        Qt3DCore::QGeometryView* view = nullptr;
        Qt3DCore::QBuffer* instances = nullptr;
        bool used = false;
    };
    struct VertexBuffer {
        Qt3DCore::QBuffer* buffer = nullptr;
        std::shared_ptr<const Vertices> holds; ///< Null for the mesh's own.
        bool used = false;
    };
    /// An actor's buffers and shader never change, because Qt3D would keep stale vertex arrays if they did.
    using Role =
        std::tuple<std::array<Qt3DCore::QBuffer*, 3>, int, Qt3DRender::QEffect*, Qt3DRender::QAbstractTexture*, bool>;
    struct Model {
        Qt3DCore::QEntity* holder = nullptr;
        Qt3DCore::QBuffer* paint = nullptr;
        Qt3DCore::QBuffer* indices = nullptr;
        Qt3DCore::QBuffer* coarseIndices = nullptr; ///< Made for the first coarse picture of a large mesh.
        std::vector<MeshPart> coarseParts;
        std::vector<VertexBuffer> vertices;
        std::multimap<Role, Actor> actors;
    };

    Model& modelFor(const std::shared_ptr<const Mesh>& mesh);
    /// False if the mesh is small enough as it is.
    static bool coarsen(Model& model, const Mesh& mesh);
    static Qt3DCore::QBuffer* verticesFor(Model& model, const Surface& surface);
    /// Its own and, for the velocity buffer, those at each end of the shutter.
    static std::array<Qt3DCore::QBuffer*, 3> verticesFor(Model& model, const Batch& batch);
    Qt3DRender::QAbstractTexture* textureFor(const Batch& batch);
    static Actor makeActor(const Model& model, const Batch& batch, const Role& role);
    void dropUnreachable();

    Qt3DCore::QEntity* m_root;
    Materials m_materials;
    std::map<std::shared_ptr<const Mesh>, Model> m_models;
    std::map<std::shared_ptr<const Image>, std::map<int, Qt3DRender::QAbstractTexture*>> m_textures;
};

} // namespace keyarc
