#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/fbx/Records.h"

#include <charconv>

namespace keyarc::fbx {
namespace {

bool isSeparator(char letter)
{
    return letter == ',' || static_cast<unsigned char>(letter) <= ' ';
}

Datum bareValue(Text word)
{
    const char* first = word.data() + (word.starts_with('+') ? 1 : 0);
    const char* last = word.data() + word.size();
    const auto fills = [&](const std::from_chars_result& read) { return read.ptr == last && read.ec == std::errc(); };
    if (std::int64_t integer = 0; fills(std::from_chars(first, last, integer))) {
        return {double(integer), integer, word};
    }
    double number = 0;
    if (const auto read = std::from_chars(first, last, number); read.ptr != first) {
        // Windows prints what is not finite as "1.#INF" or "-nan(ind)".
        return {read.ptr == last ? number : std::nan(""), saturated<std::int64_t>(number), word};
    }
    return {double(word.front()), word.front(), word};
}

class TextParser {
public:
    explicit TextParser(Text file)
        : m_file(file)
    {
    }

    /// Reads up to the brace that closes `parent`, or to the end of the file at depth 0.
    void readChildren(Record& parent, int depth)
    {
        std::size_t start = m_at; // Of the last child's values.
        bool open = false;
        const auto endValues = [&](std::size_t end) {
            open ? void(parent.children.back().data = m_file.substr(start, end - start)) : void();
            open = false;
        };
        for (char mark = nextMark(); mark != (depth == 0 ? '\0' : '}'); mark = nextMark()) {
            if (mark == ':') {
                std::size_t name = m_at - 1;
                while (name > start && !isSeparator(m_file[name - 1]) && m_file[name - 1] != '"') {
                    --name;
                }
                endValues(name);
                if (++m_records > limits::fbxRecords) {
                    throw Error(QString("it has more records than the limit of %1").arg(limits::fbxRecords));
                }
                parent.children.push_back({m_file.substr(name, m_at - 1 - name)});
                open = true;
            } else if (mark == '{' && open) {
                endValues(m_at - 1);
                readBlock(parent.children.back(), depth + 1);
            } else {
                failAsDamaged(mark == '\0' ? "it ends before its last “}”"
                                           : QString("line %1 has a stray “%2”").arg(line()).arg(mark));
            }
            start = m_at;
        }
        endValues(depth == 0 ? m_at : m_at - 1);
    }

private:
    void readBlock(Record& record, int depth)
    {
        if (depth > limits::nesting) {
            throw Error(QString("line %1: records nest deeper than the limit of %2").arg(line()).arg(limits::nesting));
        }
        readChildren(record, depth);
        // An array is written "Name: *3 { a: 1,2,3 }".
        if (record.value().text.starts_with('*') && !record.value().isText) {
            record.data = record["a"].data;
            record.children.clear();
        }
    }

    /// Moves past the next colon or brace that is outside strings and comments, and returns it. Zero at the end.
    char nextMark()
    {
        while (m_at < m_file.size()) {
            const char letter = m_file[m_at++];
            if (letter == ':' || letter == '{' || letter == '}') {
                return letter;
            }
            if (letter == '"' || letter == ';') {
                const std::size_t end = letter == '"' ? m_file.find('"', m_at) : m_file.find_first_of("\r\n", m_at);
                m_at = std::min(end, m_file.size() - 1) + 1;
            }
        }
        return '\0';
    }

    [[nodiscard]] qsizetype line() const { return 1 + std::ranges::count(m_file.substr(0, m_at), '\n'); }

    Text m_file;
    std::size_t m_at = 0;
    int m_records = 0;
};

} // namespace

bool takeTextValue(Text& data, Datum& value)
{
    while (!data.empty() && (isSeparator(data.front()) || data.front() == ';')) {
        data.remove_prefix(data.front() == ';' ? std::min(data.find_first_of("\r\n"), data.size()) : 1);
    }
    if (data.empty()) {
        return false;
    }
    if (data.front() == '"') {
        value = {.text = data.substr(1, data.find('"', 1) - 1), .isText = true};
        data.remove_prefix(std::min(value.text.size() + 2, data.size()));
        return true;
    }
    const auto* end = std::ranges::find_if(data, [](char letter) { return isSeparator(letter) || letter == ';'; });
    value = bareValue({data.begin(), end});
    data = {end, data.end()};
    return true;
}

Record parseText(Text bytes)
{
    Record root;
    TextParser(bytes).readChildren(root, 0);
    return root;
}

} // namespace keyarc::fbx
