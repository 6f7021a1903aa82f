#include "core/io/svg/Svg.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/io/pictures/SvgLinks.h"
#include "core/io/svg/SvgMattes.h"

#include <QScopeGuard>

namespace keyarc {
namespace svg {
namespace {

bool isDrawnTag(const QString& tag)
{
    static const QStringList tags{"g",      "a",       "switch", "svg",      "use",     "path", "rect",
                                  "circle", "ellipse", "line",   "polyline", "polygon", "text", "image"};
    return tags.contains(tag);
}

bool blendsOutward(const ArtPart& part)
{
    return part.values.flag(Property::Compositing)
        || (isPlainGroup(part) && std::ranges::any_of(part.children, blendsOutward));
}

class SvgWalker {
public:
    SvgWalker(const SvgTree& tree, NamedFiles* files)
        : m_reading{tree}
        , m_files(files)
    {
    }

    Loaded read()
    {
        const SvgElement& root = m_reading.tree.root();
        const auto viewBox = viewBoxIn(root["viewBox"]);
        Vec2& page = m_reading.page;
        const auto side = [&](const char* name) {
            return root[name].contains('%') ? 0 : std::max(lengthIn(root[name], 0).value_or(0), 0.0);
        };
        page = {side("width"), side("height")};
        if (viewBox && page.minCoeff() == 0) {
            page = viewBox->sizes() * (page.maxCoeff() > 0 ? page.cwiseQuotient(viewBox->sizes()).maxCoeff() : 1);
        }
        Setting setting{Affine2(Eigen::Scaling(1.0, -1.0)), viewBox ? viewBox->sizes() : page, computedStyle(root)};
        setting.toFile = setting.toFile
            * (viewBox ? fitted(*viewBox, {Vec2::Zero(), page}, root["preserveAspectRatio"]) : Affine2::Identity());
        ArtPart all = groupOf(root, setting);
        addEffects(all, setting);
        if (!isPlainGroup(all)) {
            ArtPart outer;
            outer.add(std::exchange(all, {}));
            all = std::move(outer);
        }
        for (const QString& rule : m_reading.tree.ignoredRules()) {
            m_reading.warnings.add("These CSS rules are ignored", rule);
        }
        const Box2 shown = page.minCoeff() > 0 ? Box2(Vec2(0, -page.y()), Vec2(page.x(), 0)) : all.bounds;
        return {.document = sceneOfArt(all, shown),
                .warnings = m_reading.warnings.lines(),
                .notes = m_reading.notes.lines()};
    }

private:
    ArtPart groupOf(const SvgElement& element, const Setting& setting)
    {
        ArtPart group{.name = "Group"};
        for (const SvgElement* child : element.children) {
            m_reading.visit(*child);
            // A switch shows the first child that asks for nothing special.
            const bool asks = child->attributes.contains("requiredExtensions")
                || !child->attributes.value("systemLanguage", "en").contains("en");
            if (isDrawnTag(child->tag) && !asks) {
                add(group, *child, setting);
                if (element.tag == "switch") {
                    break;
                }
            } else if (element.tag != "switch"
                       && (child->tag == "foreignObject" || child->tag == "flowRoot" || child->tag == "script")) {
                m_reading.warnings.add("Left out, since it is not drawing that Keyarc can read", titleOf(*child));
            }
        }
        return group;
    }

    /// Adds the element's part to the group, unless it is unnamed and shows nothing.
    void add(ArtPart& group, const SvgElement& element, const Setting& above)
    {
        if (std::ranges::count(m_open, &element) > 0) {
            m_reading.warnings.add("Left out where it refers to itself", titleOf(element));
            return;
        }
        m_reading.budget.addPart(int(m_open.size()));
        m_open.push_back(&element);
        const auto closing = qScopeGuard([this] { m_open.pop_back(); });
        if (std::ranges::any_of(element.children, [](const SvgElement* child) {
                return child->tag.startsWith("animate") || child->tag == "set";
            })) {
            m_reading.warnings.add("The SVG’s own animation is left out", titleOf(element));
        }
        Setting setting = above;
        setting.style = computedStyle(element, above.style);
        ArtPart part = partOf(element, above, setting);

        const QString name = artistsNameOf(element);
        const bool named = !name.isEmpty() && !above.instance;
        if (!named && isPlainGroup(part) && part.children.size() == 1) {
            part = ArtPart(std::move(part.children.front()));
        } else if (!name.isEmpty()) {
            part.name = name;
            part.named = named;
        }
        const bool container = part.type == NodeType::Group;
        if (setting.style.value("display") == "none"
            || (!container && setting.style.value("visibility", "visible") != "visible" && element.tag != "g"
                && element.tag != "use")) {
            part.values.setNumber(Property::Visible, 0);
        }
        const bool blank = container
            ? part.children.empty()
            : !part.image && !part.values.flag(Property::Filled) && !part.values.flag(Property::StrokeWidth);
        if (part.named || !blank) {
            group.add(std::move(part));
        } else {
            group.bounds.extend(part.bounds);
        }
    }

    ArtPart partOf(const SvgElement& element, const Setting& above, Setting& setting)
    {
        const QString filter = setting.style.value("filter", "none");
        const Vec2 origin = originOf(setting);
        setting.toFile = above.toFile * Eigen::Translation2d(origin)
            * transformIn(setting.style.value("transform", element["transform"])) * Eigen::Translation2d(-origin);
        if (const double area = std::abs(setting.toFile.linear().determinant());
            !(area > 1e-18 && setting.toFile.matrix().norm() < 1e12)) {
            return {};
        }
        ArtPart part;
        try {
            if (filter != "none" && !setting.clipping) {
                throw NeedsPicture{"a filter"};
            }
            part = contentOf(element, setting);
            addEffects(part, setting);
        } catch (const NeedsPicture& need) {
            part = pictureOf(element, above, need.reason);
        }
        const auto blend = infoOf(Property::Compositing)
                               .choices.indexOf(setting.style.value("mix-blend-mode").replace("plus-lighter", "add"));
        blend > 0 && !setting.clipping ? part.values.setNumber(Property::Compositing, double(blend)) : void();
        return part;
    }

    static Vec2 originOf(const Setting& setting)
    {
        const QStringList words = setting.style.value("transform-origin")
                                      .replace("center", "50%")
                                      .replace("left", "0")
                                      .replace("top", "0")
                                      .replace("right", "100%")
                                      .replace("bottom", "100%")
                                      .split(' ', Qt::SkipEmptyParts);
        return words.isEmpty() ? Vec2::Zero()
                               : Vec2(setting.length(words[0], 0), setting.length(words.value(1, "50%"), 1));
    }

    ArtPart pictureOf(const SvgElement& element, const Setting& above, const QString& reason)
    {
        if (++m_reading.pictures > limits::svgPictures) {
            throw Error(
                QString("more than the limit of %1 of its parts would become pictures. Add ▸ Image takes it as one")
                    .arg(limits::svgPictures));
        }
        try {
            ArtPart part = picturePart(m_reading, element, above);
            part.named = false;
            m_reading.notes.add("Made a picture, since it has " + reason, titleOf(element));
            return part;
        } catch (const Error& error) {
            m_reading.warnings.add(QString("Left out, since it has %1 (%2)").arg(reason, error.message()),
                                   titleOf(element));
            return {};
        }
    }

    ArtPart contentOf(const SvgElement& element, Setting& setting)
    {
        if (auto shape = shapePart(m_reading, element, setting)) {
            return *std::move(shape);
        }
        if (element.tag == "text") {
            return textPart(m_reading, element, setting);
        }
        if (element.tag == "image") {
            return imagePart(m_reading, m_files, element, setting);
        }
        if (element.tag == "use") {
            return instanceOf(element, setting);
        }
        return element.tag == "svg" ? viewportOf(element, element, setting, setting.point(element, "x", "y"))
                                    : groupOf(element, setting);
    }

    ArtPart instanceOf(const SvgElement& use, Setting& setting)
    {
        setting.toFile.translate(setting.point(use, "x", "y"));
        Setting inner = setting;
        inner.instance = true;
        for (const QString paint : {"fill", "stroke"}) {
            const QString own = setting.style.value(paint, paint == "fill" ? "black" : "none");
            inner.context["context-" + paint] = own.startsWith("context-") ? setting.context.value(own, "none") : own;
        }
        const SvgElement* target = m_reading.tree.referenced(use["href"]);
        if (!target) {
            m_reading.warnings.add("Left out, since what it uses is not in the file", titleOf(use));
            return {};
        }
        m_reading.visit(*target);
        // In a clip, only a direct reference to a shape or a text counts.
        if (setting.clipping && QStringList{"use", "g", "symbol", "svg"}.contains(target->tag)) {
            return {};
        }
        ArtPart group{.name = "Group"};
        if (target->tag == "symbol" || (target->tag == "svg" && target->parent)) {
            inner.style = computedStyle(*target, setting.style);
            ArtPart content = viewportOf(*target, use, inner, Vec2::Zero());
            addEffects(content, inner);
            content.children.empty() ? void() : group.add(std::move(content));
        } else if (isDrawnTag(target->tag)) {
            add(group, *target, inner);
        }
        const bool mergeable = group.children.size() == 1 && group.children.front().values.flag(Property::Visible);
        return mergeable ? ArtPart(std::move(group.children.front())) : std::move(group);
    }

    /// A nested `svg` or a `symbol`, whose size `sizer` may give.
    ArtPart viewportOf(const SvgElement& element, const SvgElement& sizer, const Setting& setting, const Vec2& corner)
    {
        const auto side = [&](const char* name, int axis) {
            return setting.length(sizer.attributes.value(name, element[name]), axis, setting.viewport[axis]);
        };
        const Box2 viewport(corner, corner + Vec2(side("width", 0), side("height", 1)));
        if (!(viewport.sizes().minCoeff() > 0)) {
            return {};
        }
        const auto viewBox = viewBoxIn(element["viewBox"]);
        Setting inner = setting;
        inner.viewport = viewBox.value_or(viewport).sizes();
        inner.toFile = setting.toFile
            * (viewBox ? fitted(*viewBox, viewport, element["preserveAspectRatio"])
                       : Affine2(Eigen::Translation2d(corner)));
        ArtPart group = groupOf(element, inner);
        const QString overflow = setting.style.value("overflow");
        overflow == "visible" || overflow == "auto" ? void() : confine(m_reading, group, viewport, setting);
        return group;
    }

    /// The content of a clipPath or a mask, for a part whose bounds in user space are `box`.
    ArtPart matteOf(const SvgElement& source, const Setting& setting, const Box2& box, bool clip)
    {
        m_reading.budget.addPart(int(m_open.size()));
        m_open.push_back(&source);
        const auto closing = qScopeGuard([this] { m_open.pop_back(); });
        Setting inner{setting.toFile * transformIn(clip ? source["transform"] : QString()), setting.viewport,
                      computedStyle(source), true, clip};
        if (source[clip ? "clipPathUnits" : "maskContentUnits"] == "objectBoundingBox") {
            inner.toFile.translate(box.min()).scale(Vec2(box.sizes()));
        }
        ArtPart matte = groupOf(source, inner);
        if (clip) {
            addEffects(matte, {setting.toFile, setting.viewport, inner.style, true, true});
            return matte;
        }
        addEffects(matte, {setting.toFile, setting.viewport, {{"mask", inner.style.value("mask", "none")}}, true});
        if (std::ranges::any_of(std::array{"x", "y", "width", "height"},
                                [&](const char* name) { return source.attributes.contains(name); })) {
            Setting units = setting;
            if (source["maskUnits"] != "userSpaceOnUse") {
                units.toFile.translate(box.min()).scale(Vec2(box.sizes()));
                units.viewport.setOnes();
            }
            const Vec2 corner(units.length(source["x"], 0, -0.1 * units.viewport.x()),
                              units.length(source["y"], 1, -0.1 * units.viewport.y()));
            const Vec2 size(units.length(source["width"], 0, 1.2 * units.viewport.x()),
                            units.length(source["height"], 1, 1.2 * units.viewport.y()));
            box.volume() > 0 ? confine(m_reading, matte, {corner, corner + size}, units) : void();
        }
        return matte;
    }

    void addEffects(ArtPart& part, const Setting& setting)
    {
        for (const bool clip : {true, false}) {
            const QString reference = setting.style.value(clip ? "clip-path" : "mask", "none");
            const SvgElement* source = m_reading.tree.referenced(reference);
            if (reference != "none" && !reference.startsWith("url(")) {
                m_reading.warnings.add("These clips and masks are ignored", reference.left(40));
            }
            if (source && source->tag == (clip ? "clipPath" : "mask") && (clip || !setting.clipping)
                && std::ranges::count(m_open, source) == 0 && !part.bounds.isEmpty()) {
                ArtPart matte = matteOf(*source, setting, userBoundsOf(part, setting, false), clip);
                const bool byAlpha = clip || source->style.value("mask-type") == "alpha" || isPlainWhite(matte);
                addMatte(part, std::move(matte), byAlpha ? MatteKind::Alpha : MatteKind::Luminance,
                         clip ? "Clip" : "Mask");
            }
        }
        if (const double opacity = shareIn(setting.style.value("opacity"), 1); opacity < 1 && !setting.clipping) {
            part.values.setNumber(Property::Opacity, part.values.number(Property::Opacity) * opacity);
        }
        // A group that fades keeps its members' blending to itself, even if it fades too little to be seen.
        if (setting.style.value("isolation") == "isolate" && !m_open.empty() && isPlainGroup(part)
            && std::ranges::any_of(part.children, blendsOutward)) {
            part.values.setNumber(Property::Opacity, 0.999);
        }
    }

    SvgReading m_reading;
    NamedFiles* m_files;                   ///< Null if the SVG has no folder.
    std::vector<const SvgElement*> m_open; ///< The elements that are being read, outermost first.
};

} // namespace

QString artistsNameOf(const SvgElement& element)
{
    return element["label"].trimmed().isEmpty() ? element["id"].trimmed() : element["label"].trimmed();
}

QString titleOf(const SvgElement& element)
{
    return artistsNameOf(element).isEmpty() ? '<' + element.tag + '>' : artistsNameOf(element);
}

void SvgReading::visit(const SvgElement& element)
{
    constexpr qsizetype overhead = 200; // What any element costs, as if in characters.
    if (weight += overhead + element.weight; weight > 4 * limits::svgBytes) {
        throw Error(QString("with each reference written out, it would be larger than the limit of %1 MiB")
                        .arg(4 * limits::svgBytes >> 20));
    }
}

} // namespace svg

Loaded readSvg(const QByteArray& bytes, const QString& folder)
{
    if (bytes.size() > limits::svgBytes) {
        throw Error(QString("it is larger than the limit of %1 MiB for an SVG").arg(limits::svgBytes >> 20));
    }
    QStringList missing;
    NamedFiles files(folder, missing);
    const svg::SvgTree tree(folder.isEmpty() || !bytes.contains("image") ? bytes
                                                                         : withLinksResolved(bytes, files, folder));
    Loaded loaded = svg::SvgWalker(tree, folder.isEmpty() ? nullptr : &files).read();
    loaded.sideFiles = files.found();
    return loaded;
}

} // namespace keyarc
