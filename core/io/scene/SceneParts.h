#pragma once

#include "core/io/Json.h"
#include "core/io/JsonField.h"
#include "core/scene/Document.h"

#include <QHash>

/// The parts of a scene file, each with its reader beside its writer.
namespace keyarc::json {

/// Numbers things that several parts of a file share, in the order in which they are first used.
template <class T>
class Numbering {
public:
    int of(const T& item)
    {
        const auto [found, added] = m_numbers.try_emplace(item, static_cast<int>(m_items.size()));
        if (added) {
            m_items.push_back(&found->first);
        }
        return found->second;
    }

    [[nodiscard]] const std::vector<const T*>& items() const { return m_items; }

private:
    std::map<T, int> m_numbers;
    std::vector<const T*> m_items;
};

struct Writing {
    const Document& document;
    QString folder;  ///< What links are relative to. If it is empty, they are absolute.
    Printer printer; ///< The write functions that return no Json add their members here.
    Numbering<const Image*> images;
    Numbering<const Mesh*> meshes;
    Numbering<const Sound*> sounds;
    Numbering<std::vector<double>> times;
    int fewestPacked = 0; ///< In the current clip, curves with at least this many keys are packed.
};

struct Reading {
    QString folder; ///< What links are relative to.
    Document document;
    QHash<QString, NodeId> ids;
    std::vector<std::shared_ptr<const Image>> images;
    std::vector<std::shared_ptr<const Mesh>> meshes;
    std::vector<std::shared_ptr<const Sound>> sounds;
    std::vector<KeyList::Times> times;
    std::vector<QString> artFiles;
    QHash<QString, MaterialId> materialIds;
    int version = 1;

    /// noNode or noMaterial for null.
    [[nodiscard]] NodeId node(const Field& id) const;
    [[nodiscard]] MaterialId material(const Field& id) const;
};

template <class T>
const T& referenced(const std::vector<T>& items, const Field& index)
{
    if (items.empty()) {
        index.fail("refers to a list that the file does not have");
    }
    return items[index.integer(0, static_cast<int>(items.size()) - 1)];
}

/// The node's id, or null.
[[nodiscard]] Json writeNodeId(const Document& document, NodeId id);
[[nodiscard]] Json writeMaterialId(const Document& document, MaterialId id);
[[nodiscard]] Json writeTexts(const QStringList& texts);
/// The strings in the named list; empty if it is missing.
[[nodiscard]] QStringList readTexts(const Field& object, std::string_view name);

/// One channel's worth of a property: a number, a flag, a choice's name, a camera's id or a quaternion.
[[nodiscard]] Json writeValue(const Document& document, const PropertyInfo& info, const Value& value);
[[nodiscard]] Value readValue(const Reading& reading, const PropertyInfo& info, const Field& field);

/// Writes the properties that differ from their defaults. A dot in a name makes a nested object: "route.bank".
void writeProperties(const Document& document, Owner owner, const PropertyValues& values,
                     const PropertyValues& defaults, Json& object);
/// A list property must already have its length in `values`.
void readProperty(const Reading& reading, const PropertyInfo& info, const Field& field, PropertyValues& values);
void readProperties(const Reading& reading, Owner owner, const Field& object, PropertyValues& values);

[[nodiscard]] Json writeMesh(const Mesh& mesh);
/// `readPart` may read further fields from each part.
[[nodiscard]] Mesh readMesh(const Field& field, const std::function<void(const Field&)>& readPart);

[[nodiscard]] Json writeMaterial(Writing& writing, const Material& material);
/// The nodes' ids must be known.
void readMaterials(Reading& reading, const Field& root);

/// Writes the passthrough as the member "gltf", unless it is empty.
void writePassthrough(Writing& writing, const Passthrough& passthrough, Json& object);
[[nodiscard]] Passthrough readPassthrough(const Reading& reading, const Field& object);

/// The members of a channel that hold its curve.
void writeCurve(Writing& writing, const PropertyInfo& info, const Curve& curve);
[[nodiscard]] Curve readCurve(const Reading& reading, const PropertyInfo& info, const Field& channel);
[[nodiscard]] KeyList::Times readTimes(const Field& field);

/// Writes all the members of a channel except its address.
void writeChannel(Writing& writing, const PropertyInfo& info, const Channel& channel);
[[nodiscard]] Channel readChannel(const Reading& reading, const PropertyInfo& info, const Field& field);

/// The delivery's file is stored relative to the scene's `folder`, unless that is empty.
[[nodiscard]] Json writeDelivery(const Document& document, const QString& folder);
[[nodiscard]] Delivery readDelivery(const Reading& reading, const Field& field, const QString& folder);

void writeClip(Writing& writing, const Clip& clip);
[[nodiscard]] Clip readClip(const Reading& reading, Field& field);

/// A node's lettering and its link to an art file. Reading also sizes the lists of its gradients and dashes.
void writeArt(const Writing& writing, const Node& node, Json& object);
void readArt(const Reading& reading, const Field& field, Node& node);
[[nodiscard]] Json writeArtFile(const Writing& writing, const QString& path, const QStringList& parts);
void readArtFile(Reading& reading, const Field& field);

} // namespace keyarc::json
