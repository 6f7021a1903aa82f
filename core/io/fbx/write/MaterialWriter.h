#pragma once

#include "core/eval/surface/Look.h"
#include "core/io/fbx/write/Writing.h"

namespace keyarc::fbx {

/// Writes Phong materials with embedded textures. Roughness and metalness take the slots that Blender gives them.
class FbxMaterialWriter {
public:
    explicit FbxMaterialWriter(FbxWriting& writing);

    /// The material of a part of the node's mesh, as it is tinted and faded by the node.
    ObjectId materialOf(const Node& node, const std::shared_ptr<const Mesh>& mesh, int part);

private:
    struct Video {
        ObjectId id = 0; ///< Zero if the picture cannot be written.
        QString file;
    };
    /// A picture, whether it is turned upright, and the channel that is taken from it, or -1, with its factor.
    using VideoKey = std::tuple<const Image*, bool, int, double>;

    void addTextures(ObjectId material, const Look& look);
    void addKeptProperties(const Added& material, const Material* source, const Look& look);
    /// Puts one texture on each of these properties.
    void addTexture(ObjectId material, std::initializer_list<Text> properties, const PlacedMap& map, int channel = -1,
                    double factor = 1);
    Video addVideo(const VideoKey& key);

    FbxWriting& m_writing;
    QSet<NodeId> m_tinted; ///< The nodes whose colour or opacity differs between frames or takes.
    /// By material, picture, node if it is one of m_tinted, and the numbers of its tint.
    std::map<std::tuple<MaterialId, const Image*, NodeId, std::array<double, 6>>, ObjectId> m_materials;
    std::map<VideoKey, Video> m_videos;
    QSet<QString> m_names;
    QSet<QString> m_files; ///< In lower case.
};

} // namespace keyarc::fbx
