#pragma once

#include "core/io/fbx/Fbx.h"

namespace keyarc::test {

/// Builds a text FBX of version 7400, at 30 frames a second, with one take of a second.
class FbxText {
public:
    /// `properties` is a list such as "Lcl Translation=1,2,3; Visibility=0". A name that ends in "*" is a user's.
    int add(const QByteArray& kind, const QByteArray& name, const QByteArray& subtype,
            const QByteArray& properties = {}, const QByteArray& records = {})
    {
        m_objects += kind + ": " + QByteArray::number(++m_last) + ", \"" + kind + "::" + name + "\", \"" + subtype
            + "\" {\n" + propertiesOf(properties) + records + "\n}\n";
        return m_last;
    }

    int model(const QByteArray& name, const QByteArray& properties = {}, int parent = 0,
              const QByteArray& subtype = "Null")
    {
        return join(add("Model", name, subtype, properties), parent);
    }

    /// A model with a camera or a light.
    std::pair<int, int> equipment(const QByteArray& subtype, const QByteArray& properties,
                                  const QByteArray& placing = {})
    {
        const int owner = model(subtype, placing, 0, subtype);
        return {owner, join(add("NodeAttribute", {}, subtype, properties), owner)};
    }

    /// Gives the model a triangle with corners at the origin, at x = 1 and at y = 1.
    int triangle(int owner, const QByteArray& records = {})
    {
        return join(
            add("Geometry", {}, "Mesh", {}, "Vertices: 0,0,0,1,0,0,0,1,0\nPolygonVertexIndex: 0,1,-3\n" + records),
            owner);
    }

    int join(int from, int to, const QByteArray& property = {})
    {
        m_connections += "C: \"" + QByteArray(property.isEmpty() ? "OO" : "OP") + "\"," + QByteArray::number(from) + ','
            + QByteArray::number(to) + (property.isEmpty() ? "" : ", \"" + property + '"') + '\n';
        return from;
    }

    /// Later keys go on a new layer.
    void addLayer(const QByteArray& properties)
    {
        m_layer = join(add("AnimationLayer", "Layer", "", properties), m_stack);
    }

    /// `data` is the four numbers of each key's attributes, as the bits of floats.
    void key(int owner, const QByteArray& property, const QByteArray& component,
             const std::vector<std::pair<double, double>>& keys, int flags = 4, const QByteArray& data = "0,0,0,0",
             const QByteArray& records = {})
    {
        QByteArrayList times;
        QByteArrayList values;
        for (const auto& [frame, value] : keys) {
            times << QByteArray::number(std::llround(frame * 1'539'538'600));
            values << QByteArray::number(value);
        }
        const int node = join(join(add("AnimationCurveNode", {}, ""), m_layer), owner, property);
        join(add("AnimationCurve", {}, "", {},
                 "KeyTime: " + times.join(',') + "\nKeyValueFloat: " + values.join(',')
                     + "\nKeyAttrFlags: " + QByteArray::number(flags) + "\nKeyAttrDataFloat: " + data
                     + "\nKeyAttrRefCount: " + QByteArray::number(times.size()) + '\n' + records),
             node, "d|" + component);
    }

    [[nodiscard]] QByteArray text(const QByteArray& settings = {}) const
    {
        return "; FBX 7.4.0\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nGlobalSettings: {\n"
            + propertiesOf("TimeMode=6; " + settings) + "}\nObjects: {\n" + m_objects + "}\nConnections: {\n"
            + m_connections + "}\n";
    }

    [[nodiscard]] Loaded read(const QByteArray& settings = {}) const { return readFbx(text(settings), {}); }

private:
    static QByteArray propertiesOf(const QByteArray& list)
    {
        QByteArray text = "Properties70: {\n";
        for (const QByteArray& entry : QByteArray(list).replace("; ", "\n").split('\n')) {
            if (const QByteArrayList sides = entry.trimmed().split('='); sides.size() == 2) {
                const bool user = sides[0].endsWith('*');
                text += "P: \"" + sides[0].chopped(user ? 1 : 0) + R"(", "", "", ")" + (user ? "AU" : "A") + "\","
                    + sides[1] + '\n';
            }
        }
        return text + "}\n";
    }

    QByteArray m_objects;
    QByteArray m_connections;
    int m_last = 0;
    int m_stack = add("AnimationStack", "Take", "", "LocalStop=46186158000");
    int m_layer = join(add("AnimationLayer", "Base", ""), m_stack);
};

} // namespace keyarc::test
