#include "core/io/Json.h"

#include "core/base/Limits.h"

#include <QtEndian>
#include <charconv>
#include <modp_b64.h>
#include <utility>

namespace keyarc::json {
namespace {

bool holdsObjects(const Json& value)
{
    return value.is_array() && !value.empty() && value.front().is_object();
}

void printBase64(std::span<const std::uint8_t> bytes, std::string& text)
{
    const std::size_t start = (text += '"').size();
    text.resize(start + modp_b64_encode_len(bytes.size()));
    modp_b64_encode(text.data() + start, reinterpret_cast<const char*>(bytes.data()), bytes.size());
    text.back() = '"';
}

/// Prints simple values directly: nlohmann's dump() is slow to set up, and a large scene has very many of them.
void printScalar(const Json& value, std::string& text)
{
    const auto isPlain = [](char letter) { return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\'; };
    if (value.is_binary()) {
        printBase64(value.get_binary(), text);
    } else if (value.is_number_integer()) {
        std::array<char, 24> digits{};
        text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value.get<qint64>()).ptr);
    } else if (const auto* word = value.get_ptr<const std::string*>(); word && std::ranges::all_of(*word, isPlain)) {
        ((text += '"') += *word) += '"';
    } else {
        text.append(value.dump());
    }
}

template <class T, class Number>
bool pack(std::span<const Number> values, std::vector<std::uint8_t>& bytes)
{
    const auto fits = [](double value) {
        return value >= std::numeric_limits<T>::lowest() && value <= std::numeric_limits<T>::max()
            && static_cast<T>(value) == value;
    };
    if (!std::is_same_v<T, Number> && !std::is_same_v<T, double> && !std::ranges::all_of(values, fits)) {
        return false;
    }
    bytes.resize(values.size() * sizeof(T));
    for (std::uint8_t* next = bytes.data(); const Number value : values) {
        qToLittleEndian(static_cast<T>(value), std::exchange(next, next + sizeof(T)));
    }
    return true;
}

/// Returns the name of the type that was chosen.
template <class Number>
const char* packSmallest(std::span<const Number> values, std::vector<std::uint8_t>& bytes)
{
    using Packer = std::pair<const char*, decltype(&pack<double, Number>)>;
    constexpr std::array packers{Packer{"u8", pack<quint8>}, Packer{"u16", pack<quint16>}, Packer{"u32", pack<quint32>},
                                 Packer{"f32", pack<float>}, Packer{"f64", pack<double>}};
    return std::ranges::find_if(packers, [&](const Packer& packer) { return packer.second(values, bytes); })->first;
}

} // namespace

void Printer::add(const Json& members)
{
    for (const auto& [name, value] : members.get_ref<const Json::object_t&>()) {
        add(name, value);
    }
}

void Printer::add(std::string_view name, const Json& value)
{
    startMember(name);
    print(value);
}

void Printer::addPacked(std::string_view name, std::span<const double> values)
{
    addObject(name, [&] {
        startMember(packSmallest(values, m_packed));
        printBase64(m_packed, m_text);
    });
}

void Printer::finish()
{
    close('}');
    m_sink(m_text += '\n');
}

void Printer::print(const Json& value)
{
    if (value.is_object()) {
        open('{', false);
        add(value);
        close('}');
    } else if (value.is_array()) {
        open('[', holdsObjects(value));
        for (const Json& element : value.get_ref<const Json::array_t&>()) {
            separate();
            print(element);
        }
        close(']');
    } else {
        printScalar(value, m_text);
    }
}

void Printer::startMember(std::string_view name)
{
    separate();
    ((m_text += '"') += name) += "\": ";
}

void Printer::separate()
{
    if (constexpr std::size_t cached = 1 << 18; m_text.size() > cached) {
        m_sink(m_text);
        m_text.clear();
    }
    Level& level = m_levels.back();
    const bool first = std::exchange(level.empty, false);
    if (!first) {
        m_text += ',';
    }
    if (level.spread) {
        (m_text += '\n').append(m_indent, ' ');
    } else if (!first) {
        m_text += ' ';
    }
}

void Printer::open(char bracket, bool spread)
{
    m_text += bracket;
    m_levels.push_back({spread});
    m_indent += spread ? 2 : 0;
}

void Printer::close(char bracket)
{
    if (m_levels.back().spread) {
        m_indent -= 2;
        (m_text += '\n').append(m_indent, ' ');
    }
    m_levels.pop_back();
    m_text += bracket;
}

Json objectFor(std::size_t members)
{
    Json object = Json::object();
    object.get_ref<Json::object_t&>().reserve(members);
    return object;
}

Json binary(const QByteArray& bytes)
{
    return Json::binary({bytes.begin(), bytes.end()});
}

Json number(double value)
{
    return value == std::round(value) && std::abs(value) <= limits::number ? Json(std::llround(value)) : Json(value);
}

Json numbers(std::span<const double> values)
{
    Json list = Json::array();
    std::ranges::transform(values, std::back_inserter(list), number);
    return list;
}

template <class Number>
Json packed(std::span<const Number> values)
{
    std::vector<std::uint8_t> bytes;
    const char* type = packSmallest(values, bytes);
    Json result;
    result[type] = Json::binary(std::move(bytes));
    return result;
}

template Json packed(std::span<const quint16>);
template Json packed(std::span<const quint32>);
template Json packed(std::span<const float>);
template Json packed(std::span<const double>);

} // namespace keyarc::json
