#pragma once

#include "core/geometry/Types.h"
#include "core/io/fbx/Records.h"

#include <QString>
#include <list>
#include <span>

namespace keyarc::fbx {

/// The version that is written: the newest that has 32-bit offsets, which every reader takes.
constexpr int writtenVersion = 7400;

/// Bytes that are not text.
struct Blob {
    QByteArrayView bytes;
};

/// A record that is being written.
class Element {
public:
    explicit Element(Text name = {})
        : m_name(name)
    {
    }

    /// Adds a child with these values. Each is stored as its C++ type says, and a vector or a matrix as an array. The
    /// name must outlive this object.
    template <class... Values>
    Element& add(Text name, const Values&... values)
    {
        Element& child = m_children.emplace_back(name);
        (child.append(values), ...);
        return child;
    }

    /// The first child of this name, which is added if there is none.
    Element& child(Text name);

    /// Adds to its Properties70. "A" among the flags says that it can be keyed.
    template <class... Values>
    void addProperty(Text name, Text type, Text label, Text flags, const Values&... values)
    {
        child("Properties70").add("P", name, type, label, flags, values...);
    }
    void addNumber(Text name, double value) { addProperty(name, "double", "Number", "", value); }
    void addInteger(Text name, int value) { addProperty(name, "int", "Integer", "", value); }
    void addFlag(Text name, bool value) { addProperty(name, "bool", "", "", int(value)); }
    void addChoice(Text name, std::ptrdiff_t value) { addProperty(name, "enum", "", "", int(value)); }
    void addTime(Text name, std::int64_t ticks) { addProperty(name, "KTime", "Time", "", ticks); }
    void addText(Text name, const QString& value) { addProperty(name, "KString", "", "", value); }
    void addVector(Text name, const Vec3& value)
    {
        addProperty(name, "Vector3D", "Vector", "", value.x(), value.y(), value.z());
    }

    [[nodiscard]] const std::list<Element>& children() const { return m_children; }
    [[nodiscard]] Text name() const { return m_name; }
    /// Takes the children of `other`.
    void adopt(Element&& other) { m_children.splice(m_children.end(), std::move(other).m_children); }

    /// A binary file of its children. Throws Error if it is too large.
    [[nodiscard]] QByteArray toFile() const;

private:
    void append(bool value) { appendScalar('C', char(value)); }
    void append(char letter) { appendScalar('C', letter); }
    void append(int value) { appendScalar('I', value); }
    void append(std::int64_t value) { appendScalar('L', value); }
    void append(double value) { appendScalar('D', value); }
    void append(Text text) { appendBytes('S', text); }
    void append(const char* text) { appendBytes('S', text); }
    void append(const QString& text) { appendBytes('S', text.toUtf8()); }
    void append(const Blob& blob) { appendBytes('R', blob.bytes); }
    void append(const std::vector<int>& array) { appendArray('i', std::as_bytes(std::span(array)), array.size()); }
    void append(const std::vector<std::int64_t>& array)
    {
        appendArray('l', std::as_bytes(std::span(array)), array.size());
    }
    void append(const std::vector<float>& array) { appendArray('f', std::as_bytes(std::span(array)), array.size()); }
    void append(const std::vector<double>& array) { appendArray('d', std::as_bytes(std::span(array)), array.size()); }
    void append(const Affine& matrix) { appendArray('d', std::as_bytes(std::span(matrix.data(), 16)), 16); }

    template <class Scalar>
    void appendScalar(char type, Scalar value)
    {
        m_values.append(type).append(reinterpret_cast<const char*>(&value), sizeof value);
        ++m_count;
    }
    void appendBytes(char type, QByteArrayView bytes);
    void appendArray(char type, std::span<const std::byte> bytes, std::size_t count);
    void write(QByteArray& file, bool isObject) const;

    Text m_name;
    QByteArray m_values;
    int m_count = 0;
    std::list<Element> m_children;
};

} // namespace keyarc::fbx
