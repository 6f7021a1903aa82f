#pragma once

#include "core/io/svg/SvgTree.h"

#include <QMultiHash>
#include <QStringList>
#include <span>

namespace keyarc::svg {

/// The CSS that drawing programs write: selectors of types, classes, ids, attributes, descendants and children.
class StyleSheet {
public:
    /// Other selectors, and at-rules, are added to `ignored`. Throws Error past the limit.
    StyleSheet(QString css, QStringList& ignored);

    /// Sets the element's style from the rules and its `style` attribute. Throws Error if the rules take too long.
    void applyTo(SvgElement& element);

private:
    struct Block {
        Declarations normal;
        Declarations important;
    };
    /// What one element must be.
    struct Compound {
        QString tag;
        QStringList classes;
        std::vector<std::pair<QString, QString>> attributes; ///< A null value takes any.
        bool root = false;
        bool child = false; ///< Its parent, and not just an ancestor, must be the one before.
    };
    struct Rule {
        std::vector<Compound> compounds;
        int specificity = 0;
        int block = 0;
    };

    [[nodiscard]] static Block blockIn(const QString& text);
    [[nodiscard]] bool addRule(const QString& selector);
    [[nodiscard]] bool matches(std::span<const Compound> compounds, const SvgElement& element);
    void spend(qsizetype steps);

    std::vector<Block> m_blocks;
    std::vector<Rule> m_rules;
    QMultiHash<QString, int> m_byKey; ///< By the "#id", ".class" or tag that the element must have, or "".
    qsizetype m_steps = 0;
};

} // namespace keyarc::svg
