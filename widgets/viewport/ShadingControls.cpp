#include "widgets/viewport/ShadingControls.h"

namespace keyarc {

void addShadingCommands(Commands& commands, const std::function<Viewport&()>& active)
{
    const QStringList helps{"Materials, lights and shadows, as a render has them",
                            "Plain colours under even light, whatever the scene’s own is like",
                            "Only edges, so that what is inside or behind shows",
                            "One flat colour, to check that a pose reads"};
    for (int index = 0; index < shadingModeNames.size(); ++index) {
        const auto mode = static_cast<ShadingMode>(index);
        commands.add({.id = "shading." + shadingModeNames[index],
                      .label = shadingModeLabels[index],
                      .menu = "View/Shading",
                      .group = 2,
                      .help = helps[index],
                      .run = [active, mode] { active().setShading(mode); },
                      .checked = [active, mode] { return active().rendered().shading() == mode; }});
    }
    commands.add({.id = "view.shading",
                  .label = "Next Shading Mode",
                  .menu = "View/Shading",
                  .group = 3,
                  .keys = {"Z"},
                  .help = "Rendered, solid, wireframe and silhouette in turn",
                  .run = [active] {
                      const int next = static_cast<int>(active().rendered().shading()) + 1;
                      active().setShading(static_cast<ShadingMode>(next % shadingModeNames.size()));
                  }});
}

} // namespace keyarc
