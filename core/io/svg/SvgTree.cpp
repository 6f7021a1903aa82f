#include "core/io/svg/SvgTree.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/svg/StyleSheet.h"
#include "core/io/svg/SvgValues.h"

#include <QRegularExpression>
#include <QSet>
#include <QXmlStreamReader>

namespace keyarc::svg {
namespace {

const QSet<QString> inheritedProperties{"fill",
                                        "fill-opacity",
                                        "fill-rule",
                                        "clip-rule",
                                        "stroke",
                                        "stroke-width",
                                        "stroke-opacity",
                                        "stroke-linecap",
                                        "stroke-linejoin",
                                        "stroke-miterlimit",
                                        "stroke-dasharray",
                                        "stroke-dashoffset",
                                        "color",
                                        "visibility",
                                        "paint-order",
                                        "marker",
                                        "marker-start",
                                        "marker-mid",
                                        "marker-end",
                                        "font-family",
                                        "font-size",
                                        "font-weight",
                                        "font-style",
                                        "letter-spacing",
                                        "text-anchor",
                                        "dominant-baseline",
                                        "writing-mode",
                                        "direction",
                                        "color-interpolation-filters"};
const QSet<QString> ownProperties{
    "opacity",        "isolation",     "display",         "overflow",         "clip-path",    "mask",
    "mask-type",      "filter",        "stop-color",      "stop-opacity",     "flood-color",  "flood-opacity",
    "mix-blend-mode", "vector-effect", "text-decoration", "transform-origin", "transform-box"};

void readAttributes(const QXmlStreamReader& xml, SvgElement& element)
{
    for (const QXmlStreamAttribute& attribute : xml.attributes()) {
        const QString qualified = attribute.qualifiedName().toString();
        const QString name = qualified.section(':', -1);
        const bool ours = name == qualified || qualified == "xml:space" || qualified == "inkscape:label"
            || (name == "href" && !element.attributes.contains(name));
        if (ours) {
            element.attributes[name] = attribute.value().toString();
            element.weight += qualified.size() + attribute.value().size();
            isProperty(name) ? void(element.style[name] = attribute.value().trimmed().toString()) : void();
        }
    }
}

QString withVariables(QString value, const Declarations& style)
{
    static const QRegularExpression variable(R"(var\(\s*(--[\w-]+)\s*(?:,((?:[^()]|\([^()]*\))*))?\))");
    for (int round = 0; round < 8 && value.size() < 4096 && value.contains(u"var("); ++round) {
        if (const auto match = variable.match(value); match.hasMatch()) {
            value.replace(match.capturedStart(), match.capturedLength(),
                          style.value(match.captured(1), match.captured(2).trimmed()));
        }
    }
    return value;
}

} // namespace

SvgTree::SvgTree(const QByteArray& bytes)
{
    constexpr std::size_t mostElements = 10UL * limits::artParts;
    QXmlStreamReader xml(bytes.startsWith("\xFF\xFE") || bytes.startsWith("\xFE\xFF") ? bytes : bytes.trimmed());
    xml.setNamespaceProcessing(false);
    std::vector<SvgElement*> open;
    QString css;
    qsizetype weight = 0;
    const auto add = [&](const QString& tag) -> SvgElement& {
        SvgElement& element =
            m_elements.emplace_back(SvgElement{.tag = tag, .parent = open.empty() ? nullptr : open.back()});
        open.empty() ? void() : open.back()->children.push_back(&element);
        return element;
    };
    while (!xml.atEnd() && (m_elements.empty() || !open.empty())) {
        xml.readNext();
        if (xml.isStartElement()) {
            const QString name = xml.qualifiedName().toString();
            readAttributes(xml, *open.emplace_back(&add(name.startsWith("svg:") ? name.mid(4) : name)));
            weight += open.back()->weight;
        } else if (xml.isEndElement()) {
            open.pop_back();
        } else if (xml.isCharacters() && !open.empty()) {
            const QString& within = open.back()->tag;
            weight += xml.text().size();
            within == "style" ? void(css += xml.text()) : void();
            if (within == "text" || within == "tspan" || within == "textPath" || within == "a") {
                add({}).text = xml.text().toString();
                m_elements.back().weight += xml.text().size();
            }
        }
        if (m_elements.size() > mostElements || std::ssize(open) > limits::artNesting || weight > limits::svgBytes) {
            throw Error(QString("it is past the limits of %1 elements, %2 within each other and %3 MiB")
                            .arg(mostElements)
                            .arg(limits::artNesting)
                            .arg(limits::svgBytes >> 20));
        }
    }
    if (xml.hasError()) {
        throw Error(QString("line %1 is not well-formed XML: %2").arg(xml.lineNumber()).arg(xml.errorString()));
    }
    if (m_elements.empty() || root().tag != "svg") {
        throw Error("it is not an SVG");
    }
    StyleSheet sheet(css, m_ignored);
    for (SvgElement& element : m_elements) {
        sheet.applyTo(element);
        element.attributes.contains("id") && !m_ids.contains(element["id"]) ? void(m_ids[element["id"]] = &element)
                                                                            : void();
    }
}

const SvgElement* SvgTree::referenced(const QString& reference) const
{
    static const QRegularExpression local(R"re(^\s*(?:url\(\s*["']?)?#([^"')]+))re");
    return m_ids.value(local.match(reference).captured(1).trimmed());
}

Declarations computedStyle(const SvgElement& element, const Declarations& parent)
{
    constexpr int mostVariables = 500;
    Declarations style = parent;
    for (auto entry = parent.begin(); entry != parent.end(); ++entry) {
        inheritedProperties.contains(entry.key()) || entry.key().startsWith("--") ? void()
                                                                                  : void(style.remove(entry.key()));
    }
    for (const bool variables : {true, false}) {
        for (auto entry = element.style.begin(); entry != element.style.end(); ++entry) {
            if (entry.key().startsWith("--") == variables && (!variables || style.size() < mostVariables)) {
                const QString value = *entry == "inherit" ? parent.value(entry.key()) : withVariables(*entry, style);
                value.isEmpty() ? void() : void(style[entry.key()] = value);
            }
        }
    }
    // A size that is relative to the parent's is inherited as a length.
    if (element.style.contains("font-size")) {
        const double above = lengthIn(parent.value("font-size"), 16).value_or(16);
        style["font-size"] = QString::number(lengthIn(style.value("font-size"), above, above).value_or(above));
    }
    return style;
}

Declarations computedStyle(const SvgElement& element)
{
    return computedStyle(element, element.parent ? computedStyle(*element.parent) : Declarations());
}

bool isProperty(const QString& name)
{
    return inheritedProperties.contains(name) || ownProperties.contains(name);
}

} // namespace keyarc::svg
