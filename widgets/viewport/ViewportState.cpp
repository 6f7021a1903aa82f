#include "widgets/viewport/ViewportPanel.h"
#include "widgets/viewport/blur/BlurBar.h"

namespace keyarc {
namespace {

/// Calls `visit` with the name of each option that is kept with a scene, and the option.
void forKeptOptions(auto& options, const auto& visit)
{
    visit("grid", options.grid);
    visit("markers", options.markers);
    visit("drawings", options.drawings);
    visit("ghosts", options.ghosts);
    visit("ghostScope", options.ghostScope);
    visit("trails", options.trails);
    visit("trailSpace", options.trailSpace);
    visit("blur", options.blur.shown);
    visit("blurMethod", options.blur.blur.method);
    visit("blurSegments", options.blur.blur.segments);
    visit("blurSamples", options.blur.blur.samples);
    visit("blurCamera", options.blur.blur.decomposedCamera);
}

} // namespace

QVariantMap ViewportPanel::state() const
{
    QVariantList views;
    for (int index = 0; index < (hasSecondView() ? 2 : 1); ++index) {
        QVariantMap own = view(index).navigator().state();
        own["shading"] = shadingModeNames[static_cast<int>(view(index).rendered().shading())];
        views.emplace_back(own);
    }
    QVariantMap kept{{"views", views}};
    forKeptOptions(m_options, [&](const char* name, auto option) { kept[name] = static_cast<int>(option); });
    return kept;
}

void ViewportPanel::restoreState(const QVariantMap& kept)
{
    forKeptOptions(m_options, [&]<typename Option>(const char* name, Option& option) {
        option = static_cast<Option>(kept.value(name, static_cast<int>(option)).toInt());
    });
    const QVariantList views = kept.value("views").toList().mid(0, 2);
    setSecondView(views.size() > 1);
    for (int index = 0; index < views.size(); ++index) {
        view(index).navigate([&](Navigator& navigator) { navigator.restoreState(views[index].toMap()); });
        const auto mode = shadingModeNames.indexOf(views[index].toMap()["shading"].toString());
        view(index).setShading(mode < 0 ? ShadingMode::Rendered : static_cast<ShadingMode>(mode));
    }
    m_blurBar->apply();
}

} // namespace keyarc
