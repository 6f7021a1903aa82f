#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/art/ArtParts.h"
#include "core/io/art/LayeredArt.h"

#include <QXmlStreamReader>
#include <zip.h>

namespace keyarc {
namespace {

class OpenRasterReader {
public:
    explicit OpenRasterReader(const QByteArray& bytes)
    {
        zip_source_t* source = zip_source_buffer_create(bytes.constData(), bytes.size(), 0, nullptr);
        m_archive.reset(source ? zip_open_from_source(source, ZIP_RDONLY, nullptr) : nullptr);
        if (!m_archive) {
            zip_source_free(source);
            throw Error("it is not an OpenRaster file, or is cut short");
        }
    }

    Loaded read()
    {
        m_xml.addData(member("stack.xml"));
        if (!m_xml.readNextStartElement() || m_xml.name() != u"image") {
            throw Error("its stack.xml has no image");
        }
        const Box2 page(Vec2(0, -number("h", 0)), Vec2(number("w", 0), 0));
        const ArtPart root = m_xml.readNextStartElement() ? readStack(0) : ArtPart();
        if (m_xml.hasError()) {
            throw Error(QString("line %1 of its stack.xml: %2").arg(m_xml.lineNumber()).arg(m_xml.errorString()));
        }
        return {sceneOfArt(root, page), m_warnings.lines()};
    }

private:
    QByteArray member(const QString& name)
    {
        const QByteArray path = name.toUtf8();
        zip_stat_t about;
        const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen(m_archive.get(), path.constData(), 0),
                                                                      zip_fclose);
        if (!file || zip_stat(m_archive.get(), path.constData(), 0, &about) != 0) {
            throw Error(name + " is missing from it");
        }
        m_unpacked += about.size;
        if (about.size > zip_uint64_t(limits::fileBytes / 4) || m_unpacked > zip_uint64_t(limits::fileBytes)) {
            throw Error(QString("it unpacks to more than the limit of %1 MiB").arg(limits::fileBytes >> 20));
        }
        QByteArray bytes(qsizetype(about.size), Qt::Uninitialized);
        if (zip_fread(file.get(), bytes.data(), about.size) != bytes.size()) {
            throw Error(name + " in it is damaged");
        }
        return bytes;
    }

    [[nodiscard]] QString text(const char* name) const { return m_xml.attributes().value(name).toString(); }
    [[nodiscard]] double number(const char* name, double usual) const
    {
        bool given = false;
        const double value = text(name).toDouble(&given);
        return given && std::abs(value) < 1e9 ? value : usual;
    }

    /// A layer, or a stack within a stack.
    ArtPart readPart(int depth)
    {
        m_budget.addPart(depth);
        const QString name = text("name").simplified().isEmpty() ? "Layer" : text("name").simplified();
        const double opacity = number("opacity", 1);
        const bool hidden = text("visibility") == "hidden";
        const QString mode = text("composite-op").section(':', -1);
        ArtPart part;
        if (m_xml.name() == u"stack") {
            part = readStack(depth + 1);
        } else {
            const auto raster = m_xml.name() == u"layer" ? rasterOf(member(text("src"))) : std::nullopt;
            raster ? m_budget.addPixels(raster->width, raster->height)
                   : m_warnings.add("Left out, since it is not a PNG that can be read", name);
            part = layerPart(name, raster.value_or(Raster()), {number("x", 0), -number("y", 0)});
            m_xml.skipCurrentElement();
        }
        part.name = name;
        part.named = true;
        part.clipped = mode == "src-atop";
        const auto blend = infoOf(Property::Compositing).choices.indexOf(mode == "plus" ? "add" : mode);
        if (blend < 0 && !mode.isEmpty() && mode != "src-over" && !part.clipped) {
            m_warnings.add("The blend mode " + mode + " became Normal", name);
        }
        part.values.setNumber(Property::Compositing, double(blend));
        part.values.setNumber(Property::Opacity, opacity);
        part.values.setNumber(Property::Visible, hidden ? 0 : 1);
        return part;
    }

    ArtPart readStack(int depth)
    {
        std::vector<ArtPart> fromTop;
        while (m_xml.readNextStartElement()) {
            fromTop.push_back(readPart(depth));
        }
        ArtPart group;
        std::ranges::for_each(fromTop | std::views::reverse, [&](ArtPart& part) { group.add(std::move(part)); });
        return group;
    }

    std::unique_ptr<zip_t, decltype(&zip_discard)> m_archive{nullptr, zip_discard};
    zip_uint64_t m_unpacked = 0;
    QXmlStreamReader m_xml;
    ArtBudget m_budget;
    ArtWarnings m_warnings;
};

} // namespace

Loaded readOpenRaster(const QByteArray& bytes)
{
    return OpenRasterReader(bytes).read();
}

} // namespace keyarc
