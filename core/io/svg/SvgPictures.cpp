#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/svg/SvgReading.h"
#include "core/pictures/ArtHost.h"

#include <QSet>
#include <QXmlStreamWriter>

namespace keyarc::svg {
namespace {

/// Writes an SVG of one element and of what it refers to, with styles worked out, so that it needs nothing else.
class FragmentWriter {
public:
    explicit FragmentWriter(SvgReading& reading)
        : m_reading(reading)
    {
    }

    QByteArray write(const SvgElement& element, const Setting& above, const Vec2& size, double scale)
    {
        const auto text = [](std::initializer_list<double> numbers) {
            QStringList all;
            std::ranges::transform(numbers, std::back_inserter(all),
                                   [](double number) { return QString::number(number, 'g', 12); });
            return all.join(' ');
        };
        const Affine2 map = Eigen::Scaling(scale, -scale) * above.toFile;
        open("svg",
             {{"xmlns", "http://www.w3.org/2000/svg"}, {"width", text({size.x()})}, {"height", text({size.y()})}});
        open("g",
             {{"transform",
               "matrix(" + text({map(0, 0), map(1, 0), map(0, 1), map(1, 1), map(0, 2), map(1, 2)}) + ')'}});
        open("svg",
             {{"width", text({above.viewport.x()})}, {"height", text({above.viewport.y()})}, {"overflow", "visible"}});
        writeWithin(element, above.style, true);
        open("defs", {});
        while (!m_waiting.empty()) {
            const SvgElement* next = m_waiting.takeLast();
            m_written.contains(next) ? void() : writeWithin(*next, {}, false);
        }
        m_xml.writeEndDocument();
        return m_bytes;
    }

private:
    void open(const QString& tag, const Declarations& attributes)
    {
        m_xml.writeStartElement(tag);
        for (auto entry = attributes.begin(); entry != attributes.end(); ++entry) {
            m_xml.writeAttribute(entry.key() == "space" ? "xml:space" : entry.key(), *entry);
        }
    }

    QString cssOf(const Declarations& style)
    {
        QString css;
        for (auto entry = style.begin(); entry != style.end(); ++entry) {
            css += entry.key().startsWith("--") ? QString() : entry.key() + ':' + *entry + ';';
            entry->startsWith("url(") ? follow(*entry) : void();
        }
        return css;
    }

    void follow(const QString& reference)
    {
        if (const SvgElement* other = m_reading.tree.referenced(reference)) {
            m_waiting << other;
        }
    }

    void writeWithin(const SvgElement& element, const Declarations& inherited, bool shown)
    {
        open("g", {{"style", cssOf(computedStyle({}, inherited))}});
        writeElement(element, inherited, shown);
        m_xml.writeEndElement();
    }

    /// A hidden element is `shown` all the same, since its node is what is hidden.
    void writeElement(const SvgElement& element, const Declarations& inherited, bool shown)
    {
        m_reading.visit(element);
        if (element.tag.isEmpty() || element.tag.contains(':')) {
            m_xml.writeCharacters(element.text);
            return;
        }
        m_written.insert(&element);
        const Declarations computed = computedStyle(element, inherited);
        Declarations own = element.style;
        for (auto entry = own.begin(); entry != own.end(); ++entry) {
            *entry = computed.value(entry.key());
        }
        shown ? void(own.remove("display")) : void();
        Declarations attributes = element.attributes;
        attributes.remove("xmlns");
        attributes["style"] = cssOf(own);
        follow(element["href"]);
        open(element.tag, attributes);
        std::ranges::for_each(element.children,
                              [&](const SvgElement* child) { writeElement(*child, computed, false); });
        m_xml.writeEndElement();
    }

    SvgReading& m_reading;
    QByteArray m_bytes;
    QXmlStreamWriter m_xml{&m_bytes};
    QList<const SvgElement*> m_waiting;
    QSet<const SvgElement*> m_written;
};

} // namespace

ArtPart picturePart(SvgReading& reading, const SvgElement& element, const Setting& above)
{
    // Small art gets more pixels than it has, since it will be shown larger.
    const Vec2 page = reading.page.minCoeff() > 0 ? reading.page : Vec2::Constant(1024);
    const double scale = std::clamp(2.0, 1536 / page.maxCoeff(), 4096 / page.maxCoeff());
    const Vec2 size = (scale * page).array().ceil();
    const QByteArray fragment = FragmentWriter(reading).write(element, above, size, scale);
    const Raster raster = artHost().drawSvg({"the part", fragment}, static_cast<int>(size.maxCoeff()));
    return layerPart("Picture", raster, Vec2::Zero(), 1 / scale);
}

} // namespace keyarc::svg
