#include "core/io/fbx/write/Element.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/fbx/Conventions.h"

#include <bit>
#include <zlib.h>

namespace keyarc::fbx {
namespace {

static_assert(std::endian::native == std::endian::little, "Numbers are written as they lie in memory");

constexpr qsizetype emptyRecordBytes = 13;

void appendWord(QByteArray& bytes, std::size_t number)
{
    const auto word = static_cast<std::uint32_t>(number);
    bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
}

} // namespace

Element& Element::child(Text name)
{
    const auto found = std::ranges::find(m_children, name, &Element::m_name);
    return found == m_children.end() ? add(name) : *found;
}

void Element::appendBytes(char type, QByteArrayView bytes)
{
    appendWord(m_values.append(type), bytes.size());
    m_values.append(bytes);
    ++m_count;
}

void Element::appendArray(char type, std::span<const std::byte> bytes, std::size_t count)
{
    constexpr std::size_t worthDeflating = 2048;
    uLongf size = compressBound(bytes.size());
    QByteArray packed(bytes.size() < worthDeflating ? 0 : qsizetype(size), Qt::Uninitialized);
    const bool deflated = !packed.isEmpty()
        && compress2(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                     bytes.size(), Z_BEST_SPEED)
            == Z_OK;
    const QByteArrayView stored =
        deflated ? QByteArrayView(packed).first(qsizetype(size)) : QByteArrayView(bytes.data(), std::ssize(bytes));
    appendWord(m_values.append(type), count);
    appendWord(m_values, deflated ? 1 : 0);
    appendWord(m_values, stored.size());
    m_values.append(stored);
    ++m_count;
}

void Element::write(QByteArray& file, bool isObject) const
{
    const qsizetype start = file.size();
    if (start + m_values.size() > limits::fileBytes) {
        throw Error(QString("it would be larger than the limit of %1 MiB").arg(limits::fileBytes >> 20));
    }
    appendWord(file, 0);
    appendWord(file, m_count);
    appendWord(file, m_values.size());
    file.append(char(m_name.size())).append(m_name).append(m_values);
    std::ranges::for_each(m_children, [&](const Element& child) { child.write(file, m_name == "Objects"); });
    if (!m_children.empty() || m_count == 0 || isObject) {
        file.append(emptyRecordBytes, '\0');
    }
    const auto end = static_cast<std::uint32_t>(file.size());
    std::memcpy(file.data() + start, &end, sizeof end);
}

QByteArray Element::toFile() const
{
    // Autodesk's reader checks the id and the footer against the creation time, by a rule that is not published. These
    // are the values that Blender's exporter has found to go together.
    Element stamp;
    stamp.add("FileId", Blob{QByteArray::fromHex("28b32aebb624ccc2bfc8b02aa92bfcf1")});
    stamp.add("CreationTime", "1970-01-01 10:00:00:000");

    QByteArray file = QByteArray().append(binaryMagic).append('\0');
    appendWord(file, writtenVersion);
    for (const Element& record : m_children) {
        record.write(file, false);
        if (&record == &m_children.front()) {
            std::ranges::for_each(stamp.m_children, [&](const Element& part) { part.write(file, false); });
        }
    }
    file.append(emptyRecordBytes, '\0').append(QByteArray::fromHex("fabcab09d0c8d466b176fb831cf7267e")).append(4, '\0');
    appendWord(file.append(16 - file.size() % 16, '\0'), writtenVersion);
    return file.append(120, '\0').append(QByteArray::fromHex("f85a8c6adef5d97eece90ce3758f290b"));
}

} // namespace keyarc::fbx
