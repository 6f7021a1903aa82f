#pragma once

#include <QByteArray>
#include <functional>
#include <nlohmann/json.hpp>
#include <span>

namespace keyarc::json {

using Json = nlohmann::ordered_json;

/// Prints a file's object as its members are given, so that a large scene is never held whole as Json. Each object in a
/// list starts a line, so that a node or a key is one line of a diff. Binary values become base64.
class Printer {
public:
    /// `sink` takes the text piece by piece.
    explicit Printer(std::function<void(QByteArrayView)> sink)
        : m_sink(std::move(sink))
    {
    }

    /// Adds the members of the object `members` to the object being printed.
    void add(const Json& members);
    void add(std::string_view name, const Json& value);
    /// Adds numbers in the form that packed() gives.
    void addPacked(std::string_view name, std::span<const double> values);
    /// `write` adds its members.
    void addObject(std::string_view name, const auto& write)
    {
        startMember(name);
        open('{', false);
        write();
        close('}');
    }
    /// A list with an object for each item, whose members `write` adds. Nothing is printed if there are none.
    void addList(std::string_view name, const auto& items, const auto& write)
    {
        if (std::ranges::empty(items)) {
            return;
        }
        startMember(name);
        open('[', true);
        for (const auto& item : items) {
            separate();
            open('{', false);
            write(item);
            close('}');
        }
        close(']');
    }
    void finish();

private:
    struct Level {
        bool spread; ///< Printed over several lines.
        bool empty = true;
    };

    void print(const Json& value);
    void startMember(std::string_view name);
    void separate();
    void open(char bracket, bool spread);
    void close(char bracket);

    std::function<void(QByteArrayView)> m_sink;
    std::string m_text = "{"; ///< Text not yet sent to the sink.
    std::vector<std::uint8_t> m_packed;
    std::vector<Level> m_levels{{true}};
    qsizetype m_indent = 2;
};

/// An empty object with capacity reserved, since an ordered object copies all its members whenever it grows.
[[nodiscard]] Json objectFor(std::size_t members);
/// A whole number is written without a fraction.
[[nodiscard]] Json number(double value);
[[nodiscard]] Json numbers(std::span<const double> values);
[[nodiscard]] Json binary(const QByteArray& bytes);
/// {"f32": base64}, in the smallest of u8, u16, u32, f32 and f64 that holds every number exactly.
template <class Number>
[[nodiscard]] Json packed(std::span<const Number> values);
[[nodiscard]] inline Json packed(const std::vector<double>& values)
{
    return packed(std::span(values));
}

} // namespace keyarc::json
