#pragma once

#include "core/base/Error.h"
#include "core/io/Files.h"
#include "core/io/JsonField.h"
#include "core/io/NamedFiles.h"
#include "core/io/gltf/Fields.h"

#include <deque>

namespace keyarc::gltf {

using json::Field;

/// Where an accessor's numbers lie.
struct AccessorLayout {
    int view = -1; ///< -1 for no buffer view, in which case the numbers are zero.
    std::size_t offset = 0;
    int componentType = 0;
    bool normalized = false;
    int width = 1;
    std::size_t count = 0;
    bool sparse = false;
};

/// The largest number of an integer type, by which a normalised one is divided; 1 for floats.
[[nodiscard]] double fullScaleOf(int componentType);

/// A glTF that is being read. Every index and length is checked here, and all its functions throw Error.
class Input {
public:
    Input(const QByteArray& bytes, const QString& folder, bool binary);

    [[nodiscard]] const Field& root() const { return m_fields.front(); }

    /// Lists go by their names in the file. "lights" and "variants" are those of their extensions.
    [[nodiscard]] int count(const std::string& list) const;
    [[nodiscard]] Field item(const std::string& list, int index) const;
    /// These check an index into a list, and mark that item as used. They give -1 for one that is not there.
    int use(const std::string& list, int index);
    int link(const Field& object, std::string_view name, const std::string& list);
    int link(const Json& index, const std::string& list);
    [[nodiscard]] std::vector<int> unused(const std::string& list) const;

    /// A buffer view's bytes, decompressed. They last as long as this Input.
    [[nodiscard]] QByteArrayView viewBytes(int view);
    [[nodiscard]] const AccessorLayout& accessor(int index) const;
    /// One column for each element, with sparse values applied and normalised integers scaled. `width` is the number
    /// of components expected; 0 takes any.
    template <class Scalar>
    [[nodiscard]] Eigen::MatrixX<Scalar> numbers(int index, int width);
    /// Null, with a warning, if its file is missing or is no picture.
    [[nodiscard]] std::shared_ptr<const Image> image(int index);
    /// Charges numbers that are about to be allocated against the limit, since a small file can ask for very many.
    void spend(double numbers);

    /// Keeps the fields that the reader did not take from an item of `list`, as a Fragment under `key`, unless they are
    /// empty. Their indices become References, which survive edits: a node's id is its index plus 1, and a material's
    /// its index plus firstMaterial.
    void keep(Json fields, const std::string& list, const QString& key, Passthrough& passthrough);
    /// Adds rankField, if the file has an extension that may hold indices.
    void rank(Json& fields, int index) const;
    /// For references to a mesh, a skin or a camera: the first node that has it.
    std::map<std::pair<std::string, int>, NodeId> holders;

    Loaded loaded;
    NamedFiles files;

private:
    class Keeper;
    struct List {
        Field items;
        std::vector<bool> used;
    };

    [[nodiscard]] QByteArrayView textIn(const QByteArray& bytes, bool binary);
    void findLists();
    void requireUnderstood() const;
    void readAccessorLayouts();
    [[nodiscard]] QByteArrayView bufferBytes(int index);
    [[nodiscard]] QByteArrayView rangeOf(const Field& view);
    [[nodiscard]] QString pathOf(const QString& uri);
    template <class Scalar>
    [[nodiscard]] Eigen::MatrixX<Scalar> dense(const AccessorLayout& layout);

    simdjson::dom::parser m_parser;
    QStringList m_unheard;
    std::deque<Field> m_fields; ///< The root, and the objects on the way to the lists.
    std::map<std::string, List> m_lists;
    QByteArrayView m_binaryChunk;
    std::map<int, QByteArray> m_buffers;
    QHash<QString, QByteArray> m_bufferFiles; ///< By path.
    std::map<int, QByteArray> m_decompressed; ///< By view.
    std::map<int, std::shared_ptr<const Image>> m_images;
    std::map<std::tuple<int, qsizetype, qsizetype>, std::shared_ptr<const Image>> m_keptBytes; ///< By view and range.
    std::vector<AccessorLayout> m_accessors;
    bool m_ranks = false;
    double m_spent = 0;
    int m_references = 0;
};

} // namespace keyarc::gltf
