#pragma once

#include "core/edit/clips/Masks.h"
#include "core/ops/Addresses.h"
#include "core/ops/BoneMaps.h"
#include "core/ops/subjects/Subjects.h"

/// What the operations on clips, strips and layers share.
namespace keyarc {

/// "clips", for an operation on many at once.
inline Parameter clipsParameter()
{
    return parameter::other(ParameterType::Names, "clips",
                            "Clips, in place of those chosen in the browser or the open one");
}

/// For `propose`. It names the clips, so that the console's line does the same without the browser.
inline void proposeClips(const Query& query, Form& form)
{
    if (const QStringList& chosen = query.editor.selection().clips; !chosen.isEmpty()) {
        form["clips"].value = chosen;
    }
}

/// Throws Error if one does not exist.
inline std::vector<int> clipsOf(const Query& query)
{
    std::vector<int> clips;
    for (const QString& name : query.arguments.value("clips").toStringList()) {
        clips.push_back(clipCalled(query.editor.document(), name));
    }
    return clips.empty() ? std::vector{query.editor.clipIndex()} : clips;
}

/// For `propose`: makes a choice offer the scene's clips. It starts on the one chosen in the browser, or else the first
/// other than the open one.
inline void offerClips(const Query& query, Parameter& choice)
{
    const Document& document = query.editor.document();
    std::ranges::transform(document.clips, std::back_inserter(choice.choices),
                           [](const auto& clip) { return clip->name; });
    choice.choiceLabels = choice.choices;
    const int other = query.editor.clipIndex() == 0 && document.clips.size() > 1 ? 1 : 0;
    choice.value = query.editor.selection().clips.value(0, choice.choices[other]);
}

inline Parameter partParameter(const QString& value)
{
    return parameter::choice(
        "part", "Part of the body", value,
        {"whole", "upper-body", "lower-body", "arms", "left-arm", "right-arm", "head", "selection"},
        {"Whole scene", "Upper body", "Lower body", "Arms", "Left arm", "Right arm", "Head",
         "Selected nodes and all below"});
}

inline Parameter softnessParameter()
{
    return parameter::integer("softness", "Joints in the soft edge", 2, 0, 20);
}

/// The mask that partParameter() and softnessParameter() describe. `character` may be noNode, for the selected one.
inline std::optional<BodyMask> maskOf(const Call& call, NodeId character = noNode)
{
    const auto part = static_cast<BodyPart>(call.choice("part"));
    if (part == BodyPart::Whole) {
        return {};
    }
    if (part != BodyPart::Selection) {
        const Humanoid map = character == noNode ? requireHumanoid(call.state)
                                                 : requireHumanoid({call.document, {{character}}, call.clip});
        return maskOfPart(call.document, call.currentClip(), map, part, call.integer("softness"));
    }
    if (call.selection.nodes.empty()) {
        throw Error("Select the joints at the top of the part first");
    }
    return maskOfBranches(call.document, call.currentClip(), call.selection.nodes, call.integer("softness"));
}

/// "track", and for proposeStrip() "strip" too. They are counted from 1.
inline Parameter trackParameter()
{
    return parameter::integer("track", "The track, counted from 1 at the bottom; the selected one unless given", {}, 1,
                              limits::strips)
        .hidden();
}

/// The given track, or else the selected one, or else the lowest. It may not exist.
inline int chosenTrack(const Query& query)
{
    return query.has("track") ? query.integer("track") - 1 : std::max(query.editor.selection().strip.track, 0);
}

} // namespace keyarc
