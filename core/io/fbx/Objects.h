#pragma once

#include "core/geometry/Types.h"
#include "core/io/fbx/Records.h"

#include <deque>
#include <map>
#include <unordered_map>

/// An FBX as a graph of objects with properties, whichever version spelled it.
namespace keyarc::fbx {

struct ObjectProperty {
    Text name;
    Text type;
    Text flags;    ///< "U" marks one that a user added, and "H" one that is hidden.
    int width = 0; ///< How many numbers it has.
    Vec3 value = Vec3::Zero();
    std::int64_t integer = 0;
    Text text;
};

struct Object;

struct Connection {
    const Object* object = nullptr; ///< At the other end.
    Text property;                  ///< The destination's; empty if it is connected as a whole.
};

struct Object {
    Text kind; ///< Its record's name, such as "Model".
    Text name;
    Text subtype;
    const Record* record = nullptr;
    std::vector<ObjectProperty> properties; ///< In the file's order.
    std::vector<int> byName;                ///< Indices of the properties, sorted by name.
    const Object* defaults = nullptr;       ///< The file's template for its kind.
    std::vector<Connection> sources;
    std::vector<Connection> destinations;

    /// Its own property or else its template's; null if neither has it.
    [[nodiscard]] const ObjectProperty* find(Text property) const;
    [[nodiscard]] const ObjectProperty* findOwn(Text property) const;
    [[nodiscard]] Vec3 vector(Text property, double fallback = 0) const;
    [[nodiscard]] double number(Text property, double fallback = 0) const { return vector(property, fallback).x(); }
    /// An enumeration of `count` values.
    [[nodiscard]] int choice(Text property, std::size_t count, int fallback = 0) const;
    [[nodiscard]] Text text(Text property) const { return find(property) ? find(property)->text : Text(); }

    /// The objects of this kind, and of this subtype if one is given, that are connected to it as a whole.
    [[nodiscard]] std::vector<const Object*> parts(Text ofKind, Text ofSubtype = {}) const;
    /// The first object of this kind that is connected to the property; null if there is none.
    [[nodiscard]] const Object* sourceOf(Text property, Text ofKind) const;
};

/// Programs differ in what they mean by some properties.
enum class Author { Other, Blender, Keyarc };

class File {
public:
    /// Throws Error.
    explicit File(const QByteArray& bytes);
    Q_DISABLE_COPY_MOVE(File)
    ~File() = default;

    Record root;
    int version = 0;
    Author author = Author::Other;
    double ticksPerSecond = 1;
    double fps = 30;
    Object settings;
    std::deque<Object> objects; ///< In the file's order.

    /// Before version 7000, the object with this class and name. Null if there is none.
    [[nodiscard]] const Object* named(Text name) const;
    /// What holds a model's mesh, camera or light. Before version 7000 that is the model itself, unless it is an
    /// instance.
    [[nodiscard]] const Object* attributeOf(const Object& model) const;
    /// Without the escapes of a text file.
    [[nodiscard]] QByteArray unescaped(Text text) const;

private:
    void readHeader();
    void readSettings();
    void readObjects();
    void readConnections();

    QByteArray m_bytes;
    std::map<Text, std::pair<Text, Object>> m_templates; ///< By kind, with the class that each is for.
    std::unordered_map<std::int64_t, Object*> m_byNumber;
    std::unordered_map<Text, Object*> m_byName;
    std::unordered_map<Text, Object*> m_byAttributeName;
};

} // namespace keyarc::fbx
