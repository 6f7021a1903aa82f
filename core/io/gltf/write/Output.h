#pragma once

#include "core/io/Writers.h"
#include "core/io/gltf/Fields.h"

namespace keyarc::gltf {

constexpr int vertexData = 34962; ///< OpenGL's ARRAY_BUFFER.

/// A glTF with one buffer, as it is filled. Its functions throw Error.
class Output {
public:
    explicit Output(const Writable& source)
        : m_source(source)
    {
    }

    /// Lists go by their names in the file. "lights" and "variants" are those of their extensions.
    [[nodiscard]] Json& list(const std::string& name) { return m_lists.try_emplace(name, Json::array()).first->second; }
    int add(const std::string& name, Json item);
    /// Gives the index of an equal item that was added so, if there is one.
    int addOnce(const std::string& name, Json item);

    /// A column for each element. With `scalars`, every number is an element.
    int addFloats(const Eigen::Ref<const Eigen::MatrixXf>& numbers, int target = 0, bool bounded = false,
                  bool scalars = false);
    int addIndices(std::span<const std::uint32_t> indices);
    int addJoints(const Eigen::Matrix<std::uint16_t, 4, Eigen::Dynamic>& joints);
    int addFlags(std::span<const std::uint8_t> flags);
    /// -1 if it says only what glTF assumes.
    int addSampler(Json sampler);
    /// As it is, whatever its format; or a link to it.
    int addImage(const Image& image);
    /// As a file that every program reads; -1 if it cannot be made one.
    int addPortableImage(const PictureUse& use);

    /// The fragment's fields with true indices, and without what named a thing that is gone. It is an empty object if
    /// there is no such fragment.
    [[nodiscard]] Json resolved(const Passthrough& passthrough, const QString& key);
    /// The index in a list of the item that a Reference's id stands for, or -1. For "mesh nodes" it is that of
    /// the node that holds the id's mesh, and for "targets" that of its first shape key.
    std::function<int(const std::string& list, int id)> indexOf;

    /// What to write for an index. Meshes, textures and pictures are put in order at the end, so theirs are stand-ins
    /// until then. A node's own mesh needs none.
    [[nodiscard]] static Json indexInto(const std::string& list, int index);

    /// The whole file. `root` has its top-level fields but for the lists.
    [[nodiscard]] QByteArray finish(Json root, bool binary);

    QStringList lost;
    std::set<std::string> required; ///< Extensions without which it cannot be shown.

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
    /// Each index and offset, by the hash of its bytes, its target, component type, width and count.
    std::map<std::tuple<std::size_t, int, int, Eigen::Index, Eigen::Index>, std::pair<int, qsizetype>> m_accessors;
    std::map<const Image*, int> m_images;
    std::map<std::tuple<const Image*, const Image*, bool>, int> m_portableImages;
};

} // namespace keyarc::gltf
