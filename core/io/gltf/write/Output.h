#pragma once

#include "core/io/Writers.h"
#include "core/io/gltf/Fields.h"

namespace keyarc::gltf {

constexpr int vertexData = 34962; ///< OpenGL's ARRAY_BUFFER.

/// Builds a glTF with one buffer. Its functions throw Error.
class Output {
public:
    explicit Output(const Writable& source)
        : m_source(source)
    {
    }

    /// Lists go by their names in the file. "lights" and "variants" are those of their extensions.
    [[nodiscard]] Json& list(const std::string& name) { return m_lists.try_emplace(name, Json::array()).first->second; }
    int add(const std::string& name, Json item);
    /// Like add(), but reuses an equal item from an earlier addOnce(), if there is one.
    int addOnce(const std::string& name, Json item);

    /// A column for each element. With `scalars`, every number is an element.
    int addFloats(const Eigen::Ref<const Eigen::MatrixXf>& numbers, int target = 0, bool bounded = false,
                  bool scalars = false);
    /// A morph target's displacements, as a sparse accessor if it moves few of the vertices.
    int addDisplacements(const Eigen::Ref<const Eigen::MatrixXf>& numbers, bool bounded);
    int addIndices(std::span<const std::uint32_t> indices);
    int addJoints(const Eigen::Matrix<std::uint16_t, 4, Eigen::Dynamic>& joints);
    int addFlags(std::span<const std::uint8_t> flags);
    /// Returns -1 if the sampler has only glTF's defaults.
    int addSampler(Json sampler);
    /// Adds the picture unconverted, whatever its format, or a link to it.
    int addImage(const Image& image);
    /// Adds the picture as a PNG or a JPEG; -1 if it cannot be converted.
    int addPortableImage(const PictureUse& use);

    /// The fields of the fragment under `key`, with its references turned into indices, and without those that refer to
    /// something deleted. An empty object if there is no such fragment.
    [[nodiscard]] Json resolved(const Passthrough& passthrough, const QString& key);
    /// The index in a list of the item that a Reference's id stands for, or -1. For "mesh nodes" it is that of
    /// the node that holds the id's mesh, and for "targets" that of its first shape key.
    std::function<int(const std::string& list, int id)> indexOf;

    /// The value to write for an index. Meshes, textures and pictures are sorted at the end, so their indices are
    /// placeholders until then. A node's "mesh" field takes a plain index.
    [[nodiscard]] static Json indexInto(const std::string& list, int index);

    /// Returns the whole file. `root` has its top-level fields other than the lists.
    [[nodiscard]] QByteArray finish(Json root, bool binary);

    QStringList lost;
    std::set<std::string> required; ///< Extensions without which the file cannot be shown.

private:
    static void putInOrder(Json& root);
    int addView(QByteArrayView bytes, Json view = Json::object());
    int addAccessor(QByteArrayView bytes, int target, int componentType, Eigen::Index width, Eigen::Index count);
    int addImage(const Image& image, const PortableImage& file);

    const Writable& m_source;
    QByteArray m_buffer;
    std::map<std::string, Json> m_lists;
    std::map<std::pair<std::string, std::string>, int> m_known;      ///< By list and text.
    std::map<std::pair<const Image*, std::string>, int> m_keptViews; ///< By bytes and fields.
    /// Each accessor's index and buffer offset, by the hash of its bytes, its target, component type, width and count.
    std::map<std::tuple<std::size_t, int, int, Eigen::Index, Eigen::Index>, std::pair<int, qsizetype>> m_accessors;
    std::map<const Image*, int> m_images;
    std::map<std::tuple<const Image*, const Image*, bool>, int> m_portableImages;
};

} // namespace keyarc::gltf
