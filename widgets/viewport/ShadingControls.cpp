#include "widgets/viewport/ShadingControls.h"

#include "core/eval/surface/Surface.h"

namespace keyarc {

void addShadingCommands(Commands& commands, Editor& editor, const std::function<Viewport&()>& active)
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
    const auto hasFloor = [&editor] { return editor.pose().scene.number(Property::FloorShadow) > 0; };
    commands.add({.id = "view.floorShadow",
                  .label = "Floor Shadow",
                  .menu = "View/Shading",
                  .group = 4,
                  .help = "An unseen floor that darkens as things near it, in renders too. With nothing selected, the "
                          "inspector has its height",
                  .run =
                      [&editor, hasFloor] {
                          const double darkness = hasFloor() ? 0 : 0.8;
                          // Feet may sink a little. A model that is centred on the origin would be cut in two.
                          const Box3 box = vertexBounds(editor.pose());
                          const bool lowers = !hasFloor() && !editor.pose().scene.flag(Property::FloorHeight)
                              && !box.isEmpty() && box.min().y() < -0.2 * box.sizes().y();
                          editor.edit(hasFloor() ? "Remove floor shadow" : "Add floor shadow",
                                      [&](EditorState& state, const EditContext& context) {
                                          setValue(state.document, context, {0, Property::FloorShadow},
                                                   scalarValue(darkness));
                                          if (lowers) {
                                              setValue(state.document, context, {0, Property::FloorHeight},
                                                       scalarValue(box.min().y()));
                                          }
                                      });
                      },
                  .enabled = [&editor] { return !editor.isFlat(); },
                  .checked = hasFloor});
}

} // namespace keyarc
