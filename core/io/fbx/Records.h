#pragma once

#include <QByteArray>
#include <QVarLengthArray>
#include <string_view>
#include <vector>

/// The syntax of FBX: a tree of named records, each with a list of values. Records point into the file's bytes, and a
/// value is decoded only when it is asked for.
namespace keyarc::fbx {

using Text = std::string_view;

enum class Encoding : char { Plain, LittleEndian, BigEndian };

/// One value. A bare letter in a text file also has its code as its number, which is how a binary file stores it.
struct Datum {
    double number = 0;
    std::int64_t integer = 0;
    Text text;
    bool isText = false;
};

struct Record {
    Text name;
    Text data; ///< Its values, as the file has them.
    Encoding encoding = Encoding::Plain;
    std::vector<Record> children;

    /// The first child of that name, or else a record that holds nothing.
    [[nodiscard]] const Record& operator[](Text child) const;
    [[nodiscard]] bool exists() const { return !name.empty(); }

    /// Its first eight values, apart from arrays.
    [[nodiscard]] QVarLengthArray<Datum, 8> values() const;
    /// Zero or empty if there is no such value.
    [[nodiscard]] Datum value(int index = 0) const { return values().value(index); }
    /// All its values, with arrays unpacked. Throws Error, before it allocates, if there are more than `most`.
    template <class Number>
    [[nodiscard]] std::vector<Number> numbers(std::int64_t most) const;
    /// The file that it embeds.
    [[nodiscard]] QByteArray content() const;
};

/// These return a record whose children are the file's, and which `bytes` must outlive. They throw Error.
[[nodiscard]] Record parseBinary(Text bytes);
[[nodiscard]] Record parseText(Text bytes);

/// Takes the first value off the data of a text record. False if there is none.
bool takeTextValue(Text& data, Datum& value);

/// The nearest integer toward zero that the type has. NaN gives 0.
template <class Integer>
[[nodiscard]] Integer saturated(double number)
{
    constexpr double most = std::min(double(std::numeric_limits<Integer>::max()), 9e18);
    return std::isnan(number) ? 0 : static_cast<Integer>(std::clamp(number, -most - 1, most));
}

[[noreturn]] void failAsDamaged(const QString& cause);

} // namespace keyarc::fbx
