// Included first, since GLib has a member named signals, which Qt's headers define as a macro.
#include <pango/pangocairo.h>
//
#include "widgets/render/flat/Cairo.h"
#include "widgets/render/flat/Fonts.h"

namespace keyarc {
namespace {

constexpr double pixelsInEm = 1000;

template <class Type>
using GObjectOwner = std::unique_ptr<Type, decltype(&g_object_unref)>;
using FontDescription = std::unique_ptr<PangoFontDescription, decltype(&pango_font_description_free)>;

template <class Type, class Owner>
std::vector<Type*> listed(void (*list)(Owner*, Type***, int*), Owner* owner)
{
    Type** items = nullptr;
    int count = 0;
    list(owner, &items, &count);
    std::vector<Type*> copy(items, items + count);
    g_free(static_cast<void*>(items));
    return copy;
}

std::vector<PangoFontFamily*> fontFamilies()
{
    return listed(pango_font_map_list_families, pango_cairo_font_map_get_default());
}

bool isInstalled(const QString& family)
{
    return family.compare("sans-serif", Qt::CaseInsensitive) == 0
        || std::ranges::any_of(fontFamilies(), [&](PangoFontFamily* known) {
               return family.trimmed().compare(pango_font_family_get_name(known), Qt::CaseInsensitive) == 0;
           });
}

FontDescription describeFont(const QString& font)
{
    // Without the comma, Pango would read the last word of "Times New Roman" as a style.
    const QString closed = isInstalled(font) || font.endsWith("Roman") ? font + ',' : font;
    return {pango_font_description_from_string(closed.toUtf8()), pango_font_description_free};
}

Figure outlineOfGlyph(cairo_t* context, PangoFont* font, PangoGlyphInfo glyph)
{
    int cluster = 0;
    PangoGlyphString one{};
    one.num_glyphs = 1;
    one.glyphs = &glyph;
    one.log_clusters = &cluster;
    cairo_new_path(context);
    pango_cairo_glyph_string_path(context, font, &one);
    const std::unique_ptr<cairo_path_t, decltype(&cairo_path_destroy)> path(cairo_copy_path(context),
                                                                            cairo_path_destroy);

    Figure figure;
    Vec2 pen = Vec2::Zero();
    for (int at = 0; at < path->num_data; at += path->data[at].header.length) {
        const auto point = [&](int index) -> Vec2 {
            const auto& [x, y] = path->data[at + index].point;
            return (Eigen::Array2d(x, -y) * 10).round() / (10 * pixelsInEm);
        };
        switch (path->data[at].header.type) {
        case CAIRO_PATH_MOVE_TO:
            figure.emplace_back();
            pen = point(1);
            break;
        case CAIRO_PATH_LINE_TO:
            figure.back().append({pen, pen, point(1), point(1)});
            pen = point(1);
            break;
        case CAIRO_PATH_CURVE_TO:
            figure.back().append({pen, point(1), point(2), point(3)});
            pen = point(3);
            break;
        case CAIRO_PATH_CLOSE_PATH: figure.back().close(); break;
        }
    }
    std::erase_if(figure, [](const Subpath& subpath) { return subpath.knots.size() < 2; });
    return figure;
}

} // namespace

ShapedText shapeText(const QString& text, const QString& font)
{
    const FontDescription description = describeFont(font);
    const bool installed =
        std::ranges::any_of(QString(pango_font_description_get_family(description.get())).split(','), isInstalled);
    pango_font_description_set_absolute_size(description.get(), pixelsInEm * PANGO_SCALE);

    Patch2d unseen{QRect()};
    const CairoContext context = contextOn(unseen, CAIRO_ANTIALIAS_GRAY);
    const GObjectOwner<PangoLayout> layout(pango_cairo_create_layout(context.get()), g_object_unref);
    PangoContext* setting = pango_layout_get_context(layout.get());
    const std::unique_ptr<cairo_font_options_t, decltype(&cairo_font_options_destroy)> options(
        cairo_font_options_create(), cairo_font_options_destroy);
    cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
    pango_cairo_context_set_font_options(setting, options.get());
    pango_context_set_round_glyph_positions(setting, FALSE);
    pango_layout_set_font_description(layout.get(), description.get());
    pango_layout_set_single_paragraph_mode(layout.get(), TRUE);
    // A ligature could be neither tracked nor split into letters.
    const std::unique_ptr<PangoAttrList, decltype(&pango_attr_list_unref)> attributes(pango_attr_list_new(),
                                                                                      pango_attr_list_unref);
    pango_attr_list_insert(attributes.get(), pango_attr_font_features_new("liga 0, clig 0"));
    pango_layout_set_attributes(layout.get(), attributes.get());

    ShapedText shaped{{text, font}};
    int start = 0;
    for (int line = 0; const QString& words : text.split('\n')) {
        const QByteArray bytes = words.toUtf8();
        pango_layout_set_text(layout.get(), bytes.constData(), static_cast<int>(bytes.size()));
        double x = 0;
        for (const GSList* link = pango_layout_get_line_readonly(layout.get(), 0)->runs; link; link = link->next) {
            const auto* run = static_cast<const PangoGlyphItem*>(link->data);
            for (int index = 0; index < run->glyphs->num_glyphs; ++index) {
                const PangoGlyphInfo& glyph = run->glyphs->glyphs[index];
                const double advance = pango_units_to_double(glyph.geometry.width) / pixelsInEm;
                const QString before =
                    QString::fromUtf8(bytes.left(run->item->offset + run->glyphs->log_clusters[index]));
                shaped.lettering.glyphs.push_back({outlineOfGlyph(context.get(), run->item->analysis.font, glyph), x,
                                                   advance, line, start + static_cast<int>(before.size())});
                x += advance;
            }
        }
        start += static_cast<int>(words.size()) + 1;
        ++line;
    }
    const GObjectOwner<PangoFont> used(installed ? nullptr : pango_context_load_font(setting, description.get()),
                                       g_object_unref);
    if (used) {
        const FontDescription actual(pango_font_describe(used.get()), pango_font_description_free);
        shaped.substitute = pango_font_description_get_family(actual.get());
    }
    return shaped;
}

QStringList installedFonts()
{
    QStringList fonts;
    for (PangoFontFamily* family : fontFamilies()) {
        const QString name = pango_font_family_get_name(family);
        fonts << name;
        for (PangoFontFace* face : listed(pango_font_family_list_faces, family)) {
            const FontDescription description(pango_font_face_describe(face), pango_font_description_free);
            pango_font_description_unset_fields(description.get(), PANGO_FONT_MASK_FAMILY);
            const std::unique_ptr<char, decltype(&g_free)> style(pango_font_description_to_string(description.get()),
                                                                 g_free);
            if (!pango_font_face_is_synthesized(face) && QString(style.get()) != "Normal") {
                fonts << name + ", " + style.get();
            }
        }
    }
    std::ranges::sort(fonts, {}, [](const QString& font) { return font.toLower().split(','); });
    fonts.removeDuplicates();
    return fonts;
}

} // namespace keyarc
