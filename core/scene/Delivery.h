#pragma once

#include "core/scene/Property.h"

#include <optional>

namespace keyarc {

/// Separate puts them in the named file, at rest, and leaves each clip's own file only those whose shape it keys.
enum class ExportedMeshes { Included, Omitted, Separate };

/// By ExportedMeshes.
inline const QStringList exportedMeshesNames{"included", "omitted", "separate"};

/// deliverySwitches says what each does.
struct ExportSwitches {
    bool inPlace = false;
    bool everyFrame = false;
    bool splines = false;
    bool controls = true;
    bool inBetweens = false;
    bool centimetres = false;
    bool loopSuffix = false;
    bool photometric = false;

    bool operator==(const ExportSwitches&) const = default;
};

/// How a scene is exported. The scene keeps this, so that an export can be repeated.
struct Delivery {
    QString file;              ///< An absolute path, whose extension gives the format.
    QStringList clips;         ///< By name. Empty for all, new ones too.
    std::vector<NodeId> nodes; ///< The branches that go out. Empty for all.
    ExportedMeshes meshes = ExportedMeshes::Included;
    /// Names a file for each clip, from "{name}" and "{clip}". Empty for all clips in one file.
    QString pattern;
    std::optional<double> frame; ///< For a format that holds one frame.
    ExportSwitches switches;
    std::optional<double> tolerance; ///< In the scene's unit. Empty for a millimetre.
    double angleTolerance = 0.1;

    bool operator==(const Delivery&) const = default;
};

/// Declares one of a delivery's switches, for files, the command line, scripts and the dialog.
struct DeliverySwitch {
    bool ExportSwitches::* member;
    const char* name; ///< In files. The command line and Python split its words.
    const char* label;
    const char* help;
};

inline constexpr std::array deliverySwitches{
    DeliverySwitch{&ExportSwitches::inPlace, "inPlace", "In place",
                   "Takes a cycle’s root motion out, for a game that moves the character itself"},
    DeliverySwitch{&ExportSwitches::everyFrame, "everyFrame", "A key on every frame",
                   "Keys whatever moves on each whole frame, and nowhere between"},
    DeliverySwitch{&ExportSwitches::splines, "splines", "Write splines",
                   "Writes cubic keys, which are fewer, but Blender and some engines ignore their tangents"},
    DeliverySwitch{&ExportSwitches::controls, "controls", "Keep IK targets and poles",
                   "Keeps IK targets and poles, as empty nodes. The joints play the same without them"},
    DeliverySwitch{&ExportSwitches::inBetweens, "inBetweens", "Keep in-betweens in their shapes",
                   "Keeps in-betweens within an FBX’s blend shapes, which Blender 3.4 cannot open"},
    DeliverySwitch{&ExportSwitches::centimetres, "centimetres", "In centimetres",
                   "Writes an FBX in centimetres, whatever the scene’s unit"},
    DeliverySwitch{&ExportSwitches::loopSuffix, "loopSuffix", "Name cycles “…-loop”",
                   "Ends the name of each cycle in “-loop”, by which Godot knows to loop it"},
    DeliverySwitch{
        &ExportSwitches::photometric, "photometric", "Lights at physical strength",
        "Writes a glTF’s lights at 683 lumens to the watt, which Blender needs. Web viewers show that as glare"}};

} // namespace keyarc
