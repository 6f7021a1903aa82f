#pragma once

#include <QHash>
#include <QString>
#include <deque>
#include <vector>

namespace keyarc::svg {

using Declarations = QHash<QString, QString>;

struct SvgElement {
    QString tag; ///< Empty for a run of text.
    QString text;
    Declarations attributes; ///< By name, without a prefix. Inkscape's label is "label".
    Declarations style;      ///< Its own CSS properties, from attributes, style sheets and `style`.
    const SvgElement* parent = nullptr;
    std::vector<const SvgElement*> children;
    qsizetype weight = 1; ///< The characters of its attributes and text, as the cost of reading it again.

    [[nodiscard]] QString operator[](const QString& name) const { return attributes.value(name); }
};

/// An SVG's elements, with its style sheets applied.
class SvgTree {
public:
    /// Throws Error.
    explicit SvgTree(const QByteArray& bytes);

    [[nodiscard]] const SvgElement& root() const { return m_elements.front(); }
    /// The element that "#id" or "url(#id)" names, or null.
    [[nodiscard]] const SvgElement* referenced(const QString& reference) const;
    /// The CSS selectors that could not be read.
    [[nodiscard]] const QStringList& ignoredRules() const { return m_ignored; }

private:
    std::deque<SvgElement> m_elements;
    QHash<QString, const SvgElement*> m_ids;
    QStringList m_ignored;
};

/// The element's properties, with those that it inherits. `var()` and `inherit` are resolved.
[[nodiscard]] Declarations computedStyle(const SvgElement& element, const Declarations& parent);
/// The same, by where it stands in the file.
[[nodiscard]] Declarations computedStyle(const SvgElement& element);

/// Whether the name is that of a property, which an attribute can also set.
[[nodiscard]] bool isProperty(const QString& name);

} // namespace keyarc::svg
