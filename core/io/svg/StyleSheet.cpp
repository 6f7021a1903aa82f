#include "core/io/svg/StyleSheet.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"

#include <QRegularExpression>

namespace keyarc::svg {
namespace {

QString withoutComments(const QString& css)
{
    QString kept;
    for (qsizetype at = 0; at < css.size();) {
        const qsizetype start = css.indexOf("/*", at);
        const qsizetype end = start < 0 ? -1 : css.indexOf("*/", start + 2);
        kept += QStringView(css).mid(at, start < 0 ? -1 : start - at);
        at = end < 0 ? css.size() : end + 2;
    }
    return kept;
}

QStringList classesOf(const SvgElement& element)
{
    return element["class"].simplified().split(' ', Qt::SkipEmptyParts);
}

/// Gives the longhand properties of `font`, whose size comes after its style and before its family.
void expandFont(const QString& font, Declarations& declarations)
{
    static const QRegularExpression parts(R"(^(.{0,60}?)([\d.]+(?:px|pt|em|rem|%))(?:\s*/\s*\S+)?\s+(.*)$)");
    static const QRegularExpression weight(R"(bold|\d00)");
    if (const auto match = parts.match(font); match.hasMatch()) {
        declarations.insert({{"font-size", match.captured(2)},
                             {"font-family", match.captured(3)},
                             {"font-weight", weight.match(match.captured(1)).captured()},
                             {"font-style", match.captured(1).contains("italic") ? "italic" : "normal"}});
    }
}

} // namespace

StyleSheet::StyleSheet(QString css, QStringList& ignored)
{
    css = withoutComments(css);
    qsizetype start = 0;
    qsizetype open = 0;
    for (qsizetype at = 0, depth = 0; at < css.size(); ++at) {
        if (css[at] == '{' && depth++ == 0) {
            open = at;
        } else if (css[at] == ';' && depth == 0) {
            start = at + 1;
        } else if (css[at] == '}' && depth > 1) {
            --depth;
        } else if (css[at] == '}' && depth == 1) {
            depth = 0;
            const QString selectors = css.mid(start, open - start).simplified();
            m_blocks.push_back(blockIn(css.mid(open + 1, at - open - 1)));
            for (const QString& selector : selectors.startsWith('@') ? QStringList{selectors} : selectors.split(',')) {
                addRule(selector.trimmed()) ? void() : void(ignored << selector.trimmed().left(40));
            }
            start = at + 1;
        }
        if (std::ssize(m_rules) + ignored.size() > limits::svgRules) {
            throw Error(QString("it has more CSS rules than the limit of %1").arg(limits::svgRules));
        }
    }
}

StyleSheet::Block StyleSheet::blockIn(const QString& text)
{
    Block block;
    for (const QString& declaration : withoutComments(text).split(';')) {
        const QString name = declaration.section(':', 0, 0).trimmed();
        const QString whole = declaration.section(':', 1);
        const QString value = whole.section('!', 0, 0).trimmed();
        Declarations& home = whole.contains('!') ? block.important : block.normal;
        if (isProperty(name.toLower()) || name == "transform" || name.startsWith("--")) {
            home[name.startsWith("--") ? name : name.toLower()] = value;
        } else if (name == "font") {
            expandFont(value, home);
        }
    }
    return block;
}

bool StyleSheet::addRule(const QString& selector)
{
    constexpr int longest = 500;
    static const QRegularExpression simple(
        R"re(\G(?:(\s*>\s*|\s+)|(\*|:root)|([.#]?)([\w-]+)|\[([\w-]+)(?:=["']?([^"'\]]*)["']?)?\]))re",
        QRegularExpression::UseUnicodePropertiesOption);
    Rule rule{{{}}, 0, int(m_blocks.size()) - 1};
    QString key;
    for (qsizetype at = 0; at < selector.size();) {
        const auto match = selector.size() > longest ? QRegularExpressionMatch() : simple.match(selector, at);
        if (!match.hasMatch()) {
            return false;
        }
        at = match.capturedEnd();
        Compound& compound = rule.compounds.back();
        const QString mark = match.captured(3);
        if (match.hasCaptured(1)) {
            rule.compounds.push_back({.child = match.captured(1).contains('>')});
            key.clear();
        } else if (match.hasCaptured(2)) {
            compound.root = compound.root || match.captured(2) != "*";
            rule.specificity += compound.root ? 1000 : 0;
        } else if (match.hasCaptured(5)) {
            compound.attributes.emplace_back(match.captured(5), match.captured(6));
            rule.specificity += 1000;
        } else {
            mark == "#"       ? void(compound.attributes.emplace_back("id", match.captured(4)))
                : mark == "." ? void(compound.classes << match.captured(4))
                              : void(compound.tag = match.captured(4));
            rule.specificity += mark == "#" ? 1'000'000 : (mark == "." ? 1000 : 1);
            key = match.captured();
        }
    }
    m_byKey.insert(key, int(m_rules.size()));
    m_rules.push_back(std::move(rule));
    return true;
}

void StyleSheet::spend(qsizetype steps)
{
    constexpr qsizetype mostSteps = 20'000'000;
    if (m_steps += steps; m_steps > mostSteps) {
        throw Error("its CSS rules take too long to apply");
    }
}

bool StyleSheet::matches(std::span<const Compound> compounds, const SvgElement& element)
{
    const Compound& last = compounds.back();
    spend(1 + element["class"].size());
    const auto hasAttribute = [&](const auto& wanted) {
        return element.attributes.contains(wanted.first)
            && (wanted.second.isNull() || element[wanted.first] == wanted.second);
    };
    if ((!last.tag.isEmpty() && last.tag != element.tag) || (last.root && element.parent)
        || !std::ranges::all_of(last.attributes, hasAttribute)
        || !std::ranges::all_of(last.classes, [&](const QString& name) { return classesOf(element).contains(name); })) {
        return false;
    }
    for (const SvgElement* above = element.parent; compounds.size() > 1 && above;
         above = last.child ? nullptr : above->parent) {
        if (matches(compounds.first(compounds.size() - 1), *above)) {
            return true;
        }
    }
    return compounds.size() == 1;
}

void StyleSheet::applyTo(SvgElement& element)
{
    if (element.tag.isEmpty()) {
        return;
    }
    QStringList keys{QString(), element.tag, '#' + element["id"]};
    std::ranges::for_each(classesOf(element), [&](const QString& name) { keys << '.' + name; });
    std::vector<std::pair<int, int>> found; // Specificity, and block.
    for (const QString& key : keys) {
        for (const int index : m_byKey.values(key)) {
            const Rule& rule = m_rules[index];
            matches(rule.compounds, element) ? void(found.emplace_back(rule.specificity, rule.block)) : void();
        }
    }
    std::ranges::sort(found);
    const Block own = blockIn(element["style"]);
    for (const auto level : {&Block::normal, &Block::important}) {
        for (const auto& [specificity, block] : found) {
            spend((m_blocks[block].*level).size());
            element.style.insert(m_blocks[block].*level);
        }
        element.style.insert(own.*level);
    }
    for (const QString& value : std::as_const(element.style)) {
        element.weight += 8 + value.size();
    }
}

} // namespace keyarc::svg
